"""The gate: text that a saved run found to be needed must stay until a new run is saved."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from ablato.lint.drift import Drift, Move
from ablato.lint.issue import Check, Fix, Issue
from ablato.lint.putting_back import put_back
from ablato.prompt import Prompt, Segment
from ablato.prompt.body import Body
from ablato.prompt.hashing import digest, scenarios_hash
from ablato.prompt.passages import template_of
from ablato.prompt.places import Place, outline_of, places_of
from ablato.results import RunResult
from ablato.text.spans import Location, Problem, Span

_QUOTED_WIDTH = 160
_LEAST_LIKENESS = 0.3
_CURE = "or measure again with `ablato run --save` and commit the record."


def _needed_segments(drift: Drift) -> Iterator[Issue]:
    for index in sorted(drift.needed):
        result = drift.run.segments[index]
        if index in drift.gone:
            change = "was removed or reworded"
        elif index in drift.moved:
            change = _described(drift.moved[index])
        else:
            continue
        message = (
            f"{_quoted(result.text)} {change}, and the saved run found it {result.verdict}. "
            f"Put it back, {_CURE}"
        )
        problem = drift.prompt.problem(NEEDED_SEGMENT.code, "error", message, _where(drift, index))
        yield Issue(problem, fix=_fix(drift, index))


def _lost_twins(drift: Drift) -> Iterator[Issue]:
    lost, reported = drift.gone | drift.moved.keys(), set[int]()
    for index in sorted(lost):
        result = drift.run.segments[index]
        if result.verdict == "redundant" and index not in reported and lost >= {*result.partners}:
            reported.update(result.partners)
            message = (
                f"{_quoted(result.text)} and each of its twins were removed, reworded or moved, "
                f"and the saved run found that one must stay. Put one back, {_CURE}"
            )
            problem = drift.prompt.problem(
                LOST_TWINS.code, "warning", message, _where(drift, index)
            )
            yield Issue(problem, fix=_fix(drift, index))


def _changed_partials(drift: Drift) -> Iterator[Issue]:
    prompt, body = drift.prompt, drift.run.body
    if body:
        now, then_uses, uses = dict(drift.body.partials), _uses(body), _uses(drift.body)
        # The segments of a partial tell which changes matter.
        now |= {
            x: words
            for x, words in body.partials
            if x in now and any(part.slot == ("partial", x) for part in body.parts)
        }
        changes = {
            name: "is not included where it was" if now.get(name) == words else "was changed"
            for name, words in body.partials
            if now.get(name) != words or not then_uses.get(name, set()) <= uses.get(name, set())
        } | {
            name: "is missing or no longer included" for name, _ in body.partials if name not in now
        }
    elif _is_changed_between_segments(drift):
        blank = [name for name, text in prompt.partials.items() if not text.strip()]
        changes = dict.fromkeys(blank, "is empty")
    else:
        return
    for name, change in changes.items():
        message = (
            f"The partial '{name}' {change}, so what was measured is no longer what is sent. "
            f"Restore it, {_CURE}"
        )
        yield Issue(Problem(CHANGED_PARTIAL.code, "error", message, *_tag_of(prompt, name)))


def _added_segments(drift: Drift) -> Iterator[Issue]:
    prompt = drift.prompt
    reported = {_where(drift, index) for index in drift.gone & drift.needed}
    places = [prompt.segments[at].location for at in drift.added]
    if drift.run.body:
        names = dict(drift.body.partials).keys() - dict(drift.run.body.partials).keys()
        places += [Location(None, *_tag_of(prompt, name), 0) for name in sorted(names)]
    message = (
        "The saved run never saw this text, which may undo a needed line. "
        "Measure again with `ablato run --save`, and commit the record."
    )
    for place in places:
        if place not in reported:
            yield Issue(prompt.problem(ADDED_SEGMENT.code, "warning", message, place))


def _stale_record(drift: Drift) -> Iterator[Issue]:
    if drift.prompt.traffic:
        if drift.run.setup == drift.prompt.setup or drift.gone:
            return
        message = (
            "Text beside the recorded prompt has changed, which may undo a needed line. "
            "Record it again, and save a new run: `ablato run --save`."
        )
        place = next((x.location for x in drift.prompt.segments if x.file), Location(None, 0, 0, 1))
        yield Issue(drift.prompt.problem(STALE_RECORD.code, "warning", message, place))
        return
    if changed := _other_setup(drift.run, drift.prompt):
        message = f"The saved run was {' and '.join(changed)}. Save a new one: `ablato run --save`."
    elif not drift.run.body and _is_changed_between_segments(drift) and _is_framed(drift):
        message = (
            "A heading, tag, partial or setting, or only the layout, has changed, and the saved "
            "record is too old to tell which. Save a new one: `ablato run --save`."
        )
    else:
        return
    yield Issue(Problem(STALE_RECORD.code, "warning", message, 0, 0))


def _other_setup(run: RunResult, prompt: Prompt) -> list[str]:
    model, names = prompt.settings.model, tuple(x.name for x in prompt.settings.scenarios)
    changed = []
    if model and model.rpartition("/")[2] != run.model.rpartition("/")[2]:
        changed.append(f"on {run.model}")
    if (
        run.scenarios_hash != scenarios_hash(prompt)
        if run.scenarios_hash
        else names != run.scenarios
    ):
        changed.append("with other scenarios")
    return changed


def _is_changed_between_segments(drift: Drift) -> bool:
    """Whether nothing that the record names accounts for the change of the digest."""
    is_reordered = list(drift.positions.values()) != sorted(drift.positions.values())
    is_edited = drift.gone or drift.added or drift.moved or is_reordered
    has_changed = drift.run.setup != digest(drift.prompt)
    return has_changed and not (is_edited or _other_setup(drift.run, drift.prompt))


def _is_framed(drift: Drift) -> bool:
    """Whether such a change can have touched a partial, or the place of a needed segment."""
    places = places_of(drift.prompt)
    needed = (places[drift.positions[index]] for index in drift.needed)
    return bool(drift.prompt.partials) or any(x.headings or x.conditions for x in needed)


def _uses(body: Body) -> dict[str, set[Place]]:
    """The places at which each partial is included."""
    uses: dict[str, set[Place]] = {}
    for part in body.parts:
        outline = outline_of(part, body.dialect)
        for tag in outline.tags:
            if tag.partial:
                uses.setdefault(tag.partial, set()).add(outline.place(tag.start))
    return uses


def _tag_of(prompt: Prompt, name: str) -> Span:
    tags = template_of(prompt).scan(prompt.text, prompt.body_start).tags
    return next(((x.start, x.end) for x in tags if x.partial == name), (prompt.body_start,) * 2)


def _fix(drift: Drift, index: int) -> Fix | None:
    """For the prompt's own body. A segment that only moved gets none, as it would stand twice."""
    is_gone = index in drift.gone and not drift.run.segments[index].slot
    return Fix("Put the line back", partial(put_back, drift, index)) if is_gone else None


