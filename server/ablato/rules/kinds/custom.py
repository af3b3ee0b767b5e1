"""Kinds that only settings can state: regular expressions and tool calls."""

from ablato.chat import Reply
from ablato.rules.bounded import check_pattern, search
from ablato.rules.kind import Kind, unless_cut
from ablato.rules.values import ValueType, as_text


def _as_pattern(value: object) -> str:
    pattern = value if isinstance(value, str) and value else as_text(value)
    check_pattern(pattern)
    return pattern


def _search(pattern: str, reply: Reply) -> bool | None:
    try:
        found = search(pattern, reply.text)
    except TimeoutError:
        return None
    is_about_ending = pattern.endswith(("$", r"\Z")) and not pattern.endswith(r"\$")
    return None if reply.truncated and is_about_ending else found


def _matches(pattern: str, reply: Reply) -> bool | None:
    found = _search(pattern, reply)
    return None if found is None else unless_cut(found, reply)


def _never_matches(pattern: str, reply: Reply) -> bool | None:
    found = _search(pattern, reply)
    return None if found is None else not found


def _calls(tool: str, reply: Reply) -> bool | None:
    return unless_cut(any(call.name == tool for call in reply.tool_calls), reply)


_TEXT = {"type": "string", "minLength": 1}
_PATTERN = ValueType("a regular expression", _TEXT, _as_pattern, "this pattern", "/{}/".format)
_TOOL = ValueType("the name of a tool", _TEXT, as_text, "this tool")

KINDS = (
    Kind("regex", "behavioural", _PATTERN, "matches {}", "match {}", _matches),
    Kind(
        "not_regex",
        "behavioural",
        _PATTERN,
        "never {}",
        "not match {}",
        _never_matches,
        is_ban=True,
    ),
    Kind("calls_tool", "behavioural", _TOOL, "calls {}", "call {}", _calls, reads_text=False),
)
