"""The table of all that was asked and seen. Rows are only ever added.

What is asked next depends on the rows alone, never on the order in which replies arrive. So a run
that was stopped asks for the same replies again, finds them stored, and goes on from there.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ablato.chat import Reply
from ablato.measure.features.distance import Embed, MakeSpace
from ablato.measure.features.echoes import Echoes
from ablato.measure.features.feature import Feature
from ablato.measure.features.observer import Observer
from ablato.measure.features.rules import pass_rates
from ablato.measure.subject import AS_WRITTEN, WHOLE, OutOfRepliesError, Subject, Variant
from ablato.measure.tasks import together

Cell = tuple[Variant, int]
"""A variant and the position of an input."""
_FIRST_FRESH_DRAW = 1000
_MOST_LOST = 0.25
"""Of a batch. More means that a cap was reached or the provider is down."""


@dataclass(frozen=True, slots=True, eq=False)
class Row:
    variant: Variant
    input: int
    draw: int
    reply: Reply
    features: frozenset[Feature]
    distance: float
    """The mean semantic distance to the input's baselines."""


class Evidence:
    def __init__(self, subject: Subject, make_space: MakeSpace, embed: Embed | None = None) -> None:
        """With `embed`, echoes are read too."""
        self.subject = subject
        self.observer = Observer(subject, make_space, embed and Echoes(subject.lines, embed))
        self.lost = 0
        """How many replies could not be had."""
        self._rows = defaultdict[int, list[Row]](list)
        self._asked = Counter[Cell]()
        self._asked_as_written: set[Cell] = set()
        self._fresh_draws = Counter[int]()

    def rows(self, variant: Variant, inputs: Iterable[int] | None = None) -> list[Row]:
        return [row for row in self.all_rows(inputs) if row.variant == variant]

    def all_rows(self, inputs: Iterable[int] | None = None) -> Iterator[Row]:
        return (
            row
            for at in (list(self._rows) if inputs is None else inputs)
            for row in self._rows.get(at, ())
        )

    async def fill(
        self, wanted: Iterable[tuple[Variant, int, int]], as_written: Iterable[Cell] = ()
    ) -> None:
        """Tops each variant and input up to so many replies. Earlier runs may have stored them."""
        draws = [(*cell, AS_WRITTEN) for cell in as_written if cell not in self._asked_as_written]
        self._asked_as_written.update(draw[:2] for draw in draws)
        self._asked.update(draw[:2] for draw in draws)
        for variant, at, count in wanted:
            asked = self._asked[variant, at]
            draws += [(variant, at, draw) for draw in range(asked + 1, count + 1)]
            self._asked[variant, at] = max(asked, count)
        await self._ask(draws)

    async def fresh(self, cells: Sequence[Cell]) -> list[Row | None]:
        """A reply to each that nothing has looked at, as a bet needs."""
        draws = []
        for variant, at in cells:
            self._asked[variant, at] += 1
            self._fresh_draws[at] += 1
            draws.append((variant, at, _FIRST_FRESH_DRAW + self._fresh_draws[at]))
        return await self._ask(draws)

    async def _ask(self, draws: Sequence[tuple[Variant, int, int]]) -> list[Row | None]:
        replies = await together(self.subject.ask(*draw) for draw in draws)
        usable = [
            (x, reply) for x, reply in zip(draws, replies, strict=True) if reply and reply.is_usable
        ]
        baselines = defaultdict(list)
        for (variant, at, _), reply in usable:
            if variant == WHOLE and not self.observer.knows(at):
                baselines[at].append(reply)
        if baselines:
            await self.observer.adopt(baselines)
        usable = [(draw, reply) for draw, reply in usable if self.observer.knows(draw[1])]
        readings = await self.observer.read([(draw[1], reply) for draw, reply in usable])
        rows = {
            draw: Row(*draw, reply, reading.features, reading.distance)
            for (draw, reply), reading in zip(usable, readings, strict=True)
        }
        for row in rows.values():
            self._rows[row.input].append(row)
        self.lost += replies.count(None)
        if replies.count(None) > _MOST_LOST * len(replies):
            raise OutOfRepliesError
        return [rows.get(draw) for draw in draws]


def inputs_named(evidence: Evidence, names: Iterable[str]) -> list[int]:
    positions = {input_.name: at for at, input_ in enumerate(evidence.subject.inputs)}
    return [positions[name] for name in dict.fromkeys(names) if name in positions]


def by_input(rows: Iterable[Row]) -> dict[int, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row.input].append(row)
    return dict(groups)


def pass_rates_in(rows: Iterable[Row]) -> dict[int, float]:
    """By the position of each rule's check."""
    return pass_rates(
        (feature.rule, row.input, feature.gained == "rule-passes")
        for row in rows
        for feature in row.features
        if feature.rule is not None
    )
