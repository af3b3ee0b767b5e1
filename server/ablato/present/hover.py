"""The Markdown shown over a segment, before and after a run."""

from collections.abc import Sequence

from ablato.chat import estimate_tokens
from ablato.present import markdown, rules, verdicts
from ablato.present.status import status_of
from ablato.prompt import Segment
from ablato.prompt.settings.assistance import Help
from ablato.results import RuleEffect, SegmentResult
from ablato.rules import AXES
from ablato.text.spans import Location
from ablato.tracking import TrackedVerdict

_MOST_CHARACTERS = 690
_MOST_RULES = 2
_CHANGES_WIDTH = 120
_VALUE_WIDTH = 60
_INPUT_WIDTH = 110


def measured(verdict: TrackedVerdict, twins: Sequence[Location], asked: str = "") -> str:
    """Short enough to be read unscrolled. `asked` is the input of the verdict's example."""
    result, run, status = verdict.result, verdict.run, status_of(verdict)
    figures = verdicts.headline(result)
    rest = figures.removeprefix(status) if status == result.verdict else f": {figures}"
    headline = f"**{status}**{rest}"
    headline += " (stale: run again)." if verdict.stale else "."
    advice = verdicts.advice(result)
    if verdicts.is_outdated(result, run):
        advice = f"This verdict is {verdicts.OLDER_METHOD} before you act on it."
    changes = markdown.escaped(verdicts.shorten(verdicts.changes(result), _CHANGES_WIDTH))
    lead = _sentences(headline, changes or verdicts.sentence(result), _twins(twins), advice)
    scope = markdown.escaped(verdicts.shorten(verdicts.scope(run), 2 * _VALUE_WIDTH))
    footer = f"{'Carried over from' if result.carried else 'Measured on'} {scope}."
    footer += " That run is partial." * bool(run.incomplete)
    details = [
        _needed_for(result, asked),
        _impact(result, run.method == "command"),
        _axes(result),
        _accuracy(result),
        *map(_rule_effect, verdicts.own_rules(result)[:_MOST_RULES]),
    ]
    while details and len(_paragraphs(lead, _lines(*details), footer)) > _MOST_CHARACTERS:
        details.pop()
    return _paragraphs(lead, _lines(*details), footer)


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


def _impact(result: SegmentResult, is_of_tests: bool) -> str:
    if result.impact is None:
        return ""
    what = "runs in which the test fails" if is_of_tests else "replies that change"
    low, high = result.interval or (0, 0)
    interval = f": {low:.2f} to {high:.2f} here" * bool(result.interval)
    return f"Impact is the share of {what} without it{interval}."


def _axes(result: SegmentResult) -> str:
    effects = ((axis, result.axes.get(axis)) for axis in AXES)
    figures = [f"{name} {verdicts.share(x.impact) if x else 'n/a'}" for name, x in effects]
    return " · ".join(figures).capitalize() if any(result.axes.values()) else ""


def _accuracy(result: SegmentResult) -> str:
    change = verdicts.accuracy_change(result.accuracy)
    return change and f"Accuracy with and without it: {change}"


def _needed_for(result: SegmentResult, asked: str) -> str:
    names = [scenario.name for scenario in result.scenarios if scenario.affected]
    if not (names or (asked and result.partners)):
        return ""
    more = f" and {len(names) - 1} more" * (len(names) > 1)
    return (
        f"Shows on “{markdown.escaped(verdicts.shorten(asked or names[0], _INPUT_WIDTH))}”{more}."
    )


def _rule_effect(rule: RuleEffect) -> str:
    name = markdown.code(verdicts.rule_name(rule))
    if rule.with_segment is None and rule.without_segment is None:
        return f"{name} applied to no reply."
    trade_off = ": **this segment works against it**" if rule.backfires else ""
    return (
        f"{name} passes {verdicts.percent(rule.with_segment)} with it, "
        f"{verdicts.percent(rule.without_segment)} without{trade_off}."
    )
