"""Defined points where a person decides, scaled to the risk."""

from collections.abc import Iterator

from ablato.audit.directives import ban, must, order
from ablato.audit.parts import ConfigPart
from ablato.audit.principle import Principle, Signal, owners_of, running
from ablato.audit.repository import Repository
from ablato.rules.reading.orders import CLAUSE

_CONSENT = (
    r"(?:\w+(?:'s)? |l'){0,3}(?:approval|approbation|confirm|permission\b|consent|sign-off"
    r"|go-ahead|feu vert|accord\b|autorisation|validation (?:humaine|d'un humain)|human review)"
)
_ASK = "ask|get|obtain|wait|request|seek|demande|attends|attendez|attendre|obtiens|obtenez|obtenir"
_MOST_OWNER_LINES = 50
"""Each is held against all the others, and a large repository has thousands."""


def _questions(repository: Repository) -> Iterator[ConfigPart]:
    claude = repository.claude
    yield from claude.rules("ask")
    yield from (hook for hook in claude.guards() if hook.holds(r"""["']ask\\?["']"""))
    if claude.value("permissions", "defaultMode") == "plan":
        yield claude.setting("permissions", "defaultMode")


def _reviewers(repository: Repository) -> Iterator[ConfigPart]:
    for line in repository.owners[-_MOST_OWNER_LINES:]:
        example = line.text.split()[0].strip("/").replace("*", "x") or "x"
        yield from owners_of(repository, f"{example}/x" if line.holds(r"^\S+/\s") else example)


PRINCIPLE = Principle(
    "P10",
    "Human oversight",
    prose=(
        order(_ASK, rf"\b{_CONSENT}"),
        rf"{CLAUSE}(?:ask|(?:check|confirm) with|confirm|consult|demande[rz]?)"
        r"(?: me| us| the \w+| an? (?:human|maintainer)|-moi| a l'\w+)? (?:before|first|avant)\b",
        rf"{CLAUSE}(?:never|stop|wait)\b.{{0,60}}"
        r"(?:(?:until|unless) (?:\w+ ){0,3}(?:confirm|approv)"
        r"|unless (?:i|the user) (?:\w+ )?(?:ask|say|tell)|sans que l'utilisateur)",
        ban(r"\w", rf"(?:without|sans) (?:(?:first )?asking|demander|{_CONSENT})"),
        r"(?:requires?|needs?|necessite\w*|exige\w*) (?:\w+ ){0,2}"
        r"(?:(?:human|user|maintainer)(?:'s)? (?:approval|review|confirmation|sign-off)"
        r"|(?:validation|approbation|revue) humaine)",
        r"(?:must be|doi\w+ etre) (?:approv|review|confirm|valid|approuv|relu)\w+ (?:by|par) "
        r"(?:\w+ )?(?:huma|person|maintainer|user)",
        rf"{CLAUSE}(?:stop and ask|arrete-toi et demande)\b",
        must(
            r"^(?:an? (?:human|maintainer)|un (?:humain|mainteneur))",
            "review|approv|approuv|valid|reli",
        ),
        order("escalate", r"to (?:a|the) (?:human|user|maintainer|on-call|owner|team)"),
        r"^(?:only an? (?:human|person|maintainer)|seule? un (?:humain|mainteneur)) "
        "(?:may|can|peut)",
        r"^(?:(?:if|when) (?:in doubt|unsure)|en cas de doute).{0,40}"
        + order("ask|demande|pose la question", ""),
    ),
    signals=(
        Signal(
            "asks a person first",
            _questions,
            "Add risky commands, such as `Bash(git push *)`, to `permissions.ask` in "
            ".claude/settings.json.",
        ),
        Signal("names who must review", _reviewers, "Name a reviewer for each path in CODEOWNERS."),
        Signal(
            "waits for an approval",
            lambda repository: running(repository.steps, "manual-approval"),
        ),
    ),
    without_mechanism="The agent itself decides when to ask a person.",
    unseen="Owners bind only under branch protection, and nothing shows who answers a prompt.",
)
