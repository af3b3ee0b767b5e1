"""Holds a repository against each principle."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from ablato.audit.directives import Directive, directives
from ablato.audit.parts import FilePlace, Flaw
from ablato.audit.principle import Principle
from ablato.audit.principles import PRINCIPLES
from ablato.audit.repository import Repository
from ablato.text.lines import LineIndex

State = Literal["reinforced", "partial", "missing"]
_MOST_RECOMMENDATIONS = 2


@dataclass(frozen=True)
class Support:
    kind: Literal["mechanism", "undone", "prose"]
    place: FilePlace
    text: str
    shows: str | None = None
    """What a mechanism does, or would."""
    flaw: Flaw | None = None


@dataclass(frozen=True)
class Assessment:
    principle: Principle
    state: State
    evidence: tuple[Support, ...]
    ignored: tuple[Support, ...]
    """Prose that a run found the model to ignore. It does not count."""
    gap: str
    recommendations: tuple[str, ...]


@dataclass(frozen=True)
class Audit:
    instructions: tuple[str, ...]
    assessments: tuple[Assessment, ...]
    problems: tuple[tuple[FilePlace, str], ...]
    """What could not be read."""


@dataclass(frozen=True)
class _Sentence:
    directive: Directive
    evidence: Support
    is_ignored: bool


def assess(repository: Repository, ignored: Mapping[str, Collection[int]]) -> list[Assessment]:
    """`ignored` holds the positions of the segments with that verdict, by instruction file."""
    sentences = list(_sentences(repository, ignored))
    return [_assess(principle, repository, sentences) for principle in PRINCIPLES]


def _sentences(
    repository: Repository, ignored: Mapping[str, Collection[int]]
) -> Iterator[_Sentence]:
    for name, prompt in repository.instructions.items():
        lines = LineIndex(prompt.text)
        for directive in directives(prompt):
            text = " ".join(prompt.text[directive.start : directive.end].split())
            evidence = Support("prose", FilePlace(name, lines.line(directive.start)), text)
            yield _Sentence(directive, evidence, directive.position in ignored[name])


def _assess(principle: Principle, repository: Repository, sentences: list[_Sentence]) -> Assessment:
    pattern = re.compile("|".join(principle.prose), re.IGNORECASE)
    said = [sentence for sentence in sentences if pattern.search(sentence.directive.wording)]
    prose = [sentence.evidence for sentence in said if not sentence.is_ignored]
    ignored = [sentence.evidence for sentence in said if sentence.is_ignored]
    found = dict.fromkeys(
        Support(
            "undone" if part.flaw else "mechanism", part.place, part.text, signal.shows, part.flaw
        )
        for signal in principle.signals
        for part in signal.find(repository)
    )
    working = [evidence for evidence in found if not evidence.flaw]
    undone = [evidence for evidence in found if evidence.flaw]
    flaws = [evidence.flaw for evidence in undone if evidence.flaw]
    covered = {evidence.shows for evidence in found}
    advice = [
        signal.advice
        for signal in principle.signals
        if signal.advice and signal.shows not in covered
    ]
    return Assessment(
        principle,
        "reinforced" if working else "partial" if undone or prose else "missing",
        (*working, *undone, *prose),
        tuple(ignored),
        principle.unseen if working else _gap(principle, flaws, bool(prose), bool(ignored)),
        tuple(dict.fromkeys([*(flaw.cure for flaw in flaws), *advice]))[:_MOST_RECOMMENDATIONS],
    )


def _gap(principle: Principle, flaws: list[Flaw], is_said: bool, is_ignored: bool) -> str:
    if flaws:
        return f"A mechanism is there, but {flaws[0].why} ({flaws[0].place})."
    if is_said:
        return f"This is a convention, not a mechanism. {principle.without_mechanism}"
    if is_ignored:
        return f"It is asked for in words that a run found ignored. {principle.without_mechanism}"
    return principle.without_mechanism
