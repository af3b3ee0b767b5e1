"""Bound: how large could a change be that did not show?"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean

from ablato.measure import policy
from ablato.measure.evidence import Row, by_input
from ablato.measure.leads import Lead
from ablato.measure.statistics import risk_difference

_STEADY = 0.13
"""A decision that the whole prompt gets wrong more often than this varies anyway."""


def unbounded(
    leads: Iterable[Lead], sample: Sequence[Row], reference: Sequence[Row], bound: float
) -> list[Lead]:
    """The steady decisions that may still change in `bound` of the replies."""
    return [
        lead for lead, most in steady_decisions(leads, sample, reference).items() if most >= bound
    ]


def steady_decisions(
    leads: Iterable[Lead], sample: Sequence[Row], reference: Sequence[Row]
) -> dict[Lead, float]:
    """Each over all the inputs where it is steady, with the most that it can have moved."""
    usual, found = by_input(reference), {}
    for lead in leads:
        steady = (at for at, rows in usual.items() if 2 * sum(map(lead.shows_in, rows)) < len(rows))
        wide = replace(lead, inputs=tuple(steady))
        rates = [fmean(map(lead.shows_in, rows)) for rows in usual.values()]
        if wide.inputs and wide not in found and fmean(min(x, 1 - x) for x in rates) <= _STEADY:
            gap = wide.rate_in(sample) - wide.rate_in(reference)
            most = rise(wide, sample, reference, policy.BOUND_CONFIDENCE)[2]
            found[replace(wide, gap=max(gap, 0.0))] = most * len(wide.inputs) / len(usual)
    return found


def changed_decisions(sample: Sequence[Row], reference: Sequence[Row]) -> list[Lead]:
    """Each decision that one reply has taken, or left out, against what is usual on its input."""
    usual, changed = by_input(reference), defaultdict[Lead, int](int)
    for at, rows in by_input(sample).items():
        counts = Counter(x for row in usual.get(at, ()) for x in row.features if x.is_decision)
        expected = {x for x, count in counts.items() if 2 * count > len(usual[at])}
        for row in rows if at in usual else ():
            taken = {x for x in row.features if x.is_decision}
            for feature in taken ^ expected:
                if feature in taken or feature.lost:
                    changed[Lead((feature,), feature in taken, ())] += 1
    return sorted(changed, key=lambda x: (-changed[x], not x.feature.is_goal, repr(x)))


def rise(
    lead: Lead,
    sample: Iterable[Row],
    reference: Iterable[Row],
    confidence: float = policy.CONFIDENCE,
) -> tuple[float, float, float]:
    """How much more often it shows on its inputs, and the two ends of that rise's interval."""
    ours, theirs = (
        by_input(x for x in side if x.input in lead.inputs) for side in (sample, reference)
    )
    inputs = [at for at in ours if at in theirs]
    if not inputs:
        return 0.0, 0.0, 1.0

    def mean(side: dict[int, list[Row]]) -> tuple[float, float]:
        """Each input weighs the same. The mean is as sure as one sample of this size."""
        rate = sum(sum(map(lead.shows_in, side[at])) / len(side[at]) for at in inputs) / len(inputs)
        return rate, len(inputs) ** 2 / sum(1 / len(side[at]) for at in inputs)

    return risk_difference(*mean(ours), *mean(theirs), confidence)
