"""The Markdown shown over a segment, before and after a run."""

from collections.abc import Sequence

from ablato.chat import estimate_tokens
from ablato.present import markdown, rules, verdicts
from ablato.prompt import Segment
from ablato.prompt.settings.assistance import Help
from ablato.results import RuleEffect, RunResult, SegmentResult
from ablato.text.spans import Location

_MOST_CHARACTERS = 640
_MOST_RULES = 3
_MOST_NAMES = 2
_CHANGES_WIDTH = 160
_VALUE_WIDTH = 60


def measured(
    result: SegmentResult, run: RunResult, *, stale: bool, twins: Sequence[Location]
) -> str:
    """Short enough to be read unscrolled. The report has the rest."""
    headline = f"**{verdicts.headline(result)}**" + (" (stale: run again)." if stale else ".")
    advice = verdicts.advice(result)
    if verdicts.is_outdated(result, run):
        advice = f"This verdict is {verdicts.OLDER_METHOD} before you act on it."
    verdict = _sentences(headline, verdicts.sentence(result), _twins(twins), advice)
    scope = markdown.escaped(verdicts.shorten(verdicts.scope(run), 2 * _VALUE_WIDTH))
    footer = f"{'Carried over from' if result.carried else 'Measured on'} {scope}."
    details = [
        markdown.escaped(verdicts.shorten(verdicts.changes(result), _CHANGES_WIDTH)),
        _affected(result),
        _accuracy(result),
        *map(_rule_effect, verdicts.own_rules(result)[:_MOST_RULES]),
        _figures(result),
    ]
    while details and len(_paragraphs(verdict, _lines(*details), footer)) > _MOST_CHARACTERS:
        details.pop()
    return _paragraphs(verdict, _lines(*details), footer)


def unmeasured(segment: Segment) -> str:
    first_line, last_line = segment.line, segment.last_line
    extent = f"line {first_line}" if first_line == last_line else f"lines {first_line}–{last_line}"
    words = verdicts.count(len(segment.text.split()), "word")
    tokens = verdicts.count(estimate_tokens(segment.text), "token")
    return _paragraphs(
        f"**Segment**, {extent}: {words}, about {tokens}. Not measured yet.",
        "\n".join(f"- {rules.detail(rule)}" for rule in segment.rules[:_MOST_RULES]),
        "Listed under `keep`: never faded or pruned." if segment.kept else "",
    )


def setting(found: Help) -> str:
    choices = ", ".join(map(markdown.code, found.choices))
    return _paragraphs(f"`{found.key}`: {found.description}", choices and f"Takes {choices}.")


def _sentences(*parts: str) -> str:
    return " ".join(part for part in parts if part)


def _lines(*parts: str) -> str:
    return "  \n".join(part for part in parts if part)


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(part for part in parts if part)


def _twins(lines: Sequence[Location]) -> str:
    return (
        f"Twin of {markdown.escaped(verdicts.shorten(verdicts.lines(lines), _VALUE_WIDTH))}."
        if lines
        else ""
    )


def _figures(result: SegmentResult) -> str:
    if not (result.interval and result.replies):
        return ""
    low, high = result.interval
    group = f", removed in a group of {result.group_size}" if result.group_size else ""
    return f"Impact between {low:.2f} and {high:.2f}, from {result.replies} replies{group}."


def _accuracy(result: SegmentResult) -> str:
    change = verdicts.accuracy_change(result.accuracy)
    return change and f"Accuracy with and without it: {change}"


def _affected(result: SegmentResult) -> str:
    names = [
        markdown.code(verdicts.shorten(scenario.name, _VALUE_WIDTH))
        for scenario in result.scenarios
        if scenario.affected
    ]
    if not names or len(names) == len(result.scenarios):
        return ""
    more = f" and {len(names) - _MOST_NAMES} more" * (len(names) > _MOST_NAMES)
    return f"Matters for {', '.join(names[:_MOST_NAMES])}{more}."


def _rule_effect(rule: RuleEffect) -> str:
    name = markdown.code(verdicts.rule_name(rule))
    if rule.with_segment is None and rule.without_segment is None:
        return f"{name} applied to no reply."
    trade_off = ": **this segment works against it**" if rule.backfires else ""
    return (
        f"{name} passes {verdicts.percent(rule.with_segment)} with it, "
        f"{verdicts.percent(rule.without_segment)} without{trade_off}."
    )
