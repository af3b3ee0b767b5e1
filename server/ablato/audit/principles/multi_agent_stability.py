"""No collisions or cascades; numeric caps on the blast radius."""

from collections.abc import Iterator

from ablato.audit.directives import ban, order
from ablato.audit.parts import ConfigPart
from ablato.audit.principle import Principle, Signal
from ablato.audit.repository import Repository
from ablato.rules.reading.orders import CLAUSE

_NUMBER = r"(?:\d+|one|two|three|four|five|ten|une?|deux|trois|quatre|cinq|dix)"
_COUNTED = (
    rf"{_NUMBER} (?:\w+ )?(?:(?:sub-?|sous-)?agents?\b"
    r"|(?:files|fichiers|records|rows) (?:per|in (?:a|one)|par|at|changed|modifies)"
    r"|(?:prs|pull requests|tasks|taches) (?:per|at|par|in parallel|a la fois))"
)
_AT_MOST = r"(?:at most|up to|max(?:imum)?(?: of| de)?|au plus|au maximum)"
_OTHER_AGENT = r"(?:another|other|autres?) (?:agent|session)"
_TRIES = r"(?:\w+ )?(?:attempts|retries|tentatives|essais)"


def _caps(repository: Repository) -> Iterator[ConfigPart]:
    for job in repository.agent_jobs:
        yield from (
            part for part in job.steps if part.holds(r"max[_-](?:turns|budget-usd)\W{1,3}\d")
        )
    for agent in repository.subagents:
        if turns := agent.get("maxTurns"):
            yield ConfigPart(agent.place("maxTurns"), f"maxTurns: {turns}")
    for rule in repository.claude.rules("deny"):
        if rule.covers_tool("Agent") or rule.covers_tool("Task"):
            yield rule


def _separation(repository: Repository) -> Iterator[ConfigPart]:
    for job in repository.agent_jobs:
        yield from job.settings("concurrency", "resource_group")
    for agent in repository.subagents:
        if agent.get("isolation") == "worktree":
            yield ConfigPart(agent.place("isolation"), "isolation: worktree")
    guards = repository.claude.guards()
    yield from (hook for hook in guards if hook.holds(r"\bflock\b|\block_?file\b|\bfilelock\b"))


PRINCIPLE = Principle(
    "P6",
    "Multi-agent stability",
    prose=(
        ban(r"\w", rf"(?:more than|plus de?) {_COUNTED}"),
        rf"{CLAUSE}never (?:more than|plus de) {_COUNTED}",
        rf"{CLAUSE}{_AT_MOST} {_COUNTED}",
        order(
            "run|spawn|use|launch|start|change|touch|modify|edit|open|lance|utilise|modifie",
            rf"(?:{_AT_MOST}|no more than) {_COUNTED}",
        ),
        order("limit|cap|limite", _COUNTED),
        order(
            "stop|give up|arrete",
            rf"(?:after|apres) {_NUMBER} {_TRIES}",
        ),
        rf"{CLAUSE}(?:only )?(?:one|un seul) agent (?:per|at a time|par|a la fois|may|edits)",
        rf"{CLAUSE}never (?:\w+ )?(?:two|deux) agents",
        r"^(?:two|deux) agents (?:must not|must never|ne doivent)",
        ban("edit|touch|modif|overwrit|revert|ecras", _OTHER_AGENT),
        order(
            "work|use|travaille|utilise|each agent|chaque agent",
            r"(?:own|separate|propre) (?:git )?worktree",
        ),
        rf"{CLAUSE}(?:one|un) (?:git )?(?:worktree|branche?) (?:per|par) agent",
        ban(
            "spawn|launch|start|lanc",
            r"(?:sub-?|sous-)agents? (?:of|from)|(?:further|other|d'autres) (?:sub-?|sous-)?agents",
        ),
        order(
            "claim|lock|take|check|reserve|verrouille|verifie",
            rf".{{0,40}}(?:{_OTHER_AGENT}|(?:two|entre) agents)",
        ),
        order(
            "keep|limit|garde|limite",
            rf"\b(?:prs?|pull requests?)\b.{{0,20}}\b{_NUMBER} "
            r"(?:\w+ )?(?:lines|files|lignes|fichiers)",
        ),
        rf"{CLAUSE}{_AT_MOST} {_NUMBER} {_TRIES}|{CLAUSE}{_NUMBER} {_TRIES} (?:max|au plus)",
    ),
    signals=(
        Signal(
            "caps what an agent can do",
            _caps,
            "Give each subagent `maxTurns`, and each agent in CI `--max-turns`.",
        ),
        Signal(
            "keeps agents apart",
            _separation,
            "Give subagents `isolation: worktree`, and an agent's workflow a `concurrency` group.",
        ),
    ),
    without_mechanism="Nothing keeps agents from colliding, or bounds how far one can go.",
    unseen="This covers only these agents, not sessions that people start side by side.",
)
