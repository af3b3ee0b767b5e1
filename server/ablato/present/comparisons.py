"""What `compare` found, as plain data and as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ablato.present.json_output import (
    VERSION,
    Json,
    accuracy_json,
    figure,
    segment_json,
    usage_json,
)
from ablato.present.sharing import Quotable
from ablato.present.verdicts import what_replies_do, would_have_shown
from ablato.prompt import Prompt
from ablato.results import Change, Difference, RuleDifference, SegmentResult, Usage, Verdict

Pair = tuple[SegmentResult, SegmentResult]
Need = Literal["first", "second", "alike", "undecided"]

_IS_NEEDED: dict[Verdict, bool] = {
    "critical": True,
    "high": True,
    "low": True,
    "contextual": True,
    "ignored": False,
    "unused": False,
    "harmful": False,
}


@dataclass(frozen=True)
class VersionComparison:
    model: str
    is_identical: bool
    difference: Difference | None
    """None where the versions are identical, or the comparison is incomplete."""
    usage: Usage
    quotable: Quotable | None


@dataclass(frozen=True)
class ModelComparison:
    prompt: Prompt
    models: tuple[str, str]
    segments: tuple[Pair, ...]
    usage: Usage
    rules: tuple[RuleDifference, ...]
    quotable: Quotable | None

    @property
    def broken(self) -> list[RuleDifference]:
        """The rules that pass less often on the second model, beyond noise."""
        return [rule for rule in self.rules if rule.changed and rule.rise < 0]

    def needed_by(self, which: "Need") -> list[Pair]:
        return [pair for pair in self.segments if need(pair) == which]


def need(pair: Pair) -> Need:
    """One model alone needs a segment only if the other was shown to do without it."""
    first, second = (_IS_NEEDED.get(result.verdict) for result in pair)
    if (first or second) and any(result.reason == "unreached" for result in pair):
        return "first" if first else "second"  # One model's replies prove that it was reached.
    if first is None or second is None:
        return "alike" if pair[0].verdict == pair[1].verdict != "inconclusive" else "undecided"
    return "alike" if first == second else "first" if first else "second"


def comparison_json(comparison: VersionComparison | ModelComparison) -> Json:
    if isinstance(comparison, ModelComparison):
        return _models_json(comparison)
    return _versions_json(comparison)


def _versions_json(comparison: VersionComparison) -> Json:
    return {
        "version": VERSION,
        "model": comparison.model,
        **usage_json(comparison.usage),
        "identical": comparison.is_identical,
        "difference": comparison.difference and difference_json(comparison.difference),
    }


def _models_json(comparison: ModelComparison) -> Json:
    return {
        "version": VERSION,
        "models": list(comparison.models),
        "rules": list(map(_rule_json, comparison.rules)),
        **usage_json(comparison.usage),
        "segments": [
            {
                **segment_json(pair[0]),
                "need": need(pair),
                "verdicts": [
                    {
                        "verdict": result.verdict,
                        "reason": result.reason,
                        "impact": figure(result.impact),
                    }
                    for result in pair
                ],
            }
            for pair in comparison.segments
        ],
    }


def conclusion(difference: Difference) -> str:
    low, high = difference.interval
    figures = f"impact {difference.impact:.2f}, from {low:.2f} to {high:.2f}"
    if difference.changes:
        return f"Replies now {what_replies_do(difference.changes)} ({figures})."
    if difference.bound:
        return (
            f"No change beyond noise in {difference.replies} fresh replies ({figures}). "
            f"{would_have_shown(difference.bound)}"
        )
    return f"No change was confirmed, but a small one cannot be ruled out ({figures})."


def difference_json(difference: Difference) -> Json:
    return {
        "impact": figure(difference.impact),
        "interval": [figure(end) for end in difference.interval],
        "noise": figure(difference.noise),
        "settled": difference.is_settled,
        "replies": difference.replies,
        "bound": difference.bound,
        "changes": changes_json(difference.changes),
        "rules": list(map(_rule_json, difference.rules)),
        "accuracy": accuracy_json(difference.accuracy, "before", "after"),
        "worse": difference.worse,
        "scenarios": [
            {
                "name": scenario.name,
                "impact": figure(scenario.impact),
                "changes": changes_json(scenario.changes),
                "before": scenario.before,
                "after": scenario.after,
            }
            for scenario in difference.scenarios
        ],
    }


def _rule_json(rule: RuleDifference) -> Json:
    rates = {"before": figure(rule.before), "after": figure(rule.after)}
    return {"kind": rule.kind, "value": rule.value, **rates, "changed": rule.changed}


def headline(comparison: VersionComparison) -> str:
    if comparison.is_identical:
        return "No change: both versions send the same request in every scenario."
    if comparison.difference is None:
        return "The comparison is incomplete, so it shows nothing yet."
    worse = comparison.difference.worse
    return f"Worse: {', '.join(worse)}. " * bool(worse) + conclusion(comparison.difference)


def need_titles(comparison: ModelComparison) -> dict[Need, str]:
    first, second = comparison.models
    return {
        "second": f"Newly needed. Only {second} needs",
        "first": f"No longer needed. Only {first} needs",
        "undecided": "Cannot tell for",
    }


def failure(comparison: VersionComparison | ModelComparison, fail_on: str | None) -> str | None:
    """What `--fail-on` objects to."""
    if isinstance(comparison, ModelComparison):
        worse = [rule.label for rule in comparison.broken]
        needs = comparison.needed_by("first") + comparison.needed_by("second")
        is_changed = bool(needs) or any(rule.changed for rule in comparison.rules)
    else:
        found = comparison.difference
        worse, is_changed = found.worse if found else [], bool(found and found.changes)
    if fail_on and worse:
        return f"Worse beyond noise: {', '.join(worse)}."
    return "The replies changed beyond noise." if fail_on == "change" and is_changed else None


def changes_json(changes: Sequence[Change]) -> list[Json]:
    return [{"kind": change.kind, "terms": list(change.terms)} for change in changes]
