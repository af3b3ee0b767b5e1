"""Carries stored runs' verdicts over to the prompt as it reads now."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

from ablato.prompt import Prompt, Segment
from ablato.prompt.hashing import IN_THE_SETUP, has_setup, imports_of
from ablato.prompt.passages import own_passages
from ablato.prompt.segments.lead_ins import sparing_lead_ins
from ablato.prompt.settings.in_prompt import apart_from_settings
from ablato.results import RunResult, SegmentResult
from ablato.subjects.removable import lack_of_evidence, removable, unreached_by_classic
from ablato.text.lines import BOM, with_unix_endings
from ablato.text.spans import Location


@dataclass(frozen=True)
class TrackedVerdict:
    result: SegmentResult
    run: RunResult
    stale: bool
    partners: tuple[int, ...]
    """Positions in `Prompt.segments` of the twins that are still there."""
    removable: bool
    """Pruning would remove it. Never true of a verdict that is stale or from a focused run."""
    is_sound: bool = True
    """False where its run is no ground for saying that anything does nothing."""

    @property
    def invites_rewording(self) -> bool:
        return self.result.verdict in ("harmful", "low") or self.result.reason == "disobeyed"

    def twins_in(self, prompt: Prompt) -> list[Location]:
        return [prompt.segments[partner].location for partner in self.partners]


def track(
    runs: Sequence[RunResult], prompt: Prompt, model: str | None = None
) -> Mapping[int, TrackedVerdict]:
    """By position in `Prompt.segments`, from runs in order. A new or edited segment has none.

    `model` is the one that a run would use now.
    """
    verdicts: dict[int, TrackedVerdict] = {}
    for run in runs:
        for position, verdict in _follow(run, prompt, is_stale(run, prompt, model)).items():
            if position not in verdicts or not _knows_more(verdicts[position], verdict):
                verdicts[position] = verdict
    return dict(sorted(verdicts.items()))


def _knows_more(older: TrackedVerdict, newer: TrackedVerdict) -> bool:
    if newer.run.incomplete and newer.result.verdict == "inconclusive":
        return older.result.verdict != "inconclusive"
    # Only a complete run of the whole prompt can see twins.
    return (
        older.run.focus is None
        and not older.run.incomplete
        and not (older.stale or older.run.is_from_older_method)
        and older.result.verdict != "inconclusive"
        and (older.run.model, older.run.method) == (newer.run.model, newer.run.method)
    )


def is_stale(run: RunResult, prompt: Prompt, model: str | None = None) -> bool:
    if model and _without_folders(model) != _without_folders(run.model):
        return True
    # `setup` holds the text of partials and descriptions, of which a run may have no segments.
    segments = prompt.segments
    if not any(result.slot[:1] in IN_THE_SETUP for result in run.segments):
        segments = tuple(x for x in segments if x.slot[:1] not in IN_THE_SETUP)
    if not has_setup(prompt, run.setup) or _texts(run.segments) != _texts(segments):
        return True
    if list(map(_canonical, run.imports)) != list(map(_canonical, imports_of(prompt))):
        return True
    then, now = _canonical(run.prompt_text), _canonical(prompt.safe_text)
    if prompt.dialect == "source":  # The string may have had another name then.
        typed = (prompt.safe_text[x.scalar.start : x.scalar.end] for x in own_passages(prompt))
        if all(_canonical(string) in then for string in typed):
            return False
    # `setup` stands for the settings, so that one such as `keep` can change.
    return then != now and apart_from_settings(then, prompt) != apart_from_settings(now, prompt)


def covers(run: RunResult, prompt: Prompt) -> bool:
    """Whether it is fresh, and has a result for every segment."""
    return len(run.segments) == len(prompt.segments) and not is_stale(run, prompt)


def moves_between(run: RunResult, prompt: Prompt) -> dict[int, int]:
    """From the position that each unchanged segment had to the one that it has."""
    return _match(_identities(run.segments), _identities(prompt.segments))


def _follow(run: RunResult, prompt: Prompt, stale: bool) -> dict[int, TrackedVerdict]:
    moved_to = moves_between(run, prompt)
    to_remove: frozenset[int] = frozenset()
    if not stale:
        idle = removable(run, prompt) - unreached_by_classic(run, prompt)
        to_remove = sparing_lead_ins(prompt, idle)
    verdicts = {}
    is_sound = not lack_of_evidence(run) or bool(run.focus and not run.is_from_older_method)
    for then, now in moved_to.items():
        if run.focus is None or then in run.focus:
            result = run.segments[then]
            partners = tuple(moved_to[index] for index in result.partners if index in moved_to)
            verdicts[now] = TrackedVerdict(
                result, run, stale, partners, then in to_remove, is_sound
            )
    return verdicts


def _without_folders(model: str) -> tuple[str, str]:
    """A record leaves out those of a local model."""
    return model.partition("/")[0], model.replace("\\", "/").rpartition("/")[2]


def _texts(segments: Sequence[Segment | SegmentResult]) -> list[str]:
    return [_canonical(segment.text) for segment in segments]


def _identities(segments: Sequence[Segment | SegmentResult]) -> list[str]:
    """The same sentence in the description of another tool is another segment."""
    slots = (() if x.slot[:1] == ("import",) else x.slot for x in segments)
    return [f"{slot}{_canonical(x.text)}" for slot, x in zip(slots, segments, strict=True)]


def _canonical(text: str) -> str:
    return with_unix_endings(text.removeprefix(BOM))


def _match(before: Sequence[str], after: Sequence[str]) -> dict[int, int]:
    """Where each text went. The diff tells equal texts apart by their neighbours."""
    # Most edits leave both ends alone, and the diff is slow on a long prompt.
    head = _shared_start(before, after)
    tail = _shared_start(before[head:][::-1], after[head:][::-1])
    diff = SequenceMatcher(None, before[head : -tail or None], after[head : -tail or None], False)
    blocks = [
        (0, 0, head),
        *((head + then, head + now, size) for then, now, size in diff.get_matching_blocks()),
        (len(before) - tail, len(after) - tail, tail),
    ]
    moved_to = {then + step: now + step for then, now, size in blocks for step in range(size)}
    # A diff sees a reordered segment as one deleted and one added.
    taken = set(moved_to.values())
    added: defaultdict[str, deque[int]] = defaultdict(deque)
    for now, text in enumerate(after):
        if now not in taken:
            added[text].append(now)
    for then, text in enumerate(before):
        if then not in moved_to and added[text]:
            moved_to[then] = added[text].popleft()
    return moved_to


def _shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, one, other)))
