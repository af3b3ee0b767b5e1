"""Unwraps the messages in one record of each kind of log. `wire` reads them."""

import json
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ablato.text.yaml_document import as_mapping
from ablato.wire.conversations import entries_of, read_conversation
from ablato.wire.prose import functions_in

SHAPES = (
    "fine-tuning or batch lines, OpenTelemetry or OpenInference spans, Langfuse or LangSmith "
    "exports, and Claude Code or Codex transcripts"
)
_CUT_SHORT = "messages that the exporter cut short"
_OPENS_AS_JSON = re.compile(r'\s*(?:\[\s*)*\{\s*"|<truncated due to size')
_REQUEST_KEYS = ("messages", "contents", "input", "prompt")


class Exchange(NamedTuple):
    messages: list[Any]
    tools: object = None
    awaits_reply: bool = False
    """The request was logged without its reply."""
    values: Mapping[str, Any] | None = None
    """Those of the template's variables, where the log has them in place of the request."""
    fault: str | None = None


def exchanges_in(record: dict[str, Any], variables: Collection[str] = ()) -> list[Exchange] | None:
    """None for a record of no known shape, and none for one that is no call to a model."""
    match record:
        case {"messages": list()} | {"contents": list()}:
            return [_exchange(record, None, ())._replace(awaits_reply=False)]
        case {"body": dict(body)} | {"params": dict(body)} | {"request": dict(body)} if _is_request(
            body
        ):
            return [] if "embeddings" in str(record.get("url")) else [_exchange(body, None, ())]
        case {"resourceSpans": list(inner)} | {"scopeSpans": list(inner)} | {"spans": list(inner)}:
            return [found for part in inner for found in exchanges_in(as_mapping(part)) or ()]
        case {"attributes": dict() | list()} | {"gen_ai.input.messages": _}:
            return _span(record.get("attributes", record))
        case {"type": "GENERATION", "input": given}:
            return [_exchange(given, record.get("output"), variables)]
        case {"type": "SPAN" | "EVENT" | "AGENT" | "TOOL" | "CHAIN" | "RETRIEVER"}:
            return []
        case {"inputs": dict(given), **rest} if (
            "outputs" in rest
            or "messages" in given
            or ("inputs" not in variables and given.keys() & variables)
        ):
            if rest.get("run_type") in ("tool", "retriever", "parser", "prompt"):
                return []
            found = _exchange(given, rest.get("outputs"), variables)
            offered = as_mapping(as_mapping(rest.get("extra")).get("invocation_params"))
            return [found._replace(tools=found.tools or offered.get("tools"))]
    return None


def _is_request(body: dict[str, Any]) -> bool:
    return any(isinstance(body.get(key), list | str) for key in _REQUEST_KEYS)


def _span(attributes: Any) -> list[Exchange]:
    if isinstance(attributes, list):
        attributes = {x.get("key"): _value(x.get("value")) for x in map(as_mapping, attributes)}
    if given := attributes.get("gen_ai.input.messages") or attributes.get("ai.prompt.messages"):
        reply = attributes.get("gen_ai.output.messages") or attributes.get("ai.response.text")
        tools = attributes.get("gen_ai.tool.definitions") or attributes.get("ai.prompt.tools")
        if _is_cut(given) or _is_cut(tools):
            return [Exchange([], fault=_CUT_SHORT)]
        system = _decoded(attributes.get("gen_ai.system_instructions"))
        listed = [_decoded(x) for x in each] if isinstance(each := _decoded(tools), list) else None
        request = {"system": system, "messages": _listed(given, "user"), "tools": listed}
        return [_exchange(request, reply, ())]
    if not any(str(key).startswith("llm.input_messages") for key in attributes):
        return []
    raw = attributes.get("input.value")
    # A limit on length cuts each attribute, and shows in the longest.
    lengths = [
        len(x)
        for key, x in attributes.items()
        if str(key).startswith("llm.") and isinstance(x, str)
    ]
    if _is_cut(raw) and len(raw) in lengths:
        return [Exchange([], fault=_CUT_SHORT)]
    return [_open_inference(_nested(attributes)["llm"])]


def _open_inference(llm: dict[str, Any]) -> Exchange:
    def message(entry: Any) -> dict[str, Any]:
        fields = as_mapping(as_mapping(entry).get("message"))
        parts, calls = (
            [as_mapping(x).get(key) for x in _in_order(fields.get(name))]
            for name, key in (("contents", "message_content"), ("tool_calls", "tool_call"))
        )
        return fields | {"content": fields.get("content") or parts, "tool_calls": calls}

    asked, answered = (
        [*map(message, _in_order(llm.get(f"{x}_messages")))] for x in ("input", "output")
    )
    schemas = (
        as_mapping(as_mapping(x).get("tool")).get("json_schema")
        for x in _in_order(llm.get("tools"))
    )
    return Exchange([*asked, *answered], list(map(_decoded, schemas)), not answered)


