"""Verifying is the experiment again, on fresh replies: what proves needed is put back."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from ablato.measure.aim import Aim
from ablato.measure.alone import Alone
from ablato.measure.compare import ask_as_written, difference, telling_inputs
from ablato.measure.evidence import Evidence
from ablato.measure.experiment import Experiment
from ablato.measure.features.distance import Embed, MakeSpace
from ablato.measure.leads import Lead, Telling, is_damage
from ablato.measure.policy import Design
from ablato.measure.subject import WHOLE, OutOfRepliesError, Subject, Variant
from ablato.measure.sweep import Sweep, Sweeper
from ablato.results import PutBack, Verified

_MOST_HALVINGS = 3

Staying = Callable[[Variant, Collection[Variant]], Sequence[PutBack]]
"""From the lines that could go and the twins among them, to those that must stay all the same."""


async def verify(
    subject: Subject, design: Design, staying: Staying, make_space: MakeSpace, embed: Embed | None
) -> Verified:
    """`design.known` holds the candidates. A harmful one is meant to change the replies."""
    aim = await Aim.of(subject, embed)
    evidence, candidates = Evidence(subject, make_space, aim.embed), frozenset(design.known)
    harmful = frozenset(x for x in candidates if design.known[x].verdict == "harmful")
    with suppress(OutOfRepliesError):
        await ask_as_written(evidence, WHOLE)
        trial = _Trial(
            evidence, await telling_inputs(evidence, aim, candidates, design), design, staying
        )
        removed, found = await trial.cleared(candidates - harmful), Sweep()
        for line in sorted(harmful):
            if changes := await trial.without_damage(removed, line):
                removed, found = removed | {line}, changes
        put_back = tuple(sorted(trial.put_back, key=lambda put_back: put_back.position))
        if not removed:
            return Verified(put_back=put_back)
        await ask_as_written(evidence, removed)
        shown = await asyncio.to_thread(difference, evidence, removed, found, design.bound)
        if shown and shown.is_settled:
            return Verified(removed, put_back, shown)
        unclear = (PutBack(line, "unclear") for line in sorted(removed))
        return Verified(put_back=(*put_back, *unclear), cut_off=bool(shown and shown.cut_off))
    return Verified()


class _Trial:
    def __init__(
        self, evidence: Evidence, inputs: Sequence[int], design: Design, staying: Staying
    ) -> None:
        self.put_back: list[PutBack] = []
        self._evidence, self._inputs, self._staying = evidence, inputs, staying
        self._design = Design(thorough=design.thorough)

    async def cleared(self, lines: Variant) -> Variant:
        """A change that belongs to no one line limits how many may go at once."""
        halvings, twins = 0, set[Variant]()
        while lines:
            experiment = await self._settled(lines)
            needed = experiment.blame.needed
            if needed and any(x.why == "untested" for x in self._staying(experiment.open, twins)):
                alone = Alone(experiment)
                await alone.measure()
                twins.update(alone.twins.values())
            # Of twins, blame finds either. Which of them can stand for both is another matter.
            lone = needed.keys() - set().union(*twins)
            back = [*(PutBack(x, "needed") for x in lone), *self._staying(lines - lone, twins)]
            if not back and (needed or any(map(self._matters, experiment.unexplained))):
                halvings += 1
                unclear = needed.keys() or experiment.suspected or self._shorter_half(lines)
                back = [
                    PutBack(x, "unclear") for x in (lines if halvings > _MOST_HALVINGS else unclear)
                ]
            for each in back:
                changes = dict.fromkeys(lead.change for lead in needed.get(each.position, ()))
                self.put_back.append(replace(each, changes=tuple(changes)))
            lines = lines.difference(each.position for each in back)
            if lines == experiment.open and not any(map(self._matters, experiment.unexplained)):
                break
        return lines

    async def _settled(self, lines: Variant) -> Experiment:
        experiment = Experiment(self._evidence, lines, self._design)
        await experiment.settle_shared()
        await experiment.settle(self._inputs)
        if experiment.open != experiment.bare:
            await experiment.settle_shared()
        return experiment

    async def without_damage(self, removed: Variant, line: int) -> Sweep | None:
        """The changes that come of removing it too, or None if it is put back."""
        variant, shared = removed | {line}, self._evidence.subject.shared
        sweeper = Sweeper(self._evidence, variant, self._design.bound, is_final=True)
        found = await sweeper.sweep(shared, self._design.rounds(len(shared)))
        found += await sweeper.sweep(self._inputs)
        telling = Telling(self._evidence, variant)
        damage = [x for x in found.leads if is_damage(x, bool(telling.lines_of(x)))]
        changes = tuple(dict.fromkeys(x.change for x in damage if x in found.changes))
        staying = [x for x in self._staying(variant, ()) if x.position == line]
        self.put_back += staying or [
            PutBack(line, "needed" if changes else "unclear", changes)
        ] * bool(damage)
        return None if damage or staying else found

    def _matters(self, lead: Lead) -> bool:
        """Other words for one input, with the same facts and decisions, are no reason to keep."""
        is_own = Telling(self._evidence, range(len(self._evidence.subject.lines))).lines_of(lead)
        return lead.feature.is_decision or len(lead.inputs) > 1 or bool(is_own)

    def _shorter_half(self, lines: Variant) -> set[int]:
        ranked = sorted(lines, key=lambda x: (len(self._evidence.subject.lines[x].text), x))
        return set(ranked[: (len(ranked) + 1) // 2])
