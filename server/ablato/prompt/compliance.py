"""How often the replies in a log broke each rule. No model is called."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

from ablato.chat import Reply
from ablato.prompt.passages import wordings
from ablato.prompt.types import Prompt, Scenario
from ablato.rules import Rule
from ablato.rules.text import fold

_BLANK = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\$?\{[^{}]*\}")


@dataclass(frozen=True, slots=True)
class Compliance:
    checked: int
    """How many logged replies the rule applied to."""
    broken_in: tuple[Scenario, ...]


Compliances = Mapping[Hashable, Compliance]
"""By `Rule.key`, so that an entry outlasts an edit elsewhere in the prompt."""


def logged_compliance(prompt: Prompt) -> Compliances:
    """Leaves out rules under a condition, since a reply does not show whether it held."""
    turns = [turn for turn in prompt.settings.scenarios if turn.logged and turn.logged.reply]
    if not turns:
        return {}
    lines: dict[Hashable, tuple[Rule, list[str]]] = {}
    for segment, wording in zip(prompt.segments, wordings(prompt), strict=True):
        for rule in segment.rules:
            if not rule.condition:
                lines.setdefault(rule.key, (rule, []))[1].append(wording)
    # A declared rule stands in no line, so it holds for every turn.
    lines |= {rule.key: (rule, [""]) for rule in prompt.settings.rules}
    found = {key: _compliance(rule, stating, turns) for key, (rule, stating) in lines.items()}
    return {key: compliance for key, compliance in found.items() if compliance.checked}


def _compliance(rule: Rule, stating: list[str], turns: list[Scenario]) -> Compliance:
    rule = replace(rule, start=0, end=0)
    outcomes = [
        (turn, _observe(rule, turn.logged.reply))
        for turn in turns
        if turn.logged and any(_was_sent(line, turn.logged.instructions) for line in stating)
    ]
    checked = sum(passed is not None for _, passed in outcomes)
    return Compliance(checked, tuple(turn for turn, passed in outcomes if passed is False))


@lru_cache(maxsize=4096)
def _was_sent(line: str, instructions: str) -> bool:
    """True also where the log holds no prompt to look in."""
    return not instructions or all(fold(x) in _folded(instructions) for x in _BLANK.split(line))


_folded = lru_cache(maxsize=256)(fold)


@lru_cache(maxsize=65536)  # The editor asks again after each pause in typing.
def _observe(rule: Rule, reply: Reply) -> bool | None:
    return rule.observe(reply)
