"""How often the replies in a log broke each rule. No model is called."""

import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ablato.chat import Reply
from ablato.prompt.passages import wordings
from ablato.prompt.segments.building import find_segments
from ablato.prompt.types import LoggedReply, Prompt, Segment, Settings
from ablato.rules import Rule
from ablato.rules.reading.orders import conditions_in
from ablato.rules.text import fold

_BLANK = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\$?\{[^{}]*\}")


@dataclass(frozen=True, slots=True)
class Compliance:
    checked: int
    """How many logged replies the rule applied to."""
    broken_in: tuple[LoggedReply, ...]


Compliances = Mapping[Hashable, Compliance]
"""By `Rule.key`, so that an entry outlasts an edit elsewhere in the prompt."""


def logged_compliance(prompt: Prompt) -> Compliances:
    """Leaves out rules under a condition, since a reply does not show whether it held."""
    replies = prompt.settings.logged_replies
    if not replies:
        return {}
    has_prompts = any(logged.instructions for logged in replies)
    stating: dict[Hashable, tuple[Rule, list[str]]] = {}
    for segment, wording in zip(prompt.segments, wordings(prompt), strict=True):
        for rule in (rule for rule in segment.rules if not rule.condition):
            stating.setdefault(rule.key, (rule, []))[1].extend([wording] * has_prompts)
    stating |= {rule.key: (rule, []) for rule in prompt.settings.rules}
    found = {key: _compliance(rule, lines, replies) for key, (rule, lines) in stating.items()}
    return {key: compliance for key, compliance in found.items() if compliance.checked}


def _compliance(rule: Rule, lines: list[str], replies: Sequence[LoggedReply]) -> Compliance:
    """Over the replies whose prompt had one of the `lines`. With no lines, over all."""
    rule = replace(rule, start=0, end=0)
    outcomes = [
        (logged, _observe(rule, logged.reply))
        for logged in replies
        if not lines or any(_was_sent(line, logged.instructions) for line in lines)
    ]
    checked = sum(passed is not None for _, passed in outcomes)
    return Compliance(checked, tuple(logged for logged, passed in outcomes if passed is False))


@lru_cache(maxsize=16384)
def _was_sent(line: str, instructions: str) -> bool:
    """As whole sentences, under no condition, and with any value in place of a variable."""
    pattern = "[^.,]{0,80}".join(map(re.escape, _BLANK.split(fold(line))))
    return bool(
        re.search(rf"(?:^|(?<=[.!?:] )){pattern}(?: |$)", _unconditional(instructions), re.M)
    )


@lru_cache(maxsize=64)
def _unconditional(instructions: str) -> str:
    """A line for each segment that holds for every input."""
    segments, _ = find_segments(instructions, 0, (), Settings())
    return "\n".join(fold(x.text) for x in segments if not _is_under_a_condition(x))


def _is_under_a_condition(segment: Segment) -> bool:
    return any(conditions_in(x) for x in segment.context if x.rstrip("*_").endswith(":"))


@lru_cache(maxsize=65536)  # The editor asks again after each pause in typing.
def _observe(rule: Rule, reply: Reply) -> bool | None:
    return rule.observe(reply)
