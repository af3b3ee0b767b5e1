"""The one type for a kind of prompt file."""

import fnmatch
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache

from ablato.chat import Role, ToolCall
from ablato.text.front_matter import read_front_matter
from ablato.text.spans import Problem
from ablato.text.yaml_document import Document
from ablato.text.yaml_scalars import Scalar


@dataclass(frozen=True, slots=True)
class QuotedMessage:
    """A message that the file holds as a value, such as a YAML string."""

    role: Role | None
    content: str
    scalar: Scalar | None
    """Where its text stands, and how an edit is written back. None if it has no segments."""
    tool_calls: tuple[ToolCall, ...] = ()


QuotedMessages = tuple[tuple[QuotedMessage, ...], tuple[Problem, ...]]


@dataclass(frozen=True, slots=True)
class Format:
    patterns: tuple[str, ...]
    """The names that make a file a prompt, in `ablato check` on a folder and in the editor."""
    choose_dialect: Callable[[str, Collection[str]], str]
    """From the body and the header's keys to the name of a template language."""
    other_patterns: tuple[str, ...] = ()
    """Names that are read this way once the user points at the file."""
    read_header: Callable[[str], tuple[Document, int]] = read_front_matter
    """What the file declares, and where its body begins."""
    read_messages: Callable[[str, str], QuotedMessages] | None = None
    """Takes the text and its name. None where the body itself is the prompt."""
    is_for_agent: bool = False
    is_memory: bool = False
    """As `Settings.is_memory`. Such a file may import others."""
    fits: Callable[[str], object] = lambda _text: True
    """Where the name alone does not tell."""


def matches(name: str, patterns: tuple[str, ...], flags: int = 0) -> bool:
    """A pattern may start in any folder, and its `*` also spans folders."""
    return bool(patterns and _compiled(patterns, flags).match(f"/{name}"))


@cache
def _compiled(patterns: tuple[str, ...], flags: int) -> re.Pattern[str]:
    return re.compile("|".join(fnmatch.translate(f"*/{pattern}") for pattern in patterns), flags)
