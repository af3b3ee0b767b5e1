"""Each segment of the prompt as the report speaks of it: keep, watch or remove, and why."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ablato.present import verdicts
from ablato.present.sharing import segment_texts
from ablato.present.verdicts import WORKING
from ablato.prompt import Prompt, Segment
from ablato.subjects.removable import lack_of_evidence
from ablato.text.spans import Location
from ablato.tracking import TrackedVerdict

Action = Literal["keep", "watch", "remove"]


@dataclass(frozen=True)
class SegmentEntry:
    position: int
    segment: Segment
    text: str
    line: Location
    verdict: str
    """`edited` or `unmeasured` where there is no measurement."""
    action: Action
    why: str
    advice: str
    measured: TrackedVerdict | None = None


def entries_of(
    prompt: Prompt, measurements: Mapping[int, TrackedVerdict], whole_run: bool
) -> list[SegmentEntry]:
    """After a run of the whole prompt, only an edit leaves a segment without a verdict."""
    lines = [segment.location for segment in prompt.segments]
    texts, entries = segment_texts(prompt), []
    for position, segment in enumerate(prompt.segments):
        verdict: str
        action: Action
        if measured := measurements.get(position):
            verdict = measured.result.verdict
            twin_lines = [lines[index] for index in measured.partners]
            why = verdicts.why(measured.result, measured.run, twin_lines)
            action, advice = _decide(measured)
        else:
            verdict = "edited" if whole_run else "unmeasured"
            why = "new or edited since the run" if whole_run else "no run has measured it"
            action, advice = "watch", "Run the prompt to measure it."
        if segment.kept:
            action, advice = "keep", "Listed under keep: never pruned."
        text, line = texts[position], lines[position]
        entries.append(
            SegmentEntry(position, segment, text, line, verdict, action, why, advice, measured)
        )
    return entries


def _decide(measured: TrackedVerdict) -> tuple[Action, str]:
    result = measured.result
    is_twin = result.verdict == "redundant"
    if measured.removable:
        return "remove", "Remove it: a twin stays." if is_twin else verdicts.advice(result)
    if result.verdict in WORKING:
        return "keep", verdicts.advice(result)
    if measured.stale or verdicts.is_outdated(result, measured.run):
        return "watch", "Run again before you act on it."
    if (is_twin or result.reason == "no-effect") and (lack := lack_of_evidence(measured.run)):
        return "watch", f"Do not remove it yet. {lack}"
    if result.reason == "no-effect" and measured.run.method == "classic":
        return "watch", "The classic method cannot tell whether a scenario called for it."
    if result.reason == "no-effect":
        return "keep", "It introduces a list, and an item of that list stays."
    if is_twin:
        return "keep", "This is the one that stays."
    return "watch", verdicts.advice(result)
