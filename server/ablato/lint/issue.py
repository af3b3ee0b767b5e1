"""What a check is given, and what it gives back."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from ablato.audit.claude import ClaudeSettings
from ablato.chat import Reply
from ablato.lint.drift import Drift
from ablato.prompt import Prompt
from ablato.results import RunResult
from ablato.rules import Rule
from ablato.text.spans import Location, Problem


class KnownReplies(Protocol):
    @property
    def replies(self) -> Mapping[str, Reply]:
        """By scenario name."""

    @property
    def is_current(self) -> bool: ...


@dataclass(frozen=True, slots=True)
class Companion:
    """A file that the host loads together with the prompt."""

    name: str
    prompt: Prompt


@dataclass(frozen=True)
class CheckInput:
    prompt: Prompt
    baselines: KnownReplies | None = None
    recorded: RunResult | None = None
    """The run that is saved beside the prompt."""
    claude: ClaudeSettings | None = None
    """For an agent's file, those of its project."""
    companions: tuple[Companion, ...] = ()

    @cached_property
    def drift(self) -> Drift | None:
        return Drift(self.prompt, self.recorded) if self.recorded else None

    @property
    def firm_rules(self) -> list[Rule]:
        """Those that hold for every reply: under no condition, and in no template block."""
        always_sent = (segment for segment in self.prompt.segments if not segment.conditional)
        rules = (
            *(r for segment in always_sent for r in segment.rules),
            *self.prompt.settings.rules,
        )
        return [rule for rule in rules if not rule.condition]


@dataclass(frozen=True, slots=True)
class Fix:
    title: str
    fixed_text: Callable[[], str | None]
    """The problem's whole file afterwards, or None if the fix turns out to be impossible.

    Put off, since most fixes are never asked for.
    """


@dataclass(frozen=True, slots=True)
class Issue:
    problem: Problem
    related: tuple[tuple[Location, str], ...] = ()
    fix: Fix | None = None


@dataclass(frozen=True, slots=True)
class Check:
    code: str
    find: Callable[[CheckInput], Iterator[Issue]]
