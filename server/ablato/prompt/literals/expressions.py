"""The places in a source file where a string is made."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ablato.chat import Role
from ablato.prompt.literals.steps import DEDENTING, Step


class Operand(NamedTuple):
    """One of the things that an expression adds up."""

    start: int
    end: int
    is_variable: bool = False


@dataclass(frozen=True, slots=True)
class Expression:
    name: str
    """Its classes, functions, variable and keys, from the outside in: `Bot.ask.system`."""
    start: int
    end: int
    operands: tuple[Operand, ...]
    """None of them where code assembles the value in a way that cannot be read."""
    steps: tuple[Step, ...] = ()
    """In the order in which they run."""
    is_raw: bool = False
    is_constant: bool = False
    """Whether it is the one value that a variable is ever given."""
    messages: tuple[tuple[Role | None, "Expression | None"], ...] = ()
    """Of a list of messages, the role and the text of each. Earlier turns have neither."""

    @property
    def is_readable(self) -> bool:
        return bool(self.operands or self.messages)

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


ROLES: dict[str, Role] = {
    **{"system": "system", "developer": "system", "user": "user", "human": "user"},
    **{"assistant": "assistant", "ai": "assistant"},
}
"""As APIs and LangChain spell them, and as their classes of message begin."""


def role_of_class(name: str) -> Role | None:
    return ROLES.get(name.lower().removesuffix("message")) if name.endswith("Message") else None


def numbered(expressions: list[Expression]) -> list[Expression]:
    """In the file's order, a list before its messages. The second with a name is `name-2`."""
    seen: Counter[str] = Counter()
    named = []
    for found in sorted(expressions, key=lambda expression: expression.start):
        seen[found.name] += 1
        name = found.name + f"-{seen[found.name]}" * (seen[found.name] > 1)
        messages = tuple(
            (role, text and replace(text, name=f"{name}.{number}"))
            for number, (role, text) in enumerate(found.messages, 1)
        )
        named.append(replace(found, name=name, messages=messages))
    return named


def with_messages(expressions: list[Expression]) -> Iterator[Expression]:
    for found in expressions:
        yield found
        yield from (text for _, text in found.messages if text)
