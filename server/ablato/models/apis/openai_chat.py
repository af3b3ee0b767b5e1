"""Any server that speaks OpenAI's chat completions, the embedded engine among them."""

import json
import os
import re
import ssl
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

import httpx
import truststore

from ablato.chat import Message, Reply, Request, Sampling, Tool, ToolCall, with_call_ids
from ablato.models.adapter import (
    CONNECT_SECONDS,
    NO_TEMPERATURE,
    REFUSED,
    REPLY_SECONDS,
    bound_reply,
    encodable,
    known_limits,
    reported_name,
    unsent_note,
)
from ablato.models.apis import openai_responses
from ablato.models.completion import Completion, Tokens
from ablato.models.cut_prompts import counts_whole_prompt
from ablato.models.faults import (
    is_filtered,
    lost_reply,
    refuse_if_broken_off,
    status_fault,
    unreachable,
)
from ablato.models.provider import ModelName

_ASKS_FOR_RESPONSES = re.compile("v1/responses|Responses API")
_OPTIONAL = {
    name: rf"\b{name}\b"
    for name in ("stop", "top_p", "top_k", "frequency_penalty", "presence_penalty")
}
_OPTIONAL["response_format"] = r"response_format|text\.format|schema|grammar"
_OTHER_LENGTH_FIELD = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
_STOPPED_BY_A_FILTER = re.compile("content_filter|safety|recitation|sensitive|prohibited")
_AT_A_LIMIT = re.compile("length|max_(output_)?tokens|repetition")


class OpenAIChat:
    def __init__(self, model: ModelName, url: str, headers: dict[str, str]) -> None:
        self._model = model
        self._is_openai = model.provider.prefix == "openai" and not model.custom_url
        self._first_length_field = "max_completion_tokens" if self._is_openai else "max_tokens"
        self._length_field = self._first_length_field
        self._sets_temperature = True
        self._may_reason = True
        self._needs_responses = False
        self._unsent: set[str] = set()
        self._client = httpx.AsyncClient(
            base_url=url,
            headers=headers,
            verify=_certificates(),
            timeout=httpx.Timeout(REPLY_SECONDS, connect=CONNECT_SECONDS),
            limits=httpx.Limits(max_connections=None),
            event_hooks={"response": [bound_reply]},
            trust_env=not _is_on_this_machine(url),  # a proxy cannot reach it
        )

    @property
    def notes(self) -> list[str]:
        notes = unsent_note(self._model, self._unsent)
        if not self._sets_temperature and not known_limits(self._model):
            notes.append(NO_TEMPERATURE.format(model=self._model))
        if not self._may_reason:
            notes.append(f"{self._model} takes tools only without reasoning, so it was turned off.")
        if self._length_field != self._first_length_field:
            notes.append(
                f"{self._model} refused {self._first_length_field}, "
                f"so the limit was sent as {self._length_field}."
            )
        return notes

    async def complete(self, request: Request) -> Completion:
        sent, path = self._body(request), "chat/completions"
        if self._needs_responses:
            self._unsent |= sent.keys() & openai_responses.UNSUPPORTED
            path = "responses"
        try:
            wire = openai_responses.request_of(sent) if path == "responses" else sent
            response = await self._client.post(path, json=wire)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
            raise unreachable(self._model) from None
        except httpx.HTTPError as error:
            raise lost_reply(error) from None
        status, body = _outcome(response)
        if status == 200:
            try:
                body = openai_responses.as_completion(body) if path == "responses" else body
                reply, usage = _reply(body["choices"][0]), _usage(body.get("usage"))
                reply = replace(reply, answered_by=reported_name(body.get("model")))
                return Completion(reply, usage, counts_whole_prompt(request, usage))
            except (LookupError, TypeError, AttributeError) as error:
                raise lost_reply(error) from None
        if status in (400, 404) and path != "responses" and _ASKS_FOR_RESPONSES.search(str(body)):
            self._needs_responses = True
            return await self.complete(request)
        if status in (400, 422) and not is_filtered(status, body) and self._adapt(sent, str(body)):
            return await self.complete(request)
        raise status_fault(self._model, status, body, response.headers.get("retry-after"))

    async def close(self) -> None:
        await self._client.aclose()

    def _body(self, request: Request) -> dict[str, Any]:
        body: dict[str, Any] = {
            "model": self._model.name,
            "messages": [
                _message(turn, ids)
                for turn, ids in with_call_ids(request.messages)
                if turn.role != "system" or turn.text.strip()
            ],
            self._length_field: request.max_tokens,
        }
        if self._sets_temperature:
            body["temperature"] = request.sampling.temperature
        body |= {
            key: x for key, x in _sampling(request.sampling).items() if key not in self._unsent
        }
        if request.tools:
            body["tools"] = [_tool(tool) for tool in request.tools]
        if not self._may_reason:
            body["reasoning_effort"] = "none"
        if self._is_openai:
            body["store"] = False
        return body

    def _adapt(self, sent: dict[str, Any], complaint: str) -> bool:
        """Goes by what was sent, since a call beside this one may have adapted already."""
        if "temperature" in sent and "temperature" in complaint.lower():
            self._sets_temperature = False
            return True
        if "tools" in sent and "reasoning_effort" not in sent and "reasoning_effort" in complaint:
            self._may_reason = False
            return True
        if self._first_length_field in sent and self._first_length_field in complaint:
            self._length_field = _OTHER_LENGTH_FIELD[self._first_length_field]
            return True
        refused = {key for key in sent if key in _OPTIONAL and re.search(_OPTIONAL[key], complaint)}
        self._unsent |= refused
        return bool(refused)


