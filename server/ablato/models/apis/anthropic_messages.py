"""Claude, through the anthropic SDK. Importing this takes seconds: keep it off the event loop."""

import json
import re
from contextlib import suppress
from itertools import groupby, starmap
from typing import Any, TypeVar

import anthropic

from ablato.chat import Message, Request, Tool, ToolCall, with_call_ids
from ablato.errors import SetupError
from ablato.models.adapter import (
    CONNECT_SECONDS,
    NO_TEMPERATURE,
    REPLY_SECONDS,
    bound_reply,
    encodable,
    known_limits,
    unsent_note,
)
from ablato.models.apis.replies import completion_of
from ablato.models.completion import Completion
from ablato.models.faults import (
    CallError,
    lost_reply,
    status_fault,
    unreachable,
)
from ablato.models.provider import ModelName, from_environment

Client = TypeVar(
    "Client",
    anthropic.AsyncAnthropic,
    anthropic.AsyncAnthropicBedrock,
    anthropic.AsyncAnthropicVertex,
)


class AnthropicMessages:
    def __init__(self, model: ModelName, client: Any) -> None:
        """`client` is one of the SDK's, for Anthropic or for a cloud."""
        self._model, self._client, self._bodies = model, client, Bodies(model)
        self._messages = client.messages  # imports more on first use

    @property
    def notes(self) -> list[str]:
        return self._bodies.notes

    async def complete(self, request: Request) -> Completion:
        sent = self._bodies.of(request)
        named = {key: sent[key] for key in ("model", "max_tokens", "messages")}
        rest = {key: value for key, value in sent.items() if key not in named}
        try:
            message = await self._messages.create(
                **named, extra_body=rest, extra_headers=self._bodies.headers
            )
            return completion_of("anthropic", message.to_dict(warnings=False))
        except anthropic.APIStatusError as error:
            if error.status_code == 400 and self._bodies.adapt(sent, str(error.body)):
                return await self.complete(request)
            retry_after = error.response.headers.get("retry-after")
            raise status_fault(self._model, error.status_code, error.body, retry_after) from None
        except anthropic.APIConnectionError as error:
            if isinstance(error.__cause__, CallError):
                raise error.__cause__ from None
            # By name, because the SDK's HTTP library is its own affair and has changed before.
            if type(error.__cause__).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError"):
                raise unreachable(self._model) from None
            raise lost_reply(error) from None
        except (anthropic.APIError, ValueError, TypeError, AttributeError) as error:
            # The SDK hands back whatever a 200 holds: a page of HTML, an error, half a message.
            raise lost_reply(error) from None
        except CallError:
            raise
        except Exception as error:  # A cloud's own library, which looks for credentials.
            raise SetupError(
                f"{self._model} found no usable credentials or project ({type(error).__name__}). "
                "Sign in with your cloud's own tool, or set its variables."
            ) from None

    async def close(self) -> None:
        await self._client.close()


def client_options() -> dict[str, Any]:
    return {
        "max_retries": 0,
        "timeout": anthropic.Timeout(REPLY_SECONDS, connect=CONNECT_SECONDS),
        # A redirect would take the prompt to a host that the user never named.
        "http_client": anthropic.DefaultAsyncHttpxClient(
            follow_redirects=False, event_hooks={"response": [bound_reply]}
        ),
    }


def with_own_headers(client: Client, model: ModelName) -> Client:
    """The SDK would send a gateway's secret headers to the vendor too. No option turns that off."""
    client._custom_headers = model.custom_headers
    return client


def client_for(model: ModelName) -> anthropic.AsyncAnthropic:
    kind = "api_key" if from_environment(model.provider.key_variable) else "auth_token"
    options = {kind: model.key, "base_url": model.url, **client_options()}
    return with_own_headers(anthropic.AsyncAnthropic(**options), model)


