"""Each segment's effect on the accuracy over a labelled pool.

Most segments change few answers. So they are all removed together on a large sample, and then
one by one only on the rows whose answer that turned. The others meet a small sample.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from ablato.chat import Reply
from ablato.measure import policy
from ablato.measure.asking import Asker, together
from ablato.measure.detect import Suspect, Trial
from ablato.measure.features.distance import MakeSpace
from ablato.measure.features.right_answers import RIGHT, WRONG, is_right, why_unscorable
from ablato.measure.features.words import full_text
from ablato.measure.inputs.follow_up import Results
from ablato.measure.inputs.pool import labelled_sample
from ablato.measure.sampling import NOTHING, SCREEN, Removal, Sampler
from ablato.measure.statistics import change_interval
from ablato.measure.verdicts import hurts_accuracy
from ablato.prompt import Scenario, Variant
from ablato.results import Accuracy, ReplyPair, ScenarioEffect, SegmentResult

_NARROW = ("contextual", "harmful", "untested", "ignored", "inconclusive")


async def scorable(asker: Asker, rows: Sequence[Scenario]) -> tuple[Asker, list[str]]:
    """As it is, or with a note and no expected answers if replies to `rows` cannot be marked."""
    if all(row.expected is None for row in rows):
        return asker, []
    baselines = zip(rows, await asker.on(rows).baselines(), strict=True)
    note = why_unscorable(asker.prompt.settings, baselines)
    return (unlabelled(asker), [note]) if note else (asker, [])


def unlabelled(asker: Asker) -> Asker:
    return asker.on(replace(x, expected=None) for x in asker.prompt.settings.scenarios)


async def with_accuracy(
    pool: Asker, results: Results, make_space: MakeSpace
) -> tuple[Results, list[str]]:
    rows = labelled_sample(pool.prompt, policy.LABELLED_ROWS)
    if not rows or not results:
        return results, []
    narrow = frozenset(index for index, result in results.items() if result.verdict in _NARROW)
    sides = await together(_replies(pool.on(rows), removal) for removal in (NOTHING, narrow))
    settings = pool.prompt.settings
    if note := why_unscorable(settings, zip(rows, sides[0], strict=True)):
        return {index: replace(x, accuracy=None) for index, x in results.items()}, [note]
    whole, bare = (
        {at: is_right(x, rows[at].expected, settings.answer) for at, x in enumerate(side) if x}
        for side in sides
    )
    if not (marked := sorted(whole.keys() & bare.keys())):
        return results, []
    base, turned = fmean(whole[at] for at in marked), [x for x in marked if whole[x] != bare[x]]
    room = max(
        policy.LEAST_REPLIES * policy.LABELLED_ROWS // (len(results) + 1), policy.SHARED_SAMPLE
    )
    room = min(room, policy.LABELLED_ROWS // 4)
    found = dict(results)
    for segments, chosen in ((narrow, turned), (results.keys() - narrow, marked)):
        # Each row that is tried stands for so many of the sample.
        weight, tried = len(chosen) / len(marked), [rows[at] for at in chosen[:room]]
        size = len(tried) / weight if weight else len(marked)
        sampler = Sampler(pool.on(tried))
        if tried and segments:
            await sampler.draw_controls(1, make_space)
        ordered = sorted(segments)
        updated = await together(
            _measured(sampler, index, results[index], base, weight, size) for index in ordered
        )
        found.update(zip(ordered, updated, strict=True))
    return found, []


async def _replies(asker: Asker, removal: Removal) -> list[Reply | None]:
    return await together(asker.reply(asker.request(Variant(removal), x)) for x in asker.scenarios)


async def _measured(
    sampler: Sampler, index: int, result: SegmentResult, base: float, weight: float, size: float
) -> SegmentResult:
    removal, rows = frozenset({index}), len(sampler.asker.scenarios)
    without = await sampler.draw(removal, SCREEN, sampler.rounds(1)) if rows else []
    # The baseline helped to pick these rows, so each is held against its later control.
    controls = {reply.scenario: RIGHT in reply.features for reply in sampler.controls}
    turned = [x for x in without if (RIGHT in x.features) != controls[x.scenario]]
    gains, losses = ([x.scenario for x in turned if mark in x.features] for mark in (RIGHT, WRONG))
    gain, loss = (weight * len(found) / max(rows, 1) for found in (gains, losses))
    after = min(max(base + gain - loss, 0.0), 1.0)
    result = replace(result, accuracy=Accuracy(base, after, change_interval(gain, loss, size)))
    if len(gains) == len(losses):
        return result
    mark, where = (RIGHT, gains) if gain > loss else (WRONG, losses)
    trial = Trial(
        removal, [Suspect((mark,), True, tuple(where[: policy.TRIAL_REPLIES]))], "accuracy"
    )
    await trial.run(sampler, looks=2)
    return _with_effect(result, sampler, trial) if trial.is_confirmed else result


def _with_effect(result: SegmentResult, sampler: Sampler, trial: Trial) -> SegmentResult:
    [suspect] = trial.standing
    names = [scenario.name for scenario in sampler.asker.prompt.settings.scenarios]
    if result.verdict in _NARROW:
        row = suspect.scenarios[0]
        pair = sampler.baselines[row], sampler.plain_ablations(trial.removal)[row]
        listed = {effect.name for effect in result.scenarios}
        needed = [names[at] for at in suspect.scenarios if names[at] not in listed]
        result = replace(
            result,
            verdict="contextual",
            reason=None,
            cut_off=False,
            scenarios=(*result.scenarios, *(ScenarioEffect(x, None, True, {}) for x in needed)),
            example=ReplyPair(names[row], *(full_text(reply) if reply else "" for reply in pair)),
            sign=suspect.as_sign(names),
        )
    result = replace(result, changes=tuple(dict.fromkeys((suspect.change, *result.changes))))
    return replace(result, verdict="harmful") if hurts_accuracy(result) else result
