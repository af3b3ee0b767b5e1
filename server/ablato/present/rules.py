"""A rule as a hint and in a hover, with how the logged replies kept it."""

from collections.abc import Mapping

from ablato.present import markdown
from ablato.present.verdicts import shorten
from ablato.prompt.compliance import Compliances
from ablato.prompt.types import LoggedReply
from ablato.rules import Rule
from ablato.text.secrets import masked

_MOST_EXAMPLES = 2
_EXAMPLE_WIDTH = 90


def hint(rule: Rule, logged: Compliances) -> str:
    if rule.condition:
        return f"{rule.label} (conditional)"
    return " · ".join(filter(None, (rule.label, record_of(rule, logged))))


def record_of(rule: Rule, logged: Compliances) -> str:
    """Empty where no logged reply was checked."""
    if not (found := logged.get(rule.key)):
        return ""
    replies = f"{found.checked:,} logged {'reply' if found.checked == 1 else 'replies'}"
    if not found.broken_in:
        return f"kept in {replies}"
    share = len(found.broken_in) / found.checked
    # Rounding must not turn a few into none, or most into all.
    percent = "under 1%" if share < 0.01 else "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
    return f"broken in {percent} of {replies}"


def detail(rule: Rule) -> str:
    return f"{markdown.escaped(rule.description)} ({markdown.code(rule.kind)}, {rule.source})"


def breaches(rule: Rule, logged: Compliances, log_uris: Mapping[str, str]) -> str:
    """Markdown that quotes a few replies that broke it. `log_uris` is by the name of each file."""
    found = None if rule.condition else logged.get(rule.key)
    if not found or not found.broken_in:
        return ""
    examples = (_example(turn, log_uris) for turn in found.broken_in[:_MOST_EXAMPLES])
    return "\n".join((f"{markdown.code(rule.label)} is {record_of(rule, logged)}:\n", *examples))


def _example(logged: LoggedReply, log_uris: Mapping[str, str]) -> str:
    name = markdown.escaped(f"{logged.log}:{logged.record} turn {logged.turn}")
    if uri := log_uris.get(logged.log):
        line = f"#L{logged.record}" * (not uri.lower().endswith(".json"))
        name = f"[{name}](<{uri}{line}>)"
    return f"- {name}: “{markdown.escaped(shorten(masked(logged.reply.text), _EXAMPLE_WIDTH))}”"
