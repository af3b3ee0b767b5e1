"""All that the experiment knows of what it measures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ablato.chat import Reply
from ablato.results import Reason
from ablato.rules import Rule

Variant = frozenset[int]
"""The lines that are dropped, by position."""
OnFound = Callable[[int], None]
"""Hears of each line that proves needed, while the run goes on."""
WHOLE: Variant = frozenset()
AS_WRITTEN = 0
"""The draw that carries no neutral edit."""


class OutOfRepliesError(Exception):
    """The experiment ends here, with the rows that it has."""


@dataclass(frozen=True)
class Line:
    """A segment, as the experiment sees it."""

    text: str
    wording: str
    """As the model reads it, on one line."""
    rules: tuple[Rule, ...] = ()
    is_guard: bool = False
    """A ban, a limit, a condition or a secret: it exists for the rare case."""
    doubt: Reason | None = None
    """Why a few inputs cannot be trusted to call for it. None if it is general, or a plain rule."""


@dataclass(frozen=True)
class Input:
    name: str
    text: str
    """What the user said last."""
    rules: tuple[Rule, ...] = ()
    expected: object = field(default=None, hash=False)
    logged_reply: str = ""
    next_tools: tuple[str, ...] = ()
    """Those that the log shows to be called next."""
    is_draft: bool = False


class Subject(Protocol):
    @property
    def lines(self) -> Sequence[Line]: ...

    @property
    def inputs(self) -> Sequence[Input]: ...

    @property
    def shared(self) -> Sequence[int]:
        """The few inputs that get many replies."""

    @property
    def pool(self) -> Sequence[int]:
        """Where the user has many inputs, all of them in a random order, the shared ones first."""

    @property
    def rules(self) -> Sequence[Rule]:
        """Those that hold for every input."""

    @property
    def answer(self) -> str | None:
        """The part of a reply that is held against `Input.expected`."""

    async def ask(self, variant: Variant, input_: int, draw: int) -> Reply | None:
        """Each draw has a neutral edit of its own, and asking it again gives the same reply.

        None is a reply that could not be had.
        """

    async def draft(self, lines: Sequence[int]) -> dict[int, list[int]]:
        """Adds inputs that should call for these lines, and gives those drafted with each."""

    def opposed(self, lines: Sequence[int]) -> "tuple[Subject, list[int]]":
        """A subject whose variants turn lines into their opposites, and the lines that have one."""
