"""Any server that speaks OpenAI's chat completions, the embedded engine among them."""

import json
import re
from dataclasses import replace
from typing import Any

from ablato.chat import Api, Message, Request, Sampling, Tool, with_call_ids
from ablato.models.adapter import (
    NO_TEMPERATURE,
    encodable,
    known_limits,
    unsent_note,
)
from ablato.models.apis import openai_responses
from ablato.models.apis.http import client_for, post
from ablato.models.apis.replies import completion_of, outcome_of
from ablato.models.completion import Completion
from ablato.models.cut_prompts import counts_whole_prompt
from ablato.models.faults import (
    is_filtered,
    status_fault,
)
from ablato.models.provider import ModelName

_ASKS_FOR_RESPONSES = re.compile("v1/responses|Responses API")
_OPTIONAL = {
    name: rf"\b{name}\b"
    for name in ("stop", "top_p", "top_k", "frequency_penalty", "presence_penalty")
}
_OPTIONAL["response_format"] = r"response_format|text\.format|schema|grammar"
_OTHER_LENGTH_FIELD = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}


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
        self._client = client_for(url, headers)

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
        wire = openai_responses.request_of(sent) if path == "responses" else sent
        response = await post(self._client, self._model, path, json=wire)
        api: Api = "responses" if path == "responses" else "chat"
        status, body = outcome_of(api, response.status_code, response.text)
        if status == 200:
            done = completion_of(api, body)
            return replace(done, counts_whole_prompt=counts_whole_prompt(request, done.usage))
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
