"""The prompt's text as numbered lines, cut where a segment starts or ends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ablato.present.report.entries import Entry
from ablato.prompt import Prompt, Segment
from ablato.prompt.literals.pieces import with_braces
from ablato.prompt.passages import passages
from ablato.text.lines import BOM, LINE_BREAK, LineIndex
from ablato.text.yaml_scalars import Scalar


@dataclass(frozen=True)
class Piece:
    text: str
    entry: Entry | None
    ends_segment: bool


@dataclass(frozen=True)
class Line:
    number: int
    """In the file. Several lines of a quoted message may stand on one."""
    pieces: list[Piece] = field(default_factory=list)


def listing(prompt: Prompt, entries: Sequence[Entry]) -> list[Line]:
    """The prompt alone: not its front matter, nor the code or the other keys around it."""
    index, text = LineIndex(prompt.text), prompt.safe_text
    if not prompt.format.read_messages:
        marked = [(entry.segment, entry) for entry in entries]
        return _lines(Scalar(text, 0, len(text)), prompt.body_start, marked, index)
    by_start = {entry.segment.start: entry for entry in entries}
    lines = []
    for passage in passages(prompt.with_safe_text()):
        placed = ((x, passage.scalar.span(x.start, x.end)[0]) for x in passage.segments)
        marked = [(segment, by_start[start]) for segment, start in placed if start in by_start]
        lines += _lines(passage.scalar, 0, marked, index)
    return lines


def _lines(
    scalar: Scalar, start: int, marked: Sequence[tuple[Segment, Entry]], index: LineIndex
) -> list[Line]:
    """The segments are at offsets into the scalar's text."""
    text, number = scalar.text, index.line(scalar.start + start)
    breaks = list(LINE_BREAK.finditer(text, start))
    starts, ends = [start, *(x.end() for x in breaks)], [*(x.start() for x in breaks), len(text)]
    lines = []
    for first, last in zip(starts, ends, strict=True):
        if scalar.places is None or text[first:last].strip():
            number = index.line(scalar.span(first, last)[0])
        lines.append(Line(number))
    position = 0
    for stretch, entry in _stretches(text, start, marked):
        parts = LINE_BREAK.split(with_braces(stretch.removeprefix(BOM)))
        for count, part in enumerate(parts):
            position += bool(count)
            if part:
                lines[position].pieces.append(Piece(part, entry, count == len(parts) - 1))
    return lines if lines[-1].pieces else lines[:-1]


def _stretches(
    text: str, offset: int, marked: Sequence[tuple[Segment, Entry]]
) -> Iterator[tuple[str, Entry | None]]:
    for segment, entry in marked:
        yield text[offset : segment.start], None
        yield text[segment.start : segment.end], entry
        offset = segment.end
    yield text[offset:], None
