"""Draws replies for any removal, and keeps what it drew.

A draw is named by its removal, its series and its slot, never by when it was asked for. That is
why a cancelled, resumed or reordered run asks for the same replies and gives the same verdicts.
The names go into the keys of stored replies: to change one makes users pay again.
"""

import asyncio
import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache

from ablato.chat import Reply
from ablato.measure.asking import Asker, both, together
from ablato.measure.controls import NeutralEdits, echoes
from ablato.measure.features.distance import MakeSpace
from ablato.measure.features.observer import Draw, Observation, Observer, Sample
from ablato.measure.features.rules import collect_checks
from ablato.measure.features.words import full_text
from ablato.prompt import Prompt, Variant

Removal = frozenset[int]
Slot = tuple[int, int]
"""A scenario, and which of its draws."""
NOTHING: Removal = frozenset()
SCREEN = "screen"
"""The series whose first draws carry no control edit: they are `classic`'s own ablations."""
_CONTROL = "control"


def slots(scenarios: Sequence[int], rounds: int) -> list[Slot]:
    return [(scenario, draw) for draw in range(rounds) for scenario in scenarios]


class Sampler:
    _prefix = ""

    def __init__(self, asker: Asker, instead: str | None = None) -> None:
        """`instead` takes the place of whatever is removed."""
        self.asker, self._instead = asker, instead
        self.checks = collect_checks(asker.prompt)
        self.baselines: list[Reply | None] = []
        self.controls: Sample = []
        """The baselines too."""
        self._edits = asyncio.ensure_future(asyncio.to_thread(NeutralEdits, asker.prompt))
        self._observer: asyncio.Future[Observer] = asyncio.get_running_loop().create_future()
        self._drawn: dict[Removal, dict[tuple[str, Slot], Observation]] = defaultdict(dict)
        self._plain = [asker.request(Variant(), scenario) for scenario in asker.scenarios]

    def rounds(self, count: int) -> list[Slot]:
        return slots(self.asker.scenarios, count)

    async def draw_controls(self, rounds: int, make_space: MakeSpace) -> None:
        """Other draws may be asked for meanwhile: their calls go out, and their reading waits."""
        # Every other control makes two edits, as other draws do: a removal and an addition.
        asking = (self._ask(NOTHING, _CONTROL, x, 1 + x[1] % 2) for x in self.rounds(rounds))
        self.baselines, edited = await both(self.asker.baselines(), together(asking))
        plain = [
            Draw(at, hash(self._plain[at]), reply)
            for at, reply in enumerate(self.baselines)
            if reply
        ]
        draws = [*plain, *filter(None, edited)]
        space = await make_space([full_text(draw.reply) for draw in draws])
        settings = self.asker.prompt.settings
        expected = dict(enumerate(x.expected for x in settings.scenarios))
        observer = Observer(self.checks, draws, space, expected, settings.answer)
        await observer.calibrate()
        self.controls = await observer.observe(draws)
        self._observer.set_result(observer)

    async def draw(
        self, removal: Removal, series: str, wanted: Iterable[Slot], additions: int = 1
    ) -> Sample:
        """The replies that could be had. Each carries a control edit, so none is a repeat."""
        drawn, wanted = self._drawn[removal], list(wanted)
        new = [slot for slot in wanted if (series, slot) not in drawn]
        draws = await together(self._ask(removal, series, slot, additions) for slot in new)
        observer = await asyncio.shield(self._observer)
        observed = {
            (reply.scenario, reply.request): reply
            for reply in await observer.observe(filter(None, draws))
        }
        for slot, draw in zip(new, draws, strict=True):
            if draw and (found := observed.get((draw.scenario, draw.request))):
                drawn.setdefault((series, slot), found)
        return [drawn[series, slot] for slot in wanted if (series, slot) in drawn]

    async def draw_alike(self, removal: Removal, series: str, wanted: Iterable[Slot]) -> Sample:
        """Controls whose edit is about as large as this removal's. Removals share them."""
        edits = await asyncio.shield(self._edits)
        size = 1 + sum(max(len(text) / edits.length, 1) for text in self.edited_texts(removal))
        size = 2 * 4 ** round(math.log(size / 2, 4))  # 2, 8, 32 and so on
        return await self.draw(NOTHING, f"{series} {size}", wanted, additions=size)

    def edited_texts(self, removal: Removal) -> list[str]:
        return [self.asker.prompt.segments[index].text for index in sorted(removal)]

    def all_drawn(self, removal: Removal) -> Sample:
        drawn = self._drawn[removal]
        return [drawn[key] for key in sorted(drawn)]

    def plain_ablations(self, removal: Removal) -> list[Reply | None]:
        found = (
            self._drawn[removal].get((SCREEN, (scenario, 0))) for scenario in self.asker.scenarios
        )
        return [observation.reply if observation else None for observation in found]

    async def _version(self, removal: Removal) -> tuple[Asker, Removal, NeutralEdits]:
        """Whom to ask, what to take out of their prompt, and what may be added to it."""
        # All wait here, even those with no edit: the controls must stay ahead in the queue.
        return self.asker, removal, await asyncio.shield(self._edits)

    async def _ask(self, removal: Removal, series: str, slot: Slot, additions: int) -> Draw | None:
        scenario, draw = slot
        asker, removed, edits = await self._version(removal)
        is_plain, series = (series, draw) == (SCREEN, 0), self._prefix + series
        if self._plain.index(self._plain[scenario]) != scenario:
            series += f" copy {scenario}"  # A scenario that is listed twice gets its own replies.
        added = () if is_plain else edits.pick(f"{series} {sorted(removal)}", draw, additions)
        repeat = zlib.crc32(f"{series} {draw}".encode()) if self._prefix or not is_plain else 0
        put = tuple((index, self._instead) for index in removed) if self._instead else ()
        request = asker.request(Variant(removed, (*put, *added)), scenario, repeat)
        reply = await asker.reply(request)
        return Draw(scenario, hash(request), reply) if reply and not echoes(reply, added) else None


class VersionSampler(Sampler):
    """A removal stands for `version_for(removal)`. No draw is one that a run has asked for."""

    def __init__(
        self, asker: Asker, version_for: Callable[[Removal], Prompt], prefix: str = "version "
    ) -> None:
        """Another `prefix` gives other replies."""
        super().__init__(asker)
        self._prefix = prefix
        self._version_for = cache(version_for)
        self._preparing: dict[Removal, asyncio.Future[NeutralEdits]] = {}

    def edited_texts(self, removal: Removal) -> list[str]:
        old, new = (
            Counter(segment.text for segment in prompt.segments)
            for prompt in (self.asker.prompt, self._version_for(removal))
        )
        return [*(old - new).elements(), *(new - old).elements()]

    async def _version(self, removal: Removal) -> tuple[Asker, Removal, NeutralEdits]:
        if not removal:
            return await super()._version(removal)
        if removal not in self._preparing:
            preparing = asyncio.to_thread(lambda: NeutralEdits(self._version_for(removal)))
            self._preparing[removal] = asyncio.ensure_future(preparing)
        edits = await asyncio.shield(self._preparing[removal])
        return replace(self.asker, prompt=self._version_for(removal)), NOTHING, edits
