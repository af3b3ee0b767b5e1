"""A run: the experiment on one set of inputs after another, the cheapest and widest first.

It is useful wherever it stops. Lines with wide effects are found on the shared inputs, narrow ones
on the inputs that lie nearest to them, and the bound on the rest falls with each random input.
"""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from ablato.measure import policy
from ablato.measure.aim import Aim, in_turn
from ablato.measure.alone import Alone
from ablato.measure.carrying import still_needed, taken_over
from ablato.measure.evidence import Evidence, inputs_named
from ablato.measure.experiment import Experiment
from ablato.measure.features.distance import Embed, MakeSpace
from ablato.measure.features.right_answers import why_unscorable
from ablato.measure.policy import Design
from ablato.measure.subject import WHOLE, OnFound, OutOfRepliesError, Subject
from ablato.measure.verdicts import Findings, verdicts
from ablato.results import Measurement

_BATCH = 100
"""Inputs a sweep. Each search costs a dozen variants, so it should serve many witnesses."""
_FIRST_REPLIES = 3
_AIMED_A_LINE = 5
_MOST_AIMED = 300
_REPLIES_TO_A_WITNESS = 4


async def measure(
    subject: Subject,
    design: Design,
    make_space: MakeSpace,
    embed: Embed | None = None,
    on_found: OnFound = lambda _line: None,
) -> Measurement:
    aim = await Aim.of(subject, embed)
    evidence = Evidence(subject, make_space, aim.embed)
    experiment = Experiment(evidence, design.focus or range(len(subject.lines)), design, on_found)
    run = _Run(experiment, aim, make_space)
    with suppress(OutOfRepliesError):
        await run.carry_out()
    whole = [(row.input, row.reply) for row in evidence.rows(WHOLE)]
    unscorable = why_unscorable(subject, whole)
    findings = replace(run.findings, is_scorable=not unscorable)
    results = await asyncio.to_thread(verdicts, experiment, run.alone, findings)
    names = [subject.inputs[at].name for at in subject.shared]
    names += [effect.name for result in results for effect in result.scenarios]
    notes = (*aim.notes, *filter(None, [unscorable]))
    return Measurement(results, evidence.observer.noise, notes, tuple(dict.fromkeys(names)))


class _Run:
    def __init__(self, experiment: Experiment, aim: Aim, make_space: MakeSpace) -> None:
        self.alone, self.findings = Alone(experiment), Findings()
        self._experiment, self._aim, self._make_space = experiment, aim, make_space
        self._evidence, self._subject = experiment.evidence, experiment.evidence.subject
        self._design = experiment.design

    async def carry_out(self) -> None:
        if not self._subject.shared:
            return
        steps = self._start, self._shared, self._pool, self._drafts, self._opposites
        for step in (*steps, self.alone.measure, self._look_again, self.alone.measure):
            await step()
        if self._subject.pool:
            needed = self._experiment.blame.needed.keys()
            await self.alone.measure_reach(sorted(needed - self.findings.carried))
        self.findings.is_complete = not self._evidence.lost

    async def _start(self) -> None:
        """From the last run's needed lines if they all hold, and else from a screen."""
        experiment, shared, known = self._experiment, self._subject.shared, self._design.known
        whole = [(WHOLE, at) for at in shared]
        await self._evidence.fill([(*cell, _FIRST_REPLIES) for cell in whole], as_written=whole)
        holding = await still_needed(self._evidence, known)
        for line, lead in holding.items():
            experiment.blame.assume(line, [lead])
        self.findings.carried = frozenset(holding)
        self.alone.skip(holding)
        has_lost = any(result.sign and line not in holding for line, result in known.items())
        if has_lost or not (known or self._design.focus):
            await experiment.blame.search((), experiment.open)
        new = experiment.open.difference(known)
        if leads := await taken_over(self._evidence, self._design.lost_signs, new):
            await experiment.blame.search(leads, new)

    async def _shared(self) -> None:
        await self._experiment.settle_shared()
        signs = [x.sign for x in self._design.known.values() if x.sign]
        named = [*self._design.witnesses, *(name for x in signs for name in x.scenarios[:1])]
        await self._sweep(inputs_named(self._evidence, named))

    async def _pool(self) -> None:
        pool, lines = self._subject.pool, self._subject.lines
        if not (pool and self._experiment.new):
            return
        specific = [
            line for line in self._experiment.new if lines[line].doubt or lines[line].is_guard
        ]
        depth = min(max(_MOST_AIMED // max(len(specific), 1), 2), _AIMED_A_LINE)
        rankings = dict(zip(specific, await self._aim.nearest(specific), strict=True))
        # The first batch is small, so that a low cap still sees it through.
        await self._sweep(in_turn(ranking[:1] for ranking in rankings.values())[: _BATCH // 2])
        for ranks in (1, depth * self._design.scale):
            await self._sweep(
                in_turn(rankings[x][:ranks] for x in self._experiment.new if x in rankings)
            )
        size = policy.LEAST_RANDOM_INPUTS if self._design.known else policy.RANDOM_INPUTS
        if self._experiment.new:
            await self._sweep(self._aim.of_each_tool())
            await self._sweep(pool[: size * self._design.scale])

    async def _drafts(self) -> None:
        lines = self._subject.lines
        wanted = [
            x for x in self._experiment.new if lines[x].doubt in ("unreached", "unbroken-ban")
        ]
        if self._design.drafts and wanted:
            drafted = await self._subject.draft(wanted)
            self.findings.drafted = drafted
            await self._sweep(in_turn(drafted.values()))

    async def _opposites(self) -> None:
        """A line holds by default if its opposite moves replies that its removal does not."""
        lines, design = self._subject.lines, self._design
        asking = [
            x
            for x in self._experiment.new
            if lines[x].doubt == "unreached" and not lines[x].is_guard
        ]
        subject, turned = self._subject.opposed(asking if design.drafts else ())
        if not turned:
            return
        trial = Experiment(Evidence(subject, self._make_space, self._aim.embed), turned, design)
        nearest = [ranking[:2] for ranking in await self._aim.nearest(turned)]
        drafted = (self.findings.drafted.get(line, ()) for line in turned)
        await trial.evidence.fill((WHOLE, at, _FIRST_REPLIES) for at in subject.shared)
        await trial.settle(in_turn([subject.shared, *nearest, *drafted]))
        self._evidence.lost += trial.evidence.lost
        moved = in_turn(leads[0].inputs for leads in trial.blame.needed.values())
        witnesses = [at for at in moved if at not in subject.shared]
        await self._experiment.settle(witnesses, _REPLIES_TO_A_WITNESS)
        self.findings.by_default = frozenset(trial.blame.needed)

    async def _look_again(self) -> None:
        """An open line may only override one that was found after its inputs were swept."""
        experiment = self._experiment
        late = sorted((experiment.bare or WHOLE).difference(experiment.open, self.alone.twins))
        if late:
            nearest = [ranking[:2] for ranking in await self._aim.nearest(late)]
            await experiment.settle(in_turn([self._subject.shared, *nearest]))

    async def _sweep(self, inputs: Iterable[int]) -> None:
        waiting: Sequence[int] = [at for at in inputs if at not in self._experiment.swept]
        for start in range(0, len(waiting), _BATCH):
            await self._experiment.settle(waiting[start : start + _BATCH])
