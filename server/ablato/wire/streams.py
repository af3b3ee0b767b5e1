"""Puts a streamed reply together, in the shape that its API gives an unstreamed one."""

import json
import re
from typing import Any

from ablato.chat import Api

Json = dict[str, Any]
_DATA = re.compile(r"^data: ?(\{.*?)\r?$", re.MULTILINE)


def whole_reply(api: Api, text: str) -> Any:
    """Of any reply, streamed or not. Raises ValueError, LookupError or TypeError."""
    is_json = text.lstrip().startswith(("{", "["))
    events = json.loads(text) if is_json else list(map(json.loads, _DATA.findall(text)))
    if not isinstance(events, list):
        return events
    if failed := [event for event in events if event.get("error")]:
        return failed[0]
    return _JOINERS[api](events)


def _chat(chunks: list[Json]) -> Json:
    choices = [x for chunk in chunks for x in chunk.get("choices") or () if not x.get("index")]
    deltas = [choice.get("delta") or {} for choice in choices]
    calls: dict[object, Json] = {}
    for piece in (piece for delta in deltas for piece in delta.get("tool_calls") or ()):
        call = calls.setdefault(piece.get("index", piece.get("id")), {"name": "", "arguments": ""})
        for key in call:
            call[key] += (piece.get("function") or {}).get(key) or ""
    message = {
        "content": "".join(x.get("content") or x.get("refusal") or "" for x in deltas),
        "tool_calls": [{"function": call} for call in calls.values()],
    }
    return {
        "model": _last(chunks, "model"),
        "usage": _last(chunks, "usage"),
        "choices": [{"message": message, "finish_reason": _ending(choices, "finish_reason")}],
    }


def _responses(events: list[Json]) -> Json:
    return dict(_last(events, "response"))


def _anthropic(events: list[Json]) -> Json:
    message, blocks = dict(events[0]["message"]), dict[int, Json]()
    for event in events:
        match event:
            case {"content_block": dict(block), "index": index}:
                blocks[index] = block | {"json": ""}
            case {"delta": {"text": str(text)}, "index": index}:
                blocks[index]["text"] += text
            case {"delta": {"partial_json": str(text)}, "index": index}:
                blocks[index]["json"] += text
            case {"type": "message_delta", "delta": dict(delta)}:
                counted = {key: x for key, x in event.get("usage", {}).items() if x is not None}
                message |= delta | {"usage": message["usage"] | counted}
    content = [x | {"input": json.loads(x["json"])} if x["json"] else x for x in blocks.values()]
    return message | {"content": content, "stop_reason": _ending([message], "stop_reason")}


def _gemini(chunks: list[Json]) -> Json:
    candidates = [x for chunk in chunks for x in chunk.get("candidates", ())[:1]]
    parts = [part for x in candidates for part in x.get("content", {}).get("parts", ())]
    whole = {"content": {"parts": parts}, "finishReason": _ending(candidates, "finishReason")}
    return chunks[-1] | {"candidates": [whole] * bool(candidates)}


def _last(events: list[Json], key: str) -> Any:
    return next(filter(None, (event.get(key) for event in reversed(events))), None)


def _ending(events: list[Json], key: str) -> str:
    return str(_last(events, key) or "interrupted")


_JOINERS = {"chat": _chat, "responses": _responses, "anthropic": _anthropic, "gemini": _gemini}
