"""Each action tied to an agent, and to whom it acts for."""

from collections.abc import Iterator

from ablato.audit.directives import DO, ban, must, order
from ablato.audit.parts import ConfigPart
from ablato.audit.principle import Principle, Signal
from ablato.audit.repository import Repository

_TRAILERS = r"co-authored-by|signed-off-by|assisted-by|on-behalf-of|requested-by|trailer\b"
_PROOFS = r"verify-commit|%G\?|\bgitsign\b|\bdco\b|sign-?off|signed-commits"
_OWN_IDENTITY = (
    r"(?:bot|own|dedicated|agent's) (?:\w+ )?(?:account|identity)|your agent name"
    r"|compte (?:dedie|d[eu] (?:bot|l'agent))|propre (?:identite|compte)|nom d(?:e l)?'agent"
)
_DECLARE = "label|tag|mark|disclose|state|say|note|mention|prefix|indique|signale|mentionne|precise"
_MACHINE_MADE = (
    r"\b(?:ai|agent|bot)[ -](?:generated|assist|authored|written)"
    r"|(?:written|generated|made|opened) by (?:an? )?(?:ai|agent)\b"
    r"|\bpar (?:une? |l')(?:ia|agent)\b"
)


def _attribution(repository: Repository) -> Iterator[ConfigPart]:
    claude = repository.claude
    if claude.value("attribution", "commit"):
        yield claude.setting("attribution", "commit")
    elif claude.value("includeCoAuthoredBy") is True and claude.value("attribution") is None:
        yield claude.setting("includeCoAuthoredBy")
    for name in ("GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME"):
        if claude.value("env", name):
            yield claude.setting("env", name)


def _checked_authorship(repository: Repository) -> Iterator[ConfigPart]:
    for part in repository.gates:
        is_check = part.holds(_TRAILERS) and part.holds(r"\bgrep\b|interpret-trailers|pattern")
        if (is_check and not part.holds(r"\bsed\b|grep -\w*v|^(?:if )?! ")) or part.runs(_PROOFS):
            yield part


PRINCIPLE = Principle(
    "P2",
    "Traceable identity",
    prose=(
        order("add|include|append|end|sign|use|ajoute|signe|termine|inclu\\w+", _TRAILERS),
        rf"commits?\b.{{0,30}}\b(?:must|doi\w+) (?!not|never).{{0,40}}(?:{_TRAILERS}|be signed)",
        order("sign|signe", r"\bcommits?\b"),
        order("identify|identifie", r"\b(?:yourself|toi|vous)\b"),
        order(
            "state|say|name|record|include|add|tag|indique|precise|mentionne",
            r"on (?:whose )?behalf|identifiant de session|who (?:asked|requested)"
            r"|(?:agent|session)(?:'s)? (?:name|id)\b"
            r"|(?:pour le compte|au nom) de qui|nom de l'agent",
        ),
        ban("impersonat|usurp"),
        ban(
            "commit|push|post|act|sign",
            r"(?:under|as|sous) .{0,30}(?:name|identity|\bnom\b|identite)",
        ),
        order(rf"{DO}|commit|commite|push|pousse|sign|signe|act|authenticate", _OWN_IDENTITY),
        order(_DECLARE, _MACHINE_MADE),
        must(_MACHINE_MADE, "label|tag|mark|disclos|signal|identifi|etiquet|marqu"),
        order(_DECLARE, r"(?:which|quel) (?:agent|model)|a la demande de qui"),
    ),
    signals=(
        Signal(
            "names the agent in its commits",
            _attribution,
            "Set `attribution.commit` in .claude/settings.json to a trailer that names the agent.",
        ),
        Signal(
            "checks who made a commit",
            _checked_authorship,
            "Have CI fail on a commit that lacks the trailer or a signature.",
        ),
    ),
    without_mechanism="Nothing ties a change to the agent that made it, or to whom it acted for.",
    unseen="Only commits are marked. The accounts and tokens that the agent uses are not visible.",
)
