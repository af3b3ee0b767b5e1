"""Places in a text. Offsets count code points, and spans exclude their end."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "info", "hint"]
Span = tuple[int, int]
MOST_CHARACTERS = 2_000_000
"""The longest prompt, settings file or scenario file that is read."""


@dataclass(frozen=True, slots=True)
class Source:
    """A file that a prompt reads."""

    name: str
    text: str
    path: str = ""
    """From the prompt's folder, so that it is the same in every checkout."""


@dataclass(frozen=True, slots=True)
class Location:
    """Where some text of a request is written."""

    file: str | None
    """As `Source.path`. None is the prompt's own file."""
    start: int
    end: int
    line: int
    """0 for text of a recording that was found nowhere."""

    def __str__(self) -> str:
        """`12`, or `tools.json:12`."""
        return f"{self.file}:{self.line}" if self.file else str(self.line or "–")


@dataclass(frozen=True, slots=True)
class Problem:
    code: str
    severity: Severity
    message: str
    start: int
    end: int
    file: Source | None = None
    """Set when the span is not in the prompt's own text."""
