"""How many calls a job should take. The replies decide, so these are fitted to benchmarks."""

import math

from ablato.measure import policy
from ablato.measure.policy import Design
from ablato.prompt import Prompt
from ablato.subjects.pool import is_pool

_SPARE_CALLS = 300


def calls_to_run(prompt: Prompt, design: Design) -> int:
    lines, pool = len(design.focus or prompt.segments), len(prompt.settings.scenarios)
    if design.method == "classic":
        return (lines + 1) * pool
    shared, new = _shared(prompt), lines - len(design.known)
    # Few lines of a long prompt are needed on any one set of inputs.
    needed = 2 * math.sqrt(new) if new > 4 else new / 2
    calls = (
        50
        + (3 + design.rounds(shared)) * shared
        + needed * (shared + 8)
        + 4 * math.sqrt(len(design.known))
    )
    if not (design.known or design.focus):
        calls += 8 * shared + 90
    if is_pool(prompt):
        sample = policy.LEAST_RANDOM_INPUTS if design.known else policy.RANDOM_INPUTS
        calls += 2 * min(pool, (sample + min(2 * new, 300)) * design.scale) + 32 * needed
    if design.drafts:
        calls += (new - needed) * (2 if is_pool(prompt) else 3)
    return round(calls)


def calls_to_compare(prompt: Prompt, design: Design, lines: int) -> int:
    """`lines` is the number that differ between the two versions."""
    shared, pool = _shared(prompt), len(prompt.settings.scenarios)
    sample = policy.LEAST_RANDOM_INPUTS * design.scale + min(5 * lines, 48) + len(design.witnesses)
    return 2 * (design.rounds(shared) * shared + min(pool, sample) * is_pool(prompt)) + 20


def ceiling_for(calls: int) -> int:
    """A job is stopped here, so the figure holds whatever the replies are."""
    return 3 * calls + _SPARE_CALLS


def _shared(prompt: Prompt) -> int:
    if is_pool(prompt):
        return policy.SHARED_SAMPLE
    return len(prompt.settings.scenarios) or policy.TYPICAL_DRAFTS
