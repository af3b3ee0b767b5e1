"""What a run can take over from the earlier ones."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from ablato.measure.policy import Design
from ablato.models.provider import ModelName
from ablato.prompt import Prompt, Segment, Variant, edited_text, parse
from ablato.prompt.hashing import frame_hash, has_setup, imports_of
from ablato.prompt.tidying import without
from ablato.results import METHOD_VERSION, RunResult, SegmentResult
from ablato.store import Store
from ablato.subjects.epochs import Epoch
from ablato.subjects.reach import context_of
from ablato.tracking import covers, moves_between
from ablato.workspace.addresses import file_key

ANOTHER_ENDPOINT = "it was on another endpoint"
_MOST_EDITS_IN_A_ROW = 4
_LARGEST_EDIT = 1 / 3
"""Of the segments."""


@dataclass(frozen=True)
class Start:
    design: Design = field(default_factory=Design)
    epoch: Epoch = field(default_factory=Epoch)
    run: RunResult | None = None
    """The one that `design.known` is from."""
    is_final: bool = False
    """Its results stand as they are, with no call."""
    obstacle: str | None = None
    """Why the last run cannot serve."""
    done: int = 0
    """The calls of an incomplete run, which this one goes on from."""


def start_from_last_run(
    store: Store, path: Path, prompt: Prompt, model: ModelName, design: Design, is_full: bool
) -> Start:
    runs = [run for run in store.current_runs(file_key(path)) if is_on(run, model)]
    start = Start(design, epoch_of(runs))
    if last := store.last_complete_run(file_key(path)):
        # A draft that found a line must not be lost to an edit, or to a new scenario.
        drafts = last.drafted if design.drafts else ()
        witnesses = witnesses_of(last) if drafts else ()
        start = replace(start, design=replace(design, drafted=drafts, witnesses=witnesses))
    if is_full and runs and not runs[-1].incomplete:
        return replace(start, epoch=start.epoch.next("full"))
    repeatable = reversed(store.repeatable_runs(file_key(path)))
    same = next((run for run in repeatable if _is_same(run, prompt, model, start)), None)
    if same and not same.incomplete and not is_full:
        known = _known(same, prompt, moves_between(same, prompt))
        return replace(start, design=replace(start.design, known=known), run=same, is_final=True)
    start = replace(start, done=same.calls.made + same.calls.cached if same else 0)
    if not last or is_full or design.focus or design.method == "classic":
        return start
    if obstacle := _mismatch(last, prompt, model, start):
        return replace(start, obstacle=obstacle)
    return _after_an_edit(last, prompt, start) if not covers(last, prompt) else start


def is_on(run: RunResult, model: ModelName) -> bool:
    return run.model == str(model) and run.endpoint in (None, model.endpoint)


def epoch_of(runs: list[RunResult]) -> Epoch:
    return Epoch(runs[-1].epoch, runs[-1].answered_by[-1:]) if runs else Epoch()


def witnesses_of(run: RunResult) -> tuple[str, ...]:
    """A few for each needed line. A record has no signs, but says which scenarios it affects."""
    names = (
        x.sign.scenarios if x.sign else [effect.name for effect in x.scenarios if effect.affected]
        for x in run.segments
    )
    return tuple(dict.fromkeys(name for each in names for name in each[:3]))


def _is_same(run: RunResult, prompt: Prompt, model: ModelName, start: Start) -> bool:
    design = start.design
    return (
        (run.model, run.endpoint, run.epoch) == (str(model), model.endpoint, start.epoch.number)
        and (run.method, run.method_version) == (design.method, METHOD_VERSION)
        and (run.thorough, run.drafts) == (design.thorough, design.drafts)
        and run.embeddings == prompt.settings.embeddings
        and set(run.focus or ()) == set(design.focus or ())
        and covers(run, prompt)
        and not (prompt.traffic and run.frame != frame_hash(prompt))
    )


def _mismatch(run: RunResult, prompt: Prompt, model: ModelName, start: Start) -> str | None:
    private = {scenario.private_name for scenario in prompt.settings.scenarios}
    obstacles = {
        "it is from an older method": run.method_version < METHOD_VERSION,
        f"it was on {run.model}": run.model != str(model),
        ANOTHER_ENDPOINT: run.endpoint != model.endpoint,
        "its replies were left aside": run.epoch != start.epoch.number,
        "the scenarios or settings have changed": run.frame != frame_hash(prompt),
        "it names rows by their text": not private.isdisjoint(run.scenarios),
        "it was less thorough": run.method != start.design.method
        or run.thorough < start.design.thorough
        or run.drafts < start.design.drafts,
    }
    return next((obstacle for obstacle, holds in obstacles.items() if holds), None)


def _after_an_edit(run: RunResult, prompt: Prompt, start: Start) -> Start:
    """A line that now stands under another heading or lead-in counts as new."""
    moved, old = moves_between(run, prompt), parse(run.prompt_text, prompt.name).own
    gone = frozenset(range(len(run.segments))).difference(moved)
    is_read_alike = [x.start for x in old.segments] == [x.start for x in run.segments if not x.slot]
    is_attached_alike = has_setup(prompt, run.setup) and run.imports == imports_of(prompt)
    in_place = {
        then: now
        for then, now in moved.items()
        if (
            context_of(old, then) == context_of(prompt, now)
            if is_read_alike and not run.segments[then].slot
            else run.segments[then].sign or run.segments[then].slot
        )
    }
    known = _known(run, prompt, in_place)
    lost = (x.sign for at, x in enumerate(run.segments) if in_place.get(at) not in known)
    design = replace(start.design, known=known, lost_signs=tuple(filter(None, lost)))
    is_all_known = is_read_alike and is_attached_alike and len(known) == len(prompt.segments)
    if is_all_known and _only_lost(run, old, prompt, gone):
        carried = {now: replace(result, carried=True) for now, result in known.items()}
        return replace(start, design=replace(design, known=carried), run=run, is_final=True)
    changed = max(len(prompt.segments) - len(moved), len(gone))
    if changed > _LARGEST_EDIT * len(prompt.segments) or not known:
        return replace(start, obstacle="too much of the text has changed")
    if run.edits >= _MOST_EDITS_IN_A_ROW:
        return replace(start, obstacle=f"its verdicts have been carried over {run.edits} times")
    return replace(start, design=design, run=run)


def _known(run: RunResult, prompt: Prompt, moved: Mapping[int, int]) -> dict[int, SegmentResult]:
    return {
        now: _moved(run.segments[then], prompt.segments[now], moved)
        for then, now in moved.items()
        if moved.keys() >= set(run.segments[then].partners)
    }


def _moved(result: SegmentResult, segment: Segment, moved: Mapping[int, int]) -> SegmentResult:
    partners = tuple(moved[partner] for partner in result.partners)
    return replace(result.at(segment), partners=partners)


def _only_lost(run: RunResult, old: Prompt, prompt: Prompt, gone: frozenset[int]) -> bool:
    """Whether the edit deleted segments that were cleared together, and did nothing else."""
    if any(run.segments[index].verdict not in ("ignored", "unused", "untested") for index in gone):
        return False
    if any(run.segments[index].slot for index in gone):
        return False
    bodies = (without(old, gone)[None], edited_text(old, Variant(gone)))
    return prompt.safe_text[prompt.body_start :].split() in [
        x[old.body_start :].split() for x in bodies
    ]
