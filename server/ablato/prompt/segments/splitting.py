"""Splits a masked prompt into headings, list items, sentences and worked examples."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ablato.prompt.segments.masking import BARRIER, BULLET, SENTENCE_END, WHOLE, trimmed
from ablato.rules.text import sentence_spans
from ablato.text.spans import Span

_LINE = re.compile(r"^((?:[^\S\n]|\x00)*+)([^\n]+)", re.MULTILINE)
_UNDERLINE = re.compile("={3,}|-{3,}")
_BULLET = re.compile(BULLET)
_HEADING = re.compile(r"(#{1,6})(?:[ \t]+|$)")
_TITLE = re.compile(r"[^\W\d][\w&/'’-]*+(?: [\w&/'’-]++){0,3}")
_RULER = re.compile(r"[-=*_#~─━ \t]+")
_PIECE = re.compile(r"\x01+|[^\x00\x01]+")
_LABEL_END = r"[*_ \xa0]*+:[*_]*+"
_EXAMPLE = re.compile(
    rf"[*_]*(?:(?:for|par|good|bad|bon|mauvais) )?ex[ae]mples?\b[^:.\n]{{0,30}}{_LABEL_END}", re.I
)
_LABEL = re.compile(rf"[*_]*([^\W\d]\w*+(?: \w++){{0,2}}){_LABEL_END}(?= |$)")
_NUMBERED_END = rf"(?: ?#?\d++)?{_LABEL_END}"
_ASKING = "user|human|customer|client|utilisateur|input|entrée|q|question"
_ANSWERING = "assistant|ai|agent|bot|you|output|sortie|a|r|answer|response|réponse"
_QUESTION = re.compile(rf"[*_]*(?:{_ASKING}){_NUMBERED_END}", re.I)
_ANSWER = re.compile(rf"[*_]*(?:{_ANSWERING}){_NUMBERED_END}", re.I)
_CASE = re.compile(
    rf"[*_]*(?:{_ASKING}|review|texte?|sentence|message|tweet|comment|ticket|query|avis)"
    rf"{_NUMBERED_END}|(?:{_LABEL.pattern} ++)?[*_]*[\"“«„'‘].*[\"”»“'’][*_.]*\Z",
    re.I,
)
"""The input of an example: labelled as one, or quoted."""
_OUTCOME = re.compile(
    rf"[*_]*(?:(?:expected|correct|ideal) )?(?:{_ANSWERING}|label|sentiment|category|class"
    r"|classification|intent|result|reply|translation|expected|étiquette|catégorie|résultat)"
    rf"{_NUMBERED_END}|(?:→|[-=]>) ",
    re.I,
)
_QUOTED_LINES = re.compile(
    rf"(?<=[:*.)-] )[\"“«][^\"“”«»\x00]{{1,2000}}+[\"”»]"
    rf"(?=[^\S\n]*+\n\s*+(?:{BULLET})?(?:{_OUTCOME.pattern}))",
    re.I,
)
"""The quoted input of an example, which reads as one line however many it takes."""
_UNFINISHED = re.compile(
    r"(?:,|\b(?:a|an|the|and|or|but|of|to|for|with|in|by|from|as|than|your|is|are"
    r"|le|la|les|un|une|des|de|du|et|ou|à|en|par|pour|avec|dans|que))\Z"
)
_WRAPPED_WIDTH = 50


class Piece(NamedTuple):
    start: int
    end: int
    bullet_width: int = 0
    verbatim: bool = False
    has_children: bool = False


class Heading(NamedTuple):
    level: int
    start: int
    title: Span


class _Line(NamedTuple):
    text: str
    start: int
    end: int
    indent: int
    after_gap: bool
    after_barrier: bool
    body: str
    """Its text without a bullet."""


def split(masked: str) -> tuple[list[Piece], list[Heading]]:
    splitter = _Splitter(_QUOTED_LINES.sub(lambda quote: quote[0].replace("\n", " "), masked))
    index = 0
    while index < len(splitter.lines):
        index = splitter.read(index)
    return splitter.pieces, splitter.headings


def _lines(masked: str) -> Iterator[_Line]:
    previous_end = 0
    for match in _LINE.finditer(masked):
        text, start = match[2].rstrip(), match.start(2)
        end = start + len(text)
        if text[-1] == BARRIER:
            start, end = trimmed(masked, start, end)
        gap = masked[previous_end:start]
        indent = len(match[0]) - len(match[0].lstrip()) if match[1] else 0
        text, after_barrier = masked[start:end], BARRIER in gap
        body = text[bullet.end() :] if (bullet := _BULLET.match(text)) else text
        after_gap = after_barrier or gap.count("\n") > 1
        yield _Line(text, start, end, indent, after_gap, after_barrier, body)
        previous_end = end


class _Splitter:
    """Each reader takes the index of a line and returns the index of the next unread one."""

    def __init__(self, masked: str) -> None:
        self.masked = masked
        self.lines = list(_lines(masked))
        self.shots = _shots(self.lines)
        self.pieces: list[Piece] = []
        self.headings: list[Heading] = []

    def read(self, index: int) -> int:
        line = self.lines[index]
        if heading := _HEADING.match(line.text):
            title = (line.start + heading.end(), line.end)
            self.headings.append(Heading(len(heading[1]), line.start, title))
            return index + 1
        if _RULER.fullmatch(line.text):
            return index + 1
        if level := self._underlining(index):
            self.headings.append(Heading(level, line.start, (line.start, line.end)))
            return index + 2
        if bullet_width := len(line.text) - len(line.body):
            return self._item(index, bullet_width)
        if after := self._example_end(index) or self.shots.get(index):
            self.pieces.append(Piece(line.start, self.lines[after - 1].end, verbatim=True))
            return after
        return self._prose(index)

    def _underlining(self, index: int) -> int:
        """The level of a heading, or 0. Under anything but a title, `---` is a divider."""
        line, below = self.lines[index], self._joined(index + 1)
        if not (below and _UNDERLINE.fullmatch(below.text)):
            return 0
        is_title = (line.after_gap or not index) and _TITLE.fullmatch(line.text)
        return 1 if below.text[0] == "=" else 2 * bool(is_title)

    def _joined(self, index: int) -> _Line | None:
        """The line at this index, if it is in the same paragraph as the one before."""
        if index < len(self.lines) and not self.lines[index].after_gap:
            return self.lines[index]
        return None

    def _item(self, index: int, bullet_width: int) -> int:
        first = self.lines[index]
        index, is_example = self._item_end(index)
        start, end = first.start + bullet_width, self.lines[index - 1].end
        has_children = index < len(self.lines) and self.lines[index].indent > first.indent
        body = self.masked[start:end]
        if BARRIER in body:
            self._sentences(start, end)
        else:
            verbatim = is_example or body.startswith(WHOLE) or bool(_EXAMPLE.match(body))
            self.pieces.append(Piece(start, end, bullet_width, verbatim, has_children))
        return index

    def _item_end(self, start: int) -> tuple[int, bool]:
        """The index after a list item, and whether it is an input with its outcome."""
        first, shot_end, is_answered = self.lines[start], self.shots.get(start, 0), False
        for index in range(start + 1, len(self.lines)):
            line = self.lines[index]
            is_inside = not line.after_gap and line.indent > first.indent
            if not is_answered and _answers(first, line):
                is_answered = True
            elif index < shot_end or (is_answered and is_inside):
                continue
            elif (
                line.after_gap
                or _opens_block(line)
                or not (is_inside or _runs_on(self.lines[index - 1], line))
            ):
                break
        else:
            index = len(self.lines)
        return index, is_answered or bool(shot_end and _CASE.match(first.body))

    def _prose(self, index: int) -> int:
        start = self.lines[index].start
        index += 1
        while (line := self._joined(index)) and not _opens_block(line):
            if not _runs_on(self.lines[index - 1], line):
                break
            index += 1
        self._sentences(start, self.lines[index - 1].end)
        return index

    def _sentences(self, start: int, end: int) -> None:
        for first, last, verbatim in _sentences_in(self.masked[start:end]):
            self.pieces.append(Piece(start + first, start + last, 0, verbatim))

    def _example_end(self, index: int) -> int | None:
        """The index after the worked example that starts on this line, if one does."""
        text = self.lines[index].text
        if ":" not in text:
            return None
        if _QUESTION.match(text):
            return self._exchange_end(index)
        if not (label := _EXAMPLE.match(text)):
            return None
        index += 1
        if label.end() < len(text):
            while (line := self._joined(index)) and not _opens_block(line):
                if not (_OUTCOME.match(line.text) or _runs_on(self.lines[index - 1], line)):
                    break
                index += 1
            return index
        # A label on a line of its own introduces the next paragraph.
        if index < len(self.lines) and not _HEADING.match(self.lines[index].text):
            index += not self.lines[index].after_barrier
        while (line := self._joined(index)) and not _ends_example(line):
            index += 1
        return index

    def _exchange_end(self, index: int) -> int | None:
        index += 1
        while (line := self._joined(index)) and not _ANSWER.match(line.text):
            if _ends_example(line) or _QUESTION.match(line.text):
                return None
            index += 1
        if index == len(self.lines) or not _ANSWER.match(self.lines[index].text):
            return None
        if self.lines[index].after_barrier:
            return None
        index += 1
        while (line := self._joined(index)) and not _ends_example(line):
            if _QUESTION.match(line.text):
                break
            index += 1
        return index


@lru_cache(maxsize=16384)  # A keystroke changes one paragraph.
def _sentences_in(masked: str) -> tuple[tuple[int, int, bool], ...]:
    """The span of each, and whether it is verbatim."""
    found = []
    for run in _PIECE.finditer(masked):
        if run[0].startswith(WHOLE):
            found.append((*run.span(), True))
            continue
        for first, last in sentence_spans(run[0]):
            first, last = trimmed(masked, run.start() + first, run.start() + last)
            if masked[first:last].strip(".,;:"):
                found.append((first, last, bool(_EXAMPLE.match(masked, first, last))))
    return tuple(found)


def _shots(lines: list[_Line]) -> dict[int, int]:
    """The first and the following index of each run of labelled lines that is one example.

    A line joins the one before it if it gives its outcome, or if their pair of labels recurs."""
    labels = list(map(_label, lines))
    pairs = {
        index: (labels[index - 1], labels[index])
        for index, (before, line) in enumerate(pairwise(lines), 1)
        if labels[index] and _may_follow(before, line)
    }
    times, shots = Counter(pairs.values()), dict[int, int]()
    start, seen = 0, set(labels[:1])
    for index, (before, line) in enumerate(pairwise(lines), 1):
        recurs = index in pairs and times[pairs[index]] > 1 and labels[index] not in seen
        if recurs or (index == start + 1 and _answers(before, line)):
            shots[start] = index + 1
            seen.add(labels[index])
        else:
            start, seen = index, {labels[index]}
    return shots


def _label(line: _Line) -> str:
    """Without its number, so that `Review 1` recurs in `Review 2`."""
    label = _LABEL.match(line.body) if ":" in line.body else None
    return label[1].rstrip(" 0123456789") if label else ""


def _may_follow(before: _Line, line: _Line) -> bool:
    """Items that merely share their labels, as the fields of a record do, stay apart."""
    if line.after_gap:
        return False
    if line.body != line.text:
        return line.indent > before.indent and bool(_CASE.match(before.body))
    is_item = before.body != before.text
    return bool(
        _label(before) or _CASE.match(before.body) or (is_item and _OUTCOME.match(line.text))
    )


def _answers(first: _Line, line: _Line) -> bool:
    """Whether one line is the input of an example, and the other its outcome."""
    return bool(not line.after_barrier and _OUTCOME.match(line.body) and _CASE.match(first.body))


def _ends_example(line: _Line) -> bool:
    return bool(_HEADING.match(line.text) or _EXAMPLE.match(line.text))


def _opens_block(line: _Line) -> bool:
    text = line.text
    return text.startswith(WHOLE) or bool(
        _BULLET.match(text) or _HEADING.match(text) or _RULER.fullmatch(text)
    )


def _runs_on(line: _Line, following: _Line) -> bool:
    """Whether the break between two lines is plainly a hard wrap."""
    tail = line.text[-12:]
    if tail.endswith((":", WHOLE)) or (SENTENCE_END.search(tail) and not tail.endswith("e.g.")):
        return False
    if _UNFINISHED.search(line.text, max(0, len(line.text) - 12)):
        return True
    # Short lines that all start in lower case are notes, one to a line.
    wrapped = len(line.text) >= _WRAPPED_WIDTH or not line.text[0].islower()
    is_field = re.match(r"\w+:\s", following.text)
    return wrapped and following.text.lstrip("(\"'`")[:1].islower() and not is_field
