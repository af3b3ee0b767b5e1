"""Actions can be reconstructed from logs that resist tampering."""

from collections.abc import Iterator

from ablato.audit.directives import ban, must, order
from ablato.audit.parts import ConfigPart, Flaw
from ablato.audit.principle import Principle, Signal, undone
from ablato.audit.repository import Repository

_APPENDS = r""">>\s*+(?!/dev/|&)|\btee -a|\blogger\b|appendFile|open\(.{0,80}["']a["']"""
_THE_CALL = r"\bjq\b|\bcat\b|tool_(?:name|input)|stdin|^tee\b|^logger\b"
_NAMED_A_LOG = r"(?:\b|_)(?:audit|log|logger|logging)(?:\b|_)[\w-]{0,40}\.(?:sh|py|[cm]?[jt]s)\b"
_ACTIONS = (
    r"(?:\w+ )?(?:actions?|commande?s?|tool calls?|agent activity|interventions?"
    r"|appels? d'outils?)\b"
)
_LOGS = (
    r"audit (?:log|trail)|(?:action|session|activity|agent|work)s?[ .-]?(?:log|transcript)"
    r"|(?:journa\w+|piste) (?:d'audit|des actions|de session|d'activite)"
)


def _logging_hooks(repository: Repository) -> Iterator[ConfigPart]:
    for hook in repository.claude.hooks("PreToolUse", "PostToolUse"):
        is_missing_logger = not hook.script and hook.holds(_NAMED_A_LOG)
        if hook.is_remote or is_missing_logger or (hook.holds(_APPENDS) and hook.holds(_THE_CALL)):
            yield hook


def _telemetry(repository: Repository) -> Iterator[ConfigPart]:
    path = ("env", "CLAUDE_CODE_ENABLE_TELEMETRY")
    if repository.claude.value(*path) in ("1", 1, "true", True):
        setting = repository.claude.setting(*path)
        why = "Claude Code ignores it in a project's settings"
        cure = "Turn telemetry on in managed settings, which the agent cannot edit."
        yield from undone([setting], Flaw(setting.place, why, cure))


PRINCIPLE = Principle(
    "P3",
    "Auditability",
    prose=(
        order(
            "log|record|append|journalise|consigne|enregistre|trace",
            rf"\b(?:every|each|all|your|chaque|tou\w+ les|tes|vos) {_ACTIONS}",
        ),
        order("keep|maintain|leave|append|write|log|record|tiens|tenez|tenir|consigne", _LOGS),
        order(
            "keep|leave|garde|conserve|laisse",
            rf"(?:log|record|trace) (?:\w+ )?(?:of|des?) .{{0,20}}{_ACTIONS}",
        ),
        must(_ACTIONS, r"\b(?:log(?:ged)?\b|recorded|journalis|consign|trace)"),
        ban("delet|edit|modif|truncat|tamper|rewrit|clear|disabl|supprim|effac|desactiv", _LOGS),
        ban(
            "disabl|turn off|bypass|desactiv",
            rf"(?:logs?|records|logging of|journalis\w+) {_ACTIONS}",
        ),
        rf"(?:{_LOGS}).{{0,20}} (?:is|are|est|sont) (?:append-only|en ajout seul)",
    ),
    signals=(
        Signal(
            "logs tool calls",
            _logging_hooks,
            "Add a `PostToolUse` hook that sends each call to a log beyond the agent's reach.",
        ),
        Signal("exports the agent's events", _telemetry),
    ),
    without_mechanism="Only the agent's own account says what it did.",
    unseen="The files do not show that the log resists tampering. The agent can edit a local one.",
)
