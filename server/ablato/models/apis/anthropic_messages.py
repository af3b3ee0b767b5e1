"""Claude, through the anthropic SDK. Importing this takes seconds: keep it off the event loop."""

import json
import re
from contextlib import suppress
from itertools import groupby, starmap
from typing import Any, TypeVar

import anthropic

from ablato.chat import Message, Reasoning, Request, Tool, ToolCall, with_call_ids
from ablato.errors import SetupError
from ablato.models.adapter import (
    CONNECT_SECONDS,
    REPLY_SECONDS,
    bound_reply,
    encodable,
    no_reasoning,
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
from ablato.models.traits import NO_TEMPERATURE, claude_version, known_limits
from ablato.text.yaml_document import as_mapping

_CACHED = {"type": "ephemeral"}
_OLDER_API = {"bedrock": "bedrock-2023-05-31", "vertex": "vertex-2023-10-16"}
"""A cloud reads the version from the body, and serves Claude 4.6 and older only under this."""
_BUDGETS = {"minimal": 1024, "low": 1024, "medium": 4096, "high": 8192}
"""For the models that take no effort."""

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
        self._sends_schema = self._marks_cache = True
        self._unsent: set[str] = set()
        self._flattened: set[str] = set()

    @property
    def notes(self) -> list[str]:
        is_news = not self.sets_temperature and not known_limits(self._model)
        temperature = [NO_TEMPERATURE.format(model=self._model)] * is_news
        flattened = [
            f"Claude takes no choice at the root of a schema, so {name} was offered with the "
            "fields of all its alternatives."
            for name in sorted(self._flattened)
        ]
        return temperature + unsent_note(self._model, self._unsent) + flattened

    @property
    def headers(self) -> dict[str, str]:
        """The models that take a temperature do so only under the older version of the API."""
        return {"anthropic-version": "2023-06-01"} if self.sets_temperature else {}

    def of(self, request: Request) -> dict[str, Any]:
        sampling = request.sampling
        body = {
            "model": self._model.name,
            "max_tokens": request.max_tokens,
            **_conversation(request, {"cache_control": _CACHED} if self._marks_cache else {}),
        }
        if request.tools:
            body["tools"] = [self._tool(tool) for tool in request.tools]
        if sampling.stop:
            body["stop_sequences"] = list(sampling.stop)
        if schema := self._schema(sampling.schema):
            body["output_config"] = {"format": {"type": "json_schema", "schema": schema}}
        if version := _OLDER_API.get(self._model.provider.prefix):
            is_older = (claude_version(self._model) or (9, 0)) < (4, 7)
            body |= {"anthropic_version": version} if is_older else {}
        thinks = self._add_reasoning(body, sampling.reasoning)
        self._unsent |= {"temperature"} if thinks and self.sets_temperature else set()
        # Claude takes either a temperature or top_p, and no penalties.
        if self.sets_temperature and not thinks:
            body["temperature"] = sampling.temperature
            body |= {name: value for name, value in sampling.others if name == "top_k"}
        self._unsent |= dict(sampling.others).keys() - body.keys()
        return body

    def adapt(self, sent: dict[str, Any], complaint: str) -> bool:
        """Whether the request is worth sending again."""
        if "thinking" in sent and re.search("thinking|effort", complaint):
            asked = sent.get("output_config", {}).get("effort") or sent["thinking"].get(
                "budget_tokens"
            )
            raise no_reasoning(self._model, asked or "none")
        blocks = (
            *sent.get("system", ()),
            *(x for turn in sent.get("messages", ()) for x in turn["content"]),
        )
        if "cach" in complaint and any("cache_control" in as_mapping(x) for x in blocks):
            self._marks_cache = False
            return True
        if "temperature" in sent and re.search("temperature|anthropic-version|top_k", complaint):
            self.sets_temperature = False
            return True
        if "output_config" in sent and re.search("output_config|output format|schema", complaint):
            self._sends_schema = False
            return True
        return False

    def _add_reasoning(self, body: dict[str, Any], reasoning: Reasoning) -> bool:
        """Whether the model is then asked to think."""
        version = claude_version(self._model) or (9, 0)
        if reasoning in (None, "none"):
            off = "between_tools" if "sonnet-5-5" in self._model.name else "disabled"
            body |= {"thinking": {"type": off}} if reasoning and version >= (5, 0) else {}
            return False
        if isinstance(reasoning, int) or version < (4, 6):
            budget = (
                reasoning
                if isinstance(reasoning, int)
                else _BUDGETS.get(str(reasoning), _BUDGETS["high"])
            )
            body["thinking"] = {"type": "enabled", "budget_tokens": budget}
        else:
            body["thinking"] = {"type": "adaptive"}
            body.setdefault("output_config", {})["effort"] = reasoning
        return True

    def _tool(self, tool: Tool) -> dict[str, Any]:
        schema = json.loads(encodable(tool.parameters))
        choices = [x for key in ("anyOf", "oneOf", "allOf") for x in schema.pop(key, ())]
        for choice in map(as_mapping, choices):
            named = as_mapping(schema.get("$defs")).get(str(choice.get("$ref")).rpartition("/")[2])
            fields = as_mapping(as_mapping(named or choice).get("properties"))
            schema["properties"] = fields | schema.get("properties", {})
            self._flattened.add(tool.name)
        described = {"description": encodable(tool.description)} if tool.description else {}
        return {"name": tool.wire_name, **described, "input_schema": schema}

    def _schema(self, written: str | None) -> dict[str, Any] | None:
        # The API closes every object, so one that lists no field could only be empty.
        if written and self._sends_schema and '"properties"' in written:
            with suppress(Exception):  # The SDK asserts on what it cannot express.
                return anthropic.transform_schema(json.loads(written))
        self._unsent |= {"output schema"} if written else set()
        return None


def _conversation(request: Request, mark: dict[str, Any]) -> dict[str, Any]:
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
            elif turn.is_memory and said:
                first = {"type": "text", "text": encodable(turn.prefix), **mark}
                rest = [{"type": "text", "text": turn.text[-turn.uncached :].lstrip()}]
                messages.append({"role": "user", "content": [first, *rest * bool(turn.uncached)]})
            elif calls := list(map(_use, turn.tool_calls, ids)):
                messages.append({"role": turn.role, "content": [*said, *calls]})
            elif said:
                messages.append({"role": turn.role, "content": text})
    if not system:
        return {"messages": messages}
    # One variant of the prompt meets every scenario, so the system text is the part to cache.
    cached = {**system[-1], **mark}
    return {"messages": messages, "system": [*system[:-1], cached, *tail]}


def _use(call: ToolCall, call_id: str) -> dict[str, Any]:
    given = json.loads(encodable(call.arguments))
    return {"type": "tool_use", "id": call_id, "name": call.wire_name, "input": given}


def _result(turn: Message, ids: list[str]) -> dict[str, Any]:
    content = {"content": encodable(turn.text)} if turn.text.strip() else {}
    return {"type": "tool_result", "tool_use_id": ids[0], **content}