def _described(move: Move) -> str:
    then, now = move.then, move.now
    if then.role != now.role:
        return f"is now in a message of the {now.role}, not of the {then.role}"
    above = ((x.conditions, x.headings, x.lead_ins) for x in (then, now))
    old, new = next(pair for pair in zip(*above, strict=True) if pair[0] != pair[1])
    lost, gained = (
        " > ".join(_quoted(label) for label in one if label not in other)
        for one, other in ((old, new), (new, old))
    )
    if gained:
        return f"now stands under {gained}" + f", not {lost}" * bool(lost)
    return f"no longer stands under {lost}" if lost else "now stands in another place"


def _quoted(text: str) -> str:
    line = " ".join(text.split())
    return f"“{line[:_QUOTED_WIDTH]}{'…' * (len(line) > _QUOTED_WIDTH)}”"


def _where(drift: Drift, index: int) -> Location:
    """Where to report a segment: where it is, on its new wording, or else where it stood."""
    prompt, result = drift.prompt, drift.run.segments[index]
    if move := drift.moved.get(index):
        return prompt.segments[move.position].location

    def likeness(segment: Segment) -> float:
        words, own = _words(result.text), _words(segment.text)
        return len(words & own) / len(words | own)

    best = max((prompt.segments[at] for at in drift.added), key=likeness, default=None)
    if best and likeness(best) >= _LEAST_LIKENESS:
        return best.location
    beside = [x for x in prompt.segments if x.file == result.file] or prompt.own.segments
    if beside:
        following = next((x for x in beside if x.line >= result.line), beside[-1])
        return replace(following.location, end=following.start)
    if result.file in prompt.sources:
        return Location(result.file, 0, 0, 1)
    return Location(None, prompt.body_start, prompt.body_start, 1)


def _words(text: str) -> set[str]:
    return {word.strip(".,;:!?") for word in text.casefold().split()}


def _check(code: str, find: Callable[[Drift], Iterator[Issue]]) -> Check:
    return Check(code, lambda subject: find(subject.drift) if subject.drift else iter(()))


NEEDED_SEGMENT = _check("needed-segment", _needed_segments)
CHANGED_PARTIAL = _check("changed-partial", _changed_partials)
ADDED_SEGMENT = _check("added-segment", _added_segments)
STALE_RECORD = _check("stale-record", _stale_record)
LOST_TWINS = _check("lost-twins", _lost_twins)

CODES = {x.code for x in (NEEDED_SEGMENT, CHANGED_PARTIAL, ADDED_SEGMENT, STALE_RECORD, LOST_TWINS)}
"""A newly saved record ends each of these."""
