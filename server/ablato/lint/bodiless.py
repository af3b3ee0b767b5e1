"""What a record proves that holds its segments, their lines and a digest, but no text between."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import islice, pairwise

from ablato.prompt import Prompt, parse
from ablato.prompt.body import Body, BodyPart
from ablato.prompt.editing import with_own_space
from ablato.prompt.hashing import digest
from ablato.prompt.places import Place, outline_of, places_of, plain
from ablato.results import RunResult
from ablato.text.lines import LineIndex, line_ending
from ablato.text.splicing import spliced

_MOST_TRIES = 200
"""Each hashes the scenarios anew, and the editor asks after every keystroke."""
_WIDEST_GAP = 2
"""Beyond one blank line, there was room for a heading however it was written."""


def stand_in(run: RunResult, prompt: Prompt, body: Body) -> Body:
    """The recorded segments in a row, without escapes where the prompt still has them."""
    texts = (part.text[start:end] for part in body.parts for start, end in part.segments)
    unquoted = {plain(x.text): text for x, text in zip(prompt.segments, texts, strict=True)}
    text, spans, position = "", [], 0
    for result in run.segments:
        text += run.prompt_text[position : result.start]
        own = unquoted.get(plain(result.text), result.text)
        spans.append((len(text), len(text) + len(own)))
        text, position = text + own, result.end
    return Body("plain", (BodyPart("system", text, tuple(spans)),))


def gaps(run: RunResult) -> list[int]:
    """How many line breaks stood before each segment."""
    lines = LineIndex(run.prompt_text)
    ends = [0, *(result.end for result in run.segments)]
    return [
        lines.line(x.start) - lines.line(end) for x, end in zip(run.segments, ends, strict=False)
    ]


def moves(
    run: RunResult, prompt: Prompt, positions: Mapping[int, int], needed: Collection[int]
) -> dict[int, tuple[Place, Place]]:
    """The needed segments that cannot have stood where they do, with a place that they lack."""
    if run.setup == digest(prompt):
        return {}
    places = places_of(prompt)
    now = {index: places[position] for index, position in positions.items()}
    then = {
        **_parted(run, prompt, positions, places),
        **_under_a_later_line(run, now),
        **_undone(run, prompt, positions),
    }
    return {i: (then[i], now[i]) for i in needed if i in then and then[i] != now[i]}


def _parted(
    run: RunResult, prompt: Prompt, positions: Mapping[int, int], places: list[Place]
) -> dict[int, Place]:
    """Segments with no room for a heading or a tag between them shared theirs."""
    lines, old_lines, old_gaps = LineIndex(prompt.text), LineIndex(run.prompt_text), gaps(run)
    then: dict[int, Place] = {}

    def distance(index: int) -> int:
        line = lines.line(prompt.segments[positions[index]].start)
        return abs(line - old_lines.line(run.segments[index].start))

    for key in ("role", "headings", "conditions"):
        rooms = (
            lines.line(other.start) - lines.line(one.end)
            for (one, here), (other, there) in pairwise(zip(prompt.segments, places, strict=True))
            if getattr(here, key) != getattr(there, key)
        )
        room = min([_WIDEST_GAP + 1, *rooms])
        groups: list[list[int]] = []
        for index, gap in enumerate(old_gaps):
            groups += [[]] * (gap >= room or not groups)
            groups[-1] += [index] * (index in positions)
        for group in filter(None, groups):
            shared = {key: getattr(places[positions[min(group, key=distance)]], key)}
            then |= {i: replace(then.get(i, places[positions[i]]), **shared) for i in group}
    return then


def _under_a_later_line(run: RunResult, now: Mapping[int, Place]) -> dict[int, Place]:
    """A lead-in is a segment too, so the record has it before the lines that it leads to."""
    texts = [plain(result.text) for result in run.segments]
    text, then = " ".join(texts), {}
    for index, place in now.items():
        end = sum(map(len, texts[: index + 1])) + index if place.lead_ins else 0
        # One with a variable may be no segment.
        known = tuple(x for x in place.lead_ins if "{" in x or text.find(x, 0, end) >= 0)
        if known != place.lead_ins:
            then[index] = replace(place, lead_ins=known)
    return then


def _undone(run: RunResult, prompt: Prompt, positions: Mapping[int, int]) -> dict[int, Place]:
    """Where cutting one block, heading or role marker gives the digest, that was the edit."""
    for text in islice(_with_one_frame_cut(prompt), _MOST_TRIES):
        if digest(replace(prompt, text=text)) == run.setup:
            places = places_of(replace(parse(text, prompt.name), settings=prompt.settings))
            return {index: places[index] for index in positions if index < len(places)}
    return {}


def _with_one_frame_cut(prompt: Prompt) -> Iterator[str]:
    if prompt.format.read_messages:
        return
    head, text = prompt.text[: prompt.body_start], prompt.text[prompt.body_start :]
    outline = outline_of(BodyPart("system", text, ()), prompt.dialect)
    frames = dict.fromkeys(x for piece in outline.pieces for x in outline.frames(piece.start))
    newline = line_ending(text)
    for frame in frames:
        spans = [*frame.opening, *filter(None, [frame.closing])]
        own_lines = [with_own_space(text, span) for span in spans]
        blank_lines = [
            (at, end + len(newline) * text.startswith(newline, end)) for at, end in own_lines
        ]
        for cuts in (spans, own_lines, blank_lines):
            yield head + spliced(text, [(*cut, "") for cut in cuts])
