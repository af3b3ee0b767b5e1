"""A rule under a condition that no scenario meets cannot be measured."""

from collections.abc import Iterator

from ablato.lint.issue import Check, CheckInput, Issue


def _find(subject: CheckInput) -> Iterator[Issue]:
    prompt = subject.prompt
    if not prompt.settings.scenarios or not any(rule.condition for rule in prompt.rules):
        return
    from ablato.lint.topics import Topics  # Loads a regex engine that few prompts need.

    topics = Topics(prompt.settings.scenarios)
    for segment in prompt.segments:
        conditions = (rule.condition for rule in segment.rules if rule.condition)
        if unmet := next(
            (condition for condition in conditions if not topics.include(condition)), None
        ):
            message = f"No scenario seems to reach this rule ({unmet}). Add one that does."
            yield Issue(prompt.problem(CHECK.code, "info", message, segment))


CHECK = Check("unreached-rule", _find)
