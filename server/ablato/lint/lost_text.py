"""Which sentences of a record the prompt still holds, and whether in the same place.

Only segments are searched, so text that moved to a comment or to the settings is gone.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from ablato.lint.sentences import Sentence
from ablato.text.spans import Span


@dataclass(frozen=True)
class Found:
    """From positions among the recorded sentences to those among the present ones."""

    in_place: dict[int, int]
    moved: dict[int, int]

    def __contains__(self, index: int) -> bool:
        return index in self.in_place or index in self.moved


def find(then: Sequence[Sentence], now: Sequence[Sentence], needed: Collection[int]) -> Found:
    """A sentence stands for one recorded sentence only. The `needed` segments choose first."""
    before, after, found = _Flow(then), _Flow(now), Found({}, {})
    order = sorted(range(len(then)), key=lambda index: then[index].segment not in needed)
    taken: set[Span] = set()
    for matches, anywhere in ((found.in_place, False), (found.moved, True)):
        for index in (index for index in order if index not in found):
            for position, span in after.matches(then, index):
                if span not in taken and (anywhere or _is_in_place(before, index, after, position)):
                    taken.add(span)
                    matches[index] = position
                    break
    return found


class _Flow:
    """Sentences in a row, as one text."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        parts = ["\0" if sentence.is_block else sentence.text for sentence in sentences]
        self.text = " ".join(parts) + " "
        self.starts = [0, *accumulate(len(part) + 1 for part in parts)]
        self._edges = set(self.starts)
        self._whole: defaultdict[str, list[int]] = defaultdict(list)
        for position, sentence in enumerate(sentences):
            for text in {sentence.text, sentence.wording}:
                self._whole[text].append(position)

    def matches(self, recorded: Sequence[Sentence], index: int) -> Iterator[tuple[int, Span]]:
        """The position where each starts, and its span in the text."""
        sentence = recorded[index]
        for position in (*self._whole[sentence.wording], *self._whole[sentence.text]):
            yield position, (self.starts[position], self.starts[position + 1])
        previous = recorded[index - 1].text if index else ""
        following = recorded[index + 1].text if index + 1 < len(recorded) else ""
        for span in self._rewrapped(previous, sentence.text, following):
            yield bisect_right(self.starts, span[0]) - 1, span

    def _rewrapped(self, previous: str, sentence: str, following: str) -> Iterator[Span]:
        """A line break can cut a sentence in two, and its removal can join two. New words at
        either end, as in "… unless asked", are a rewording."""
        text, edges, start = self.text, self._edges, -1
        while (start := text.find(sentence + " ", start + 1)) >= 0:
            end = start + len(sentence) + 1
            opens = start in edges or (previous and text.endswith(previous + " ", 0, start))
            closes = end in edges or (following and text.startswith(following + " ", end))
            if opens and closes:
                yield start, end

    def lead_ins(self, position: int, other: "_Flow") -> list[str]:
        """Without those that only a line break makes, and that `other` has in running text."""
        sentence, end = self.sentences[position], self.starts[position + 1]

        def runs_on(label: str) -> bool:
            start = self.text.rfind(label, 0, self.starts[position])
            is_prose = start >= 0 and label.rstrip("*_").endswith(":")
            is_own_line = any(label in x.place.lead_ins for x in other.sentences)
            return is_prose and not is_own_line and self.text[start:end] in other.text

        return [label for label in sentence.place.lead_ins if not runs_on(label)]


def _is_in_place(before: _Flow, index: int, after: _Flow, position: int) -> bool:
    then, now = before.sentences[index].place, after.sentences[position].place
    return then == now or (
        replace(then, lead_ins=now.lead_ins) == now
        and before.lead_ins(index, after) == after.lead_ins(position, before)
    )
