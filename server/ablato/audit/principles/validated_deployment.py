"""Gates before a change ships, changes to the rules included."""

from collections.abc import Iterator

from ablato.audit.claude import SETTINGS
from ablato.audit.directives import BEFORE, ban, must, order
from ablato.audit.parts import ConfigPart, Flaw
from ablato.audit.principle import CHECKERS, Principle, Signal, owners_of, running, undone
from ablato.audit.repository import Repository

_RUN = "run|execute|lance"
_CHECKS = r"(?:test|lint|check(?:s|er)?\b|\bevals?\b|\bci\b|pre-commit|quality|verifications)"
_BEFORE = (
    rf"{BEFORE}(?:commit|push|merg|ship|deplo|releas|submit|pr\b|pull request|prod"
    "|pouss|fusion|livr)"
)
_STAGING = r"\b(?:staging|pre-?prod\w*|recette)"


def _ci_checks(repository: Repository) -> Iterator[ConfigPart]:
    for job in repository.jobs:
        checks = running(job.steps, CHECKERS)
        if "review" in job.events:
            yield from undone(checks, job.filter_that_skips(list(repository.instructions)))
        elif "push" in job.events:
            place = job.config.place("on")
            cure = f"Add `pull_request` to the events at {place}."
            yield from undone(checks, Flaw(place, "it runs only after a merge", cure))


def _owned_rules(repository: Repository) -> Iterator[ConfigPart]:
    has_settings = repository.claude.value() != {}
    for name in (*repository.instructions, *[SETTINGS] * has_settings):
        yield from owners_of(repository, name)


PRINCIPLE = Principle(
    "P4",
    "Validated deployment",
    prose=(
        order(_RUN, rf"{_CHECKS}.{{0,80}}{_BEFORE}"),
        rf"{_BEFORE}.{{0,40}}{order(_RUN, _CHECKS)}",
        must(_CHECKS, r"\b(?:pass(?:es|er|ent)?|succeeds?|green|verte?s?)\b"),
        ban(
            "merg|deplo|ship|releas|push|commit|fusion|livr|pouss",
            rf"\b(?:without|until|unless|if|while|with|sans|si|tant que|avec) .{{0,30}}{_CHECKS}",
        ),
        ban("skip|bypass|disabl|contourn|desactiv", r"\bci\b|\bhooks?\b|pre-commit|failing test"),
        ban(r"\w", "--no-verify"),
        ban(
            "(?:direct )?(?:push|commit|pouss)",
            r"\b(?:to|on|sur) (?:the |la branche )?`?(?:main|master)\b(?<!force)",
        ),
        r"^(?:changes|edits|toute modification) (?:to|de|du) (?:this file|these rules|ce fichier"
        r"|ces regles|`?(?:claude|agents)\.md).{0,30}(?:review|pull request|relue|revue)",
        order("deploy|test|validate|verify|deploie|teste|valide", rf"{_STAGING}.{{0,60}}{_BEFORE}"),
        r"(?:changes?|modifications?) (?:\w+ )?(?:go(?:es)? through|passe\w* par) "
        r"(?:an? |une? )?(?:review|pull request|pr\b|merge request|revue)",
        order(
            f"{_RUN}|re-?run|relance", r"\beval.{0,50}(?:chang|modif).{0,20}(?:prompt|rule|regle)"
        ),
    ),
    signals=(
        Signal(
            "checks a change before it is merged",
            _ci_checks,
            "Run the tests, and `ablato check .`, in a CI job on `pull_request`.",
        ),
        Signal(
            "has changes to the agent's rules reviewed",
            _owned_rules,
            "Give the instruction files and `/.claude/` an owner in CODEOWNERS.",
        ),
        Signal("checks a commit", lambda repository: running(repository.commit_hooks, CHECKERS)),
    ),
    without_mechanism="Nothing checks a change, or a change to the rules, before it ships.",
    unseen="A check blocks a merge only under branch protection, and a commit hook can be skipped.",
)
