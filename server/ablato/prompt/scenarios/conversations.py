"""Reads a conversation in OpenAI's, Anthropic's, OpenTelemetry's or LangChain's shape."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ablato.chat import Message, Role, ToolCall
from ablato.prompt.templates.template import ROLES
from ablato.text.yaml_document import as_mapping

_ROLES: dict[str, Role] = ROLES | {"human": "user", "ai": "assistant", "tool": "tool"}
_TEXT_PARTS = ("text", "input_text", "output_text", "refusal")
_CALL_PARTS = ("tool_use", "tool_call", "function_call")
_RESULT_PARTS = ("tool_result", "tool_call_response", "function_call_output")
_THINKING_PARTS = ("thinking", "redacted_thinking", "reasoning")


class UnusableError(Exception):
    """Says what the conversation holds that cannot be sent, to follow the word "with"."""


@dataclass
class _Turn:
    role: Role
    text: str
    calls: dict[str, ToolCall] = field(default_factory=dict)
    results: dict[str, str] = field(default_factory=dict)
    """By the id of the call."""


def read_conversation(entries: object) -> list[Message]:
    """Without its system messages. A call that got no result is kept only in the last turn."""
    if not isinstance(entries, list):
        raise UnusableError("no list of messages")
    turns: list[_Turn] = []
    for entry in entries:
        turn = _turn(entry)
        for call_id, result in turn.results.items():
            if not turns or call_id not in turns[-1].calls:
                raise UnusableError("a tool result that has no call")
            turns[-1].results[call_id] = result
        if turn.calls and turns and turns[-1].role == "assistant" and not turns[-1].results:
            turns[-1].calls |= turn.calls  # Some logs give each call a message of its own.
        elif turn.role in ("user", "assistant") and (turn.text.strip() or turn.calls):
            turns.append(replace(turn, results={}))
    return [message for turn in turns for message in _messages(turn, turn is turns[-1])]


def system_text(entries: list[Any], apart: object) -> str:
    """The system messages of a readable conversation, and the one that its log keeps apart."""
    turns = (turn.text for turn in map(_turn, entries) if turn.role == "system")
    return "\n".join(filter(None, (_text(apart), *turns)))


def _messages(turn: _Turn, is_last: bool) -> Iterator[Message]:
    ids = [x for x in turn.calls if x in turn.results or (is_last and not turn.results)]
    if ids or turn.text.strip():
        yield Message(turn.role, turn.text, tuple(turn.calls[call_id] for call_id in ids))
    yield from (Message("tool", turn.results[x]) for x in ids if x in turn.results)


def _turn(entry: object) -> _Turn:
    outer = as_mapping(entry)
    fields = as_mapping(outer.get("kwargs") or outer.get("data")) or outer
    kind = fields.get("type") or outer.get("type")
    if kind in (*_CALL_PARTS, *_RESULT_PARTS, *_THINKING_PARTS):
        fields = {"role": "assistant", "content": [fields]}
    elif kind == "constructor" and isinstance(outer.get("id"), list):
        kind = str(outer["id"][-1:]).strip("[]'").removesuffix("Chunk").removesuffix("Message")
    role = _ROLES.get(str(fields.get("role") or kind).lower())
    if role is None:
        raise UnusableError("a message of no known role")
    content = fields.get("parts", fields.get("content"))
    if "tool_call_id" in fields and role == "tool":
        return _Turn(role, "", results={str(fields["tool_call_id"]): _text(content)})
    parts = [as_mapping(part) for part in content] if isinstance(content, list) else []
    calls = [part for part in parts if part.get("type") in _CALL_PARTS]
    if isinstance(fields.get("tool_calls"), list):
        calls += map(as_mapping, fields["tool_calls"])
    results = {_id(x): _result(x) for x in parts if x.get("type") in _RESULT_PARTS}
    if role == "tool" and not results:
        raise UnusableError("a tool result that has no call")
    return _Turn(role, _text(content), {_id(call): _call(call) for call in calls}, results)


def _text(content: object) -> str:
    if not isinstance(content, list):
        return _spelt(content)
    texts = []
    for part in content:
        kind = part.get("type", "text") if isinstance(part, dict) else None
        if kind is None:
            texts.append(_spelt(part))
        elif kind in _TEXT_PARTS:
            texts.append(_spelt(part.get("text", part.get("content", part.get("refusal", part)))))
        elif kind not in (*_CALL_PARTS, *_RESULT_PARTS, *_THINKING_PARTS):
            raise UnusableError("an image or other media")
    return "\n".join(texts)


def _result(part: dict[str, Any]) -> str:
    if part["type"] == "tool_result":
        return _text(part.get("content"))
    return _spelt(part.get("response", part.get("result", part.get("output"))))


def _id(part: dict[str, Any]) -> str:
    return str(part.get("tool_use_id") or part.get("call_id") or part.get("id"))


def _call(part: dict[str, Any]) -> ToolCall:
    function = as_mapping(part.get("function")) or part
    given: Any = function.get("arguments", function.get("input", function.get("args"))) or {}
    with suppress(ValueError, TypeError):
        given = json.loads(given)
    if not isinstance(given, dict) or not isinstance(function.get("name"), str):
        raise UnusableError("a tool call that cannot be read")
    return ToolCall(function["name"], json.dumps(given, sort_keys=True, ensure_ascii=False))


def _spelt(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
