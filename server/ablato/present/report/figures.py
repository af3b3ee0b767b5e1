"""Orders and sums the figures that the page draws."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, get_args

from ablato.chat import estimate_tokens
from ablato.present.report.entries import SegmentEntry
from ablato.results import RuleEffect, ScenarioEffect, Verdict

_VERDICT_ORDER = (*get_args(Verdict), "edited", "unmeasured")
# Pass rates always wander a little. A rule that moves less than this is folded away.
_VISIBLE_MOVE = 0.1


class GridRow(NamedTuple):
    entry: SegmentEntry
    effects: list[ScenarioEffect | None]
    own_inputs: list[str]
    """Those from a pool or from drafts that need this segment. Each would be an empty column."""


def tally(entries: Iterable[SegmentEntry]) -> list[tuple[str, int]]:
    counts = Counter(entry.verdict for entry in entries)
    return [(verdict, counts[verdict]) for verdict in _VERDICT_ORDER if counts[verdict]]


def by_verdict(entries: Iterable[SegmentEntry]) -> list[SegmentEntry]:
    return sorted(entries, key=lambda entry: _VERDICT_ORDER.index(entry.verdict))


def by_impact(entries: Iterable[SegmentEntry]) -> list[SegmentEntry]:
    """Those that have one, the largest first."""
    ranked = [
        (entry.measured.result.impact, entry)
        for entry in by_verdict(entries)
        if entry.measured and entry.measured.result.impact is not None
    ]
    return [entry for _, entry in sorted(ranked, key=lambda pair: -pair[0])]


def tokens(entries: Iterable[SegmentEntry]) -> int:
    return sum(estimate_tokens(entry.text) for entry in entries)


def grid(entries: Sequence[SegmentEntry]) -> tuple[list[str], list[GridRow]]:
    """The names of the scenarios that most segments met, and a row a segment."""
    found = [
        (entry, {effect.name: effect for effect in entry.measured.result.scenarios})
        for entry in entries
        if entry.measured and entry.measured.result.scenarios
    ]
    met = Counter(name for _, effects in found for name in effects)
    names = [name for name, times in met.items() if 2 * times >= len(found)]
    return names, [
        GridRow(
            entry,
            [effects.get(name) for name in names],
            [name for name, effect in effects.items() if effect.affected and name not in names],
        )
        for entry, effects in found
    ]


def telling_first(rules: Sequence[RuleEffect]) -> tuple[list[RuleEffect], list[RuleEffect]]:
    """The rules that a segment states or that moved without it, then the others."""
    telling: list[RuleEffect] = []
    others: list[RuleEffect] = []
    for rule in sorted(rules, key=lambda rule: not rule.stated_here):
        moved = abs((rule.with_segment or 0) - (rule.without_segment or 0)) >= _VISIBLE_MOVE
        (telling if rule.stated_here or rule.backfires or moved else others).append(rule)
    return telling, others
