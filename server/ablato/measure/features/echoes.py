"""An echo is a sentence of a reply that lies near a line in meaning, whatever its words."""

from collections.abc import Sequence

from ablato.measure.features.distance import Embed, between_vectors
from ablato.measure.features.feature import Feature
from ablato.measure.subject import Line
from ablato.rules.text import sentence_spans

_FARTHEST = 0.33
"""In cosine distance. Sentences that merely share a topic mostly lie farther."""
_LEAST_WORDS = 4
_MOST_SENTENCES = 24
_SENTENCES_AT_ONCE = 256


class Echoes:
    def __init__(self, lines: Sequence[Line], embed: Embed) -> None:
        self._wordings = [line.wording for line in lines]
        self._embed, self._lines = embed, list[Sequence[float]]()
        self._echoed: dict[str, Feature | None] = {}

    async def in_each(self, texts: Sequence[str]) -> list[list[Feature]]:
        sentences = list(map(_sentences, texts))
        new = [*dict.fromkeys(x for each in sentences for x in each if x not in self._echoed)]
        for start in range(0, len(new), _SENTENCES_AT_ONCE):
            batch = new[start : start + _SENTENCES_AT_ONCE]
            self._lines = self._lines or [*await self._embed(self._wordings)]
            distances = between_vectors(await self._embed(batch), self._lines)
            for sentence, row in zip(batch, distances, strict=True):
                nearest = Feature(self._wordings[row.argmin()], "semantic")
                self._echoed[sentence] = nearest if row.min() <= _FARTHEST else None
        return [list(filter(None, map(self._echoed.get, each))) for each in sentences]


def _sentences(text: str) -> list[str]:
    found = (text[start:end] for start, end in sentence_spans(text))
    whole = [sentence for sentence in found if len(sentence.split()) >= _LEAST_WORDS]
    return whole[:_MOST_SENTENCES]
