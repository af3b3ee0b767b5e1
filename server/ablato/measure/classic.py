"""The published formula: one reply with each segment and one without, compared as they are."""

from collections import Counter
from dataclasses import dataclass, replace
from statistics import fmean, pstdev

from ablato.chat import Reply, Request
from ablato.measure import policy
from ablato.measure.asking import Asker, together
from ablato.measure.features.distance import MakeSpace, Space
from ablato.measure.features.right_answers import is_right
from ablato.measure.features.rules import Check, Outcomes, collect_checks, outcomes, rule_effects
from ablato.measure.features.words import full_text
from ablato.measure.inputs.reach import why_ignored
from ablato.measure.statistics import change_interval
from ablato.prompt import Settings, Variant
from ablato.results import Accuracy, AxisEffect, ReplyPair, ScenarioEffect, SegmentResult, Verdict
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
class Yardstick:
    """Scores an ablation against the baseline. Both methods take `raw_impact` from it."""

    checks: tuple[Check, ...]
    baselines: list[Reply | None]
    space: Space

    @classmethod
    async def fit(
        cls, checks: tuple[Check, ...], baselines: list[Reply | None], make_space: MakeSpace
    ) -> "Yardstick":
        texts = [full_text(reply) for reply in baselines if reply]
        return cls(checks, baselines, await make_space(texts))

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

    async def raw_impact(self, ablations: list[Reply | None]) -> float | None:
        deltas = await self.deltas(ablations)
        return fmean(map(_scenario_impact, deltas.values())) if deltas else None

    def _rule_deltas(self, scenario: int, baseline: Reply, ablation: Reply) -> Deltas:
        before, after = (outcomes(self.checks, scenario, reply) for reply in (baseline, ablation))
        deltas: Deltas = {}
        for axis in AXES:
            old, new = self._share_passed(before, axis), self._share_passed(after, axis)
            deltas[axis] = None if old is None or new is None else abs(old - new)
        return deltas

    def _share_passed(self, answers: Outcomes, axis: Axis) -> float | None:
        applying = [
            answer
            for check, answer in zip(self.checks, answers, strict=True)
            if answer is not None and check.rule.axis == axis and not check.rule.condition
        ]
        return fmean(applying) if applying else None


async def measure_classic(
    asker: Asker, indices: list[int], make_space: MakeSpace
) -> list[SegmentResult]:
    baselines = await asker.baselines()
    requests = _ablation_requests(asker, indices)
    ablations = await together(together(map(asker.reply, row)) for row in requests)
    yardstick = await Yardstick.fit(collect_checks(asker.prompt), baselines, make_space)
    return [
        _segment_result(asker, yardstick, index, replies, await yardstick.deltas(replies))
        for index, replies in zip(indices, ablations, strict=True)
    ]


def _ablation_requests(asker: Asker, indices: list[int]) -> list[list[Request]]:
    """Equal requests, as from a repeated line, are numbered: the formula asks for each."""
    asked = Counter(asker.request(Variant(), scenario) for scenario in asker.scenarios)

    def numbered(request: Request) -> Request:
        asked[request] += 1
        return replace(request, repeat=asked[request] - 1)

    return [
        [
            numbered(asker.request(Variant(frozenset({index})), scenario))
            for scenario in asker.scenarios
        ]
        for index in indices
    ]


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
    asker: Asker,
    yardstick: Yardstick,
    index: int,
    ablations: list[Reply | None],
    deltas: dict[int, Deltas],
) -> SegmentResult:
    segment, scenarios = asker.prompt.segments[index], asker.prompt.settings.scenarios
    result = SegmentResult(
        segment.text, segment.start, segment.end, "inconclusive", "missing-replies"
    )
    if not deltas:
        return result
    impacts = {scenario: _scenario_impact(by_axis) for scenario, by_axis in deltas.items()}
    values = list(impacts.values())
    with_segment, without_segment = (
        [[outcomes(yardstick.checks, index, reply)] for index, reply in enumerate(replies) if reply]
        for replies in (yardstick.baselines, ablations)
    )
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
        rules=rule_effects(yardstick.checks, index, with_segment, without_segment),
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
        accuracy=_accuracy(asker.prompt.settings, yardstick.baselines, ablations),
        example=ReplyPair(scenarios[telling].name, *(full_text(reply) for reply in pair if reply)),
    )
    verdict = classic_verdict(impact, activation, spread)
    if verdict != "ignored":
        return replace(result, verdict=verdict, reason=None)
    if len(deltas) < len(scenarios):
        return result  # The missing scenario may be the one that needs it.
    return replace(result, verdict=verdict, reason=why_ignored(segment, result.rules))


def _accuracy(
    settings: Settings, baselines: list[Reply | None], ablations: list[Reply | None]
) -> Accuracy | None:
    pairs = [
        [is_right(reply, scenario.expected, settings.answer) for reply in (before, after)]
        for scenario, before, after in zip(settings.scenarios, baselines, ablations, strict=True)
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
