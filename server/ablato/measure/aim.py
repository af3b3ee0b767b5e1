"""Finds the inputs of a pool that lie nearest to a line."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from ablato.errors import EmbeddingError
from ablato.measure.features.distance import Embed, EmbeddingSpace, TfidfSpace
from ablato.measure.features.words import terms
from ablato.measure.subject import Subject

_LONGEST_TEXT = 600
"""Characters: about what the embedder reads."""
_MOST_OF_A_KIND = 10
_TURNS_A_TOOL = 4


@dataclass(frozen=True)
class Aim:
    subject: Subject
    embed: Embed | None
    """None where there is no pool, or the embedder fails."""
    notes: tuple[str, ...] = ()

    @classmethod
    async def of(cls, subject: Subject, embed: Embed | None) -> "Aim":
        if not (subject.pool and embed):
            return cls(subject, None)
        try:
            await embed([line.wording for line in subject.lines])
        except EmbeddingError as error:
            note = f"{error} Inputs were chosen by their words (TF-IDF), so the aim is poorer."
            return cls(subject, None, (note,))
        return cls(subject, embed)

    async def nearest(self, lines: Sequence[int]) -> list[list[int]]:
        """For each line a few inputs, the likeliest first."""
        pool = np.array(self.subject.pool)
        if not (pool.size and lines):
            return [[] for _ in lines]
        inputs = self.subject.inputs
        said = [inputs[at].text[:_LONGEST_TEXT] for at in pool]
        replies = [inputs[at].logged_reply[:_LONGEST_TEXT] for at in pool]
        columns = {text: column for column, text in enumerate(dict.fromkeys((*said, *replies)))}
        space = EmbeddingSpace(self.embed) if self.embed else await TfidfSpace.fit([*columns])
        texts = [self.subject.lines[line].wording for line in lines]
        tools = {tool for at in pool for tool in inputs[at].next_tools}
        rankings = []
        for text, row in zip(texts, await space.distances(texts, [*columns]), strict=True):
            by_input, by_reply = (
                np.argsort(row[[columns[x] for x in side]], kind="stable").tolist()
                for side in (said, replies)
            )
            # A rule on procedure shares few words with the turns that follow it.
            named = {tool for tool in tools if _names(text, tool)}
            around = [x for x in by_reply if named.intersection(inputs[pool[x]].next_tools)]
            answered = [x for x in by_reply if replies[x]]
            ways = _varied(answered, replies), _varied(by_input, said), _varied(around, replies)
            rankings.append(pool[in_turn(ways)].tolist())
        return rankings

    def of_each_tool(self) -> list[int]:
        """A few logged turns around each tool, as a random sample misses the rare ones."""
        turns = defaultdict(list)
        for at in self.subject.pool:
            for tool in self.subject.inputs[at].next_tools:
                turns[tool].append(at)
        return in_turn(found[:_TURNS_A_TOOL] for found in turns.values())


def in_turn(rankings: Iterable[Sequence[int]]) -> list[int]:
    """The first of each, then the second of each, and each only once."""
    ranks = zip_longest(*rankings)
    return list(dict.fromkeys(at for rank in ranks for at in rank if at is not None))


def _varied(ranked: list[int], texts: list[str]) -> list[int]:
    """The first with each text."""
    firsts: dict[str, int] = {}
    for position in ranked:
        firsts.setdefault(texts[position], position)
    return list(firsts.values())[:_MOST_OF_A_KIND]


def _names(text: str, tool: str) -> bool:
    """Whether it names the tool's action, such as `cancel` for `cancel_order`."""
    action = re.split(r"[_-]|(?<=[a-z])(?=[A-Z])", tool)[0].lower().removesuffix("e")
    return any(word.startswith(action) for word in terms(text))
