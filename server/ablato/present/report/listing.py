"""The prompt's text as numbered lines, cut where a segment starts or ends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from ablato.present.report.entries import SegmentEntry
from ablato.prompt import Prompt, Segment
from ablato.prompt.literals.pieces import with_braces
from ablato.prompt.passages import passages
from ablato.prompt.types import Passage
from ablato.text.lines import BOM, LINE_BREAK, LineIndex
from ablato.text.spans import Location
from ablato.text.yaml_scalars import Verbatim


@dataclass(frozen=True)
class Fragment:
    text: str
    entry: SegmentEntry | None
    ends_segment: bool


@dataclass(frozen=True)
class ListedLine:
    number: Location
    """Several lines of a quoted message may stand on one of its file."""
    pieces: list[Fragment] = field(default_factory=list)


def listing(prompt: Prompt, entries: Sequence[SegmentEntry]) -> list[ListedLine]:
    """The prose alone: not its front matter, nor the code or the other keys around it."""
    if prompt.traffic:  # What stands between its sentences may be a customer's words.
        return [ListedLine(x.line, [Fragment(x.text, x, True)]) for x in entries]
    own = list(passages(prompt.with_safe_text()))
    if not prompt.format.read_messages:
        body = Verbatim.of(prompt.safe_text)
        own = [Passage(body, start=prompt.body_start, segments=prompt.own.segments)]
    by_start = {(entry.segment.file, entry.segment.start): entry for entry in entries}
    indexes = cache(lambda file: LineIndex(prompt.text_of(file)))
    lines = []
    for passage in (*own, *prompt.attachments):
        placed = (
            (x, (passage.file, passage.scalar.span(x.start, x.end)[0])) for x in passage.segments
        )
        marked = [(segment, by_start[start]) for segment, start in placed if start in by_start]
        lines += _lines(passage, marked, indexes(passage.file))
    return lines


def _lines(
    passage: Passage, marked: Sequence[tuple[Segment, SegmentEntry]], index: LineIndex
) -> list[ListedLine]:
    scalar, start = passage.scalar, passage.start
    text, number = scalar.text, index.line(scalar.start + start)
    breaks = list(LINE_BREAK.finditer(text, start))
    starts, ends = [start, *(x.end() for x in breaks)], [*(x.start() for x in breaks), len(text)]
    lines = []
    for first, last in zip(starts, ends, strict=True):
        if scalar.places is None or text[first:last].strip():
            number = index.line(scalar.span(first, last)[0])
        lines.append(ListedLine(Location(passage.file, 0, 0, number)))
    position = 0
    for stretch, entry in _stretches(text, start, marked):
        parts = LINE_BREAK.split(with_braces(stretch.removeprefix(BOM)))
        for count, part in enumerate(parts):
            position += bool(count)
            if part:
                lines[position].pieces.append(Fragment(part, entry, count == len(parts) - 1))
    return lines if lines[-1].pieces else lines[:-1]


def _stretches(
    text: str, offset: int, marked: Sequence[tuple[Segment, SegmentEntry]]
) -> Iterator[tuple[str, SegmentEntry | None]]:
    for segment, entry in marked:
        yield text[offset : segment.start], None
        yield text[segment.start : segment.end], entry
        offset = segment.end
    yield text[offset:], None
