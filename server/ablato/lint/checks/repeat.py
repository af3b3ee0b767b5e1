"""An instruction given twice costs tokens on every call, and its copies drift apart.

Under another heading or lead-in the same words are often meant, so only a firm instruction counts
there, and removing it is left to the author.
"""

from collections.abc import Iterator
from functools import partial

from ablato.lint.instructions import Scope, instructions
from ablato.lint.issue import Check, Fix, Issue, Subject
from ablato.prompt import Segment, Variant, edited_text
from ablato.rules.reading.orders import as_plain_orders
from ablato.text.lines import LineIndex
from ablato.text.spans import Problem

_FEWEST_WORDS = 3


def _find(subject: Subject) -> Iterator[Issue]:
    prompt = subject.prompt
    lines = LineIndex(prompt.text)
    nearby: dict[tuple[Scope, str], Segment] = {}
    anywhere: dict[str, Segment] = {}
    for index, scope, wording in instructions(prompt, lines):
        if not prompt.segments[index].rules and len(wording.split()) < _FEWEST_WORDS:
            continue
        segment = prompt.segments[index]
        first = neighbour = nearby.setdefault((scope, wording), segment)
        is_firm = (
            segment.rules or wording.startswith("never") or as_plain_orders(wording) != wording
        )
        if first is segment and scope.is_general and is_firm:
            first = anywhere.setdefault(wording, segment)
        if first is segment:
            continue
        fix = None
        if first is neighbour and first.text == segment.text:
            without = partial(edited_text, prompt, Variant(frozenset({index})))
            fix = Fix("Remove the repeat", without)
        message = f"This repeats line {lines.line(first.start)}. Keep one of the two."
        problem = Problem(CHECK.code, "info", message, segment.start, segment.end)
        yield Issue(problem, (((first.start, first.end), "First said here"),), fix)


CHECK = Check("repeat", _find)
