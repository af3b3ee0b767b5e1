"""A body's segments cut into sentences, which no layout or granularity changes."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate

from ablato.prompt.body import Body
from ablato.prompt.places import Place, outline_of, plain
from ablato.prompt.segments.masking import SENTENCE_END, WHOLE, mask
from ablato.prompt.segments.splitting import split
from ablato.rules.text import sentence_spans
from ablato.text.lines import has_blank_line

_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,2})[^\s*_].{0,2000}?(?<=[^\s*_])(\1)(?![\w*])")
_BRACKETS = re.compile(r"(\()[^()]*(\))")
_LABEL_LINE = re.compile(r"[^\r\n]*:[*_ ]*[\r\n]")


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    """In one spacing and accent encoding. Letter case is wording."""
    segment: int
    part: int
    start: int
    end: int
    place: Place
    is_block: bool
    """A fence, table or example. Its words quote, so they stand for no sentence outside it."""
    opening: str = ""
    """The emphasis and brackets that an earlier sentence opened for it."""
    closing: str = ""

    @property
    def wording(self) -> str:
        """As it would be written alone."""
        return self.opening + self.text + self.closing


@lru_cache(maxsize=8)
def sentences_of(body: Body) -> tuple[Sentence, ...]:
    paragraphs: list[list[Sentence]] = []
    position = 0
    for number, part in enumerate(body.parts):
        text, outline, last = part.text, outline_of(part, body.dialect), None
        for offset, segment_end in part.segments:
            for first, length, is_block in _cut(text[offset:segment_end]):
                start, end = offset + first, offset + first + length
                if last is None or text[last:start].strip() or has_blank_line(text, last, start):
                    paragraphs.append([])
                words, place, last = plain(text[start:end]), outline.place(start), end
                paragraphs[-1].append(
                    Sentence(words, position, number, start, end, place, is_block)
                )
            position += 1
    return tuple(sentence for each in paragraphs for sentence in _with_shared_marks(each))


@lru_cache(maxsize=4096)
def _cut(segment: str) -> tuple[tuple[int, int, bool], ...]:
    """The start and length of each sentence, and whether it is a block."""
    masked = mask(segment, 0, ())[0]

    def found() -> Iterator[tuple[int, int, bool]]:
        for piece in split(masked)[0]:
            text = segment[piece.start : piece.end]
            if masked[piece.start : piece.end].startswith(WHOLE) or (
                piece.verbatim and _LABEL_LINE.match(text)
            ):
                yield piece.start, len(text), True
                continue
            for start, end in sentence_spans(re.sub(r"\s", " ", text)):
                yield piece.start + start, end - start, False

    return tuple(found()) or ((0, len(segment), False),)


def _with_shared_marks(paragraph: list[Sentence]) -> list[Sentence]:
    text = " ".join(sentence.text for sentence in paragraph)
    ends = list(accumulate(len(sentence.text) + 1 for sentence in paragraph))
    pairs = [*_EMPHASIS.finditer(text), *_BRACKETS.finditer(text)] if ends[1:] else []
    for pair in sorted(pairs, key=lambda pair: pair.start()):
        for index in range(bisect_right(ends, pair.start()), bisect_right(ends, pair.end() - 1)):
            one, following = paragraph[index : index + 2]
            if SENTENCE_END.search(one.text):  # And not merely cut by a line break.
                paragraph[index] = replace(one, closing=pair[2] + one.closing)
                paragraph[index + 1] = replace(following, opening=following.opening + pair[1])
    return paragraph
