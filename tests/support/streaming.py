"""A whole reply as the events that its API streams, each text in two halves."""

import json


def streamed(api, reply):
    events = {"openai": _chat, "responses": _responses, "anthropic": _anthropic, "gemini": _gemini}
    lines = (
        (f"event: {x['type']}\n" if "type" in x else "") + f"data: {json.dumps(x)}\n\n"
        for x in events[api](reply)
    )
    return "".join(lines) + "data: [DONE]\n\n" * (api == "openai")


def _halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]


def _chat(reply):
    def chunk(delta, ending=None):
        choice = {"index": 0, "delta": delta, "finish_reason": ending}
        return reply | {"object": "chat.completion.chunk", "choices": [choice], "usage": None}

    [choice] = reply["choices"]
    for half in _halves(choice["message"]["content"] or ""):
        yield chunk({"role": "assistant", "content": half})
    for index, call in enumerate(choice["message"]["tool_calls"]):
        first, second = _halves(call["function"]["arguments"])
        opening = call | {"index": index, "function": call["function"] | {"arguments": first}}
        yield chunk({"tool_calls": [opening]})
        yield chunk({"tool_calls": [{"index": index, "function": {"arguments": second}}]})
    yield chunk({}, choice["finish_reason"]) | {"usage": reply["usage"]}


def _responses(reply):
    yield {"type": "response.created", "response": reply | {"status": "in_progress", "output": []}}
    for index, item in enumerate(reply["output"]):
        place = {"output_index": index, "item_id": item["id"], "content_index": 0}
        yield {"type": "response.output_item.added", **place, "item": item | {"content": []}}
        for part in item.get("content", ()):
            yield {"type": "response.content_part.added", **place, "part": part | {"text": ""}}
            for half in _halves(part["text"]):
                yield {"type": "response.output_text.delta", **place, "delta": half}
        yield {"type": "response.output_item.done", **place, "item": item}
    yield {"type": "response.completed", "response": reply}


def _anthropic(reply):
    yield {"type": "message_start", "message": reply | {"content": [], "stop_reason": None}}
    for index, block in enumerate(reply["content"]):
        is_text = block["type"] == "text"
        empty = block | ({"text": ""} if is_text else {"input": {}})
        yield {"type": "content_block_start", "index": index, "content_block": empty}
        kind, key = ("text_delta", "text") if is_text else ("input_json_delta", "partial_json")
        for half in _halves(block["text"] if is_text else json.dumps(block["input"])):
            yield {
                "type": "content_block_delta",
                "index": index,
                "delta": {"type": kind, key: half},
            }
        yield {"type": "content_block_stop", "index": index}
    delta = {"stop_reason": reply["stop_reason"], "stop_sequence": None}
    yield {"type": "message_delta", "delta": delta, "usage": reply["usage"]}
    yield {"type": "message_stop"}


def _gemini(reply):
    [candidate] = reply["candidates"]
    for part in candidate["content"]["parts"]:
        for piece in ({"text": x} for x in _halves(part["text"])) if "text" in part else [part]:
            yield {"candidates": [{"content": {"role": "model", "parts": [piece]}}]}
    yield reply | {"candidates": [candidate | {"content": {"role": "model", "parts": []}}]}
