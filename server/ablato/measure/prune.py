"""Tries a shorter prompt on fresh replies, and puts back whatever proves needed."""

from collections.abc import Collection
from functools import partial

from ablato.measure.asking import Asker
from ablato.measure.compare import describe_difference
from ablato.measure.features.distance import MakeSpace
from ablato.measure.inputs.choosing import on_inputs_for
from ablato.measure.leftovers import Experiment, clear_leftovers, examine
from ablato.measure.policy import Effort
from ablato.measure.removable import twins_to_keep
from ablato.measure.sampling import Removal, VersionSampler
from ablato.measure.verdicts import is_damage
from ablato.prompt.passages import wording
from ablato.prompt.segments.lead_ins import sparing_lead_ins
from ablato.prompt.tidying import shortened
from ablato.results import PutBack, RunResult, Verified


async def verify(
    run: RunResult,
    candidates: Removal,
    unreached: Collection[int],
    thorough: bool,
    asker: Asker,
    make_space: MakeSpace,
) -> Verified:
    """What is tried is the tidied text, so a heading that mattered is noticed too.

    An `unreached` candidate goes only if it proves to have a twin that stays.
    """
    asker = await on_inputs_for(asker, [wording(asker.prompt, x) for x in sorted(candidates)])
    spared = partial(sparing_lead_ins, asker.prompt)
    sampler = VersionSampler(asker, lambda removal: shortened(asker.prompt, spared(removal)))
    experiment = Experiment(sampler, Effort.of(0, len(asker.scenarios), thorough))
    await sampler.draw_controls(experiment.effort.controls, make_space)
    harmful = frozenset(index for index in candidates if run.segments[index].verdict == "harmful")
    inert = candidates - harmful

    last = await clear_leftovers(experiment, inert)
    covered = (
        twins - twins_to_keep(twins, asker.prompt, twins - experiment.leftovers(inert))
        for twins in map(set, experiment.twins)
    )
    if untested := experiment.leftovers(inert).intersection(unreached).difference(*covered):
        inert -= untested
        last = await clear_leftovers(experiment, inert)
    accepted = last if last and last.is_clear else None
    removed = accepted.removal if accepted else frozenset()
    put_back = [PutBack(index, "untested") for index in untested]
    put_back += [_why_back(experiment, index) for index in inert - removed]

    # Without a harmful segment the replies are meant to change, so only damage counts.
    for position in sorted(harmful):
        outcome = await examine(experiment, removed | {position}, "changes", matters=is_damage)
        if damage := tuple(suspect.change for suspect in outcome.confirmed if is_damage(suspect)):
            put_back.append(PutBack(position, "needed", damage))
        elif outcome.lack or any(map(is_damage, outcome.doubtful)):
            put_back.append(PutBack(position, "unclear"))
        else:
            accepted, removed = outcome, outcome.removal

    put_back += [PutBack(index, "lead-in") for index in removed - spared(removed)]
    removed = spared(removed)
    return Verified(
        removed,
        tuple(sorted(put_back, key=lambda put_back: put_back.position)),
        await describe_difference(experiment, accepted) if accepted and removed else None,
        cut_off=bool(last and last.lack == "cut-off"),
    )


def _why_back(experiment: Experiment, position: int) -> PutBack:
    removals = (trial.removal for trial in experiment.trials if position in trial.removal)
    changes = dict.fromkeys(
        suspect.change for removal in removals for suspect in experiment.confirmed(removal)
    )
    return PutBack(position, "needed" if changes else "unclear", tuple(changes))
