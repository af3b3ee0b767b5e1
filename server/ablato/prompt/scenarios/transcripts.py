"""The conversations in a coding agent's transcript, which has an event to a line."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ablato.prompt.scenarios.log_shapes import Exchange
from ablato.text.yaml_document import as_mapping
from ablato.wire.conversations import read_conversation

Event = tuple[int, dict[str, Any]]
"""Its line, and its fields."""
_FROM_THE_HOST = (
    "<system-reminder>",
    "<command-name>",
    "<command-message>",
    "<local-command-",
    "# AGENTS.md instructions",
    "<user_instructions>",
    "<environment_context>",
)
"""Its own notes. A copy of the prompt in the history would make each of its lines look idle."""


def is_event(record: dict[str, Any]) -> bool:
    return record.keys() >= {"uuid", "parentUuid"} or record.keys() >= {
        "timestamp",
        "type",
        "payload",
    }


def exchanges_of(events: list[Event]) -> Iterator[tuple[int, Exchange]]:
    """Each with the line that it ends on."""
    yield from _claude_code({str(x["uuid"]): (line, x) for line, x in events if "uuid" in x})
    yield from _codex([(line, x) for line, x in events if "payload" in x])


def _claude_code(events: dict[str, Event]) -> Iterator[tuple[int, Exchange]]:
    """One for each branch. The blocks of a reply, and their results, may lie on several."""
    said = {uuid: x["message"] for uuid, (_, x) in events.items() if _is_said(x)}
    replies, results = defaultdict[str, list[dict[str, Any]]](list), dict[str, object]()
    for uuid, message in said.items():
        replies[message.get("id") or uuid] += _blocks(message)
        results |= {str(x.get("tool_use_id")): x for x in _blocks(message) if _is_result(x)}
    parents = {str(event["parentUuid"]) for _, event in events.values()}
    for leaf in (uuid for uuid in events if uuid not in parents):
        branch, uuid = dict[str, None](), leaf
        while uuid in events and uuid not in branch:
            branch[uuid], uuid = None, str(events[uuid][1]["parentUuid"])
        messages = []
        for key, role in {
            said[x].get("id") or x: said[x].get("role") for x in reversed(branch) if x in said
        }.items():
            blocks = [
                x
                for x in replies[key]
                if not (_is_result(x) or str(x.get("text")).startswith(_FROM_THE_HOST))
            ]
            answers = [results[x["id"]] for x in blocks if str(x.get("id")) in results]
            messages += [{"role": role, "content": blocks}, {"role": "user", "content": answers}]
        if messages:
            yield events[leaf][0], Exchange(messages)


def _is_said(event: dict[str, Any]) -> bool:
    message = as_mapping(event.get("message"))
    is_aside = any(map(event.get, ("isSidechain", "isMeta", "isApiErrorMessage")))
    return bool(message) and not is_aside and message.get("model") != "<synthetic>"


def _blocks(message: dict[str, Any]) -> list[dict[str, Any]]:
    content = message.get("content")
    return (
        list(map(as_mapping, content))
        if isinstance(content, list)
        else [{"type": "text", "text": content}]
    )


def _is_result(block: dict[str, Any]) -> bool:
    return block.get("type") == "tool_result"


def _codex(events: list[Event]) -> Iterator[tuple[int, Exchange]]:
    items, last = list[object](), 0
    for line, event in (*events, (0, {"type": "session_meta"})):
        if event["type"] == "session_meta" and items:
            yield last, Exchange(items)
            items = []
        elif event["type"] == "response_item" and not _is_from_codex_itself(event["payload"]):
            items.append(event["payload"])
            last = line


def _is_from_codex_itself(item: object) -> bool:
    texts = (x.text for x in read_conversation([item]).messages if x.role == "user")
    return any(text.lstrip().startswith(_FROM_THE_HOST) for text in texts)