class Bodies:
    """Makes the bodies of requests, without what this model has refused."""

    def __init__(self, model: ModelName) -> None:
        self._model = model
        self.sets_temperature = not known_limits(model)
        self._sends_schema = True
        self._unsent: set[str] = set()

    @property
    def notes(self) -> list[str]:
        is_news = not self.sets_temperature and not known_limits(self._model)
        temperature = [NO_TEMPERATURE.format(model=self._model)] * is_news
        return temperature + unsent_note(self._model, self._unsent)

    @property
    def headers(self) -> dict[str, str]:
        """The models that take a temperature do so only under the older version of the API."""
        return {"anthropic-version": "2023-06-01"} if self.sets_temperature else {}

    def of(self, request: Request) -> dict[str, Any]:
        sampling = request.sampling
        body = {
            "model": self._model.name,
            "max_tokens": request.max_tokens,
            **_conversation(request),
        }
        if request.tools:
            body["tools"] = [_tool(tool) for tool in request.tools]
        if sampling.stop:
            body["stop_sequences"] = list(sampling.stop)
        if schema := self._schema(sampling.schema):
            body["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
        # Claude takes either a temperature or top_p, and no penalties.
        if self.sets_temperature:
            body["temperature"] = sampling.temperature
            body |= {name: value for name, value in sampling.others if name == "top_k"}
        self._unsent |= dict(sampling.others).keys() - body.keys()
        return body

    def adapt(self, sent: dict[str, Any], complaint: str) -> bool:
        """Whether the request is worth sending again."""
        if "temperature" in sent and re.search("temperature|anthropic-version|top_k", complaint):
            self.sets_temperature = False
            return True
        if "output_config" in sent and re.search("output_config|output format|schema", complaint):
            self._sends_schema = False
            return True
        return False

    def _schema(self, written: str | None) -> dict[str, Any] | None:
        # The API closes every object, so one that lists no field could only be empty.
        if written and self._sends_schema and '"properties"' in written:
            with suppress(Exception):  # The SDK asserts on what it cannot express.
                return anthropic.transform_schema(json.loads(written))
        self._unsent |= {"output schema"} if written else set()
        return None


def _tool(tool: Tool) -> dict[str, Any]:
    described = {"description": encodable(tool.description)} if tool.description else {}
    return {"name": tool.name, **described, "input_schema": json.loads(encodable(tool.parameters))}


def _conversation(request: Request) -> dict[str, Any]:
    """Blank messages are left out, as the API refuses them."""
    system: list[dict[str, Any]] = []
    tail: list[dict[str, Any]] = []
    messages: list[dict[str, Any]] = []
    for is_result, turns in groupby(with_call_ids(request.messages), lambda x: x[0].role == "tool"):
        if is_result:
            messages.append({"role": "user", "content": list(starmap(_result, turns))})
            continue
        for turn, ids in turns:
            text = encodable(turn.text)
            said = [{"type": "text", "text": text}] if text.strip() else []
            if turn.role == "system" and turn.uncached:
                system.append({"type": "text", "text": encodable(turn.prefix)})
                tail.append({"type": "text", "text": turn.text[-turn.uncached :].lstrip()})
            elif turn.role == "system":
                (tail or system).extend(said)
            elif calls := list(map(_use, turn.tool_calls, ids)):
                messages.append({"role": turn.role, "content": [*said, *calls]})
            elif said:
                messages.append({"role": turn.role, "content": text})
    if not system:
        return {"messages": messages}
    # One variant of the prompt meets every scenario, so the system text is the part to cache.
    cached = {**system[-1], "cache_control": {"type": "ephemeral"}}
    return {"messages": messages, "system": [*system[:-1], cached, *tail]}


def _use(call: ToolCall, call_id: str) -> dict[str, Any]:
    given = json.loads(encodable(call.arguments))
    return {"type": "tool_use", "id": call_id, "name": call.name, "input": given}


def _result(turn: Message, ids: list[str]) -> dict[str, Any]:
    content = {"content": encodable(turn.text)} if turn.text.strip() else {}
    return {"type": "tool_result", "tool_use_id": ids[0], **content}