def _sampling(sampling: Sampling) -> dict[str, Any]:
    fields: dict[str, Any] = dict(sampling.others)
    if sampling.stop:
        fields["stop"] = list(sampling.stop)
    if sampling.schema:
        named = {"name": "reply", "schema": json.loads(sampling.schema)}
        fields["response_format"] = {"type": "json_schema", "json_schema": named}
    return fields


def _certificates() -> ssl.SSLContext | bool:
    """The system's, which hold a company's own, unless the environment names others."""
    is_named = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")
    return True if is_named else truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _is_on_this_machine(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")


def _message(turn: Message, ids: list[str]) -> dict[str, Any]:
    message: dict[str, Any] = {"role": turn.role, "content": encodable(turn.text)}
    if turn.role == "tool":
        message["tool_call_id"] = ids[0]
    elif turn.tool_calls:
        functions = ({"name": x.name, "arguments": encodable(x.arguments)} for x in turn.tool_calls)
        message["content"] = message["content"] or None
        message["tool_calls"] = [
            {"id": call_id, "type": "function", "function": function}
            for call_id, function in zip(ids, functions, strict=True)
        ]
    return message


def _tool(tool: Tool) -> dict[str, Any]:
    function = {
        "name": tool.name,
        "description": encodable(tool.description),
        "parameters": json.loads(encodable(tool.parameters)),
    }
    return {"type": "function", "function": function}


def _outcome(response: httpx.Response) -> tuple[int, Any]:
    """The status and the body, seeing through a 200 that holds an error."""
    try:
        body = response.json()
    except ValueError:
        return response.status_code, response.text
    match body:
        case {"error": error} | {"choices": [{"error": error}, *_]} if error:
            if response.status_code == 200:
                code = error.get("code") if isinstance(error, dict) else None
                return code if isinstance(code, int) and code >= 400 else 502, error
    return response.status_code, body


def _reply(choice: Any) -> Reply:
    ending = str(choice.get("finish_reason")).lower()
    if _STOPPED_BY_A_FILTER.match(ending):
        return Reply(_text(choice.get("message") or {}) or REFUSED)
    refuse_if_broken_off(ending)
    message = choice["message"]
    return Reply(
        text=_text(message),
        truncated=bool(_AT_A_LIMIT.search(ending)),
        tool_calls=tuple(_tool_call(call["function"]) for call in message.get("tool_calls") or ()),
    )


def _text(message: Any) -> str:
    content = message.get("content") or message.get("refusal") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part["type"] == "text")
    return encodable(content)


def _tool_call(function: Any) -> ToolCall:
    arguments = function.get("arguments") or {}
    try:
        arguments = json.loads(arguments) if isinstance(arguments, str) else arguments
    except ValueError:
        return ToolCall(function["name"], function["arguments"])
    return ToolCall(function["name"], json.dumps(arguments, sort_keys=True, ensure_ascii=False))


def _usage(usage: Any) -> Tokens | None:
    match usage:
        case {"prompt_tokens": int(prompt), "completion_tokens": int(completion)}:
            details = usage.get("prompt_tokens_details") or {}
            # Some servers count thinking in the total only.
            output = max(completion, (usage.get("total_tokens") or 0) - prompt)
            read, written = details.get("cached_tokens"), details.get("cache_write_tokens")
            return Tokens(prompt, output, read or 0, written or 0)
        case _:
            return None
