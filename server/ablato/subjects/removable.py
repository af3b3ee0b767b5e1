"""Which segments the verdicts allow to go."""

from collections.abc import Collection, Sequence
from typing import Literal, get_args

from ablato.prompt import Prompt
from ablato.prompt.segments.twins import says_all_of
from ablato.results import RunResult, SegmentResult
from ablato.subjects.generality import is_general
from ablato.subjects.reach import is_guard, limits_of, why_untested

Wanted = Literal["unused", "harmful", "disobeyed", "default", "untested"]
"""Kinds of segment that were not shown to do good, but state something that their author wants."""


def removable(run: RunResult, prompt: Prompt, also: Collection[Wanted] = ()) -> frozenset[int]:
    """Those that do nothing, and each twin that one which stays can replace. Never a kept one.

    No choice removes guards in bulk, but for those that do harm.
    """
    if lack_of_evidence(run):
        return frozenset()
    chosen, needed = set(), {i for i, segment in enumerate(prompt.segments) if segment.kept}
    for index, segment in enumerate(run.segments):
        if segment.verdict == "redundant":
            needed |= twins_to_keep({index, *segment.partners}, prompt, needed)
            chosen.add(index)
        elif _does_nothing(segment) or (also and tier_of(segment, prompt, index) in also):
            chosen.add(index)
    return frozenset(chosen - needed)


def unreached_by_classic(run: RunResult, prompt: Prompt) -> frozenset[int]:
    """`classic` calls a fact or a ban ignored even where no scenario called for it."""
    segments = run.segments if run.method == "classic" else ()
    return frozenset(
        index
        for index, result in enumerate(segments)
        if result.verdict == "ignored" and (why_untested(prompt, index) or is_guard(prompt, index))
    )


def twin_to_keep(twins: Collection[int], prompt: Prompt) -> int:
    """The one that can replace most of the others. Of equals, the first that is specific."""

    def rank(index: int) -> tuple[int, bool, int]:
        replaced = sum(can_replace(prompt, index, other) for other in twins)
        return -replaced, is_general(prompt.segments[index].text), index

    return min(twins, key=rank)


def twins_to_keep(twins: Collection[int], prompt: Prompt, kept: Collection[int] = ()) -> set[int]:
    """Those that are `kept` or else the best one, and each that says more than these do."""
    staying = set(twins).intersection(kept) or {twin_to_keep(twins, prompt)}
    for twin in sorted(twins):
        if not any(can_replace(prompt, index, twin) for index in staying):
            staying.add(twin)
    return staying


def can_replace(prompt: Prompt, keeper: int, twin: int) -> bool:
    """Whether `keeper` says all that `twin` says, and for all the same inputs."""
    stays, goes = (prompt.segments[index].text for index in (keeper, twin))
    says_enough = is_general(goes) or says_all_of(stays, goes)
    return says_enough and limits_of(prompt, keeper) <= limits_of(prompt, twin)


def tier_of(
    result: SegmentResult, prompt: Prompt, position: int
) -> Wanted | Literal["guard"] | None:
    """The choice that would remove it. A guard must be named by its line."""
    if result.verdict == "harmful":
        return "harmful"
    kind = next((x for x in get_args(Wanted) if x in (result.verdict, result.reason)), None)
    return "guard" if kind and is_guard(prompt, position) else kind


def lack_of_evidence(run: RunResult) -> str | None:
    """Why no verdict of this run is a ground for removing anything."""
    if run.is_from_older_method:
        return "These verdicts are from an older method, which could miss an effect. Run again."
    if run.incomplete:
        return "The run is incomplete."
    if run.focus:
        return "Only a part of the prompt was measured."
    if never_differed(run.segments) or all(map(_does_nothing, run.segments)):
        return "No segment showed any effect. Check that the model receives the prompt."
    return None


def never_differed(segments: Sequence[SegmentResult]) -> bool:
    pairs = [pair for x in segments for pair in (x.example, *x.other_examples) if pair]
    return bool(pairs) and all({x.ablation, x.control or x.baseline} == {x.baseline} for x in pairs)


def _does_nothing(segment: SegmentResult) -> bool:
    return (segment.verdict, segment.reason) == ("ignored", "no-effect")
