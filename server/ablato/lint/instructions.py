"""The instructions of a prompt, each with how far it holds."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ablato.prompt import Prompt, Segment
from ablato.prompt.passages import files_of
from ablato.rules.reading.orders import IF
from ablato.rules.text import fold
from ablato.text.lines import LineIndex

_NOT_PROSE = re.compile(r"""[`~|<>{\["'$#]""")
CASE = re.compile(rf"[*_]*(?:{IF}|for|pour)\b", re.IGNORECASE)


class _Owner(NamedTuple):
    line: int
    column: int
    is_case: bool

    @property
    def is_outermost(self) -> bool:
        return self.column == 1


class Scope(NamedTuple):
    passage: int
    owner: _Owner | None
    is_general: bool
    """Whether what is said here holds beyond one item or case."""


def instructions(prompt: Prompt) -> Iterator[tuple[int, Scope, str]]:
    """The position, scope and plain wording of each segment that is prose, in any of its files."""
    for first, text in files_of(prompt):
        yield from _instructions(text, first)


def _instructions(prompt: Prompt, first: int) -> Iterator[tuple[int, Scope, str]]:
    passage, previous_end = first, prompt.body_start
    for index, (segment, owner) in enumerate(_with_owners(prompt, LineIndex(prompt.text)), first):
        wording = fold(segment.text).rstrip(".! ")
        is_lead_in = wording.rstrip("*_").endswith(":")
        # Words between two segments are a heading, a role marker or the like.
        if is_lead_in or re.search(r"[^\W\d]", prompt.text[previous_end : segment.start]):
            passage = index
        previous_end = segment.end
        if is_lead_in or segment.conditional or segment.kept or _NOT_PROSE.match(wording):
            continue
        is_general = owner is None or (owner.is_outermost and not owner.is_case)
        yield index, Scope(passage, owner, is_general), wording


def _with_owners(prompt: Prompt, lines: LineIndex) -> Iterator[tuple[Segment, _Owner | None]]:
    """A segment belongs to the line that it is indented under, or the item that it continues."""
    above: list[_Owner] = []
    for segment in prompt.segments:
        line, column = lines.line(segment.start), lines.column(segment.start)
        if above and above[-1].line == line:
            yield segment, None if above[-1].is_outermost else above[-1]
            continue
        while above and above[-1].column >= column:
            above.pop()
        yield segment, above[-1] if above else None
        above.append(_Owner(line, column, bool(CASE.match(segment.text))))
