"""Finds the conversation in one record of each kind of log."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ablato.text.yaml_document import as_mapping

SHAPES = (
    "OpenAI fine-tuning or batch lines, OpenTelemetry spans, Langfuse or LangSmith exports, "
    "and Claude Code transcripts"
)


class Exchange(NamedTuple):
    messages: list[Any]
    tools: object = None
    awaits_reply: bool = False
    """The request was logged without its reply."""
    system: object = None
    """The system prompt, where it is not among the messages."""


def is_transcript_event(record: dict[str, Any]) -> bool:
    return "uuid" in record and "parentUuid" in record


def exchanges_in(record: dict[str, Any]) -> list[Exchange] | None:
    """None for a record of no known shape, and none for one that is no call to a model."""
    match record:
        case {"messages": list()} | {"body": {"messages": list()}}:
            body = record if "messages" in record else record["body"]
            return [
                Exchange(body["messages"], body.get("tools"), "body" in record, body.get("system"))
            ]
        case {"resourceSpans": list(inner)} | {"scopeSpans": list(inner)} | {"spans": list(inner)}:
            return [found for part in inner for found in exchanges_in(as_mapping(part)) or ()]
        case {"attributes": dict() | list()} | {"gen_ai.input.messages": _}:
            return _span(record.get("attributes", record))
        case {"type": "GENERATION", "input": given}:
            return [_exchange(given, record.get("output"))]
        case {"type": "SPAN" | "EVENT" | "AGENT" | "TOOL" | "CHAIN" | "RETRIEVER"}:
            return []
        case {"inputs": dict(given), **rest} if "outputs" in rest or "messages" in given:
            is_other = rest.get("run_type") in ("tool", "retriever", "parser", "prompt")
            return [] if is_other else [_exchange(given, rest.get("outputs"))]
    return None


def transcript(events: Mapping[str, tuple[int, dict[str, Any]]]) -> Iterator[tuple[int, Exchange]]:
    """Each branch of a Claude Code session, with the line that it ends on. By `uuid`."""
    parents = {str(event["parentUuid"]) for _, event in events.values()}
    for leaf in (uuid for uuid in events if uuid not in parents):
        branch: dict[str, dict[str, Any]] = {}
        uuid = leaf
        while uuid in events and uuid not in branch:
            branch[uuid] = event = events[uuid][1]
            uuid = str(event["parentUuid"])
        said = [
            event["message"]
            for event in reversed(branch.values())
            if "message" in event and not (event.get("isSidechain") or event.get("isMeta"))
        ]
        if said:
            yield events[leaf][0], Exchange(said)


def _span(attributes: Any) -> list[Exchange]:
    if isinstance(attributes, list):
        attributes = {x.get("key"): _value(x.get("value")) for x in map(as_mapping, attributes)}
    if given := attributes.get("gen_ai.input.messages"):
        found = _exchange(given, attributes.get("gen_ai.output.messages"))
        tools = _decoded(attributes.get("gen_ai.tool.definitions"))
        system = _decoded(attributes.get("gen_ai.system_instructions"))
        return [found._replace(tools=tools, system=system)]
    return []


def _value(wrapped: object) -> object:
    """OTLP wraps each value in an object that names its type."""
    match wrapped:
        case {"arrayValue": {"values": list(values)}}:
            return list(map(_value, values))
        case {"kvlistValue": {"values": list(pairs)}}:
            return {pair.get("key"): _value(pair.get("value")) for pair in map(as_mapping, pairs)}
    return next(iter(as_mapping(wrapped).values()), None)


def _exchange(given: object, reply: object) -> Exchange:
    asked, answered = _listed(given, "user"), _listed(reply, "assistant")
    if answered[: len(asked)] == asked:
        asked = []  # An agent's output repeats its input.
    request = as_mapping(_decoded(given))
    return Exchange([*asked, *answered], request.get("tools"), not answered, request.get("system"))


def _listed(value: object, role: str) -> list[Any]:
    """Messages, out of whatever an exporter wrapped them in."""
    match value := _decoded(value):
        case None | "" | []:
            return []
        case [list(first), *_]:
            return _listed(first, role)
        case [{"message": inner}, *_] | {"message": dict(inner)}:
            return [inner]
        case {"messages": inner} | {"choices": inner} | {"generations": inner}:
            return _listed(inner, role)
        case [dict(first), *_] if first.keys() & {"role", "kwargs", "data"} or role == "user":
            return list(value)
        case {"role": _} | {"kwargs": _} | {"type": "ai"}:
            return [value]
        case dict() if len(value) == 1:
            return _listed(next(iter(value.values())), role)
        case dict() if role == "user":
            return [value]
    return [{"role": role, "content": value}]


def _decoded(value: object) -> Any:
    """Exporters often write JSON inside a string."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        with suppress(ValueError):
            return json.loads(value)
    return value
