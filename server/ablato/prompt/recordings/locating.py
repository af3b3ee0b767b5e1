"""Finds sent sentences in files of any language, word by word.

Quotes, escapes, margins and comment marks lie between words, so they do not matter. Words of code
may be skipped only where a string ends or a field opens.
"""

import html
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import AnyStr

from ablato.text.lines import LineIndex
from ablato.text.spans import Source

_UNSPACED = "\u3040-\u9fff"
_WORD = re.compile(f"[^\\W{_UNSPACED}]+|[{_UNSPACED}]")
_ESCAPE = re.compile(r"\\+(?:[nrt]|u\{?([\da-fA-F]{4})\}?|x([\da-fA-F]{2}))|&#?\w{2,6};")
_BYTE_ESCAPE = re.compile(rb"\\(?:[nrt]|u[\da-fA-F]{4})")
_ASCII_WORDS = bytes(x if x < 128 and _WORD.match(chr(x)) else ord(" ") for x in range(256))
_OPENS = re.compile(r"[\"`{$%<]|'.|.'", re.DOTALL)
_CLOSES = re.compile(r"[\"'`})>]")
_OPENS_A_FIELD = re.compile(r"[{$%]|[\"'`]\s*\+")
_CLOSES_A_FIELD = re.compile(r"\}|\+\s*[\"'`]")
_FIELD_AT_THE_END = re.compile(r"[^\w\n{$%]*(?:[$#]?\{+[^{}\n]*\}+|%[sdv])[.!?]?")
_COMMENT = re.compile(r"[ \t]*(?:#(?![\[#])|//(?![/!])|--\s)")
_PROSE_FILES = (".md", ".mdx", ".txt", ".prompt", ".prompty", ".j2", ".jinja", ".jinja2", ".tmpl")
_LONGEST_SKIP = 14
_SKIPS = sorted(product(range(1, _LONGEST_SKIP), range(_LONGEST_SKIP)), key=sum)
_FEWEST_BESIDE_A_FIELD = 4
_MOST_COPIES = 50


@dataclass(frozen=True, slots=True)
class Match:
    source: Source
    start: int
    end: int
    first_word: int
    last_word: int


def words_of(text: str) -> list[str]:
    return _WORD.findall(_ESCAPE.sub(_unescaped, text))


def sieve(sentences: Collection[str]) -> Callable[[bytes], bool]:
    """Whether a file may hold any. It goes by ASCII words, so most files are never decoded."""

    def triples(data: bytes) -> Iterator[tuple[bytes, ...]]:
        return _triples(_BYTE_ESCAPE.sub(b" ", data).translate(_ASCII_WORDS, b"\0").split())

    each = [set(triples(x.encode(errors="replace"))) for x in sentences if len(words_of(x)) > 2]
    wanted, has_other_scripts = set().union(*each), not all(each)

    def may_hold(data: bytes) -> bool:
        if has_other_scripts and (b"\\u" in data or not data.isascii()):
            return True
        shared = wanted.intersection(triples(data))
        return bool(shared) and any(4 * len(own & shared) >= len(own) > 0 for own in each)

    return may_hold


def matches_of(sentences: Collection[str], sources: Iterable[Source]) -> dict[str, list[Match]]:
    """Every place that holds each. One of a word or two is sought only near the others."""
    words = {sentence: words_of(sentence) for sentence in sentences}
    holders: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for sentence, own in words.items():
        for triple in set(_triples(own)):
            holders[triple].append(sentence)
    short = [sentence for sentence, own in words.items() if 0 < len(own) < 3]
    found: dict[str, list[Match]] = {sentence: [] for sentence in sentences}
    for source in sources:
        shared = holders.keys() & _triples(words_of(source.text))
        hits = Counter(sentence for triple in shared for sentence in holders[triple])
        likely = [
            x for x in hits if 4 * hits[x] >= len(words[x]) - 2 and len(found[x]) < _MOST_COPIES
        ]
        file = _File(source) if likely else None
        own_matches = {x: file.matches(x, words[x]) for x in likely} if file else {}
        if file and any(own_matches.values()):
            own_matches |= {x: file.matches(x, words[x]) for x in short}
        for sentence, matches in own_matches.items():
            found[sentence] += matches
    return found


def chosen(matches: Sequence[list[Match]], words_between: Sequence[int]) -> list[Match | None]:
    """For sentences in a row. Of several copies, only one that touches its neighbour's counts."""
    places = [found[0] if len(found) == 1 else None for found in matches]
    pairs = [(index, index + 1) for index in range(len(matches) - 1)]
    for known, other in (*pairs, *((b, a) for a, b in reversed(pairs))):
        if (anchor := places[known]) and not places[other]:
            room = min(words_between[min(known, other)], _LONGEST_SKIP) + 3
            touching = [
                x
                for x in matches[other]
                for first, second in [(anchor, x) if known < other else (x, anchor)]
                if x.source is anchor.source and 0 < second.first_word - first.last_word <= room
            ]
            places[other] = touching[0] if len(touching) == 1 else None
    return places


