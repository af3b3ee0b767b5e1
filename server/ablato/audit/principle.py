"""What a principle is made of, and the signals that several of them share."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from ablato.audit.parts import ConfigPart, Flaw
from ablato.audit.permissions import matches_path
from ablato.audit.repository import Repository

CHECKERS = (
    r"(?<![\w.-])(?:pytest|tox|nox|unittest|jest|vitest|mocha|rspec|phpunit|ctest|bats"
    r"|ruff(?![ -]format)|mypy|pyright|flake8|pylint|eslint|tsc|golangci-lint|shellcheck|clippy"
    r"|pre-commit[ /](?:run|action)|lint-staged|ablato[ -](?:check|audit|run)|promptfoo\S* eval"
    r"|(?:npm|pnpm|yarn|bun|deno|make|just|task|cargo|go|dotnet|mvnw?|gradlew?|mix|swift)"
    r"(?: run| -\S+){0,3} (?:test|lint|check|verify|vet|typecheck|ci(?<!npm ci)))"
    r"|^(?:(?:ba)?sh |\./)\S{0,60}\b(?:tests?|lint|checks?|ci)\b"
)
"""Commands that test or lint."""


@dataclass(frozen=True)
class Signal:
    shows: str
    """What such a mechanism does: `scans for secrets`."""
    find: Callable[[Repository], Iterable[ConfigPart]]
    advice: str | None = None
    """How to add one."""


@dataclass(frozen=True)
class Principle:
    id: str
    name: str
    prose: tuple[str, ...]
    """Patterns for a `Directive`'s wording."""
    signals: tuple[Signal, ...]
    without_mechanism: str
    """The gap where there is none."""
    unseen: str
    """The gap that is left where there is one."""


def running(parts: Iterable[ConfigPart], pattern: str) -> Iterator[ConfigPart]:
    return (part for part in parts if part.runs(pattern))


def undone(parts: Iterable[ConfigPart], flaw: Flaw | None) -> Iterator[ConfigPart]:
    return (replace(part, flaw=part.flaw or flaw) for part in parts)


def owners_of(repository: Repository, name: str) -> Iterator[ConfigPart]:
    """The last line that matches decides, and one that names nobody leaves the file unowned."""
    lines = [part for part in repository.owners if matches_path(part.text.split()[:1], name)]
    owned = [part for part in lines if re.search(r"^\S+\s+\S*@\w", part.text)]
    if owned and owned[-1] is lines[-1]:
        yield owned[-1]
    elif owned:
        place = lines[-1].place
        flaw = Flaw(place, f"a later line leaves {name} unowned", f"Name an owner at {place}.")
        yield replace(owned[-1], flaw=flaw)
