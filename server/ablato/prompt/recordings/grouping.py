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
_MARK_WORDS = 6
_SHORTEST_TEMPLATE = 300


@dataclass
class Group:
    """The requests of one prompt."""

    target: tuple[str, ...]
    """The model, the variable that names its endpoint, and the fields of any output schema."""
    texts: dict[Slot, str]
    fixed: dict[Slot, set[str]]
    calls: Counter[Slot]
    """How many requests had each slot. The empty one counts them all."""
    sample: list[tuple[bytes, int]]
    """A heap of the distinct requests with the largest hashes, and where each is kept."""
    inputs: set[int] = field(default_factory=set)
    """Hashes of a few of the user's messages."""
    has_long_inputs: bool = False
    mark: str = ""
    """The first or last words of a template, which tell it better than its long inputs do."""

    @property
    def may_be_template(self) -> bool:
        """Whether most of its instructions may stand in the user's message."""
        size = len(self.texts.get(USER, ""))
        return self.is_bare or size > max(len(self.texts.get(SYSTEM, "")), _SHORTEST_TEMPLATE)

    @property
    def is_bare(self) -> bool:
        return USER in self.texts and not any(x == SYSTEM or x[0] == "tool" for x in self.texts)

    @property
    def instructions(self) -> set[str]:
        slots = [SYSTEM] if SYSTEM in self.fixed else [x for x in self.fixed if x != USER]
        slots += [USER] * bool(self.mark)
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
    fields = sorted(slot[-1] for slot in texts if slot[0] == "schema")
    return Group((*target, *fields), texts, fixed, Counter([(), *texts]), [(digest, place)], inputs)


def grouped(requests: Callable[[], Iterable[Group]]) -> list[Group]:
    """Reads the requests twice."""
    distinct = {(hash(_opening(x)), hash(x.texts[USER])) for x in requests() if x.may_be_template}
    openings, groups = Counter(opening for opening, _ in distinct), list[Group]()
    for request in requests():
        rivals = [x for x in groups if x.target == request.target]
        if request.may_be_template and openings[hash(_opening(request))] > 1:
            request.mark = _opening(request)
        elif request.is_bare:
            request.mark = _ending(request)
        alike = [x for x in rivals if x.mark == request.mark]
        best = next(iter(alike), None) if request.mark else _sharing_most(request, alike)
        if best:
            best.take_in(request)
            continue
        alike = [x for x in alike if x.calls[()] <= _RARE and _open_alike(x, request)]
        for other in alike * (len(alike) >= _VERSIONS_THAT_ARE_INPUT):
            request.take_in(other)
            request.has_long_inputs = True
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


def _sharing_most(request: Group, groups: list[Group]) -> Group | None:
    own = request.instructions
    best = max(groups, key=lambda x: _size(x.instructions & own), default=None)
    if best is None:
        return None
    shared = 2 * _size(best.instructions & own)
    is_most = shared > _size(best.instructions) and (best.has_long_inputs or shared > _size(own))
    return best if is_most else None


def _open_alike(one: Group, other: Group) -> bool:
    """With the same tools, and the same first sentence of system text."""
    if one.texts.keys() != other.texts.keys() or SYSTEM not in other.texts:
        return False
    first, second = (
        [text[slice(*x)] for x in _spans(text)[:1]]
        for text in (one.texts[SYSTEM], other.texts[SYSTEM])
    )
    return first == second


def _opening(request: Group) -> str:
    return " ".join(("opens", *request.texts[USER].split(None, _MARK_WORDS)[:_MARK_WORDS]))


def _ending(request: Group) -> str:
    return " ".join(
        ("ends", *request.texts[USER].rsplit(None, _MARK_WORDS // 2)[-(_MARK_WORDS // 2) :])
    )


def _size(sentences: Collection[str]) -> int:
    return sum(map(len, sentences))


@lru_cache(maxsize=512)
def _spans(text: str) -> list[Span]:
    return [(piece.start, piece.end) for piece in split(mask(text, 0, ())[0])[0]]
