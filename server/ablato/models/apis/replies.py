"""Reads the reply of each API, which a server may have filled with anything."""

import json
import re
from collections.abc import Iterable
from typing import Any

from ablato.chat import Api, Reply, ToolCall
from ablato.models.adapter import REFUSED, encodable, reported_name
from ablato.models.completion import Completion, Tokens
from ablato.models.faults import LostReplyError, lost_reply, refuse_if_broken_off
from ablato.wire.streams import whole_reply

_STOPPED_BY_A_FILTER = re.compile(
    "content_filter|safety|recitation|sensitive|prohibited|blocklist|refusal"
)
_AT_A_LIMIT = re.compile("length|max_(output_)?tokens|repetition|context_window")
_MISREAD = (ValueError, LookupError, TypeError, AttributeError)


def outcome_of(api: Api, status: int, text: str) -> tuple[int, Any]:
    """The status and the body, seeing through a 200 that holds an error."""
    try:
        body = whole_reply(api, text)
    except _MISREAD:
        return status, text
    match body:
        case {"error": error} | {"choices": [{"error": error}, *_]} if error and status == 200:
            code = error.get("code") if isinstance(error, dict) else None
            return code if isinstance(code, int) and code >= 400 else 502, error
    return status, body


def completion_of(api: Api, body: Any) -> Completion:
    """Raises LostReplyError for one that cannot be read, or that the API itself disowns."""
    try:
        return _READERS[api](body)
    except _MISREAD as error:
        raise lost_reply(error) from None


def _chat(body: Any) -> Completion:
    choice = body["choices"][0]
    is_filtered = _STOPPED_BY_A_FILTER.match(str(choice.get("finish_reason")).lower())
    message = choice.get("message") or {} if is_filtered else choice["message"]
    content = message.get("content") or message.get("refusal") or ""
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part["type"] == "text")
    functions = (call["function"] for call in message.get("tool_calls") or ())
    calls = [_call(x["name"], x.get("arguments")) for x in functions]
    reply = _reply(content, calls, choice.get("finish_reason"), body.get("model"))
    return Completion(reply, _openai_tokens(body.get("usage"), "prompt", "completion"))


def _responses(body: Any) -> Completion:
    output = body["output"]
    parts = [part for item in output if item["type"] == "message" for part in item["content"]]
    text = "".join(part.get("text") or part.get("refusal") or "" for part in parts)
    calls = [
        _call(x["name"], x.get("arguments", x.get("input")))
        for x in output
        if x["type"] in ("function_call", "custom_tool_call")
    ]
    status = "interrupted" if body.get("status") == "in_progress" else body.get("status")
    ending = (body.get("incomplete_details") or {}).get("reason") or status
    reply = _reply(text, calls, ending, body.get("model"))
    return Completion(reply, _openai_tokens(body.get("usage"), "input", "output"))


def _anthropic(body: Any) -> Completion:
    if body.get("stop_reason") == "schema_enforcement_failed":
        raise LostReplyError("The model's reply broke its schema, and was discarded.")
    blocks, usage = body["content"], body["usage"]
    text = "".join(block["text"] for block in blocks if block["type"] == "text")
    calls = [_call(x["name"], x["input"]) for x in blocks if x["type"] == "tool_use"]
    read, written = (usage.get(f"cache_{x}_input_tokens") or 0 for x in ("read", "creation"))
    tokens = Tokens(
        usage["input_tokens"] + read + written, int(usage["output_tokens"]), read, written
    )
    return Completion(_reply(text, calls, body.get("stop_reason"), body.get("model")), tokens)


def _gemini(body: Any) -> Completion:
    is_blocked = body.get("promptFeedback", {}).get("blockReason")
    candidate: Any = {"finishReason": "safety"} if is_blocked else body["candidates"][0]
    parts = [x for x in candidate.get("content", {}).get("parts", ()) if not x.get("thought")]
    functions = (part["functionCall"] for part in parts if "functionCall" in part)
    calls = [_call(x["name"], x.get("args")) for x in functions]
    text, usage = "".join(part.get("text", "") for part in parts), body.get("usageMetadata", {})
    read, output, thinking, cached = (
        int(usage.get(f"{x}TokenCount", 0))
        for x in ("prompt", "candidates", "thoughts", "cachedContent")
    )
    reply = _reply(text, calls, candidate.get("finishReason"), body.get("modelVersion"))
    return Completion(reply, Tokens(read, output + thinking, cached))


def _reply(text: str, calls: Iterable[ToolCall], ending: object, model: object) -> Reply:
    text, ending, name = encodable(text), str(ending).lower(), reported_name(model)
    if _STOPPED_BY_A_FILTER.match(ending):
        return Reply(text if text.strip() else REFUSED, answered_by=name)
    refuse_if_broken_off(ending)
    return Reply(text, bool(_AT_A_LIMIT.search(ending)), tuple(calls), name)


def _call(name: str, given: Any) -> ToolCall:
    try:
        arguments = json.loads(given) if isinstance(given, str) and given else given or {}
    except ValueError:
        return ToolCall(name, given)
    return ToolCall(name, json.dumps(arguments, sort_keys=True, ensure_ascii=False))


def _openai_tokens(usage: Any, read: str, written: str) -> Tokens | None:
    usage = usage if isinstance(usage, dict) else {}
    prompt, output = usage.get(f"{read}_tokens"), usage.get(f"{written}_tokens")
    if not (isinstance(prompt, int) and isinstance(output, int)):
        return None
    details = usage.get(f"{read}_tokens_details") or {}
    cached = (details.get(key) or 0 for key in ("cached_tokens", "cache_write_tokens"))
    # Some servers count thinking in the total only.
    return Tokens(prompt, max(output, (usage.get("total_tokens") or 0) - prompt), *cached)


_READERS = {"chat": _chat, "responses": _responses, "anthropic": _anthropic, "gemini": _gemini}
