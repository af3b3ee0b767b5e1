"""OpenAI's Responses API, for the models that need it, as a translation of chat completions."""

from collections.abc import Iterator
from typing import Any

UNSUPPORTED = frozenset({"stop", "top_k", "frequency_penalty", "presence_penalty"})


def request_of(chat: dict[str, Any]) -> dict[str, Any]:
    body: dict[str, Any] = {
        key: chat[key]
        for key in ("model", "temperature", "top_p", "prompt_cache_options")
        if key in chat
    }
    body["input"] = [item for message in chat["messages"] for item in _items(message)]
    body["max_output_tokens"] = max(chat.get("max_completion_tokens") or chat["max_tokens"], 16)
    if tools := chat.get("tools"):
        body["tools"] = [{"type": "function", "strict": False, **x["function"]} for x in tools]
    if form := chat.get("response_format"):
        body["text"] = {"format": {"type": "json_schema", "strict": False, **form["json_schema"]}}
    if effort := chat.get("reasoning_effort"):
        body["reasoning"] = {"effort": effort}
    return body | {"store": False}


def _items(message: dict[str, Any]) -> Iterator[dict[str, Any]]:
    if message["role"] == "tool":
        call_id, result = message["tool_call_id"], message["content"]
        yield {"type": "function_call_output", "call_id": call_id, "output": result}
    elif isinstance(parts := message["content"], list):
        yield {"role": message["role"], "content": [x | {"type": "input_text"} for x in parts]}
    elif message["content"]:
        yield {"role": message["role"], "content": message["content"]}
    for call in message.get("tool_calls", ()):
        yield {"type": "function_call", "call_id": call["id"], **call["function"]}
