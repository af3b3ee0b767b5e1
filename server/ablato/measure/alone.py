"""What a needed line does by itself: blame only shows that it matters, among many drops."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ablato.measure import policy
from ablato.measure.bound import rise
from ablato.measure.effects import Contrast
from ablato.measure.experiment import Experiment
from ablato.measure.leads import Lead, Telling
from ablato.measure.subject import WHOLE, Variant
from ablato.measure.tasks import together

_MOST_SIGNS = 8
_MOST_CANDIDATES = 4
_REPLIES_TO_A_SIGN = 3
_REPLIES_TO_A_WEAK_SIGN = 24
_RANDOM_INPUTS = 30
"""Of a pool, where six cannot tell how common a need is."""
_MOST_TWINS = 4
_TOSSES_FOR_A_TWIN = 24


@dataclass(frozen=True)
class Reach:
    """The user's inputs that a needed line was tried on, and those that seem to need it."""

    tried: frozenset[int]
    candidates: tuple[int, ...]


class Alone:
    def __init__(self, experiment: Experiment) -> None:
        self.twins: dict[int, Variant] = {}
        """For a line that does nothing alone, the set that must go before its effect shows."""
        self._experiment, self._evidence = experiment, experiment.evidence
        self._done: set[int] = set()

    def skip(self, lines: Iterable[int]) -> None:
        """An earlier run has their figures."""
        self._done.update(lines)

    def signs(self, line: int) -> list[Lead]:
        return self._experiment.blame.needed[line][:_MOST_SIGNS]

    def is_general(self, sign: Lead, line: int) -> bool:
        """Whether it would mean the same on another input, which a chance word would not."""
        is_own = Telling(self._evidence, {line}).lines_of(sign)
        return len(sign.inputs) > 1 or sign.feature.is_decision or bool(is_own)

    def reach(self, line: int, inputs: Iterable[int]) -> Reach:
        signs = [x for x in self.signs(line) if self.is_general(x, line)]
        own = {at for x in self.signs(line) for at in x.inputs if len(x.inputs) == 1}
        tried, candidates = set[int](), []
        for at in filter(self._evidence.observer.knows, inputs):
            whole = self._evidence.rows(WHOLE, [at])
            lacking = [row for row in self._evidence.all_rows([at]) if line in row.variant]
            steady = [x for x in signs if 2 * sum(map(x.shows_in, whole)) < len(whole)]
            # What the whole prompt does shows where a loss is possible, with no further reply.
            if lacking or (whole and not any(sign.is_gain for sign in signs)):
                tried.add(at)
                shows = (x.shows_in(row) for x in steady for row in lacking)
                candidates += [at] * (at in own or (any(shows) if lacking else bool(steady)))
        return Reach(frozenset(tried), tuple(candidates))

    async def measure(self) -> None:
        """The lines that were found since the last time."""
        while new := sorted(self._experiment.blame.needed.keys() - self._done):
            self._done.update(new)
            await together(map(self._first_replies, new))
            for line in new:
                if line not in self.twins and not self._shows(line, frozenset({line})):
                    await self._find_twins(line)
            await together(map(self._further_replies, new))

    async def measure_reach(self, lines: Iterable[int]) -> None:
        """How much of a pool each needs, once that has been swept."""
        await together(self._reach_replies(x) for x in lines if x not in self.twins)

    async def _first_replies(self, line: int) -> None:
        await self._ask_for(self.signs(line)[0], frozenset({line}), _REPLIES_TO_A_SIGN)

    def _shared_to_try(self, line: int, shared: Sequence[int]) -> Sequence[int]:
        wide = (sign for sign in self.signs(line) if len(sign.inputs) > 1)
        if any(set(sign.inputs) & set(shared) for sign in wide):
            return shared
        return self.reach(line, shared).candidates

    async def _further_replies(self, line: int) -> None:
        variant, sign = frozenset({line}), self.signs(line)[0]
        found = Contrast.of(self._evidence, variant)
        if line not in self.twins and rise(sign, found.sample, found.reference)[0] < policy.HALF:
            await self._ask_for(sign, variant, _REPLIES_TO_A_WEAK_SIGN)
        if line not in self.twins:
            await self._ask(variant, self._shared_to_try(line, self._evidence.subject.shared), 1)

    async def _reach_replies(self, line: int) -> None:
        subject, variant = self._evidence.subject, frozenset({line})
        shared = Contrast.of(self._evidence, variant).effect(self.signs(line)).affected & {
            *subject.shared
        }
        is_labelled = any(subject.inputs[at].expected is not None for at in subject.shared)
        if shared and (is_labelled or 2 * len(shared) < len(subject.shared)):
            await self._ask(variant, subject.pool[:_RANDOM_INPUTS], 1)
        elif not shared:
            await self._ask(
                variant, self.reach(line, subject.pool).candidates[:_MOST_CANDIDATES], 1
            )

    async def _find_twins(self, line: int) -> None:
        """The partner has to be found by its own coins: a weak effect is no twin."""
        experiment, group = self._experiment, frozenset({line})
        needed, sign = experiment.blame.needed, self.signs(line)[0]
        for _ in range(_MOST_TWINS):
            effect = {(x.features, x.is_gain) for x in self.signs(line)}
            alike = (x for x in needed if effect & {(y.features, y.is_gain) for y in needed[x]})
            peers = [x for x in alike if x not in group and not self._shows(x, frozenset({x}))]
            group = group.union(peers[:_MOST_TWINS])
            await self._ask_for(sign, group, 2 * _REPLIES_TO_A_SIGN)
            if self._shows(line, group):
                break
            found = len(needed)
            await self._ask_for(sign, group | experiment.open, 2 * _REPLIES_TO_A_SIGN)
            if self._shows(line, group | experiment.open):
                await experiment.blame.search([sign], experiment.open, group, _TOSSES_FOR_A_TWIN)
            if len(needed) == found:
                return
            await together(map(self._first_replies, list(needed)[found:]))
        jointly, alone = (Contrast.of(self._evidence, x).sample for x in (group, frozenset({line})))
        if len(group) > 1 and rise(sign, jointly, alone)[1] > 0:
            self.twins |= dict.fromkeys(group, group)

    def _shows(self, line: int, variant: Variant) -> bool:
        """Whether the line's surest sign is there, often enough not to be a slip."""
        found = Contrast.of(self._evidence, variant)
        return rise(self.signs(line)[0], found.sample, found.reference)[0] > 1 / 3

    async def _ask_for(self, sign: Lead, variant: Variant, replies: int) -> None:
        inputs = sign.inputs[:replies]
        await self._ask(variant, inputs, -(-replies // len(inputs)))

    async def _ask(self, variant: Variant, inputs: Sequence[int], replies: int) -> None:
        sides = (WHOLE, min(replies, _REPLIES_TO_A_SIGN)), (variant, replies)
        await self._evidence.fill((side, at, size) for side, size in sides for at in inputs)
