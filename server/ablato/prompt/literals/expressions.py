"""The places in a source file where a string is made."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ablato.prompt.literals.steps import DEDENTING, Step


class Operand(NamedTuple):
    """One of the things that an expression adds up."""

    start: int
    end: int
    is_variable: bool = False


@dataclass(frozen=True, slots=True)
class Expression:
    name: str
    start: int
    end: int
    operands: tuple[Operand, ...]
    """None of them where code assembles the value in a way that cannot be read."""
    steps: tuple[Step, ...] = ()
    """In the order in which they run."""
    is_raw: bool = False

    @property
    def filling(self) -> Step | None:
        return next((step for step in self.steps if step.fills), None)

    @property
    def dedenting(self) -> str | None:
        return next((step.name for step in self.steps if step.name in DEDENTING), None)


@dataclass(frozen=True, slots=True)
class Language:
    is_python: bool
    expressions: Callable[[str], list[Expression] | None]
    """The named values and the strings of a file. None where it does not parse."""


def numbered(expressions: list[Expression]) -> list[Expression]:
    """In the file's order. The second with a name is `name-2`."""
    seen: Counter[str] = Counter()
    named = []
    for found in sorted(expressions, key=lambda expression: expression.start):
        seen[found.name] += 1
        suffix = f"-{seen[found.name]}" * (seen[found.name] > 1)
        named.append(replace(found, name=found.name + suffix))
    return named
