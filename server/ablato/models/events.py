"""What a run reports while it waits for a model."""

from collections.abc import Callable
from dataclasses import dataclass

from ablato.results import Calls


@dataclass(frozen=True, slots=True)
class Answered:
    """One more distinct request was answered, found in the store or given up."""

    calls: Calls


@dataclass(frozen=True, slots=True)
class Loading:
    """A wait, as for the embedded model. A download counts bytes; other steps do not count."""

    label: str
    done: int
    total: int | None


Event = Answered | Loading
OnEvent = Callable[[Event], None]


@dataclass(frozen=True)
class Progress:
    label: str
    done: int
    total: int | None
    in_bytes: bool = False
    found: frozenset[int] = frozenset()
    """The segments that have proved needed so far."""


OnProgress = Callable[[Progress], None]
