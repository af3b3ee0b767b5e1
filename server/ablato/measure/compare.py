"""Finds what changed beyond noise between two versions of a prompt."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from ablato.chat import Reply
from ablato.measure import policy
from ablato.measure.asking import Asker
from ablato.measure.features.distance import MakeSpace
from ablato.measure.features.observer import outcomes_by_scenario
from ablato.measure.features.rules import pass_rate
from ablato.measure.features.words import full_text
from ablato.measure.inputs.accuracy import scorable, unlabelled
from ablato.measure.inputs.choosing import on_inputs_for
from ablato.measure.leftovers import Experiment, Outcome, examine
from ablato.measure.policy import Effort
from ablato.measure.sampling import SCREEN, VersionSampler
from ablato.measure.statistics import rises
from ablato.results import Difference, RuleDifference, ScenarioDifference, SegmentResult
from ablato.rules import Rule


async def compare_versions(
    before: Asker,
    after: Asker,
    make_space: MakeSpace,
    thorough: bool = False,
    prefix: str = "version ",
) -> Difference | None:
    """Both prompts must hold the same settings. None where there were no replies to compare."""
    texts = [{segment.text for segment in side.prompt.segments} for side in (before, after)]
    after = await on_inputs_for(after, sorted(texts[0] ^ texts[1]))
    _, unscorable = await scorable(before, after.prompt.settings.scenarios)
    after = unlabelled(after) if unscorable else after
    before = before.on(after.prompt.settings.scenarios)
    old, new = before.prompt, after.prompt
    staying = {segment.text for segment in new.segments}
    gone = {index for index, segment in enumerate(old.segments) if segment.text not in staying}
    edit = frozenset({*gone, len(old.segments)})  # One past the last stands for all that is new.
    held_to_both = replace(before, prompt=replace(old, rules=(*old.rules, *new.rules)))
    sampler = VersionSampler(held_to_both, lambda _edit: new, prefix)
    experiment = Experiment(sampler, Effort.of(0, len(before.scenarios), thorough))
    await sampler.draw_controls(experiment.effort.controls, make_space)
    outcome = await examine(experiment, edit, "changes", matters=lambda _suspect: True)
    return await describe_difference(experiment, outcome)


def rule_moves(
    first: Sequence[SegmentResult], second: Sequence[SegmentResult]
) -> tuple[RuleDifference, ...]:
    """Each rule's pass rate with the whole prompt, in two runs on different models."""
    sides = (next((x.rules for x in side if x.rules), ()) for side in (first, second))
    # No run has fewer replies to the whole prompt.
    size = np.array([float(policy.REFERENCE_REPLIES * policy.LEAST_REPLIES)])
    moves = []
    for one, other in zip(*sides, strict=False):
        rates = one.with_segment, other.with_segment
        low, high = (np.array([x]) for x in sorted(rate or 0.0 for rate in rates))
        changed = None not in rates and bool(rises(high, size, low, size)[0, 1] > 0)
        label = Rule(one.kind, one.value, "manual").label
        moves.append(RuleDifference(one.kind, one.value, label, *rates, changed))
    return tuple(moves)


async def describe_difference(experiment: Experiment, outcome: Outcome) -> Difference | None:
    if not outcome.contrast.scenarios:
        return None
    await experiment.sampler.draw(outcome.removal, SCREEN, experiment.sampler.rounds(1))
    return await asyncio.to_thread(_difference, experiment, outcome)


def _difference(experiment: Experiment, outcome: Outcome) -> Difference:
    sampler, contrast, confirmed = experiment.sampler, outcome.contrast, outcome.confirmed
    effect, _ = contrast.figures(confirmed)
    before, after = map(outcomes_by_scenario, (contrast.reference, contrast.sample))
    shown_in = {suspect: contrast.effect([suspect]).affected for suspect in confirmed}
    plain = sampler.plain_ablations(outcome.removal)
    rules = tuple(
        RuleDifference(
            check.rule.kind,
            check.rule.value,
            check.rule.label,
            pass_rate(position, before),
            pass_rate(position, after),
            any(suspect.feature.rule == position for suspect in confirmed),
        )
        for position, check in enumerate(sampler.checks)
    )
    scenarios = tuple(
        ScenarioDifference(
            scenario.name,
            effect.by_scenario.get(index),
            tuple(
                dict.fromkeys(suspect.change for suspect in confirmed if index in shown_in[suspect])
            ),
            _text(sampler.baselines[index]),
            _text(plain[index]),
        )
        for index, scenario in enumerate(sampler.asker.prompt.settings.scenarios)
    )
    return Difference(
        effect.impact,
        effect.interval,
        fmean(reply.distance for reply in sampler.controls),
        tuple(dict.fromkeys(suspect.change for suspect in confirmed)),
        not (outcome.doubtful or outcome.lack),
        rules,
        scenarios,
        len(contrast.sample),
        experiment.effort.bound if outcome.is_clear else None,
        outcome.lack == "cut-off",
        contrast.accuracy,
    )


def _text(reply: Reply | None) -> str | None:
    return full_text(reply) if reply else None
