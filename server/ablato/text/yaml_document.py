"""YAML as plain data that remembers where each value stood and how it was typed."""

import json
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ablato.text.spans import MOST_CHARACTERS, Problem, Severity, Source, Span

Path = tuple[str | int, ...]

DEEPEST = 64
"""How many levels lists and mappings may nest."""

_CONSTANTS = {"true": True, "True": True, "false": False, "False": False, "null": None, "": None}
_TOO_DEEP = f"This YAML nests over {DEEPEST} levels, or an alias holds itself. Flatten it."
_NUMBER = re.compile(r"-?\d{1,15}(\.\d{1,15})?")
_MEANT_AS_TEXT = re.compile(r"[ \t]+#(?:[^\s#]| ?\d|[^\r\n]*\?(?=[ \t]*(?:[\r\n]|\Z)))[^\r\n]*")
_MOST_REPEATED_VALUES = 50_000


@dataclass(slots=True)
class Document:
    """Settings or scenarios from any format, and the problems found in them so far."""

    file: Source | None = None
    data: Any = None
    spans: dict[Path, Span] = field(default_factory=dict)
    key_spans: dict[Path, Span] = field(default_factory=dict)
    spellings: dict[Path, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    cut_texts: list[Span] = field(default_factory=list)
    """Unquoted texts that seem to go on after a `#`, where YAML sees a comment."""

    def span(self, path: Path) -> Span:
        while path and path not in self.spans:
            path = path[:-1]
        return self.spans.get(path, (0, 0))

    def at(self, *path: str | int) -> Any:
        """The value under these keys, or None."""
        data = self.data
        for key in path:
            data = data.get(key) if isinstance(data, dict) else None
        return data

    def report(
        self, span: Span, message: str, code: str = "settings", severity: Severity = "error"
    ) -> None:
        self.problems.append(Problem(code, severity, message, *span, self.file))


def as_mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def depth(data: object) -> int:
    levels, level = 0, [data]
    while level := [each for each in level if isinstance(each, list | dict)]:
        levels += 1
        level = [
            item for each in level for item in (each.values() if isinstance(each, dict) else each)
        ]
    return levels


def typed(spelling: str) -> object:
    """A number only where it would be written back the same: `007` and `3.50` stay text."""
    if match := _NUMBER.fullmatch(spelling):
        number = float(spelling) if match[1] else int(spelling)
        return number if str(number) == spelling else spelling
    return _CONSTANTS.get(spelling, spelling)


def read_yaml(text: str, offset: int = 0, file: Source | None = None) -> Document:
    """`offset` is where the text stands in its file."""
    from ruamel.yaml.error import YAMLError

    document = Document(file)
    try:
        if root := _composed(text):
            document.data = _Converter(document, text, offset).convert(root, ())
        return document
    except _TooLargeError as error:
        message, start = error.args
    except RecursionError:
        message, start = _TOO_DEEP, 0
    except (YAMLError, ValueError, OverflowError, AssertionError) as error:
        start = min(_fault_position(error, text), len(text))
        reason = getattr(error, "problem", None) or str(error).partition("\n")[0]
        message = f"Invalid YAML: {reason}. {_cure(text, start)}"
    end = start + len(re.split(r"[\r\n]", text[start:], maxsplit=1)[0])
    document.report((offset + start, offset + end), message, "yaml")
    return document


@lru_cache(maxsize=8)  # Typing in a prompt leaves its settings as they are.
def _composed(text: str) -> Any:
    from ruamel.yaml import YAML

    reader = YAML(typ="safe", pure=True)
    reader.composer.warn_double_anchors = False  # YAML allows them: the later one counts.
    return reader.compose(text)


def read_json(text: str, file: Source) -> Document:
    """Only a fault has a position."""
    document = Document(file)
    try:
        document.data = json.loads(text)
    except (ValueError, RecursionError) as error:
        start = getattr(error, "pos", 0)
        document.report((start, start), "This is not valid JSON. Check its commas and quotes.")
    if depth(document.data) > DEEPEST:
        document.data = None
        document.report((0, 0), f"This nests over {DEEPEST} levels. Flatten it.")
    return document


def _fault_position(error: Exception, text: str) -> int:
    """Where the unfinished text begins: the parser only notices on a later line."""
    noticed, begun = getattr(error, "problem_mark", None), getattr(error, "context_mark", None)
    if noticed is None:
        return int(begun.index if begun else getattr(error, "position", 0))
    # A block's mark is its first line, which says nothing of the fault.
    in_block = "block" in (getattr(error, "context", None) or "")
    if begun and (not in_block or noticed.index >= len(text.rstrip())):
        return int(begun.index if begun.index < len(text.rstrip()) else _last_line(text))
    if "mapping values" in getattr(error, "problem", ""):
        above = text[: noticed.index - noticed.column].rstrip()
        start = _last_line(above)
        # A key that has no colon yet runs on into the next line.
        if re.fullmatch(r"[\w.-]+", above[start:]):
            return start
    return int(noticed.index)


def _cure(text: str, position: int) -> str:
    if text.startswith("\t", position):
        return "Indent with spaces, not tabs."
    if re.search(r"(?m)^[ -]*+(?:\w++:)?\u00a0", text):
        return "Replace the no-break spaces around keys with plain ones."
    return "Check the indentation, and quote text with : [ or {."


def _last_line(text: str) -> int:
    text = text.rstrip()
    return len(text) - len(text[max(text.rfind("\n"), text.rfind("\r")) + 1 :].lstrip())


class _TooLargeError(Exception):
    """Holds a message and a position."""


class _Converter:
    def __init__(self, document: Document, text: str, offset: int) -> None:
        self.document = document
        self.text = text
        self.offset = offset
        self.seen: set[int] = set()
        self.repeated_values = 0
        self.repeated_characters = 0

    def convert(self, node: Any, path: Path) -> Any:
        self._guard(node, path)
        self.document.spans[path] = self._span(node)
        if node.id == "sequence":
            return [self.convert(item, (*path, index)) for index, item in enumerate(node.value)]
        if node.id == "mapping":
            return self._mapping(node, path)
        if node.style == '"':  # JSON spells an emoji as two escapes, which YAML leaves apart.
            node.value = node.value.encode("utf-16", "surrogatepass").decode(
                "utf-16", "surrogatepass"
            )
        self.document.spellings[path] = node.value
        if node.style:
            return node.value
        rest = _MEANT_AS_TEXT.match(self.text, node.end_mark.index)
        is_listed = any(isinstance(key, int) for key in path)
        if rest and node.value and (is_listed or " " in node.value):
            start, end = self._span(node)
            self.document.cut_texts.append((start, end + len(rest[0].rstrip())))
        return typed(node.value)

    def _guard(self, node: Any, path: Path) -> None:
        if len(path) > DEEPEST:
            raise _TooLargeError(_TOO_DEEP, node.start_mark.index)
        if id(node) in self.seen:
            self.repeated_values += 1
            self.repeated_characters += len(node.value)
        self.seen.add(id(node))
        if (
            self.repeated_values > _MOST_REPEATED_VALUES
            or self.repeated_characters > MOST_CHARACTERS
        ):
            message = "The aliases in this YAML expand to too much data. Use fewer of them."
            raise _TooLargeError(message, node.start_mark.index)

    def _span(self, node: Any) -> Span:
        return self.offset + node.start_mark.index, self.offset + node.end_mark.index

    def _mapping(self, node: Any, path: Path) -> dict[str, Any]:
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            if key.id != "scalar":
                self.document.report(self._span(key), "Put quotes around text with {.", "yaml")
            elif key.value in own:
                message = f"'{key.value}' is given twice. Remove one."
                self.document.report(self._span(key), message, "yaml")
            elif key.value == "<<" and value.id == "mapping":
                merged |= self.convert(value, path)
            elif key.value == "<<" and value.id == "sequence":
                for each in reversed(value.value):
                    merged |= as_mapping(self.convert(each, path))
            else:
                self.document.key_spans[*path, key.value] = self._span(key)
                own[key.value] = self.convert(value, (*path, key.value))
        return merged | own
