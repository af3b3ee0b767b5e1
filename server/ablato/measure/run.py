"""The way into measuring: a prompt and a way to ask, to a result for each segment."""

from dataclasses import dataclass, replace

from ablato.measure import policy
from ablato.measure.asking import Asker, Meter
from ablato.measure.classic import measure_classic
from ablato.measure.controlled import measure_after_an_edit, measure_controlled
from ablato.measure.features.distance import MakeSpace
from ablato.measure.inputs.accuracy import scorable, with_accuracy
from ablato.measure.inputs.choosing import ON_DRAFTS_ALONE, on_shared_inputs
from ablato.measure.inputs.follow_up import Results, with_aimed_inputs, with_drafts
from ablato.measure.inputs.pool import is_pool, shared_sample
from ablato.measure.policy import Design, Effort
from ablato.measure.removable import never_differed
from ablato.prompt import Segment
from ablato.results import Reason, SegmentResult, cut_off_note

_ADVISED_SCENARIOS = 3


@dataclass(frozen=True)
class Measurement:
    segments: tuple[SegmentResult, ...]
    noise: float | None
    limits: tuple[str, ...]
    """What these verdicts cannot show."""
    scenarios: tuple[str, ...] = ()
    """Those that all segments met, then those that were found to need one."""


async def measure(asker: Asker, design: Design, make_space: MakeSpace) -> Measurement:
    everything = asker.prompt.segments
    indices = sorted(design.focus or range(len(everything)))
    if design.method == "classic":
        (shared, notes), noise = await scorable(asker, asker.prompt.settings.scenarios), None
        measured = await measure_classic(shared, indices, make_space)
        results = dict(zip(indices, measured, strict=True))
    elif design.needs_no_check:
        shared, noise, notes = await on_shared_inputs(asker), None, []
        results = {index: replace(x, carried=True) for index, x in design.known.items()}
    else:
        asker, unscorable = await scorable(asker, shared_sample(asker.prompt))
        meter = Meter(asker)
        shared = await on_shared_inputs(meter.asker)
        results, noise, notes = await _within_caps(meter, shared, indices, design, make_space)
        if design.drafts and not meter.has_gaps:
            results, more = await with_drafts(shared, results, make_space, meter.calls)
            notes += more
        notes += unscorable + [ON_DRAFTS_ALONE] * (not asker.scenarios)
    names = [scenario.name for scenario in shared.prompt.settings.scenarios]
    names += [effect.name for result in results.values() for effect in result.scenarios]
    return Measurement(
        tuple(results.get(at) or _unmeasured(x, at in indices) for at, x in enumerate(everything)),
        noise,
        (*_limits(shared, list(results.values()), noise), *notes),
        tuple(dict.fromkeys(names)),
    )


async def _within_caps(
    meter: Meter, shared: Asker, indices: list[int], design: Design, make_space: MakeSpace
) -> tuple[Results, float | None, list[str]]:
    """Where the caps cannot pay for all, takes on more segments only once the last are done."""
    prompt, step = shared.prompt, design.affordable or len(indices)
    longest_first = sorted(indices, key=lambda index: -len(prompt.segments[index].text))
    has_pool = is_pool(meter.asker.prompt)
    rounds: list[tuple[Results, float | None, list[str]]] = []
    for size in range(step, len(indices) + step, step):
        part, notes = sorted(longest_first[:size]), list[str]()
        if design.known:
            results, noise = await measure_after_an_edit(shared, meter.asker, design, make_space)
        else:
            effort = Effort.of(len(part), len(shared.scenarios), design.thorough, has_pool)
            results, noise = await measure_controlled(shared, part, effort, make_space)
        if has_pool:
            fresh = {index: result for index, result in results.items() if not result.carried}
            fresh, unscorable = await with_accuracy(meter.asker, fresh, make_space)
            results |= fresh
            is_capped = bool(design.affordable)
            results, notes = await with_aimed_inputs(meter.asker, results, make_space, is_capped)
            notes += unscorable
        if not meter.has_gaps:
            rounds.clear()
        rounds.append((results, noise, notes))
        if meter.has_gaps:
            break
    results, noise, notes = rounds[-1]
    decided = {at: x for at, x in results.items() if x.reason != "missing-replies"}
    return results | rounds[0][0] | decided, noise or rounds[0][1], notes


def _unmeasured(segment: Segment, was_wanted: bool) -> SegmentResult:
    reason: Reason | None = "missing-replies" if was_wanted else None
    return SegmentResult(segment.text, segment.start, segment.end, "inconclusive", reason)


def _limits(asker: Asker, segments: list[SegmentResult], noise: float | None) -> tuple[str, ...]:
    limits = []
    if (count := len(asker.scenarios)) < _ADVISED_SCENARIOS:
        limits.append(
            f"With only {count} scenario{'s' * (count > 1)}, a line that other inputs need can "
            "look ignored. Use 5 to 8 before you remove anything."
        )
    if noise is not None and noise >= policy.DROWNING_NOISE:
        limits.append(
            f"Replies to the same prompt share almost no words (noise {noise:.2f}), so no line can "
            "be shown to do nothing. Use narrower scenarios, or add rules."
        )
    if any(result.cut_off for result in segments):
        limits.append(cut_off_note(asker.max_tokens))
    if len(segments) < len(asker.prompt.segments):
        if any(result.verdict == "ignored" for result in segments):
            limits.append("Measured alone: a twin elsewhere in the prompt would be missed.")
    elif never_differed(segments):
        limits.append(
            "The replies were identical whatever was removed. Check that the model receives the "
            "prompt before you trust these verdicts."
        )
    return tuple(limits)
