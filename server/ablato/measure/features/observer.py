"""Reads every kind of feature from a reply."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, pstdev

from ablato.chat import Reply
from ablato.measure import policy
from ablato.measure.features import (
    answers,
    json_fields,
    labels,
    right_answers,
    rules,
    shape,
    tools,
    wording,
)
from ablato.measure.features.distance import Space
from ablato.measure.features.feature import Feature, Reader, Usual
from ablato.measure.features.rules import Check, Outcomes, outcomes
from ablato.measure.features.words import full_text

READERS: tuple[Reader, ...] = (
    rules.read,
    right_answers.read,
    json_fields.read,
    labels.read,
    answers.read,
    tools.read,
    shape.read,
    wording.read,
)


@dataclass(frozen=True, slots=True)
class Draw:
    scenario: int
    request: int
    """The request's hash. Equal requests share one stored reply, which must count once."""
    reply: Reply


@dataclass(frozen=True, slots=True, eq=False)
class Observation:
    scenario: int
    request: int
    reply: Reply
    features: frozenset[Feature]
    outcomes: Outcomes
    distance: float
    """The mean semantic distance to the scenario's first controls."""


Sample = list[Observation]


def by_scenario(sample: Iterable[Observation]) -> dict[int, Sample]:
    groups = defaultdict(list)
    for reply in sample:
        groups[reply.scenario].append(reply)
    return dict(sorted(groups.items()))


def outcomes_by_scenario(sample: Sample) -> list[list[Outcomes]]:
    return [[reply.outcomes for reply in replies] for replies in by_scenario(sample).values()]


class Observer:
    """Holds replies against the first controls. A scenario with fewer than two is left out."""

    def __init__(
        self,
        checks: tuple[Check, ...],
        controls: Sequence[Draw],
        space: Space,
        expected: Mapping[int, object] | None = None,
        answer: str | None = None,
    ) -> None:
        self._checks, self._space = checks, space
        found = defaultdict(list)
        for draw in controls:
            found[draw.scenario].append(draw)
        self._controls = {index: draws for index, draws in found.items() if len(draws) > 1}
        self._usual = {
            scenario: Usual(
                {at: check.rule for at, check in enumerate(checks) if scenario in check.scenarios},
                [draw.reply for draw in draws],
                (expected or {}).get(scenario),
                answer,
            )
            for scenario, draws in self._controls.items()
        }
        self._far_from: dict[int, float] = {}
        self._known: dict[Feature, Feature] = {}

    async def calibrate(self) -> None:
        """Learns how far apart the controls lie by chance."""
        rows = {index: await self._distances(draws) for index, draws in self._controls.items()}
        spread = fmean(map(pstdev, rows.values())) if rows else 0.0
        margin = policy.FAR_MARGIN + 2 * spread
        self._far_from = {index: fmean(distances) + margin for index, distances in rows.items()}

    async def observe(self, draws: Iterable[Draw]) -> Sample:
        draws = [draw for draw in draws if draw.scenario in self._controls]
        distances = await self._distances(draws) if draws else []
        return await asyncio.to_thread(lambda: list(map(self._observation, draws, distances)))

    async def _distances(self, draws: Sequence[Draw]) -> list[float]:
        scenarios = sorted({draw.scenario for draw in draws})
        controls = [draw for scenario in scenarios for draw in self._controls[scenario]]
        table = await self._space.distances(
            [full_text(draw.reply) for draw in draws], [full_text(draw.reply) for draw in controls]
        )
        return [
            fmean(
                distance
                for distance, control in zip(row, controls, strict=True)
                if control.scenario == draw.scenario and control.request != draw.request
            )
            for row, draw in zip(table.tolist(), draws, strict=True)
        ]

    def _observation(self, draw: Draw, distance: float) -> Observation:
        usual = self._usual[draw.scenario]
        shown = [feature for read in READERS for feature in read(draw.reply, usual)]
        shown += [wording.FAR] * (distance > self._far_from[draw.scenario])
        return Observation(
            draw.scenario,
            draw.request,
            draw.reply,
            # Thousands of replies share one copy of each feature.
            frozenset(self._known.setdefault(feature, feature) for feature in shown),
            outcomes(self._checks, draw.scenario, draw.reply),
            distance,
        )
