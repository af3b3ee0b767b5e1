"""The text inside a YAML scalar: where each part stands in the file, and how to write it back."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ablato.text.lines import LINE_BREAK, line_ending
from ablato.text.spans import Span
from ablato.text.splicing import Edit, origins
from ablato.text.yaml_document import read_yaml

_PROPERTIES = re.compile(r"(?:[&!]\S*+\s++)*+")
_SURROGATE_PAIR = r"u[dD][89abAB][\da-fA-F]{2}\\u[dD][c-fC-F][\da-fA-F]{2}"
_ESCAPE = rf"\\(?:{_SURROGATE_PAIR}|x[\da-fA-F]{{2}}|u[\da-fA-F]{{4}}|U[\da-fA-F]{{8}}|.)"
_CHARACTER = {'"': re.compile(rf"{_ESCAPE}|\S", re.DOTALL), "'": re.compile(r"''|\S")}
_VISIBLE = re.compile(r"\S")
_INDENT = re.compile(r"(?<![^\r\n]) *+(?=[^ \r\n])")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_WORD = re.compile(r"\w+|.", re.DOTALL)
_TOKEN = re.compile(r"\s+|\S")
_NOT_PLAIN = re.compile(r"""^[-?:,\[\]{}#&*!|>'"%@`\s]|:(?!\S)|\s#|\s\Z|^\S*\Z""")
_NEEDS_ESCAPES = re.compile(r"[ \t]\n|\n[ \t]|[\0-\x08\x0b-\x1f]|" + _UNPRINTABLE.pattern)
_IN_BRACKETS = re.compile(r"\s*[,\]}]")


@dataclass(frozen=True, slots=True)
class Scalar:
    text: str
    """A block's lines as they stand, or the value of a plain or quoted scalar."""
    start: int
    end: int
    places: dict[int, Span] | None = None
    """Where each visible character of a value stands. A block needs none."""
    source: str = field(default="", repr=False)
    """The whole file."""
    header: str = ""
    """The line that opens a block, such as `>-`."""

    @property
    def value(self) -> str:
        """What a program reads from it: a block loses its margin, and may fold its lines."""
        if not self.header:
            return self.text
        return read_yaml(f"x: {self.header}{self.text}").spellings.get(("x",), "")

    def span(self, start: int, end: int) -> Span:
        """From a span of `text`, less white space at its ends, to the span in the file."""
        if self.places is None:
            return self.start + start, self.start + end
        inside = self.text[start:end]
        first, last = end - len(inside.lstrip()), start + len(inside.rstrip()) - 1
        return self.places[first][0], self.places[last][1]

    def holds(self, edited: str, value: str) -> bool:
        """Whether the value that is read back is the edited text. A block folds its own lines."""
        return edited.split() == value.split() if self.places is None else edited == value

    def written(self, edited: str, edits: Sequence[Edit] = ()) -> str:
        """What takes the scalar's place in the file once its text is edited.

        `edits` are those that made `edited`. They tell which of two equal words stays.
        """
        if self.places is None:
            return self._as_block(edited)
        was = quote = self.source[self.start] if self.source[self.start] in _CHARACTER else ""
        in_brackets = _IN_BRACKETS.match(self.source, self.end) and re.search(r"[,\[\]{}]", edited)
        if _NEEDS_ESCAPES.search(edited) or (
            not was and (_NOT_PLAIN.search(edited) or in_brackets)
        ):
            quote = '"'
        came_from: list[int | None] = []
        for start, end, new in origins(self.text, edits or [(0, len(self.text), edited)], _WORD):
            came_from += range(start, end) if new is None else [None] * len(new)
        typed, parts = self._typed(len(was)), []
        for token in _TOKEN.finditer(edited):
            old, own = typed.get(came_from[token.start()], ("", ""))
            stays = old == token[0] and (quote == was or own.isspace())
            parts.append(own if stays else self._spelled(token[0], quote))
        return quote + "".join(parts) + quote

    def _typed(self, quote_width: int) -> dict[int | None, tuple[str, str]]:
        """Each visible character and each run of white space, by offset, and how it is typed."""
        assert self.places
        typed: dict[int | None, tuple[str, str]] = {}
        position, closing = self.start + quote_width, (self.end - quote_width, 0)
        for token in _TOKEN.finditer(self.text):
            place = self.places.get(token.start())
            end = place[1] if place else self.places.get(token.end(), closing)[0]
            typed[token.start()], position = (token[0], self.source[position:end]), end
        return typed

    def _spelled(self, text: str, quote: str) -> str:
        if quote == '"':
            escaped = json.dumps(text, ensure_ascii=False)[1:-1]
            return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", escaped)
        if "\n" in text:  # Of the breaks in a row, the first only folds.
            column = len(LINE_BREAK.split(self.source[: self.start])[-1])
            return line_ending(self.source) * (text.count("\n") + 1) + " " * column
        return 2 * text if text == quote else text

    def _as_block(self, edited: str) -> str:
        indents: list[str] = _INDENT.findall(self.text)
        margin = min(indents)
        edited = _INDENT.sub(lambda match: max(match[0], margin), edited)
        if not edited.strip():
            return "".join(LINE_BREAK.findall(edited))  # YAML refuses uneven blank lines.
        if indents[0] != margin:
            return edited
        # YAML takes a block's margin from its first line.
        first = re.match(r"[ \r\n]*", edited)
        assert first
        return "".join(LINE_BREAK.findall(first[0])) + margin + edited[first.end() :]


@dataclass(frozen=True, slots=True)
class Verbatim(Scalar):
    """A whole file of prose, which has no quotes and no margin."""

    @classmethod
    def of(cls, text: str) -> "Verbatim":
        return cls(text, 0, len(text))


def locate(text: str, span: Span, value: str) -> Scalar | None:
    """None if the scalar is blank, or its characters cannot be told apart in the file."""
    properties = _PROPERTIES.match(text, *span)
    start, end = properties.end() if properties else span[0], span[1]
    style = text[start : start + 1]
    if not value.strip():
        return None
    if style in ("|", ">"):
        header = LINE_BREAK.search(text, start, end)
        if not header:
            return None
        first = header.end()
        return Scalar(text[first:end], first, end, header=text[start:first])
    quote = int(style in _CHARACTER)
    written = _CHARACTER.get(style, _VISIBLE).finditer(text, start + quote, end - quote)
    spans = [match.span() for match in written if not _is_escaped_space(match[0])]
    visible = [match.start() for match in _VISIBLE.finditer(value)]
    if len(spans) != len(visible):
        return None
    return Scalar(value, start, end, dict(zip(visible, spans, strict=True)), text)


def _is_escaped_space(written: str) -> bool:
    if len(written) > 2:
        return chr(int(written[2:].partition("\\")[0], 16)).isspace()
    return len(written) == 2 and (written[1] in "ntrvfN_LP" or written[1].isspace())
