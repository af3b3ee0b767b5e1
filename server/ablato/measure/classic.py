"""The published formula: one reply with each segment and one without, compared as they are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean, pstdev

from ablato.chat import Reply
from ablato.measure import policy
from ablato.measure.features.distance import MakeSpace, Space
from ablato.measure.features.right_answers import is_right, why_unscorable
from ablato.measure.features.rules import (
    RuleCheck,
    collect_checks,
    pass_rates,
    rule_effects,
    rules_for,
    why_ignored,
)
from ablato.measure.features.words import full_text
from ablato.measure.statistics import change_interval
from ablato.measure.subject import AS_WRITTEN, WHOLE, Subject, Variant
from ablato.measure.tasks import together
from ablato.results import (
    Accuracy,
    AxisEffect,
    Measurement,
    ReplyPair,
    ScenarioEffect,
    SegmentResult,
    Verdict,
)
from ablato.rules import AXES, Axis

Deltas = dict[Axis, float | None]

# As published
_IGNORED_BELOW = 0.10
_CRITICAL_FROM = 0.50
_HIGH_FROM = 0.40
_CONTEXTUAL_FROM = 0.15
_STEADY_ACTIVATION = 0.50
_STEADY_SPREAD = 0.25


@dataclass(frozen=True)
class _Yardstick:
    """Scores an ablation against the baseline."""

    checks: tuple[RuleCheck, ...]
    baselines: list[Reply | None]
    space: Space

    async def deltas(self, ablations: list[Reply | None]) -> dict[int, Deltas]:
        """For each scenario that has both replies."""
        pairs = [
            (scenario, baseline, ablation)
            for scenario, baseline in enumerate(self.baselines)
            if baseline and (ablation := ablations[scenario])
        ]
        if not pairs:
            return {}
        distances = await self.space.distances(
            [full_text(baseline) for _, baseline, _ in pairs],
            [full_text(ablation) for _, _, ablation in pairs],
        )
        return {
            scenario: self._rule_deltas(scenario, baseline, ablation) | {"semantic": float(delta)}
            for (scenario, baseline, ablation), delta in zip(
                pairs, distances.diagonal(), strict=True
            )
        }

    def pass_rates(self, replies: list[Reply | None]) -> dict[int, float]:
        return pass_rates(
            (check, at, passed)
            for at, reply in enumerate(replies)
            if reply
            for check, passed in self._outcomes(at, reply).items()
        )

    def _outcomes(self, scenario: int, reply: Reply) -> dict[int, bool]:
        observed = ((at, x.observe(reply)) for at, x in rules_for(self.checks, scenario).items())
        return {at: passed for at, passed in observed if passed is not None}

    def _rule_deltas(self, scenario: int, baseline: Reply, ablation: Reply) -> Deltas:
        before, after = (self._outcomes(scenario, reply) for reply in (baseline, ablation))
        deltas: Deltas = {}
        for axis in AXES:
            old, new = self._share_passed(before, axis), self._share_passed(after, axis)
            deltas[axis] = None if old is None or new is None else abs(old - new)
        return deltas

    def _share_passed(self, outcomes: dict[int, bool], axis: Axis) -> float | None:
        rules = ((self.checks[at].rule, passed) for at, passed in outcomes.items())
        applying = [passed for rule, passed in rules if rule.axis == axis and not rule.condition]
        return fmean(applying) if applying else None


async def measure_classic(
    subject: Subject, lines: Sequence[int], make_space: MakeSpace
) -> Measurement:
    async def replies(variant: Variant) -> list[Reply | None]:
        asked = await together(subject.ask(variant, at, AS_WRITTEN) for at in subject.shared)
        return [reply if reply and reply.is_usable else None for reply in asked]

    baselines = await replies(WHOLE)
    ablations = await together(replies(frozenset({line})) for line in lines)
    space = await make_space([full_text(reply) for reply in baselines if reply])
    yardstick = _Yardstick(collect_checks(subject), baselines, space)
    unscorable = why_unscorable(subject, ((at, x) for at, x in enumerate(baselines) if x))
    results = [SegmentResult(x.text, 0, 0, "inconclusive") for x in subject.lines]
    for line, row in zip(lines, ablations, strict=True):
        result = _segment_result(subject, yardstick, line, row, await yardstick.deltas(row))
        results[line] = replace(result, accuracy=None) if unscorable else result
    names = tuple(input_.name for input_ in subject.inputs)
    return Measurement(tuple(results), None, (unscorable,) if unscorable else (), names)


def _scenario_impact(deltas: Deltas) -> float:
    return fmean(delta for delta in deltas.values() if delta is not None)


def _activation(values: list[float]) -> float:
    return fmean(value >= policy.CLASSIC_ACTIVE_FROM for value in values)


def classic_verdict(impact: float, activation: float, spread: float) -> Verdict:
    is_steady = activation >= _STEADY_ACTIVATION and spread < _STEADY_SPREAD
    if impact < _IGNORED_BELOW:
        return "ignored"
    if is_steady and impact >= _CRITICAL_FROM:
        return "critical"
    if is_steady and impact >= _HIGH_FROM:
        return "high"
    if not is_steady and impact >= _CONTEXTUAL_FROM:
        return "contextual"
    return "low"


def _segment_result(
    subject: Subject,
    yardstick: _Yardstick,
    index: int,
    ablations: list[Reply | None],
    deltas: dict[int, Deltas],
) -> SegmentResult:
    segment, scenarios = subject.lines[index], subject.inputs
    result = SegmentResult(segment.text, 0, 0, "inconclusive", "missing-replies")
    if not deltas:
        return result
    impacts = {scenario: _scenario_impact(by_axis) for scenario, by_axis in deltas.items()}
    values = list(impacts.values())
    rates = map(yardstick.pass_rates, (yardstick.baselines, ablations))
    telling = max(impacts, key=impacts.__getitem__)
    pair = (yardstick.baselines[telling], ablations[telling])
    impact, spread, activation = fmean(values), pstdev(values), _activation(values)
    result = replace(
        result,
        impact=impact,
        raw_impact=impact,
        spread=spread,
        activation=activation,
        axes={axis: _axis_effect(deltas, axis) for axis in AXES},
        rules=rule_effects(yardstick.checks, index, next(rates), next(rates)),
        scenarios=tuple(
            ScenarioEffect(
                scenario.name,
                impacts.get(index),
                impacts.get(index, 0.0) >= policy.CLASSIC_ACTIVE_FROM,
                deltas.get(index, dict.fromkeys(AXES)),
            )
            for index, scenario in enumerate(scenarios)
        ),
        replies=len(deltas),
        accuracy=_accuracy(subject, yardstick.baselines, ablations),
        example=ReplyPair(scenarios[telling].name, *(full_text(reply) for reply in pair if reply)),
    )
    verdict = classic_verdict(impact, activation, spread)
    if verdict != "ignored":
        return replace(result, verdict=verdict, reason=None)
    if len(deltas) < len(scenarios):
        return result  # The missing scenario may be the one that needs it.
    return replace(result, verdict=verdict, reason=why_ignored(segment, result.rules))


def _accuracy(
    subject: Subject, baselines: list[Reply | None], ablations: list[Reply | None]
) -> Accuracy | None:
    pairs = [
        [is_right(reply, scenario.expected, subject.answer) for reply in (before, after)]
        for scenario, before, after in zip(subject.inputs, baselines, ablations, strict=True)
        if before and after and scenario.expected is not None
    ]
    if not pairs:
        return None
    gain, loss = fmean(new > old for old, new in pairs), fmean(new < old for old, new in pairs)
    right = fmean(old for old, _ in pairs)
    return Accuracy(right, right + gain - loss, change_interval(gain, loss, len(pairs)))


def _axis_effect(deltas: dict[int, Deltas], axis: Axis) -> AxisEffect | None:
    values = [delta for by_axis in deltas.values() if (delta := by_axis[axis]) is not None]
    return AxisEffect(fmean(values), _activation(values)) if values else None
