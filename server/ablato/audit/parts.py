"""A piece of a repository's configuration, where it stands, and what keeps it from working."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from ablato.text.lines import LineIndex
from ablato.text.yaml_document import Document, Path

_SEPARATOR = re.compile(r"&&|\|\||[;|\n]")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//\s).*", re.MULTILINE)
_NO_WORK = re.compile(
    r"(?:echo|printf|cat|curl|wget|grep|which|mkdir|chmod|cp|mv|rm|tar|print|console\.log)\b"
    r"|(?:[\w./-]+ ){1,4}(?:install|add|i)\s|.{0,80}\s--(?:version|help)\b"
)


class RepositoryReader(Protocol):
    """By their path from the repository's root, with forward slashes."""

    def text(self, name: str) -> str | None:
        """With Unix line endings. None if there is no such file, or it may not be read."""

    def names_in(self, folder: str) -> list[str]: ...

    def report(self, place: "FilePlace", problem: str) -> None:
        """Takes note of something that could not be read, and so counts for nothing."""


@dataclass(frozen=True, order=True)
class FilePlace:
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Flaw:
    place: FilePlace
    why: str
    cure: str


@dataclass(frozen=True)
class ConfigPart:
    place: FilePlace
    text: str
    flaw: Flaw | None = None
    script: str = field(default="", repr=False)
    """What it runs, where that is more than its text."""

    def holds(self, pattern: str) -> bool:
        return bool(re.search(pattern, self._code, re.IGNORECASE))

    def runs(self, pattern: str) -> bool:
        """As `holds`, but installing a tool or printing its name is not running it."""
        return any(re.search(pattern, command, re.IGNORECASE) for command in self._commands())

    @cached_property
    def _code(self) -> str:
        return _COMMENT.sub("", f"{self.text}\n{self.script}")

    def _commands(self) -> Iterator[str]:
        commands = (each.strip() for each in _SEPARATOR.split(self._code))
        return (command for command in commands if not _NO_WORK.match(command))


@dataclass(frozen=True)
class Config:
    """A YAML or JSON file."""

    name: str
    text: str
    document: Document

    def place(self, *path: str | int) -> FilePlace:
        span = self.document.key_spans.get(path) or self.document.span(path)
        return self.place_at(span[0])

    def place_at(self, offset: int) -> FilePlace:
        return FilePlace(self.name, self._lines.line(offset))

    def get(self, *path: str | int) -> object:
        value = self.document.data
        for key in path:
            if isinstance(value, list) and isinstance(key, int) and key < len(value):
                value = value[key]
            else:
                value = value.get(key) if isinstance(value, dict) else None
        return value

    def children(self, *path: str | int) -> list[Path]:
        """The path of each item of a list, or of each value of a mapping."""
        value = self.get(*path)
        if isinstance(value, dict):
            return [(*path, key) for key in value]
        return [(*path, index) for index in range(len(value))] if isinstance(value, list) else []

    def strings(self, *path: str | int) -> list[str]:
        """A list of texts, a mapping's keys, or a single text."""
        value = self.get(*path)
        items = value if isinstance(value, list | dict) else [value]
        return [each for each in items if isinstance(each, str)]

    @cached_property
    def _lines(self) -> LineIndex:
        return LineIndex(self.text)
