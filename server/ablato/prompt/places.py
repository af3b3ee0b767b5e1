"""A segment's place: what stands above it, and decides when it is sent and what it means."""

import re
import unicodedata
from bisect import bisect_right
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from ablato.chat import Role
from ablato.prompt.body import BodyPart, body_of
from ablato.prompt.segments.building import find_segments
from ablato.prompt.segments.context import lead_ins_of
from ablato.prompt.segments.masking import SENTENCE_END
from ablato.prompt.templates.dialects import DIALECTS
from ablato.prompt.templates.template import Tag
from ablato.prompt.types import Prompt, Section, Segment, Settings
from ablato.text.lines import skip_back
from ablato.text.secrets import masked
from ablato.text.spans import Span

_ELEMENT = re.compile(r"<[^<>\r\n]*>")
_HEADING = re.compile(r"#[^\r\n]*|[^\r\n]*\s*[=-]*")
_TAG_SPACE = re.compile(r"(?<=\{[{%])[-+~]?\s*|\s*[-+~]?(?=[%}]\})")


@dataclass(frozen=True, slots=True)
class Place:
    """Each tuple runs from the outermost. Spacing, bullets and `granularity` change none."""

    role: Role
    headings: tuple[str, ...] = ()
    """With the opening tags of XML elements."""
    conditions: tuple[str, ...] = ()
    """The tag that opens each template block, with those of its branches up to this one."""
    lead_ins: tuple[str, ...] = ()


def places_of(prompt: Prompt) -> list[Place]:
    """By position in `Prompt.segments`."""
    body = body_of(prompt)
    return [
        outline_of(part, body.dialect).place(start)
        for part in body.parts
        for start, _ in part.segments
    ]


@dataclass(frozen=True, slots=True)
class Frame:
    """One of the things that make up a place, and where it is written."""

    kind: Literal["role", "heading", "condition", "lead-in"]
    label: str
    opening: tuple[Span, ...]
    """Several for a later branch of a block."""
    closing: Span | None = None


class Outline:
    """Finds the place of any offset in a part of a body."""

    def __init__(self, part: BodyPart, dialect: str) -> None:
        self._text = text = part.text
        # Imports follow one another as one text. Any other slot is a place of its own.
        self._slot = (" ".join(part.slot),) if part.slot[:1] not in ((), ("import",)) else ()
        self.tags = DIALECTS[dialect].scan(text, 0).tags
        # With its variable, "For {{tier}} guests:" would be no segment, and so no lead-in.
        structure = [tag for tag in self.tags if tag.kind != "value"]
        self.pieces, sections = find_segments(text, 0, structure, Settings())
        self._starts = [piece.start for piece in self.pieces]
        self._lead_ins = list(lead_ins_of(text, list(self.pieces)))
        self._markers = [tag for tag in self.tags if tag.role]
        has_system = any(tag.role == "system" for tag in self._markers)
        self._unmarked: Role = "user" if has_system else part.role
        self._ranges = [(x.start, x.end, self._section(x)) for x in sections] + self._branches()

    def place(self, offset: int) -> Place:
        frames, marker = self.frames(offset), self._marker(offset)
        headings, conditions, lead_ins = (
            tuple(frame.label for frame in frames if frame.kind == kind)
            for kind in ("heading", "condition", "lead-in")
        )
        role = (marker and marker.role) or self._unmarked
        return Place(role, self._slot + headings, conditions, lead_ins)

    def frames(self, offset: int) -> list[Frame]:
        """In the order of the text."""
        frames = [frame for start, end, frame in self._ranges if start <= offset < end]
        if (index := self._piece(offset)) is not None:
            frames += [self._lead_in(x) for x in self._lead_ins[index] if _narrows(x)]
        if marker := self._marker(offset):
            # A heading or a lead-in holds for its own message only.
            frames = [x for x in frames if x.closing or x.opening[0][0] >= marker.end]
            frames.append(Frame("role", "", ((marker.start, marker.end),)))
        return sorted(frames, key=lambda frame: frame.opening)

    def piece_at(self, offset: int) -> Segment | None:
        """The sentence, list item or block there, whatever the prompt's `granularity`."""
        index = self._piece(offset)
        return None if index is None else self.pieces[index]

    def _piece(self, offset: int) -> int | None:
        index = bisect_right(self._starts, offset) - 1
        return index if index >= 0 and offset < self.pieces[index].end else None

    def _marker(self, offset: int) -> Tag | None:
        count = bisect_right(self._markers, offset, key=lambda tag: tag.end)
        return self._markers[count - 1] if count else None

    def _section(self, section: Section) -> Frame:
        text, start, end = self._text, section.start, section.end
        if (tag := _ELEMENT.match(text, start)) and text.endswith(">", start, end):
            return Frame("heading", plain(tag[0]), (tag.span(),), (text.rfind("<", 0, end), end))
        heading = _HEADING.match(text, start)
        return Frame("heading", plain(section.title), (heading.span() if heading else (0, 0),))

    def _lead_in(self, segment: Segment) -> Frame:
        start = skip_back(self._text, segment.start - segment.layout.bullet_width)
        return Frame("lead-in", plain(segment.text), ((start, segment.end),))

    def _branches(self) -> list[tuple[int, int, Frame]]:
        found, opened = [], list[list[Span]]()
        for tag in self.tags:
            if tag.kind == "open":
                opened.append([(tag.start, tag.end)])
            elif tag.kind == "else" and opened:
                opened[-1].append((tag.start, tag.end))
            elif tag.kind == "close" and opened:
                tags, frame = opened.pop(), Frame("condition", "", (), (tag.start, tag.end))
                for span, following in zip(tags, [*tags[1:], (tag.start, tag.end)], strict=True):
                    label = f"{frame.label} {_TAG_SPACE.sub('', self._text[slice(*span)])}"
                    frame = replace(frame, label=plain(label), opening=(*frame.opening, span))
                    found.append((span[1], following[0], frame))
        return found


@lru_cache(maxsize=32)
def outline_of(part: BodyPart, dialect: str) -> Outline:
    return Outline(part, dialect)


@lru_cache(maxsize=8192)
def plain(text: str) -> str:
    """In one spacing and accent encoding, and with keys masked as they are in a record."""
    return " ".join(unicodedata.normalize("NFC", masked(text)).split())


def _narrows(lead_in: Segment) -> bool:
    """A whole sentence in bold is stressed, and is no label for the lines below."""
    return bool(lead_in.layout.introduces) or not SENTENCE_END.search(lead_in.text)