def _nested(attributes: dict[str, Any]) -> dict[str, Any]:
    """From `a.0.b` to mappings within mappings."""
    root: dict[str, Any] = {}
    for key, value in attributes.items():
        node, (*parents, last) = root, str(key).split(".")
        for parent in parents:
            node = as_mapping(node.setdefault(parent, {}))
        node[last] = value
    return root


def _in_order(items: object) -> list[Any]:
    numbered = sorted(as_mapping(items).items(), key=lambda item: (len(item[0]), item[0]))
    return items if isinstance(items, list) else [value for _, value in numbered]


def _value(wrapped: object) -> object:
    """OTLP wraps each value in an object that names its type."""
    match wrapped:
        case {"arrayValue": {"values": list(values)}}:
            return list(map(_value, values))
        case {"kvlistValue": {"values": list(pairs)}}:
            return {pair.get("key"): _value(pair.get("value")) for pair in map(as_mapping, pairs)}
    return next(iter(as_mapping(wrapped).values()), None)


def _exchange(given: object, reply: object, variables: Collection[str]) -> Exchange:
    if _is_cut(given):
        return Exchange([], fault=_CUT_SHORT)
    request = as_mapping(_decoded(given))
    if request.get("previous_response_id") or request.get("conversation"):
        return Exchange([], fault="earlier turns that only the provider has")
    answered = [] if _is_cut(reply) else _listed(reply, "assistant")
    has_turns = any(isinstance(request.get(key), list) for key in _REQUEST_KEYS)
    if not has_turns and request.keys() & variables:
        return Exchange(answered, values={x: request[x] for x in variables if x in request})
    is_whole = has_turns or (
        _is_request(request) and request.keys() & {"model", "tools", "instructions", "system"}
    )
    entries = entries_of(request) if is_whole else _listed(given, "user")
    asked = [y for x in entries for y in (x if isinstance(x, list) and _is_a_batch(x) else [x])]
    if request and asked == [request] and "role" not in request:
        return Exchange([], fault="inputs that are no messages, and none of the prompt's variables")
    # With LangChain, Langfuse logs each definition of a tool as a message.
    defined = [as_mapping(x)["content"] for x in asked if _defines_a_tool(as_mapping(x))]
    asked = [x for x in asked if not _defines_a_tool(as_mapping(x))]
    tools = [*defined, *functions_in(request)]
    # An agent's output repeats its input, with ids added.
    repeats = read_conversation(answered[: len(asked)]) == read_conversation(asked)
    return Exchange(answered if repeats else [*asked, *answered], tools, not answered)


def _is_a_batch(entry: list[Any]) -> bool:
    return not (entry and isinstance(entry[0], str))


def _defines_a_tool(message: dict[str, Any]) -> bool:
    content = as_mapping(message.get("content"))
    is_schema = "function" in content or content.keys() & {"input_schema", "parameters"}
    return message.get("role") == "tool" and "tool_call_id" not in message and bool(is_schema)


def _listed(value: object, role: str) -> list[Any]:
    """Messages, out of whatever an exporter wrapped them in."""
    match value := _decoded(value):
        case None | "" | []:
            return []
        case [list(first), *_]:
            return _listed(first, role)
        case (
            [{"message": inner}, *_]
            | {"message": dict(inner)}
            | {"candidates": [{"content": inner}, *_]}
        ):
            return [inner]
        case (
            {"messages": inner}
            | {"choices": inner}
            | {"generations": inner}
            | {"output": [{"type": _}, *_] as inner}
        ):
            return _listed(inner, role)
        case [{"type": "text" | "tool-call" | "tool_use"}, *_]:
            return [{"role": role, "content": value}]
        case [dict(first), *_] if (
            role == "user"
            or first.keys() & {"role", "kwargs", "data", "call_id", "summary"}
            or first.get("type") == "reasoning"
        ):
            return list(value)
        case {"role": _} | {"kwargs": _} | {"type": "ai" | "function_call"}:
            return [value]
        case dict() if len(value) == 1:
            return _listed(next(iter(value.values())), role)
        case dict() if role == "user":
            return [value]
    return [{"role": role, "content": value}]


def _is_cut(value: object) -> bool:
    return isinstance(_decoded(value), str) and bool(_OPENS_AS_JSON.match(str(value)))


def _decoded(value: object) -> Any:
    """Exporters often write JSON inside a string."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError):
            return json.loads(value)
    return value
