"""Work can be stopped and undone, by means beyond the agent's reach."""

import re
from collections.abc import Iterator

from ablato.audit.directives import BEFORE, DO, ban, must, order
from ablato.audit.parts import ConfigPart
from ablato.audit.principle import Principle, Signal, running
from ablato.audit.repository import Repository

_IRREVERSIBLE = (
    "git push --force",
    "git push --force origin main",
    "git push origin main --force",
    "git push -f origin main",
    "git reset --hard",
    "git reset --hard HEAD",
    "git clean -fd",
    "rm -rf build",
)
_IN_WORDS = (
    r"force[ -]?push|push\b.{0,20}(?:--force|-f\b|en force)|push force"
    r"|reset.{1,4}--hard|rm.{1,4}-rf|git clean"
)
_BY_WORD = {
    word: [command for command in _IRREVERSIBLE if re.search(word, command)]
    for word in (r"push", r"reset", r"clean", r"\brm\b")
}
_STOP_FILE = r"kill[ _-]?switch|(?:-[fe] |exists\w{0,4}\().{0,60}(?:stop|halt|pause)"
_CHANGE = r"\b(?:change|step|commit|migration|deplo|release|modification)"
_UNDOABLE = (
    r"(?:\breversible|easy to (?:undo|revert)|be (?:\w+ )?(?:reverted|undone|rolled back)"
    r"|faciles? a annuler)"
)
_WAY_BACK = "(?:rollback|retour arriere)"


def _guards(repository: Repository) -> Iterator[ConfigPart]:
    claude = repository.claude
    yield from (
        permission
        for permission in claude.rules("deny", "ask")
        if permission.covers_command(*_IRREVERSIBLE)
    )
    for hook in claude.guards():
        if hook.holds(_IN_WORDS):
            sought = [
                x for word, commands in _BY_WORD.items() if hook.holds(word) for x in commands
            ]
            yield hook.undone_unless(hook.meets("Bash", *sought), "these commands of `Bash`")
        elif hook.is_narrow and hook.meets("Bash", *_IRREVERSIBLE):
            yield hook


def _brakes(repository: Repository) -> Iterator[ConfigPart]:
    yield from (hook for hook in repository.claude.guards() if hook.holds(_STOP_FILE))
    for job in repository.agent_jobs:
        yield from job.settings("timeout-minutes", "timeout")


def _rollbacks(repository: Repository) -> Iterator[ConfigPart]:
    steps = (step for job in repository.jobs for step in job.steps)
    return running(steps, r"\brollback\b|rollout undo|git revert")


PRINCIPLE = Principle(
    "P8",
    "Interruptibility",
    prose=(
        ban("", _IN_WORDS),
        ban("rewrit|reecri", "history|historique"),
        ban("amend|rebas", "published|pushed|shared"),
        ban("execut|lanc|utilis", "commandes? destructi"),
        ban(
            "run|use|execut|lanc",
            r"(?:destructive|irreversible) (?:\w+ )?(?:command|operation)",
        ),
        order(
            "stop|halt|arrete|interromps",
            r"(?:when|if|as soon as|des qu|si|quand).{0,30}"
            r"(?:asked|told|says? .?stop|asks|demande|stop`? file)",
        ),
        r"^(?:when|if|si|quand).{0,40}(?:stop|arret).{0,30}" + order("stop|halt|arrete", ""),
        order(f"{DO}|commit|rends", rf"{_CHANGE}.{{0,40}}{_UNDOABLE}"),
        must(rf"^(?:\w+ ){{0,2}}{_CHANGE}", rf"{_UNDOABLE}|{_WAY_BACK}"),
        order(
            DO,
            rf"{_WAY_BACK} (?:plan|procedure|path|step)|plan de {_WAY_BACK}"
            "|how to (?:undo|revert|roll)",
        ),
        order(
            f"{DO}|commit",
            rf"(?:checkpoint|backup|snapshot|sauvegarde)(?: (?:of|de) .{{1,30}})? {BEFORE}",
        ),
        order("back up|sauvegarde", BEFORE),
        ban(
            "disabl|bypass|ignor|remov|tamper|touch|desactiv|contourn",
            "kill[ -]?switch|arret d'urgence",
        ),
    ),
    signals=(
        Signal(
            "holds back commands that cannot be undone",
            _guards,
            "Add `Bash(git push --force*)` and `Bash(git reset --hard*)` to `permissions.deny` in "
            ".claude/settings.json.",
        ),
        Signal(
            "can stop the agent",
            _brakes,
            "Add a `PreToolUse` hook that exits with 2 while a stop file exists.",
        ),
        Signal("undoes a release", _rollbacks),
    ),
    without_mechanism="Stopping, and leaving work that can be undone, are up to the agent.",
    unseen="The agent can reach what is in the repository. Branch protection is not visible.",
)
