"""Reads a conversation: OpenAI's chat or Responses, Anthropic's, Gemini's or Vercel's parts.

OpenTelemetry and LangChain write the same things under other keys.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ablato.chat import Message, Role, ToolCall
from ablato.text.yaml_document import as_mapping

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "model", "ai"), "assistant"),
    **dict.fromkeys(("tool", "function"), "tool"),
}
_TEXTS = ("text", "input_text", "output_text", "refusal", "Generation")
_CALLS = (
    "tool_use",
    "tool_call",
    "tool-call",
    "function_call",
    "custom_tool_call",
    "local_shell_call",
)
_RESULTS = (
    *("tool_result", "tool-result", "tool_call_response"),
    *("function_call_output", "custom_tool_call_output"),
)
_UNSENT = (
    "thinking",
    "redacted_thinking",
    "reasoning",
    "redacted-reasoning",
    "step-start",
    "web_search_call",
    "server_tool_use",
    "web_search_tool_result",
    "ghost_snapshot",
)
_GEMINI_PARTS = {
    **dict.fromkeys(("functionCall", "function_call"), "tool_call"),
    **dict.fromkeys(("functionResponse", "function_response"), "tool_call_response"),
}


class Conversation(NamedTuple):
    instructions: str
    """Its system messages."""
    messages: list[Message]
    """The others. A call that got no result is kept only in the last."""
    fault: str | None = None
    """What it holds that cannot be sent, to follow the word "with"."""
    sendable: int = 0
    """How many of the messages come before that."""


@dataclass
class _Call:
    id: str
    call: ToolCall
    result: str | None = None


@dataclass
class _Turn:
    role: Role
    text: str = ""
    calls: list[_Call] = field(default_factory=list)
    results: list[tuple[str, object, str]] = field(default_factory=list)
    """The id and the name of a call, and what it gave."""
    thinking: str = ""
    fault: str | None = None


def entries_of(request: dict[str, Any]) -> list[Any]:
    """The messages of a request to any of the APIs, its system prompt first."""
    keys = ("system", "instructions", "systemInstruction", "system_instruction")
    system = next(filter(None, map(request.get, keys)), None)
    given: Any = next(
        filter(None, map(request.get, ("messages", "input", "contents", "prompt"))), []
    )
    entries = given if isinstance(given, list) else [{"role": "user", "content": given}]
    content = as_mapping(system).get("parts", system)
    return [{"role": "system", "content": content}, *entries] if system else entries


def read_conversation(entries: list[Any]) -> Conversation:
    turns, instructions = list[_Turn](), list[str]()
    for turn in map(_turn, entries):
        last = turns[-1] if turns and turns[-1].role == "assistant" else None
        for result in turn.results:
            if not (last and _answer(last, *result)):
                turn.fault = turn.fault or "a tool result that has no call"
        if turn.role == "system":
            instructions.append(turn.text)
        elif last and turn.calls and not turn.fault and not _is_answered(last):
            last.calls += turn.calls  # Some logs give each call a message of its own.
        elif last and turn.results and turn.fault:
            last.fault = last.fault or turn.fault
        elif turn.fault or (turn.role != "tool" and (turn.text.strip() or turn.calls)):
            turns.append(turn)
    messages, fault, sendable = list[Message](), None, 0
    for turn in turns:
        fault = fault or turn.fault
        messages += _messages(turn, turn is turns[-1])
        sendable = sendable if fault else len(messages)
    return Conversation("\n".join(filter(None, instructions)), messages, fault, sendable)


def _is_answered(turn: _Turn) -> bool:
    return any(call.result is not None for call in turn.calls)


def _answer(turn: _Turn, call_id: str, name: object, result: str) -> bool:
    """Calls without ids are answered by name, and else in their order."""
    waiting = [
        x for x in turn.calls if x.result is None and (x.id == call_id or not x.id or not call_id)
    ]
    for call in sorted(waiting, key=lambda x: (x.id != call_id, x.call.name != name))[:1]:
        call.result = result
    return bool(waiting)


def _messages(turn: _Turn, is_last: bool) -> Iterator[Message]:
    awaits = is_last and not _is_answered(turn)
    calls = [x for x in turn.calls if x.result is not None or awaits]
    if calls or turn.text.strip() or turn.fault:
        role = "user" if turn.role == "tool" else turn.role
        yield Message(role, turn.text, tuple(x.call for x in calls), thinking=turn.thinking)
    yield from (Message("tool", x.result) for x in calls if x.result is not None)


def _turn(entry: Any) -> _Turn:
    is_pair = isinstance(entry, list) and len(entry) == 2  # As LangGraph takes them.
    outer = dict(zip(("role", "content"), entry, strict=True)) if is_pair else as_mapping(entry)
    fields = as_mapping(outer.get("kwargs") or outer.get("data")) or outer
    kind = fields.get("type") or outer.get("type") or ("user" if "parts" in fields else None)
    if kind in (*_CALLS, *_RESULTS, *_UNSENT) and "role" not in fields:
        fields = {"role": "assistant", "content": [fields]}
    elif kind == "constructor" and isinstance(outer.get("id"), list):
        kind = str(outer["id"][-1:]).strip("[]'").removesuffix("Chunk").removesuffix("Message")
    role = _ROLES.get(str(fields.get("role") or kind).lower())
    if role is None:
        return _Turn("user", fault="a message of no known role")
    turn = _Turn(role, thinking=_spelt(fields.get("reasoning_content")))
    content = fields.get("parts") or fields.get("content")
    parts = list(map(_part, content)) if isinstance(content, list) else []
    turn.text = _text(content, turn)
    turn.results = [
        (_id(x), x.get("name") or x.get("toolName"), _result(x, turn))
        for x in parts
        if x["type"] in _RESULTS
    ]
    if role == "tool" and not turn.results:
        turn.results = [(str(fields.get("tool_call_id") or ""), fields.get("name"), turn.text)]
    listed = fields.get("tool_calls") or as_mapping(fields.get("additional_kwargs")).get(
        "tool_calls"
    )
    calls = [x for x in parts if x["type"] in _CALLS]
    # LangChain lists Anthropic's calls in both places.
    for call in map(as_mapping, listed) if isinstance(listed, list) and listed else calls:
        _add_call(turn, call)
    return turn


def _part(part: object) -> dict[str, Any]:
    """With a `type`, which Gemini's lack."""
    if not isinstance(part, dict):
        return {"type": "text", "text": part}
    for key, kind in _GEMINI_PARTS.items():
        if isinstance(part.get(key), dict) and "type" not in part:
            return {**part, **part[key], "type": kind}
    is_media = any(map(part.get, ("inlineData", "inline_data", "fileData", "file_data")))
    untyped = "media" if is_media else "thinking" if part.get("thought") else "text"
    return {**part, "type": part.get("type") or untyped}


