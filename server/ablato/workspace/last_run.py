"""What a run can take over from the last complete one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ablato.measure.policy import Design
from ablato.prompt import Prompt, Segment, Variant, edited_text, parse
from ablato.prompt.hashing import has_setup
from ablato.prompt.tidying import without
from ablato.results import RunResult, SegmentResult
from ablato.store import Store
from ablato.tracking import is_stale, moves_between
from ablato.workspace.history import file_key

_MOST_EDITS_IN_A_ROW = 4
_LARGEST_EDIT = 1 / 3
"""Of the segments."""


@dataclass(frozen=True)
class Start:
    design: Design
    run: RunResult | None = None
    obstacle: str | None = None
    """Why the last run cannot serve."""


def start_from_last_run(
    store: Store, path: Path, prompt: Prompt, model: str, design: Design
) -> Start:
    if design.focus or design.method == "classic" or not prompt.settings.scenarios:
        return Start(design)
    run = store.last_complete_run(file_key(path))
    if run is None:
        return Start(design)
    if obstacle := _mismatch(run, prompt, model, design):
        return Start(design, obstacle=obstacle)
    is_edited = is_stale(run, prompt)
    if not (is_edited or run.edits):
        return Start(design)  # It is simply repeated, from its stored replies.
    moved = moves_between(run, prompt)
    known = {
        now: _moved(run.segments[then], prompt.segments[now], moved)
        for then, now in moved.items()
        if moved.keys() >= set(run.segments[then].partners)
    }
    gone = frozenset(range(len(run.segments))).difference(moved)
    if len(known) == len(prompt.segments) and (not is_edited or _only_lost(run, prompt, gone)):
        return Start(replace(design, known=known, needs_no_check=True), run)
    changed = max(len(prompt.segments) - len(moved), len(gone))
    if changed > _LARGEST_EDIT * len(prompt.segments) or not known:
        return Start(design, obstacle="too much of the text has changed")
    if run.edits >= _MOST_EDITS_IN_A_ROW:
        return Start(design, obstacle=f"its verdicts have been carried over {run.edits} times")
    return Start(replace(design, known=known), run)


def _mismatch(run: RunResult, prompt: Prompt, model: str, design: Design) -> str | None:
    private = {scenario.private_name for scenario in prompt.settings.scenarios}
    obstacles = {
        "it is from an older method": run.is_from_older_method,
        f"it was on {run.model}": run.model != model,
        "the scenarios or settings have changed": not has_setup(prompt, run.setup),
        "it names rows by their text": not private.isdisjoint(run.scenarios),
        "it was less thorough": run.method != design.method
        or run.thorough < design.thorough
        or run.drafts < design.drafts,
    }
    return next((obstacle for obstacle, holds in obstacles.items() if holds), None)


def _moved(result: SegmentResult, segment: Segment, moved: Mapping[int, int]) -> SegmentResult:
    partners = tuple(moved[partner] for partner in result.partners)
    return replace(
        result, text=segment.text, start=segment.start, end=segment.end, partners=partners
    )


def _only_lost(run: RunResult, prompt: Prompt, gone: frozenset[int]) -> bool:
    """Whether the edit deleted segments that were cleared together, and did nothing else."""
    if any(run.segments[index].verdict not in ("ignored", "untested") for index in gone):
        return False
    old = parse(run.prompt_text, prompt.name)
    if [x.start for x in old.segments] != [x.start for x in run.segments]:
        return False
    bodies = (without(old, gone), edited_text(old, Variant(gone)))
    return prompt.safe_text[prompt.body_start :].split() in [
        x[old.body_start :].split() for x in bodies
    ]
