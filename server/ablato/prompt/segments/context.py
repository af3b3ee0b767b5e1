"""What stands above a segment and may narrow it to some inputs, such as "For refunds:"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from ablato.prompt.segments.leaning import leans
from ablato.prompt.types import Section, Segment
from ablato.rules.reading.orders import conditions_in
from ablato.rules.reading.places import Statement
from ablato.text.lines import has_blank_line, starts_line

_DEEPEST = 8
_TEXT = attrgetter("text")
_LABEL = re.compile(r".*:[*_]*|\*\*[^*]+\*\*", re.DOTALL)


def with_context(text: str, segments: list[Segment]) -> list[Segment]:
    """Sets `Segment.context`."""
    found = zip(lead_ins_of(text, segments), _earlier_sentences(text, segments), strict=True)
    return [
        replace(segment, context=tuple(dict.fromkeys((*map(_TEXT, lead_ins), *earlier))))
        if lead_ins or earlier
        else segment
        for segment, (lead_ins, earlier) in zip(segments, found, strict=True)
    ]


def statements_of(
    text: str, segments: list[Segment], sections: Sequence[Section], quoted: list[bool]
) -> Iterator[Statement]:
    """Each segment as the reader of rules takes it. One that is `quoted` says nothing."""
    headings: list[tuple[str, ...]] = []
    opened: list[Section] = []
    for section in sections:
        while opened and opened[-1].end <= section.start:
            opened.pop()
        opened.append(section)
        headings.append(tuple(each.title for each in opened[-_DEEPEST:]))
    end = 0
    for segment, lead_ins, is_quoted in zip(
        segments, lead_ins_of(text, segments), quoted, strict=True
    ):
        yield Statement(
            "" if is_quoted else segment.text,
            () if segment.section is None else headings[segment.section],
            tuple(map(_TEXT, lead_ins)),
            not segment.layout.bullet_width and not has_blank_line(text, end, segment.start),
            starts_line(text, segment.start),
        )
        end = segment.end


def lead_ins_of(text: str, segments: list[Segment]) -> Iterator[tuple[Segment, ...]]:
    """For each segment, those that introduce its list or label its block."""
    for parents, label in zip(_parents(segments), _labels(text, segments), strict=True):
        yield parents + label if label and label[0] not in parents else parents


def _parents(segments: list[Segment]) -> Iterator[tuple[Segment, ...]]:
    opened: list[int] = []
    for index, segment in enumerate(segments):
        if opened:
            opened = [at for at in opened if index <= at + segments[at].layout.introduces]
        yield tuple(map(segments.__getitem__, opened))
        if segment.layout.introduces:
            opened.append(index)


def _labels(text: str, segments: list[Segment]) -> Iterator[tuple[Segment, ...]]:
    """A line in bold, or one that ends in a colon, holds for the block of lines that follows."""
    label, previous = None, None
    for segment in segments:
        if (
            label
            and previous
            and (
                previous.section != segment.section
                or (previous is not label and has_blank_line(text, previous.end, segment.start))
            )
        ):
            label = None
        if not segment.layout.bullet_width and _LABEL.fullmatch(segment.text):
            label = segment
        yield (label,) if label and label is not segment else ()
        previous = segment


def _earlier_sentences(text: str, segments: list[Segment]) -> Iterator[tuple[str, ...]]:
    """In a paragraph, a condition holds for the next sentence, or for all if it comes first."""
    paragraph: list[str] = []
    end = 0
    for segment in segments:
        if (
            paragraph
            and not segment.layout.bullet_width
            and ("\n" in paragraph[-1] or not starts_line(text, segment.start))
            and not has_blank_line(text, end, segment.start)
        ):
            leant_on = paragraph[-1:] if leans(segment) else []
            yield (*filter(conditions_in, (paragraph[0], paragraph[-1])), *leant_on)
        else:
            paragraph = []
            yield ()
        paragraph.append(segment.text)
        end = segment.end
