"""What every template dialect provides: a tag scanner and a renderer."""

import re
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from ablato.chat import Role, ToolCall
from ablato.text.spans import Problem

TagKind = Literal["value", "open", "else", "close", "comment", "marker", "literal"]
ROLES: dict[str, Role] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "model": "assistant",
    "assistant": "assistant",
}

SECRET = secrets.token_hex(16)
"""No variable can hold this, so a value can never start a message of its own."""
_TURN = re.compile(rf"<{SECRET}:(system|user|assistant|history)>")


@dataclass(frozen=True, slots=True)
class Tag:
    """A `marker` (a role, the history, a partial) is never removed.

    A `literal` looks like the start of a tag but is text.
    """

    kind: TagKind
    start: int
    end: int
    role: Role | None = None
    """The role of the text that follows, where the tag changes it."""
    variables: tuple[str, ...] = ()
    optional: bool = False
    """True where a missing variable or partial leaves no hole."""
    partial: str | None = None
    """The name of the partial or include that the tag brings in."""
    binds: frozenset[str] | None = frozenset()
    """The names that the tag gives its partial; None if it gives a whole context."""


@dataclass(frozen=True, slots=True)
class Scan:
    tags: tuple[Tag, ...] = ()
    problems: tuple[Problem, ...] = ()


@dataclass(frozen=True, slots=True)
class Part:
    """Rendered text up to the next marker. Text before any marker has no role."""

    role: Role | Literal["history"] | None
    text: str = ""
    tool_calls: tuple[ToolCall, ...] = ()


Renderer = Callable[[Mapping[str, object]], list[Part]]


@dataclass(frozen=True, slots=True)
class Dialect:
    scan: Callable[[str, int], Scan]
    """Finds the tags of a text from an offset on. Never raises."""
    compile: Callable[[str, Mapping[str, str]], Renderer]
    """Takes a body and its partials by name. Both this and its result raise InputError."""
    partial_path: Callable[[str], str] = str
    """From the name of a partial to the relative path of its file."""


def turn_marker(role: Role | Literal["history"]) -> str:
    return f"<{SECRET}:{role}>"


def split_turns(output: str) -> list[Part]:
    first, *rest = _TURN.split(output)
    parts = [Part(None, first)]
    for marker, text in zip(rest[::2], rest[1::2], strict=True):
        if marker == "history":
            parts.append(Part("history"))
        # As in Dotprompt, text after the history is the model's turn.
        parts.append(Part(ROLES.get(marker, "assistant"), text))
    return parts
