"""Sorts requests into prompts by their instructions. What varies within one is its input."""

import heapq
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ablato.prompt.scenarios.logs import MOST_TURNS
from ablato.prompt.segments.masking import mask
from ablato.prompt.segments.splitting import split
from ablato.prompt.types import Slot
from ablato.text.spans import Span
from ablato.wire.prose import SYSTEM, USER, prose_in

_MOST_GROUPS = 100
_VERSIONS_THAT_ARE_INPUT = 3
"""So many rare versions with one opening are one template with much input, such as documents."""
_RARE = 2


@dataclass
class Group:
    """The requests of one prompt."""

    target: tuple[str, str]
    """The model, and the variable that names its endpoint."""
    texts: dict[Slot, str]
    fixed: dict[Slot, set[str]]
    calls: Counter[Slot]
    """How many requests had each slot. The empty one counts them all."""
    sample: list[tuple[bytes, int]]
    """A heap of the distinct requests with the largest hashes, and where each is kept."""
    inputs: set[int] = field(default_factory=set)
    """Hashes of a few of the user's messages."""
    has_long_inputs: bool = False

    @property
    def instructions(self) -> set[str]:
        slots = [SYSTEM] if SYSTEM in self.fixed else [x for x in self.fixed if x != USER] or [USER]
        return {sentence for slot in slots for sentence in self.fixed.get(slot, ())}

    def sentences(self, slot: Slot) -> list[Span]:
        """A user's message shows what is fixed in it only beside another."""
        text, fixed = self.texts[slot], self.fixed[slot]
        is_known = slot != USER or len(self.inputs) > 1
        return [span for span in _spans(text) if is_known and text[slice(*span)] in fixed]

    def take_in(self, other: "Group") -> None:
        self.texts = other.texts | self.texts
        for slot, sentences in other.fixed.items():
            self.fixed[slot] = self.fixed.get(slot, sentences) & sentences
        self.calls += other.calls
        self.inputs |= other.inputs if len(self.inputs) < 2 else set()
        for entry in other.sample:
            if all(entry[0] != known for known, _ in self.sample):
                keep = heapq.heappush if len(self.sample) < MOST_TURNS else heapq.heappushpop
                keep(self.sample, entry)


def group_of(target: tuple[str, str], body: dict[str, Any], digest: bytes, place: int) -> Group:
    """Of one request."""
    texts: dict[Slot, str] = {}
    for prose in prose_in(body):
        is_more = prose.slot == SYSTEM and SYSTEM in texts
        texts[prose.slot] = f"{texts[SYSTEM]}\n\n{prose.text}" if is_more else prose.text
    fixed = {slot: {text[slice(*x)] for x in _spans(text)} for slot, text in texts.items()}
    inputs = {hash(texts[USER])} if USER in texts else set()
    return Group(target, texts, fixed, Counter([(), *texts]), [(digest, place)], inputs)


def grouped(requests: Iterable[Group]) -> list[Group]:
    groups: list[Group] = []
    for request in requests:
        rivals, own = [x for x in groups if x.target == request.target], request.instructions
        best = max(rivals, key=lambda x: _size(x.instructions & own), default=None)
        if best and _share_most(best.instructions, own, best.has_long_inputs):
            best.take_in(request)
            continue
        alike = [x for x in rivals if x.calls[()] <= _RARE and _open_alike(x, request)]
        if len(alike) >= (_VERSIONS_THAT_ARE_INPUT if SYSTEM in request.texts else 1):
            request.has_long_inputs = True
            for other in alike:
                request.take_in(other)
                groups.remove(other)
        if len(groups) == _MOST_GROUPS:
            groups.remove(min(groups, key=lambda x: x.calls[()]))
        groups.append(request)
    return groups


def merged_by_source(groups: Iterable[Group], is_written: Callable[[str], object]) -> list[Group]:
    """Where two differ only in text that lies in no file, that text is input."""
    merged: list[Group] = []
    for group in groups:
        own = set(filter(is_written, group.instructions))
        alike = (
            x
            for x in merged
            if x.target == group.target and own and own == set(filter(is_written, x.instructions))
        )
        if same := next(alike, None):
            same.take_in(group)
        else:
            merged.append(group)
    return merged


def _share_most(known: set[str], new: set[str], has_long_inputs: bool) -> bool:
    shared = 2 * _size(known & new)
    return shared > _size(known) and (has_long_inputs or shared > _size(new))


def _open_alike(one: Group, other: Group) -> bool:
    """With the same tools, and the same first or last sentence."""
    slot = SYSTEM if SYSTEM in other.texts else USER
    if one.texts.keys() != other.texts.keys() or slot not in other.texts:
        return False
    ends = [
        {x.texts[slot][slice(*span)] for span in (spans[:1] + spans[-1:] * (slot == USER))}
        for x in (one, other)
        for spans in [_spans(x.texts[slot])]
    ]
    return not ends[0].isdisjoint(ends[1])


def _size(sentences: Collection[str]) -> int:
    return sum(map(len, sentences))


@lru_cache(maxsize=512)
def _spans(text: str) -> list[Span]:
    return [(piece.start, piece.end) for piece in split(mask(text, 0, ())[0])[0]]
