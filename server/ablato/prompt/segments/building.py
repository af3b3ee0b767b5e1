"""Builds the segments and sections of a prompt, with the rules that each segment states."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from ablato.prompt.segments.context import statements_of, with_context
from ablato.prompt.segments.keeping import with_kept
from ablato.prompt.segments.lead_ins import with_lists
from ablato.prompt.segments.masking import SENTENCE_END, mask
from ablato.prompt.segments.splitting import Heading, Piece, split
from ablato.prompt.templates.template import Tag
from ablato.prompt.types import Granularity, Layout, Section, Segment, Settings
from ablato.rules import Rule
from ablato.rules.reading.places import Reading, read_rules
from ablato.text.lines import (
    LineIndex,
    ends_line,
    line_ending,
    skip_back,
    starts_line,
    with_unix_endings,
)

_MARKUP = re.compile(r"</?[\w-]+>|^\s*(?:```|~~~).*", re.MULTILINE)
_LABEL = re.compile(r"\W*+(?:[\w'’-]++[ \xa0]*+){1,4}[*_]*:\W*+")
_NO_WORDS = re.compile(r"\W*")
_shared_layout = lru_cache(maxsize=256)(Layout)


def find_segments(
    text: str, body_start: int, tags: Sequence[Tag], settings: Settings
) -> tuple[tuple[Segment, ...], tuple[Section, ...]]:
    masked, elements = mask(text, body_start, tags)
    pieces, headings = split(masked)
    sections = _sections(text, headings, elements)
    template = _Template(text, tags)
    newline, lines = line_ending(text), LineIndex(text)

    placed = list(_with_sections(_removable(text, pieces, template), sections))
    segments = [
        Segment(
            text[piece.start : piece.end],
            piece.start,
            piece.end,
            conditional=template.enclosing_block(piece.start) is not None,
            section=section,
            layout=_layout(text, piece, newline),
            line=lines.line(piece.start),
        )
        for piece, section in placed
    ]
    segments = with_lists(text, segments)
    # A turn of the model's is an example of a reply.
    quoted = [piece.verbatim or template.role(piece.start) == "assistant" for piece, _ in placed]
    readings = read_rules(list(statements_of(text, segments, sections, quoted)))
    segments = [
        _with_rules(text, segment, reading, template, settings)
        for segment, reading in zip(segments, readings, strict=True)
    ]
    if settings.granularity != "sentence" and segments:
        segments = with_lists(text, _coarsened(text, segments, settings.granularity))
    return tuple(with_kept(with_context(text, segments), settings.keep)), sections


class _Template:
    """Answers what the tags mean for a place in the text."""

    def __init__(self, text: str, tags: Sequence[Tag]) -> None:
        self._tags = [tag for tag in tags if tag.kind != "literal"]
        self._starts = [tag.start for tag in self._tags]
        self._blocks: list[str | None] = [None]
        self._roles: list[str | None] = [None]
        opened: list[tuple[str, str]] = []  # Each block's opening tag, and its current branch.
        for tag in self._tags:
            if tag.kind == "open":
                opened.append((text[tag.start : tag.end], ""))
            elif tag.kind == "else" and opened:
                opened[-1] = opened[-1][0], f"{text[tag.start : tag.end]} of "
            elif tag.kind == "close" and opened:
                opened.pop()
            self._blocks.append(opened[-1][1] + opened[-1][0] if opened else None)
            self._roles.append(tag.role or self._roles[-1])

    def inside(self, piece: Piece | Segment) -> list[Tag]:
        first, last = bisect_left(self._starts, piece.start), bisect_left(self._starts, piece.end)
        return (
            [tag for tag in self._tags[first:last] if tag.end > tag.start] if first < last else []
        )

    def enclosing_block(self, offset: int) -> str | None:
        return self._blocks[bisect_left(self._starts, offset)]

    def role(self, offset: int) -> str | None:
        return self._roles[bisect_right(self._starts, offset)]


def _removable(text: str, pieces: list[Piece], template: _Template) -> Iterator[Piece]:
    """All but those that carry an input or label it, and those that hold half a block."""
    fixed = set()
    for index, piece in enumerate(pieces):
        if not (tags := template.inside(piece)):
            continue
        bare = _without_tags(text, piece, tags)
        carries = any(tag.kind == "value" for tag in tags) and all(
            _LABEL.fullmatch(line) or _NO_WORDS.fullmatch(line) for line in bare.splitlines()
        )
        if carries or not _is_balanced(tags):
            fixed.add(index)
        if carries and index and _NO_WORDS.fullmatch(bare):
            before = pieces[index - 1]
            if _LABEL.fullmatch(_without_tags(text, before, template.inside(before))):
                fixed.add(index - 1)
    return (piece for index, piece in enumerate(pieces) if index not in fixed)


def _without_tags(text: str, piece: Piece, tags: list[Tag]) -> str:
    edges = [piece.start, *(edge for tag in tags for edge in (tag.start, tag.end)), piece.end]
    rest = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return _MARKUP.sub("", rest)


def _is_balanced(tags: list[Tag]) -> bool:
    depth = 0
    for tag in tags:
        if tag.kind == "marker" or (tag.kind in ("else", "close") and depth == 0):
            return False
        depth += (tag.kind == "open") - (tag.kind == "close")
    return depth == 0


def _with_rules(
    text: str, segment: Segment, reading: Reading, template: _Template, settings: Settings
) -> Segment:
    if not reading.rules and not reading.breaks:
        return segment
    tags = template.inside(segment)
    inline = (text[tag.start : tag.end] for tag in tags if tag.kind == "open")
    block = template.enclosing_block(segment.start) or next(inline, None)
    rules = tuple(
        replace(rule, condition=rule.condition or block, start=segment.start, end=segment.end)
        for rule in reading.rules
        # A value with a tag in it differs from one scenario to the next.
        if not any(text[tag.start : tag.end] in str(rule.value) for tag in tags)
        and not _is_ignored(rule, settings)
    )
    return replace(segment, rules=rules, breaks=() if block else reading.breaks)


def _is_ignored(rule: Rule, settings: Settings) -> bool:
    return any(
        ignored == rule.kind if isinstance(ignored, str) else ignored.key == rule.key
        for ignored in settings.ignore_rules
    )


def _layout(text: str, piece: Piece, newline: str) -> Layout:
    outer = piece.start - piece.bullet_width
    own = text[piece.start : piece.end].rstrip("*_")
    introduces = piece.has_children or own.endswith(":")
    first = starts_line(text, outer)
    if piece.bullet_width or (first and ends_line(text, piece.end)):
        prefix = text[skip_back(text, outer) if first else outer : piece.start]
        return _shared_layout(piece.bullet_width, newline + prefix, introduces)
    if piece.verbatim:
        return Layout(separator=newline)
    return _shared_layout(0, " ", introduces or not (own.endswith(".") or SENTENCE_END.search(own)))


def _sections(text: str, headings: list[Heading], elements: list[Section]) -> tuple[Section, ...]:
    """A heading reaches to the next of its rank, or to the end of the element that holds it."""
    found = [Section(text[slice(*h.title)].strip("# "), h.level, h.start, -1) for h in headings]
    sections = sorted(found + elements, key=lambda section: section.start)
    opened: list[int] = []
    for index, section in enumerate(sections):
        while opened and sections[opened[-1]].end <= section.start:
            opened.pop()
        if section.end >= 0:
            level = sections[opened[-1]].level + 1 if opened else 1
            sections[index] = replace(section, level=level)
        else:
            while opened and _is_ended_by(sections[opened[-1]], section, text):
                ended = opened.pop()
                sections[ended] = replace(sections[ended], end=section.start)
            end = sections[opened[-1]].end if opened else len(text)
            sections[index] = replace(section, end=end)
        opened.append(index)
    return tuple(sections)


def _is_ended_by(section: Section, heading: Section, text: str) -> bool:
    return text[section.start] != "<" and section.level >= heading.level


def _with_sections(
    pieces: Iterator[Piece], sections: Sequence[Section]
) -> Iterator[tuple[Piece, int | None]]:
    opened: list[int] = []
    upcoming = 0
    for piece in pieces:
        while upcoming < len(sections) and sections[upcoming].start <= piece.start:
            opened.append(upcoming)
            upcoming += 1
        while opened and sections[opened[-1]].end <= piece.start:
            opened.pop()
        yield piece, opened[-1] if opened else None


def _coarsened(text: str, segments: list[Segment], granularity: Granularity) -> list[Segment]:
    """Joins neighbours that only white space parts, so that no tag or heading is swallowed."""
    groups = [[segments[0]]]
    for previous, segment in pairwise(segments):
        gap = with_unix_endings(text[previous.end : segment.start - segment.layout.bullet_width])
        if gap.strip() or (granularity == "paragraph" and gap.count("\n") > 1):
            groups.append([])
        groups[-1].append(segment)
    newline = line_ending(text)
    return [
        replace(
            group[0],
            text=text[group[0].start : group[-1].end],
            end=group[-1].end,
            rules=tuple(rule for segment in group for rule in segment.rules),
            breaks=tuple(rule for segment in group for rule in segment.breaks),
            layout=_layout(
                text, Piece(group[0].start, group[-1].end, group[0].layout.bullet_width), newline
            ),
        )
        for group in groups
    ]
