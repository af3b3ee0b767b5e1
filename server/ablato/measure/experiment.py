"""The one experiment: sweep and blame take turns until nothing tells two prompts apart.

A line is *needed* once blame has found it, and *open* until then. The *bare* prompt has no open
line. If an input gets the same reply from the bare prompt as from the whole one, it needs none of
the open lines, so one pair of replies serves them all. If it does not, it is a *witness*: blame
finds the line behind it, that line returns to the bare prompt, and the witness is swept again.
"""

from collections.abc import Iterable, Sequence

from ablato.measure.blame import Blame
from ablato.measure.evidence import Evidence
from ablato.measure.leads import Lead
from ablato.measure.policy import Design
from ablato.measure.subject import OnFound, Variant
from ablato.measure.sweep import Sweeper

_MOST_FRUITLESS = 3
"""Searches that find no line. Such changes belong to many lines together, and cost much: after
so many, wording is no longer followed, and after twice as many, nothing is searched for."""


class Experiment:
    def __init__(
        self,
        evidence: Evidence,
        lines: Iterable[int],
        design: Design,
        on_found: OnFound = lambda _line: None,
    ) -> None:
        self.evidence, self.design, self.lines = evidence, design, frozenset(lines)
        self.blame = Blame(evidence, self.lines, on_found)
        self.bare: Variant | None = None
        """The variant that the shared inputs were settled on. It lacks every open line."""
        self.swept: set[int] = set()
        """The inputs that have nothing more to tell."""
        self.unexplained: list[Lead] = []
        """Changes that no single line was found for."""
        self.suspected: set[int] = set()
        """Lines that stood out in a search for those, but not enough."""
        self._fruitless = 0

    @property
    def open(self) -> Variant:
        return self.lines.difference(self.blame.needed)

    @property
    def new(self) -> list[int]:
        """The open lines that no earlier run has cleared."""
        known = self.design.known
        cleared = (x for x in known if known[x].verdict in ("unused", "untested", "ignored"))
        return sorted(self.open.difference(cleared))

    async def settle_shared(self) -> None:
        """With enough replies to bound every steady decision."""
        shared = self.evidence.subject.shared
        await self.settle(shared, self.design.rounds(len(shared)))
        self.bare = self.open

    async def settle(self, inputs: Sequence[int], rounds: int = 1) -> None:
        """Ends when each input is quiet, or its change cannot be blamed on any line."""
        waiting = list(inputs)
        while self.open and waiting:
            reads_wording = bool(self.new) and self._fruitless < _MOST_FRUITLESS
            sweeper = Sweeper(
                self.evidence, self.open, self.design.bound, self.unexplained, reads_wording
            )
            found = await sweeper.sweep(waiting, rounds)
            if rounds == 1:
                self.swept.update(set(waiting) - set(found.inputs))
                waiting = found.inputs
            if not found.leads:
                break
            await self._explain(found.leads)
        self.swept.update(waiting)

    async def _explain(self, leads: Sequence[Lead]) -> None:
        """A weak cause may need a second search, which is worth it if a line stood out."""
        open_, hopefuls = self.open, list[int]()
        for _ in range(2 if self._fruitless < 2 * _MOST_FRUITLESS else 0):
            hopefuls = await self.blame.search(leads, open_)
            if self.open != open_:
                return
            if not hopefuls:
                break
        self._fruitless += 1
        self.unexplained += leads
        self.suspected.update(hopefuls)
