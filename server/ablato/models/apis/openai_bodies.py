"""Makes the bodies of chat completions, in the way that this model has shown it takes them."""

import json
import re
from typing import Any

from ablato.chat import Message, Reasoning, Request, Sampling, Tool, with_call_ids
from ablato.models.adapter import encodable, no_reasoning, unsent_note
from ablato.models.provider import ModelName
from ablato.models.traits import (
    NO_TEMPERATURE,
    claude_version,
    known_limits,
    needs_cache_breakpoint,
)

_OPTIONAL = {
    **{name: rf"\b{name}\b" for name in ("stop", "top_p", "top_k")},
    **{name: rf"\b{name}\b|Penalty" for name in ("frequency_penalty", "presence_penalty")},
    "response_format": r"response_format|text\.format|schema|grammar",
}
_UNKNOWN_SETTING = re.compile("Unrecognized|Unknown|(?:Unsupported|not support) (?:param|think)")
_NO_SIGNATURE = "skip_thought_signature_validator"
_OTHER_LENGTH_FIELD = {"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}


class ChatBodies:
    def __init__(self, model: ModelName) -> None:
        self._model = model
        self._is_openai = model.provider.prefix == "openai" and not model.custom_url
        self._first_length_field = "max_completion_tokens" if self._is_openai else "max_tokens"
        self._length_field = self._first_length_field
        self._sets_temperature = True
        self._may_reason = True
        self.unsent: set[str] = set()
        self._marks_cache = needs_cache_breakpoint(model) or bool(claude_version(model))
        self._signs_calls = "gemini" in model.name or model.provider.prefix == "googleai"
        self._trusts_signatures = self._can_reason = True
        self._repeats_thinking = "deepseek" in model.name.lower()

    @property
    def notes(self) -> list[str]:
        notes = unsent_note(self._model, self.unsent)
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

    def of(self, request: Request) -> dict[str, Any]:
        last_instructions = next(
            (x for x in reversed(request.messages) if x.instructs and x.prefix.strip()), None
        )
        body: dict[str, Any] = {
            "model": self._model.name,
            "messages": [
                self._message(turn, ids, turn is last_instructions)
                for turn, ids in with_call_ids(request.messages)
                if turn.role != "system" or turn.text.strip()
            ],
            self._length_field: request.max_tokens,
        }
        if self._sets_temperature:
            body["temperature"] = request.sampling.temperature
        body |= {key: x for key, x in _sampling(request.sampling).items() if key not in self.unsent}
        if request.tools:
            body["tools"] = [_tool(tool) for tool in request.tools]
        if self._can_reason:
            body |= self._reasoning(request.sampling.reasoning if self._may_reason else "none")
        if self._marks_cache and last_instructions and needs_cache_breakpoint(self._model):
            body["prompt_cache_options"] = {"mode": "explicit"}
        if self._is_openai:
            body["store"] = False
        return body

    def _message(self, turn: Message, ids: list[str], ends_prefix: bool) -> dict[str, Any]:
        message = _message(turn, ids)
        if ends_prefix and self._marks_cache:
            mark: dict[str, Any] = {"prompt_cache_breakpoint": {"mode": "explicit"}}
            if claude_version(self._model):
                mark = {"cache_control": {"type": "ephemeral"}}
            texts = filter(None, (turn.prefix, turn.text[len(turn.prefix) :].lstrip()))
            first, *rest = ({"type": "text", "text": encodable(text)} for text in texts)
            message["content"] = [first | mark, *rest]
        if turn.tool_calls and self._signs_calls:
            logged = turn.tool_calls[0].signature * self._trusts_signatures
            google = {"thought_signature": logged or _NO_SIGNATURE}
            message["tool_calls"][0]["extra_content"] = {"google": google}
        if turn.tool_calls and self._repeats_thinking:
            message["reasoning_content"] = encodable(turn.thinking)
        return message

    def _reasoning(self, reasoning: Reasoning) -> dict[str, Any]:
        is_budget = isinstance(reasoning, int)
        if reasoning is None:
            return {}
        if self._model.provider.prefix == "openrouter":
            return {"reasoning": {"max_tokens" if is_budget else "effort": reasoning}}
        if not is_budget:
            return {"reasoning_effort": reasoning}
        if "gemini" in self._model.name:
            return {"extra_body": {"google": {"thinking_config": {"thinking_budget": reasoning}}}}
        raise no_reasoning(self._model, reasoning)

    def adapt(self, sent: dict[str, Any], complaint: str, reasoning: Reasoning) -> None:
        refused = {x for x in sent if x in _OPTIONAL and re.search(_OPTIONAL[x], complaint)}
        if "temperature" in sent and "temperature" in complaint.lower():
            self._sets_temperature = False
        elif re.search(r"thought.?signature", complaint, re.IGNORECASE):
            self._trusts_signatures &= "extra_content" not in str(sent)
            self._signs_calls = True
        elif "reasoning_content" in complaint:
            self._repeats_thinking = True
        elif re.search("prompt_cache|cache_control", complaint):
            self._marks_cache = False
        elif self._first_length_field in sent and self._first_length_field in complaint:
            self._length_field = _OTHER_LENGTH_FIELD[self._first_length_field]
        elif refused:
            self.unsent |= refused
        elif reasoning is None:
            self._may_reason &= not ("tools" in sent and "reasoning_effort" in complaint)
        elif re.search("reasoning|thinking", complaint, re.IGNORECASE):
            if reasoning != "none" or not _UNKNOWN_SETTING.search(complaint):
                raise no_reasoning(self._model, reasoning)
            self._can_reason = False  # A model that knows no such setting does not reason.


def _sampling(sampling: Sampling) -> dict[str, Any]:
    fields: dict[str, Any] = dict(sampling.others)
    if sampling.stop:
        fields["stop"] = list(sampling.stop)
    if sampling.schema:
        named = {"name": "reply", "schema": json.loads(sampling.schema)}
        named |= {"strict": True} if sampling.is_strict else {}
        fields["response_format"] = {"type": "json_schema", "json_schema": named}
    return fields


def _message(turn: Message, ids: list[str]) -> dict[str, Any]:
    message: dict[str, Any] = {"role": turn.role, "content": encodable(turn.text)}
    if turn.role == "tool":
        message["tool_call_id"] = ids[0]
    elif turn.tool_calls:
        functions = (
            {"name": x.wire_name, "arguments": encodable(x.arguments)} for x in turn.tool_calls
        )
        message["content"] = message["content"] or None
        message["tool_calls"] = [
            {"id": call_id, "type": "function", "function": function}
            for call_id, function in zip(ids, functions, strict=True)
        ]
    return message


def _tool(tool: Tool) -> dict[str, Any]:
    function = {
        "name": tool.wire_name,
        "description": encodable(tool.description),
        "parameters": json.loads(encodable(tool.parameters)),
    }
    return {"type": "function", "function": function}
