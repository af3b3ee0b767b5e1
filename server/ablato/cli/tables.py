"""Verdicts and differences as tables."""

from collections.abc import Sequence

from rich.table import Column, Table
from rich.text import Text

from ablato.cli.job import print_usage
from ablato.cli.terminal import cell, console, say
from ablato.present import verdicts
from ablato.present.status import Status, statuses_of, tally
from ablato.prompt import Prompt
from ablato.results import Difference, RuleDifference, RunResult

_BAR_WIDTH = 8
_ROOM_FOR_ONE_LINE_A_ROW = 100
_STYLES: dict[Status, str] = {
    "needed": "green",
    "can go": "yellow",
    "unused": "blue",
    "broken": "bold red",
    "untested": "dim",
}
_NAME_WIDTH = 50


def plain_table(*columns: Column) -> Table:
    return Table(*columns, box=None, pad_edge=False, header_style="bold")


def print_run(run: RunResult, prompt: Prompt) -> None:
    statuses = statuses_of(run, prompt)
    has_accuracy = any(segment.accuracy for segment in run.segments)
    width = console().width - 24 * has_accuracy
    longest = max(width - 88, 40) if width >= _ROOM_FOR_ONE_LINE_A_ROW else 60
    table = plain_table(
        Column("Line", justify="right", no_wrap=True),
        Column("Status", no_wrap=True),
        Column("Verdict", no_wrap=True),
        Column("Impact", no_wrap=True),
        *[Column("Accuracy with → without", no_wrap=True)] * has_accuracy,
        Column("Segment"),
        Column("Why"),
    )
    for segment, status in zip(run.measured, statuses, strict=True):
        style = _STYLES[status]
        table.add_row(
            cell(str(segment.location)),
            cell(status, style),
            cell(segment.verdict, "dim"),
            bar(segment.impact, style),
            *[verdicts.accuracy_change(segment.accuracy)] * has_accuracy,
            cell(verdicts.shorten(segment.text, longest), "dim" * (segment.verdict == "ignored")),
            cell(verdicts.why(segment, run)),
        )
    console().print("", table, "")
    say(f"{tally(statuses)}. These hold for {verdicts.scope(run)}.")
    if carried := sum(segment.carried for segment in run.segments):
        say(f"{verdicts.count(carried, 'verdict')} carried over. --full measures them again.")
    print_usage(run.usage)


def bar(impact: float | None, style: str) -> Text:
    if impact is None:
        return Text("not measured", "dim")
    filled = round(impact * _BAR_WIDTH)
    return Text.assemble(
        ("█" * filled, style), ("·" * (_BAR_WIDTH - filled), "dim"), f" {verdicts.share(impact)}"
    )


def print_difference(difference: Difference, stderr: bool = False) -> None:
    if difference.rules:
        console(stderr).print("", rules_table(difference.rules))
    if difference.accuracy:
        say(f"\nAccuracy: {verdicts.accuracy_change(difference.accuracy)}", stderr=stderr)
    console(stderr).print("", _scenarios(difference), "")


def rules_table(rules: Sequence[RuleDifference]) -> Table:
    rates = (Column(title, justify="right") for title in ("Before", "After"))
    table = plain_table(Column("Rule"), *rates, Column("Beyond noise"))
    for rule in rules:
        is_better = rule.rise > 0
        turn = cell("better", "green") if is_better else cell("worse", "bold red")
        table.add_row(
            cell(verdicts.shorten(rule.label, _NAME_WIDTH)),
            verdicts.percent(rule.before),
            verdicts.percent(rule.after),
            turn if rule.changed else cell("no change", "dim"),
        )
    return table


def _scenarios(difference: Difference) -> Table:
    table = plain_table(Column("Scenario"), Column("Impact", no_wrap=True), Column("Beyond noise"))
    for scenario in difference.scenarios:
        changes = verdicts.what_replies_do(scenario.changes)
        table.add_row(
            cell(verdicts.shorten(scenario.name, _NAME_WIDTH)),
            bar(scenario.impact, "yellow"),
            cell(f"replies {changes}") if changes else cell("no change", "dim"),
        )
    return table
