"""Limits on the words, sentences, lines, characters, paragraphs and bullets of a reply."""

import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ablato.chat import Reply
from ablato.rules.kind import Kind, unless_cut
from ablato.rules.markup import LIST_ITEM, count_bullets
from ablato.rules.patterns import lazy
from ablato.rules.text import sentence_spans, words
from ablato.rules.values import COUNT

_BLANK_LINE = lazy(r"\n[ \t\r]*+\n")


def _count_words(text: str) -> int:
    return len(words(LIST_ITEM().sub("", text)))


def _count_sentences(text: str) -> int:
    text = LIST_ITEM().sub("\n\n", text)
    return sum(bool(words(text[start:end])) for start, end in sentence_spans(text))


def _count_lines(text: str) -> int:
    return sum(bool(line.strip()) for line in text.splitlines())


def _count_chars(text: str) -> int:
    return len(unicodedata.normalize("NFC", text.strip().replace("\r\n", "\n")))


def _count_paragraphs(text: str) -> int:
    return sum(bool(words(block)) for block in _BLANK_LINE().split(text))


@dataclass(frozen=True, slots=True)
class _Unit:
    name: str
    noun: str
    count: Callable[[str], int]
    has_minimum: bool = True

    def kinds(self) -> Iterator[Kind]:
        amount = f"{{}} {self.noun}(s)"
        limits = [("max", "≤", "most", self._at_most), ("min", "≥", "least", self._at_least)]
        for prefix, sign, bound, check in limits if self.has_minimum else limits[:1]:
            name, demand = f"{prefix}_{self.name}", f"have at {bound} {amount}"
            yield Kind(name, "structural", COUNT, f"{sign} {amount}", demand, check)

    def _at_most(self, limit: int, reply: Reply) -> bool | None:
        if self.count(reply.text) > limit:
            return False
        return None if reply.truncated else True

    def _at_least(self, limit: int, reply: Reply) -> bool | None:
        return unless_cut(self.count(reply.text) >= limit, reply)


_UNITS = (
    _Unit("words", "word", _count_words),
    _Unit("sentences", "sentence", _count_sentences),
    _Unit("lines", "line", _count_lines, has_minimum=False),
    _Unit("chars", "character", _count_chars, has_minimum=False),
    _Unit("paragraphs", "paragraph", _count_paragraphs),
    _Unit("bullets", "bullet", count_bullets),
)
KINDS = tuple(kind for unit in _UNITS for kind in unit.kinds())
