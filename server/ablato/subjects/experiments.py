"""Sets the experiment up on a prompt file: for a run, a pruning or a comparison."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from ablato import prompt as prompts
from ablato.chat import Reply
from ablato.measure import policy
from ablato.measure.classic import measure_classic
from ablato.measure.compare import compare, drift
from ablato.measure.features.distance import MakeSpace, TfidfSpace
from ablato.measure.policy import Design
from ablato.measure.prune import verify
from ablato.measure.run import measure
from ablato.measure.subject import Line, Variant
from ablato.prompt.segments.lead_ins import sparing_lead_ins
from ablato.prompt.tidying import shortened
from ablato.results import (
    Change,
    Difference,
    Measurement,
    PutBack,
    SegmentResult,
    Verified,
    WhyPutBack,
    cut_off_note,
)
from ablato.subjects.asking import Asker
from ablato.subjects.drafts import Drafter
from ablato.subjects.prompt_file import ClassicSubject, PromptSubject, Version, lines_of
from ablato.subjects.removable import never_differed, twins_to_keep

_ADVISED_SCENARIOS = 3
_ON_DRAFTS_ALONE = (
    "The prompt has no scenarios, so every input was model-written. Add real ones before you "
    "remove anything."
)


async def measure_prompt(design: Design, asker: Asker, make_space: MakeSpace) -> Measurement:
    design = replace(design, known={}, lost_signs=()) if asker.is_new_model else design
    design = _with_written(design, asker)
    prompt, drafter = asker.prompt, Drafter(asker, design.drafted)
    if design.method == "classic":
        await asker.baselines(prompt.settings.scenarios)
        subject: PromptSubject = ClassicSubject(asker)
        found = await measure_classic(
            subject, sorted(design.focus or range(len(subject.lines))), make_space
        )
    else:
        subject = await _subject(asker, drafter, design)
        found = await measure(subject, design, make_space, asker.embed, asker.on_found)
    measured = [found.segments[at] for at in design.focus or range(len(found.segments))]
    notes = [*_limits(asker, len(subject.shared), measured, found.noise), *found.notes]
    notes += [_ON_DRAFTS_ALONE] * (not prompt.settings.scenarios)
    segments = tuple(x.at(y) for x, y in zip(found.segments, prompt.segments, strict=True))
    return replace(found, segments=segments, notes=tuple(notes), drafted=drafter.drafted)


async def verify_pruning(
    design: Design, unreached: Collection[int], asker: Asker, make_space: MakeSpace
) -> Verified:
    """What is tried is the tidied text, so a heading that mattered is noticed too.

    An `unreached` candidate goes only if it proves to have a twin that stays.
    """
    prompt, design = asker.prompt, _with_written(design, asker)

    @lru_cache(maxsize=64)
    def version(variant: Variant) -> tuple[Asker, prompts.Variant]:
        shorter = shortened(prompt, sparing_lead_ins(prompt, variant)) if variant else prompt
        return replace(asker, prompt=shorter), prompts.Variant()

    def staying(going: Variant, twins: Collection[Variant]) -> list[PutBack]:
        needed = going & set().union(*(twins_to_keep(x, prompt, x - going) for x in twins))
        untested = going.intersection(unreached).difference(*twins)
        rest = going - needed - untested
        whys: dict[WhyPutBack, Variant] = {
            "needed": needed,
            "untested": untested,
            "lead-in": rest - sparing_lead_ins(prompt, rest),
        }
        return [PutBack(line, why) for why, lines in whys.items() for line in lines]

    subject = await _subject(asker, Drafter(asker, design.drafted), design, version, "prune")
    return await verify(subject, design, staying, make_space, asker.embed)


async def compare_versions(
    before: Asker, after: Asker, design: Design, make_space: MakeSpace, series: str = "compare"
) -> Difference | None:
    """On the scenarios of the new one, and held to the rules of both."""

    def version(variant: Variant) -> tuple[Asker, prompts.Variant]:
        return after if variant else before, prompts.Variant()

    design = _with_written(design, after)
    subject = await _subject(after, Drafter(after, design.drafted), design, version, series)
    old, new = lines_of(before.prompt.with_scenarios(())), subject.lines
    kept = {line.wording for line in old} & {line.wording for line in new}
    # The blank line stands for all else that may differ: order, tools, model and sampling.
    subject.lines = [*old, *(x for x in new if x.wording not in kept), Line("", "")]
    subject.rules = (*before.prompt.rules, *after.prompt.rules)
    edit = frozenset(at for at, line in enumerate(subject.lines) if line.wording not in kept)
    return await compare(subject, edit, design, make_space, after.embed)


async def find_drift(
    asker: Asker, stored: Sequence[Reply], first_repeat: int, draws: int
) -> tuple[list[Change], int]:
    class Recheck(PromptSubject):
        async def ask(self, variant: Variant, input_: int, draw: int) -> Reply | None:
            if variant:
                return stored[input_]
            request = asker.request(prompts.Variant(), self.scenarios[input_])
            reply = await asker.ask(replace(request, repeat=first_repeat + draw))
            return reply and request.completed(reply)

    return await drift(Recheck(asker, Drafter(asker)), draws, TfidfSpace.fit)


def _with_written(design: Design, asker: Asker) -> Design:
    """Scenarios that stand beside a log are tried whatever its sample holds."""
    scenarios = asker.prompt.settings.scenarios
    written = (x.name for x in scenarios if not x.logged and scenarios[0].logged)
    return replace(design, witnesses=(*design.witnesses, *written))


async def _subject(
    asker: Asker, drafter: Drafter, design: Design, version: Version | None = None, series: str = ""
) -> PromptSubject:
    subject = PromptSubject(asker, drafter, await drafter.typical(), version, series)
    subject.add_drafts(drafter.named(design.witnesses))
    await asker.baselines(subject.scenarios[at] for at in subject.shared)
    return subject


def _limits(
    asker: Asker, shared: int, segments: Sequence[SegmentResult], noise: float | None
) -> Iterable[str]:
    if 0 < shared < _ADVISED_SCENARIOS:
        yield (
            f"With only {shared} scenario{'s' * (shared > 1)}, a line that other inputs need can "
            "look ignored. Use 5 to 8 before you remove anything."
        )
    if noise is not None and noise >= policy.DROWNING_NOISE:
        yield (
            f"Replies to the same prompt share almost no words (noise {noise:.2f}), so no line can "
            "be shown to do nothing. Use narrower scenarios, or add rules."
        )
    if any(result.cut_off for result in segments):
        yield cut_off_note(asker.max_tokens, asker.prompt.traffic is not None)
    if len(segments) < len(asker.prompt.segments):
        if any(result.verdict == "ignored" for result in segments):
            yield "Measured alone: a twin elsewhere in the prompt would be missed."
    elif never_differed(segments):
        yield (
            "The replies were identical whatever was removed. Check that the model receives the "
            "prompt before you trust these verdicts."
        )
