"""An instruction given twice costs tokens on every call, and its copies drift apart.

Under another heading or lead-in the same words are often meant, so only a firm instruction counts
there, and removing it is left to the author.
"""

from collections.abc import Iterator
from functools import partial

from ablato.lint.instructions import Scope, instructions
from ablato.lint.issue import Check, CheckInput, Fix, Issue
from ablato.prompt import Segment, Variant, edited_text
from ablato.rules.reading.orders import as_plain_orders

_FEWEST_WORDS = 3


def _find(subject: CheckInput) -> Iterator[Issue]:
    prompt = subject.prompt
    nearby: dict[tuple[Scope, str], Segment] = {}
    anywhere: dict[str, Segment] = {}
    for index, scope, wording in instructions(prompt):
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
        if first is neighbour and first.text == segment.text and not segment.slot:
            without = partial(edited_text, prompt, Variant(frozenset({index})))
            fix = Fix("Remove the repeat", without)
        message = f"This repeats line {first.location}. Keep one of the two."
        problem = prompt.problem(CHECK.code, "info", message, segment)
        yield Issue(problem, ((first.location, "First said here"),), fix)


CHECK = Check("repeat", _find)
