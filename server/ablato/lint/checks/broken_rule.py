"""A rule that the stored replies to the whole prompt break is one that the model does not follow.

The replies outlast edits, so a rule can be tried as it is typed, at no cost.
"""

from collections.abc import Iterator, Mapping

from ablato.chat import Reply
from ablato.lint.issue import Check, CheckInput, Issue
from ablato.prompt import Prompt
from ablato.rules import Rule


def _find(subject: CheckInput) -> Iterator[Issue]:
    if subject.baselines is None:
        return
    stored, is_current = subject.baselines.replies, subject.baselines.is_current
    scenarios = [
        scenario for scenario in subject.prompt.settings.scenarios if scenario.name in stored
    ]
    replies = {scenario.name: stored[scenario.name] for scenario in scenarios}
    for rule in subject.firm_rules:
        yield from _breach(subject.prompt, rule, replies, is_current)
    for scenario in scenarios:
        for rule in scenario.rules:
            yield from _breach(
                subject.prompt, rule, {scenario.name: stored[scenario.name]}, is_current
            )


def _breach(
    prompt: Prompt, rule: Rule, replies: Mapping[str, Reply], is_current: bool
) -> Iterator[Issue]:
    broken = [name for name, reply in replies.items() if rule.observe(reply) is False]
    if not broken:
        return
    message = f"Broken by {len(broken)} of {len(replies)} stored replies, first in “{broken[0]}”"
    message += f": {rule.label}."
    if not is_current:
        message += " The replies predate your last edit."
    yield Issue(prompt.problem(CHECK.code, "warning", message, rule))


CHECK = Check("broken-rule", _find)
