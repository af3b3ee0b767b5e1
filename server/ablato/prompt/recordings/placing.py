"""Makes a Prompt of a recording, with each segment where its text stands now."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from ablato.prompt.attaching import with_attachments
from ablato.prompt.hashing import sources_hash
from ablato.prompt.recordings.locating import is_commented_out
from ablato.prompt.recordings.types import RecordedRequest, RecordedText, Written
from ablato.prompt.segments.building import find_segments
from ablato.prompt.segments.lead_ins import with_lists
from ablato.prompt.types import (
    LoggedTurn,
    Passage,
    Prompt,
    Scenario,
    Segment,
    Settings,
    Traffic,
    part_of,
)
from ablato.text.lines import LineIndex
from ablato.text.secrets import crossed_out
from ablato.text.spans import Location, Source, Span
from ablato.text.yaml_scalars import Scalar
from ablato.wire.conversations import entries_of, read_conversation

PlacedPassage = tuple[Passage, Sequence[Written | None]]
"""A passage, and where each of its segments was written."""
_LAYOUT = r"(?:\\[nrt]|[\s\"'`+\\])++"
"""What a formatter may change between two words."""
_END_OF_A_BLOCK = re.compile(r"[\"'`][^\w\n]*\n\s*\n|\n\s*\n(?=[^\n]*=\s*\w*[\"'`])")
_WORDS_AROUND, _CHARACTERS_AROUND = 4, 200


def with_recording(
    prompt: Prompt, traffic: Traffic, sent: Sequence[PlacedPassage], sources: Mapping[str, Source]
) -> Prompt:
    """`prompt` has only the settings. A sentence that is no longer in its file has no segment."""
    spans = _found_again({x for _, places in sent for x in places if x}, sources)
    lines = {file: LineIndex(source.text) for file, source in sources.items()}
    passages, changed, marks = [], [], []
    for passage, places in sent:
        pairs = []
        for segment, written in zip(passage.segments, places, strict=True):
            if written is None:
                pairs.append((segment, _at(segment, segment.text, Location(None, 0, 0, 0))))
                continue
            text, span = crossed_out(sources[written.file].text), spans.get(written)
            now = span and around(text, span)
            if span is None or written.around not in (None, now):
                changed.append(Location(written.file, 0, 0, written.line))
            if span:
                location = Location(written.file, *span, lines[written.file].line(span[0]))
                pairs.append((segment, _at(segment, text[slice(*span)], location)))
                marks.append((written.file, text[slice(*span)].split(), now))
        segments, in_file = zip(*pairs, strict=True) if pairs else ((), ())
        passages.append(replace(passage, segments=segments, in_file=in_file))
    traffic = replace(traffic, changed=tuple(changed))
    setup = sources_hash(marks, prompt.settings)
    return with_attachments(
        replace(prompt, sources=sources, traffic=traffic, setup=setup), passages
    )


@lru_cache(maxsize=1024)
def passage_of(recorded: RecordedText, keep: tuple[str, ...] = ()) -> PlacedPassage:
    places, text, slot = dict(recorded.sentences), recorded.text, recorded.slot
    everything, sections = find_segments(text, 0, (), Settings(keep=keep))
    is_message = part_of(slot) == "message"
    titled = (
        [x for x in sections if x.start > everything[0].start or x.end < everything[-1].end]
        if everything
        else []
    )
    segments = [
        replace(
            x,
            rules=x.rules * is_message,
            breaks=x.breaks * is_message,
            conditional=not recorded.is_always_sent,
            context=(*(y.title for y in titled if y.start <= x.start < y.end), *x.context),
            layout=replace(x.layout, introduces=0),
            slot=slot,
        )
        for x in everything
        if (x.start, x.end) in places
    ]
    passage = Passage(Scalar(text, 0, len(text)), slot, segments=tuple(with_lists(text, segments)))
    return passage, [places[x.start, x.end] for x in segments]


def scenario_of(request: RecordedRequest) -> Scenario:
    messages = read_conversation(entries_of(json.loads(request.sent.body))).messages
    logged = LoggedTurn(request.key, request.reply, request.called)
    return Scenario(
        f"request {request.number}", history=tuple(messages), logged=logged, sent=request.sent
    )


def around(text: str, span: Span) -> str:
    """A few words on either side, but none of the code beyond a blank line."""
    before = _END_OF_A_BLOCK.split(text[max(span[0] - _CHARACTERS_AROUND, 0) : span[0]])[-1]
    after = _END_OF_A_BLOCK.split(text[span[1] : span[1] + _CHARACTERS_AROUND])[0]
    earlier, later = (re.findall(r"\w+", x) for x in (before, after))
    return " ".join((*earlier[-_WORDS_AROUND:], "|", *later[:_WORDS_AROUND]))


def _found_again(places: Iterable[Written], sources: Mapping[str, Source]) -> dict[Written, Span]:
    """Each copy in a file serves one sentence: that with the same neighbours, or the nearest."""
    pairs = [
        (words != place.around, abs(line - place.line), span, place)
        for place in places
        for span, line, words in _copies(place.text, sources[place.file])
    ]
    found, taken = dict[Written, Span](), set[tuple[str, Span]]()
    for *_, span, place in sorted(pairs, key=lambda pair: pair[:3]):
        if place not in found and (place.file, span) not in taken:
            found[place] = span
            taken.add((place.file, span))
    return found


@lru_cache(maxsize=4096)
def _copies(written: str, source: Source) -> list[tuple[Span, int, str]]:
    text = crossed_out(source.text)
    spelt = re.escape(written)
    pieces = [re.escape(x) for x in re.split(_LAYOUT, written) if x]
    exact = list(re.finditer(rf"(?:(?<!\w)|(?<=\\[nrt])|(?![\x00-\u303f])){spelt}(?![a-z])", text))
    found = exact or list(re.finditer(_LAYOUT.join(pieces), text) if len(pieces) > 2 else ())
    return [
        (x.span(), text.count("\n", 0, x.start()) + 1, around(text, x.span()))
        for x in found
        if not is_commented_out(source, x.start())
    ]


def _at(segment: Segment, text: str, place: Location) -> Segment:
    file, start, end = place.file, place.start, place.end
    rules = tuple(replace(rule, file=file, start=start, end=end) for rule in segment.rules)
    return replace(
        segment,
        text=text,
        file=file,
        start=start,
        end=end,
        line=place.line,
        rules=rules,
        section=None,
    )
