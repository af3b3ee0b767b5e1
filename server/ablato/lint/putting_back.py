"""Restores a segment that the record knows and the prompt has lost, by insertion alone.

Insertions are tried in order of how much their surroundings look like the recorded ones. One is
taken only if the prompt then reads as it did, with the lost sentences in their recorded place.
"""

import re
from dataclasses import replace
from itertools import islice

from ablato.errors import InputError
from ablato.lint.drift import Drift
from ablato.lint.insertions import Insertion, insertions
from ablato.prompt import Prompt, parse
from ablato.prompt.attaching import with_attachments
from ablato.prompt.editing import edit_scalars
from ablato.prompt.hashing import digest
from ablato.prompt.passages import passages
from ablato.prompt.places import outline_of
from ablato.text.splicing import spliced

_MOST_TRIES = 60
"""Each parses the prompt."""
_MAY_BE_ESCAPED = re.compile(r"[\\\n'\"{]")


def put_back(drift: Drift, index: int) -> str | None:
    """The whole file with the recorded segment `index`. None if that cannot be done exactly."""
    text = drift.run.segments[index].text
    is_quoted = drift.prompt.format.read_messages and not drift.run.body
    if "[secret]" in text or (is_quoted and _MAY_BE_ESCAPED.search(text)):
        return None  # The record does not hold what the model was sent.
    while lost := _first_lost(drift, index):
        results = (_tried(drift, lost, x) for x in islice(insertions(drift, lost), _MOST_TRIES))
        if (restored := next(filter(None, results), None)) is None:
            return None
        drift = restored
    return drift.prompt.text


def _first_lost(drift: Drift, index: int) -> range:
    """The first lost sentences of the segment that stood together in one item or paragraph."""
    then = drift.then
    lost = [at for at, x in enumerate(then) if x.segment == index and at not in drift.found]
    if not lost:
        return range(0)
    first = then[lost[0]]
    outline = outline_of(drift.recorded_body.parts[first.part], drift.recorded_body.dialect)
    piece, stop = outline.piece_at(first.start), lost[0] + 1
    while stop in lost and piece and then[stop].end <= piece.end:
        stop += 1
    return range(lost[0], stop)


def _tried(drift: Drift, lost: range, insertion: Insertion) -> Drift | None:
    prompt = drift.prompt
    try:
        text = _written(prompt, insertion)
    except InputError:
        return None
    if insertion.is_guess and digest(replace(prompt, text=text)) != drift.run.setup:
        return None
    own = replace(prompt.own, text=text, segments=parse(text, prompt.name).own.segments)
    after = Drift(with_attachments(own, prompt.attachments), drift.run)
    return after if _only_gained(drift, after, lost) else None


def _written(prompt: Prompt, insertion: Insertion) -> str:
    if prompt.format.read_messages:
        scalar = list(passages(prompt))[insertion.part].scalar
        return edit_scalars(prompt, [(scalar, list(insertion.edits))])
    shift = prompt.body_start
    return spliced(prompt.text, [(a + shift, b + shift, new) for a, b, new in insertion.edits])


def _only_gained(before: Drift, after: Drift, lost: range) -> bool:
    """Whether the lost sentences read as recorded, and all others as they did."""
    if not all(index in after.found.in_place for index in lost):
        return False
    wanted = [before.then[index].wording for index in lost]
    old = [(x.wording, x.place.role, x.place.headings, x.place.conditions) for x in before.now]
    new = [(x.wording, x.place.role, x.place.headings, x.place.conditions) for x in after.now]
    start = next(
        (i for i, pair in enumerate(zip(old, new, strict=False)) if len({*pair}) > 1), len(old)
    )
    end = start + len(lost)
    return (
        [wording for wording, *_ in new[start:end]] == wanted
        and new[:start] + new[end:] == old
        and before.found.in_place.keys() <= after.found.in_place.keys()
    )
