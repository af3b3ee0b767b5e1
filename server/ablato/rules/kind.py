"""What every kind of rule must say about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from ablato.chat import Reply
from ablato.rules.values import ValueType

Axis = Literal["structural", "behavioural", "semantic"]
AXES: tuple[Axis, ...] = ("structural", "behavioural", "semantic")

Check = Callable[[Any, Reply], bool | None]
"""Holds a rule's value against a reply. None: it does not apply, or the reply cannot show it."""


@dataclass(frozen=True, slots=True)
class Kind:
    name: str
    axis: Axis
    value_type: ValueType
    label: str
    """The inlay hint, with `{}` for the value and `(s)` for a plural."""
    demand: str
    """Completes "The reply must", with `{}` for the value and `(s)` for a plural."""
    check: Check
    is_ban: bool = False
    reads_text: bool = True

    @property
    def summary(self) -> str:
        """One line of help."""
        demand = self.demand.replace("(s)", "s").format(self.value_type.placeholder)
        return f"The reply must {demand}."

    @property
    def value_schema(self) -> Mapping[str, Any]:
        return self.value_type.schema


def unless_cut(passed: bool, reply: Reply) -> bool | None:
    """For what a reply must hold: the part lost at the token limit might have held it."""
    return None if reply.truncated and not passed else passed
