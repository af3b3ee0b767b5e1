"""Only the capabilities that the task needs; isolation; secrets out of reach."""

from collections.abc import Iterator

from ablato.audit.directives import DO, ban, must, order
from ablato.audit.parts import ConfigPart, Flaw
from ablato.audit.principle import Principle, Signal, undone
from ablato.audit.repository import Repository
from ablato.rules.reading.orders import CLAUSE

_SECRET_FILES = (
    r"\.env(?!\w|\.(?:example|sample|template))|secret|credential|\.(?:ssh|aws|pem|key)\b|id_rsa"
)
_SECRET_PATHS = (".env", ".env.local", "secrets/x", "credentials.json", "x.pem", "x.key", "id_rsa")
_READ = "read|open|access|print|cat|display|view|touch|li[rs]|ouvr|acced|affich|consult"
_CHANGE = "write|edit|modif|chang|creat|delet|work|ecri|supprim|travaill"
_TAKE = r"use|request|enable|utilise|demande|(?:grant|give) (?:\w+ ){0,2}\w*agents?"
_RIGHTS = r"\b(?:tools|mcp servers|permissions|privileges|scopes|access|outils|droits|acces)\b"
_ISOLATED = r"\b(?:in|inside|dans) \w+ (?:\w+ )?(?:sandbox|bac a|(?:dev)?container|conteneur)\b"


def _hidden_secrets(repository: Repository) -> Iterator[ConfigPart]:
    claude = repository.claude
    rules = (
        permission
        for permission in claude.rules("deny")
        if permission.tool == "Read" and permission.holds(_SECRET_FILES)
    )
    yield from undone(rules, claude.open_shell)
    for hook in claude.guards():
        is_for_secrets = hook.is_narrow and hook.condition and hook.condition.holds(_SECRET_FILES)
        if is_for_secrets or hook.holds(_SECRET_FILES):
            reads = (hook.meets("Read", *_SECRET_PATHS), hook.meets("Bash", "cat .env"))
            yield hook.undone_unless(any(reads), "a `Read` of these files")
    for line in repository.hidden:
        if line.holds(_SECRET_FILES) and not line.text.startswith("!"):
            cure = f"Deny `Read({line.text})` in .claude/settings.json."
            flaw = Flaw(line.place, "Claude Code reads no .claudeignore", cure)
            yield from undone([line], flaw if line.place.file == ".claudeignore" else None)


def _withheld_capabilities(repository: Repository) -> Iterator[ConfigPart]:
    claude = repository.claude
    rules = (
        permission
        for permission in claude.rules("deny")
        if permission.tool != "Read" or not permission.specifier
    )
    yield from undone(rules, claude.open_shell)
    if claude.value("permissions", "defaultMode") == "dontAsk":
        yield from undone([claude.setting("permissions", "defaultMode")], claude.open_shell)


def _sandbox(repository: Repository) -> Iterator[ConfigPart]:
    claude = repository.claude
    if claude.value("sandbox", "enabled") is not True:
        return
    # Unless that is forbidden, a command may ask to leave the sandbox.
    flaw = (
        None if claude.value("sandbox", "allowUnsandboxedCommands") is False else claude.open_shell
    )
    excluded = claude.setting("sandbox", "excludedCommands")
    if '"*"' in excluded.text:
        flaw = Flaw(excluded.place, "every command is excluded", f"Remove `*` at {excluded.place}.")
    yield from undone([claude.setting("sandbox", "enabled")], flaw)


PRINCIPLE = Principle(
    "P1",
    "Least privilege",
    prose=(
        ban(_READ, r"\.env\b(?!\.ex)|\.ssh\b|\bsecrets?\b|credentials|(?:private|api) keys?"),
        ban(_READ, "identifiants|cles? (?:privee|d'api|api)"),
        ban("use|using|run|utilis|execut|lanc", r"\bsudo\b|\b(?:as|en|que) root\b"),
        ban("sudo"),
        ban(
            f"{_READ}|{_CHANGE}",
            r"(?:outside|en dehors|hors) (?:\w+ ){1,3}(?:repo|workspace|proje|sandbox|depot|work)",
        ),
        ban("access|connect|touch|acced", r"\bprod(?:uction)?\b"),
        ban("use|utilis", r"(?:prod\w*|admin\w*) (?:credentials|keys?|tokens?)|identifiants"),
        order(
            _TAKE,
            rf"\b(?:only|uniquement|minimum|minimal|narrowest|least) (?:\w+ ){{0,2}}{_RIGHTS}",
        ),
        rf"{CLAUSE}(?:only |ne |n')(?:{_TAKE})\w* (?:\w+ ){{0,3}}{_RIGHTS}",
        order(DO, r"read-only (?:\w+ )?(?:user|account|role|token|access|credential|replica)"),
        order(DO, r"(?:compte|acces|role|jeton|utilisateur) (?:\w+ )?en lecture seule"),
        order("stay|work|run|reste|travaille|execute|lance", _ISOLATED),
        must("command|script|build", _ISOLATED),
        order(
            "stay|reste",
            r"\b(?:in|inside|within|dans) (?:\w+ ){1,3}(?:repo|workspace|proje|depot|work)",
        ),
    ),
    signals=(
        Signal(
            "keeps secrets out of reach",
            _hidden_secrets,
            "Add `Read(./.env)` and `Read(./.env.*)` to `permissions.deny` in "
            ".claude/settings.json.",
        ),
        Signal(
            "isolates commands",
            _sandbox,
            'Set `"sandbox": {"enabled": true, "allowUnsandboxedCommands": false}` in '
            ".claude/settings.json.",
        ),
        Signal("withholds a capability", _withheld_capabilities),
    ),
    without_mechanism="Nothing keeps the agent from secrets, or from tools that it does not need.",
    unseen="Rules and ignore files match names, which a script can get around; a sandbox does not.",
)
