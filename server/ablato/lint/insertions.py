"""Ways to insert lost sentences into a prompt, those most like the recorded surroundings first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from ablato.lint.drift import Drift
from ablato.lint.sentences import Sentence
from ablato.prompt.places import Frame, outline_of
from ablato.text.lines import LineIndex, line_ending, skip_back, with_unix_endings
from ablato.text.splicing import Edit

_MARKER = re.compile(r"[ \t>]*(?:(?:[-*+•]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\][ \t]+)?)?")
_NUMBERED = re.compile(r"(?<![^\r\n])([ \t]*)(\d{1,3})[.)][ \t]")
_LIST_END = re.compile(r"(?<![^\r\n])(?!\d{1,3}[.)][ \t])\S")
_LINE_END = re.compile(r"(?<=\S)[ \t]*(?:(?=[\r\n])|\Z)")
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_Item = re.Match[str]


@dataclass(frozen=True, slots=True)
class Insertion:
    part: int
    edits: tuple[Edit, ...]
    """At offsets into that part of the body."""
    is_guess: bool = False
    """Whether the record is too old to show that the sentences belong there."""


def insertions(drift: Drift, lost: range) -> Iterator[Insertion]:
    first, last = drift.then[lost[0]], drift.then[lost[-1]]
    bare = drift.recorded_body.parts[first.part].text[first.start : last.end]
    wordings = list(dict.fromkeys((first.opening + bare + last.closing, bare)))
    found = drift.found.in_place
    for index in sorted(found, key=lambda x: (max(lost[0] - x, x - lost[-1]), x)):
        then = drift.then[index]
        if (then.part, then.place) == (first.part, first.place):
            for words in wordings:
                yield from _beside(drift, lost, index, words)
            if abs(index - lost[0]) > len(lost):
                break
    yield from _on_any_line(drift, lost, wordings[0])


def _beside(drift: Drift, lost: range, index: int, words: str) -> Iterator[Insertion]:
    """Next to a sentence that stood in the same place, and with the gap that lay between."""
    first, last, then = drift.then[lost[0]], drift.then[lost[-1]], drift.then[index]
    now, follows = drift.now[drift.found.in_place[index]], index < lost[0]
    old, text = drift.recorded_body.parts[first.part].text, drift.body.parts[now.part].text
    between = old[then.end : first.start] if follows else old[last.end : then.start]
    if not LineIndex(between).line(len(between)):
        edit = (now.end, now.end, f" {words}") if follows else (now.start, now.start, f"{words} ")
        yield Insertion(now.part, (_with_endings(text, edit),))
        return
    gap = _gap_above(old, first.start if follows else then.start)
    marker = _marker(old, first.start)
    if not drift.run.body or _shape(marker) == _shape(_marker(old, then.start)):
        marker = _marker(text, now.start)
    is_guess = not drift.run.body and between.count("\n") > 2
    if not follows:
        start = _line_start(text, now.start)
        yield Insertion(now.part, _item(text, start, "", marker, words + gap), is_guess)
        return
    end = _end_of_item(text, now, marker)
    yield Insertion(now.part, _item(text, end, gap, marker, words), is_guess)


def _on_any_line(drift: Drift, lost: range, words: str) -> Iterator[Insertion]:
    """Under its headings and in its blocks, which come back too where they are gone."""
    first = drift.then[lost[0]]
    old = drift.recorded_body.parts[first.part]
    if first.part >= len(drift.body.parts) or drift.body.parts[first.part].slot:
        return
    part = drift.body.parts[first.part]
    wanted = outline_of(old, drift.recorded_body.dialect).frames(first.start)
    outline = outline_of(part, drift.body.dialect)
    earlier = (x for then, x in drift.found.in_place.items() if then < lost[0])
    after = max((drift.now[x].end for x in earlier if drift.now[x].part == first.part), default=0)

    def missing(end: int) -> list[Frame]:
        frames = [x for x in outline.frames(end - 1) if not x.closing or x.closing[1] > end]
        present = {(frame.kind, frame.label) for frame in frames}
        return [x for x in wanted if x.kind != "lead-in" and (x.kind, x.label) not in present]

    ends = [0, *(found.end() for found in _LINE_END.finditer(part.text))]
    own = _gap_above(old.text, first.start), _marker(old.text, first.start)
    layouts = [own] if drift.run.body else list(product(("\n", "\n\n"), ("", "- ", "* ", "1. ")))
    for end in sorted(ends, key=lambda end: (len(missing(end)), end < after, abs(end - after))):
        frames = missing(end)
        above = "".join(
            _gap_above(old.text, a) + old.text[a:b] for x in frames for a, b in x.opening
        )
        below = "".join("\n" + old.text[slice(*x.closing)] for x in reversed(frames) if x.closing)
        following = len(old.text) - len(old.text[drift.then[lost[-1]].end :].lstrip())
        below += _gap_above(old.text, following) * (not end)
        for gap, marker in layouts:
            lead = above + gap if end else (above + gap).lstrip("\n")
            edits = _item(part.text, end, lead, marker, words + below)
            yield Insertion(first.part, edits, is_guess=not drift.run.body)


def _item(text: str, offset: int, above: str, marker: str, words: str) -> tuple[Edit, ...]:
    """The insertion. In a numbered list, the items after it move up where they must."""
    edits: list[Edit] = []
    if own := _NUMBERED.match(marker):
        earlier, later = _items_around(text, offset, own[1])
        numbers = [int(item[2]) for item in (*earlier, *later)]
        if len(numbers) < 2 or len(set(numbers)) > 1:  # Some lists give each item the number 1.
            number = int(earlier[-1][2]) + 1 if earlier else max(1, int(own[2]) - bool(later))
            marker = own[1] + str(number) + marker[own.end(2) :]
            for item in later:
                if int(item[2]) == number:
                    number += 1
                    edits.append((*item.span(2), str(number)))
    return (_with_endings(text, (offset, offset, above + marker + words)), *edits)


def _items_around(text: str, offset: int, indent: str) -> tuple[list[_Item], list[_Item]]:
    """The numbered items at that indent before and after an offset, as far as their list goes."""
    ends = [found.start() for found in _LIST_END.finditer(text)]
    start = max((end for end in ends if end < offset), default=0)
    stop = min((end for end in ends if end >= offset), default=len(text))
    items = [item for item in _NUMBERED.finditer(text, start, stop) if item[1] == indent]
    count = sum(item.start() < offset for item in items)
    return items[:count], items[count:]


def _end_of_item(text: str, sentence: Sentence, marker: str) -> int:
    """After the sentence's line, and the lines that are indented under its marker."""
    indent = len(marker) - len(marker.lstrip())
    nested = re.compile(rf"[^\r\n]*(?:(?:\r\n|\n|\r)+[ \t]{{{indent + 1},}}\S[^\r\n]*)*")
    found = (nested if marker.strip() else _REST_OF_LINE).match(text, sentence.end)
    return found.end() if found else sentence.end


def _gap_above(text: str, offset: int) -> str:
    """One line break or a blank line, as above the line there."""
    line = _line_start(text, offset)
    space = text[skip_back(text, line, " \t\r\n") : line]
    return "\n\n" if with_unix_endings(space).count("\n") > 1 else "\n"


def _marker(text: str, offset: int) -> str:
    """The indent and bullet of the line there."""
    found = _MARKER.match(text, _line_start(text, offset), offset)
    return found[0] if found else ""


def _shape(marker: str) -> str:
    return re.sub(r"\d+", "1", marker)


def _line_start(text: str, offset: int) -> int:
    return max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1


def _with_endings(text: str, edit: Edit) -> Edit:
    return edit[0], edit[1], with_unix_endings(edit[2]).replace("\n", line_ending(text))
