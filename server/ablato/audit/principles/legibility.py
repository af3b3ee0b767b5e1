"""Decisions and reports that a person can follow."""

from collections.abc import Iterator

from ablato.audit.directives import must, order
from ablato.audit.parts import ConfigPart
from ablato.audit.principle import Principle, Signal, running
from ablato.audit.repository import Repository

_MESSAGE_CHECKS = (
    r"commitlint|gitlint|commitizen|\bcz check|conventional-(?:pre-)?commit|semantic-pull-request"
    r"|changelog-enforcer|towncrier check|\bdanger (?:ci|pr)\b"
    r"|pr-(?:description|body)-?(?:check|lint)"
)
_OWN_WORK = (
    r"(?:your|each|every|tes|vos|ton|votre|chaque) (?:\w+ )?"
    r"(?:reasoning|decisions?|changes|choices?|assumptions|raisonnement|choix|modifications|hypotheses)"
    r"|(?:what|why) you (?:did|changed|chose|made)|what (?:was )?changed"
    r"|the (?:changes (?:you )?made|reasoning behind|action you are about to)"
    r"|(?:design|architectur\w+) decisions|decisions d'architecture|your plan|(?:ton|votre) plan"
    r"|ce qu[ei] .{0,10}(?:fait|change)|le pourquoi"
)
_DESCRIPTIONS = (
    r"commit (?:messages?|bod)|(?:pr|pull request) descriptions?|messages? de commit"
    r"|descriptions? de (?:la )?(?:pr|mr)\b"
)


def _demanded_reports(repository: Repository) -> Iterator[ConfigPart]:
    for hook in repository.claude.hooks("Stop", "SubagentStop"):
        blocks = hook.holds(r"exit\W{1,2}2\b|\bblock\b") and not hook.is_in_background
        if blocks and hook.holds(r"summary|rationale|decision.log"):
            yield hook


PRINCIPLE = Principle(
    "P9",
    "Legibility",
    prose=(
        order(
            "explain|justify|state|describe|summari[sz]e|report|list|outline|document|record"
            "|explique|justifie|resume|indique|decris|decrivez|documente",
            _OWN_WORK,
        ),
        order(
            "end|finish|close|termine",
            r"(?:with|par) (?:an?|un) (?:\w+ )?(?:summary|resume) (?:\w+ )?"
            r"(?:of|de)s? (?:what|the changes|ce qu|modif)",
        ),
        order(
            "use|follow|write|utilise|respecte|suis",
            r"conventional commits?|commits? conventionnels?",
        ),
        order(
            "write|redige|ecris",
            r"(?:clear|descriptive) commit messages|messages? de commit clairs?",
        ),
        must(_DESCRIPTIONS, r"\b(?:expl|say|state|descri|cover|summar|why|pourquoi|indiqu|decri)"),
        order("explain|say|describe|explique|decris|decrivez", _DESCRIPTIONS),
        order(
            "write|redige|ecris",
            r"(?:reports?|summar|comptes? rendus?).{0,20}(?:plain|simple|clair)",
        ),
        order(
            "tell|say|report|signale|dis|dites",
            "(?:could not|couldn't|did not) (?:verify|test)|pas (?:pu )?(?:ete )?(?:verifi|test)",
        ),
    ),
    signals=(
        Signal(
            "checks how a change is described",
            lambda repository: running(repository.gates, _MESSAGE_CHECKS),
            "Check commit messages or pull request titles in CI, as with commitlint.",
        ),
        Signal(
            "demands a report",
            _demanded_reports,
            "Add a `Stop` hook that exits with 2 until the agent has written a summary.",
        ),
    ),
    without_mechanism="Nothing makes the agent leave an account that a person can follow.",
    unseen="A check can demand a form, but not that the account is clear or true.",
)
