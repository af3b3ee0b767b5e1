"""Reads every kind of feature from a reply."""

import asyncio
from collections.abc import Mapping, Sequence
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
from ablato.measure.features.distance import MakeSpace, Space
from ablato.measure.features.echoes import Echoes
from ablato.measure.features.feature import Feature, Reader, Usual
from ablato.measure.features.rules import collect_checks, rules_for
from ablato.measure.features.words import full_text
from ablato.measure.subject import Subject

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
class Observation:
    features: frozenset[Feature]
    distance: float
    """The mean semantic distance to the input's baselines."""


@dataclass(frozen=True, slots=True)
class _Baselines:
    replies: Sequence[Reply]
    usual: Usual
    noise: float | None
    """How far they lie from each other. None where there is but one."""


class Observer:
    """Holds each reply against its input's baselines: the first replies of the whole prompt."""

    def __init__(self, subject: Subject, make_space: MakeSpace, echoes: Echoes | None) -> None:
        self.checks = collect_checks(subject)
        self.noise: float | None = None
        """The mean distance between baselines."""
        self._subject, self._make_space, self._echoes = subject, make_space, echoes
        self._space: Space | None = None
        self._baselines: dict[int, _Baselines] = {}
        self._spread = self._spread_among_inputs = 0.0
        self._known: dict[Feature, Feature] = {}

    def knows(self, input_: int) -> bool:
        return input_ in self._baselines

    async def adopt(self, baselines: Mapping[int, Sequence[Reply]]) -> None:
        """The first inputs also show how far apart replies lie by chance."""
        if self._space is None:
            texts = [full_text(reply) for replies in baselines.values() for reply in replies]
            self._space = await self._make_space(texts)
        apart = {
            at: await self._distances([(at, reply) for reply in replies], baselines)
            for at, replies in baselines.items()
            if len(replies) > 1
        }
        if apart and self.noise is None:
            every = [distance for distances in apart.values() for distance in distances]
            self.noise, self._spread_among_inputs = fmean(every), pstdev(every)
            self._spread = fmean(map(pstdev, apart.values()))
        for at, replies in baselines.items():
            expected = self._subject.inputs[at].expected
            usual = Usual(rules_for(self.checks, at), replies, expected, self._subject.answer)
            self._baselines[at] = _Baselines(
                replies, usual, fmean(apart[at]) if at in apart else None
            )

    async def read(self, replies: Sequence[tuple[int, Reply]]) -> list[Observation]:
        """Each comes with the position of its input."""
        if not replies:
            return []
        baselines = {at: self._baselines[at].replies for at, _ in replies}
        distances = await self._distances(replies, baselines)
        texts = [reply.text for _, reply in replies]
        echoes = await self._echoes.in_each(texts) if self._echoes else [[]] * len(replies)
        return await asyncio.to_thread(lambda: list(map(self._reading, replies, distances, echoes)))

    async def _distances(
        self, replies: Sequence[tuple[int, Reply]], baselines: Mapping[int, Sequence[Reply]]
    ) -> list[float]:
        assert self._space
        others = [(at, x) for at in dict.fromkeys(at for at, _ in replies) for x in baselines[at]]
        table = await self._space.distances(
            [full_text(reply) for _, reply in replies], [full_text(reply) for _, reply in others]
        )
        means = []
        for row, (at, reply) in zip(table.tolist(), replies, strict=True):
            own = sorted(x for x, other in zip(row, others, strict=True) if other[0] == at)
            is_baseline = any(reply is baseline for baseline in baselines[at])
            means.append(fmean(own[is_baseline:] or [0.0]))
        return means

    def _reading(
        self, pair: tuple[int, Reply], distance: float, echoes: list[Feature]
    ) -> Observation:
        baselines = self._baselines[pair[0]]
        shown = [feature for read in READERS for feature in read(pair[1], baselines.usual)]
        if baselines.noise is None:
            far_from = (self.noise or 0.0) + 3 * self._spread_among_inputs
        else:
            far_from = baselines.noise + 2 * self._spread
        shown += [wording.FAR] * (distance > far_from + policy.FAR_MARGIN) + echoes
        # Thousands of replies share one copy of each feature.
        return Observation(frozenset(self._known.setdefault(x, x) for x in shown), distance)