def _text(content: object, turn: _Turn) -> str:
    if not isinstance(content, list):
        return _spelt(content)
    texts = []
    for given, part in zip(content, map(_part, content), strict=True):
        if part["type"] in _TEXTS:
            texts.append(_spelt(part.get("text", part.get("content", part.get("refusal", given)))))
            if given == {"type": "text"}:
                turn.fault = "messages whose text was not logged"
        elif (inner := _inner_text(part)) is not None:
            texts.append(_text(inner, turn))
        elif part["type"] not in (*_CALLS, *_RESULTS, *_UNSENT):
            turn.fault = "an image or other media"
    return "\n".join(texts)


def _inner_text(part: dict[str, Any]) -> object:
    """Of the blocks that only wrap text."""
    match part:
        case {"type": "tool_reference", "tool_name": text} | {
            "type": "search_result",
            "content": text,
        }:
            return text
        case {"type": "document", "source": {"type": "text", "data": text}}:
            return text
    return None


def _result(part: dict[str, Any], turn: _Turn) -> str:
    if part["type"] == "tool_result":
        return _text(part.get("content"), turn)
    match given := part.get("response", part.get("result", part.get("output"))):
        case {"type": "content", "value": list(parts)}:
            return _text(parts, turn)
        case {"type": str(), "value": value} if part["type"] == "tool-result":
            return _spelt(value)
        case [{"type": "input_text" | "input_image" | "input_file"}, *_]:
            return _text(given, turn)
    return _spelt(given)


def _id(part: dict[str, Any]) -> str:
    return str(
        next(filter(None, map(part.get, ("tool_use_id", "call_id", "toolCallId", "id"))), "")
    )


def _add_call(turn: _Turn, part: dict[str, Any]) -> None:
    function = as_mapping(part.get("function")) or part
    name = function.get("name") or function.get("toolName")
    given: Any = function.get("arguments", function.get("input", function.get("args"))) or {}
    if part.get("type") == "custom_tool_call":
        given = {"input": given}
    elif part.get("type") == "local_shell_call":
        name, given = "shell", part.get("action")
    with suppress(ValueError, TypeError):
        given = json.loads(given)
    if isinstance(given, dict) and isinstance(name, str):
        arguments = json.dumps(given, sort_keys=True, ensure_ascii=False)
        turn.calls.append(_Call(_id(part), ToolCall(name, arguments, _signature(part))))
    else:
        turn.fault = "a tool call that cannot be read"


def _signature(part: dict[str, Any]) -> str:
    extra = as_mapping(part.get("extra_content") or part.get("providerOptions"))
    holder = as_mapping(extra.get("google")) or part
    return _spelt(holder.get("thought_signature") or holder.get("thoughtSignature"))


def _spelt(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)
