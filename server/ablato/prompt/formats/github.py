"""GitHub's `.prompt.yml`: the prompt is the text inside the scalars of its `messages`."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import Any

from ablato.prompt.formats.format import Format, QuotedMessage, QuotedMessages
from ablato.prompt.templates.template import ROLES
from ablato.text.yaml_document import Document, Path, as_mapping, read_yaml
from ablato.text.yaml_scalars import locate
from ablato.wire.conversations import read_conversation


@lru_cache(maxsize=8)
def _read_messages(text: str, _name: str) -> QuotedMessages:
    document = read_yaml(text)
    if document.data is None and document.problems:
        return (), ()  # The settings reader reports faults of the YAML itself.
    document.problems.clear()
    return tuple(listed_messages(document, text, ("messages",))), tuple(document.problems)


def listed_messages(document: Document, text: str, path: Path) -> Iterator[QuotedMessage]:
    entries = document.at(*path)
    if not isinstance(entries, list):
        message = "There are no messages. Add a `messages` list, each with `role` and `content`."
        document.report(document.key_spans.get(path, (0, 0)), message, "template")
        return
    for is_plain, run in groupby(range(len(entries)), lambda at: bool(_text_path(entries[at]))):
        indexes = list(run)
        if not is_plain:
            yield from _tool_turns(document, [entries[at] for at in indexes], (*path, indexes[0]))
        for index in indexes * is_plain:
            place, role = (*path, index, *_text_path(entries[index])), str(entries[index]["role"])
            content = document.spellings.get(place, "")
            yield QuotedMessage(
                ROLES[role.lower()], content, locate(text, document.span(place), content)
            )


def _text_path(entry: object) -> Path:
    """Where a message that is only text has it. Empty for any other."""
    match entry:
        case {"role": str(role), "content": content, **rest} if (
            role.lower() in ROLES and not rest.get("tool_calls")
        ):
            if isinstance(content, list) and [as_mapping(x).get("type") for x in content] == [
                "text"
            ]:
                return "content", 0, "text"
            return () if isinstance(content, list | dict) else ("content",)
    return ()


def _tool_turns(document: Document, entries: list[Any], place: Path) -> Iterator[QuotedMessage]:
    """Calls and their results are sent, and have no segments."""
    conversation = read_conversation(entries)
    is_text = conversation.instructions or not any(x.tool_calls for x in conversation.messages)
    if is_text:
        message = "Give this message a `role` (system, user or assistant) and text `content`."
        document.report(document.span(place), message, "template")
    elif fault := conversation.fault:
        document.report(
            document.span(place),
            f"A message with {fault} cannot be sent. Take that out.",
            "template",
        )
    else:
        yield from (
            QuotedMessage(x.role, x.text, None, x.tool_calls) for x in conversation.messages
        )


FORMAT = Format(
    patterns=("*.prompt.yml", "*.prompt.yaml"),
    choose_dialect=lambda _body, _keys: "github",
    read_header=lambda text: (read_yaml(text), 0),
    read_messages=_read_messages,
)