def is_commented_out(source: Source, offset: int) -> bool:
    line = source.text.rfind("\n", 0, offset) + 1
    return not source.name.endswith(_PROSE_FILES) and bool(
        _COMMENT.match(source.text, line, offset)
    )


def line_of(match: Match) -> int:
    return LineIndex(match.source.text).line(match.start)


class _File:
    def __init__(self, source: Source) -> None:
        self._source, self._text = source, _ESCAPE.sub(_unescaped, source.text)
        self._shifts = [(0, 0)]
        """From an offset in the unescaped text on, how much further on it is in the file."""
        for escape in _ESCAPE.finditer(source.text):
            shift = self._shifts[-1][1] + len(escape[0]) - len(_unescaped(escape))
            self._shifts.append((escape.end() - shift, shift))
        self._found = list(_WORD.finditer(self._text))
        self._words = [word[0] for word in self._found]
        self._places = defaultdict(list)
        for place, word in enumerate(self._words):
            self._places[word].append(place)

    def matches(self, sentence: str, words: list[str]) -> list[Match]:
        plain = _ESCAPE.sub(_unescaped, sentence)
        head, tail = (
            plain[: plain.index(words[0])],
            plain[plain.rindex(words[-1]) + len(words[-1]) :],
        )
        by_end: dict[int, Match] = {}
        for skipped, word in enumerate(words[: min(_LONGEST_SKIP, len(words) // 2) + 1]):
            for first in self._places.get(word, ()):
                if self._may_start(first, words, skipped) and (
                    end := self._end(first, words, skipped, tail)
                ):
                    start = self._found[first].start()
                    start -= len(head) * self._text.endswith(head, 0, start)
                    span = self._in_file(start), self._in_file(end[1])
                    by_end.setdefault(end[0], Match(self._source, *span, first, end[0]))
        return [x for x in by_end.values() if not is_commented_out(x.source, x.start)]

    def _may_start(self, first: int, words: list[str], skipped: int) -> bool:
        gap = self._gap(first)
        if skipped:
            return bool(_CLOSES_A_FIELD.search(gap) or self._gap(first - 1).endswith("%"))
        is_apart = not first or "\n" in gap or bool(gap.strip(" ,"))
        return is_apart or (words[0][0].isupper() and len(words) >= _FEWEST_BESIDE_A_FIELD)

    def _end(self, first: int, words: list[str], done: int, tail: str) -> tuple[int, int] | None:
        """The last word of a match that starts there, and the offset after it."""
        place, matched = first, 0
        while done < len(words):
            if self._words[place : place + 1] == [words[done]]:
                place, done, matched = place + 1, done + 1, matched + 1
            elif skip := self._skip(place, words, done):
                place, done = place + skip[0], done + skip[1]
            else:
                break
        if matched < min(len(words), max(_FEWEST_BESIDE_A_FIELD, len(words) / 2)):
            return None
        gap, end = self._gap(place), self._found[place - 1].end()
        if done < len(words):
            field = _FIELD_AT_THE_END.match(self._text, end)
            return (
                (place - 1, field.end() if field else end) if _OPENS_A_FIELD.search(gap) else None
            )
        is_last = place == len(self._words) or "\n" in gap or bool(gap.strip(" ,"))
        for mark in tail:  # The file may escape a quote, or spell an emoji in another way.
            found = re.compile(rf"\\*{re.escape(mark)}").match(self._text, end)
            end = found.end() if found else end
        is_whole = is_last and (tail[:1] not in ".!?:" or tail[:1] in gap)
        return (place - 1, end) if is_whole else None

    def _skip(self, place: int, words: list[str], done: int) -> tuple[int, int] | None:
        """How many words of code stand here, and for how many of the sentence."""
        gap = self._gap(place)
        for code, filled in _SKIPS if _OPENS.search(gap) else ():
            wanted, then = words[done + filled : done + filled + 2], place + code
            closing = (
                self._gap(then) if wanted and self._words[then : then + 1] == wanted[:1] else None
            )
            if closing is None or not (_CLOSES.search(closing) or (code == 1 and gap[-1] in "%$")):
                continue
            if self._words[then : then + len(wanted)] == wanted or _OPENS_A_FIELD.search(
                self._gap(then + 1)
            ):
                return code, filled
        return None

    def _gap(self, place: int) -> str:
        """What stands before the word at this place."""
        start = self._found[place - 1].end() if place > 0 else 0
        return self._text[
            start : self._found[place].start() if 0 <= place < len(self._found) else None
        ]

    def _in_file(self, offset: int) -> int:
        index = bisect_right(self._shifts, offset, key=lambda shift: shift[0])
        return offset + self._shifts[index - 1][1]


def _triples(words: list[AnyStr]) -> Iterator[tuple[AnyStr, ...]]:
    return zip(words, words[1:], words[2:], strict=False)


def _unescaped(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2]:
        return chr(int(code, 16))
    return html.unescape(escape[0]) if escape[0][0] == "&" else "\n"
