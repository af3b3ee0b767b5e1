"""What the commands that call a model share: asking first, showing progress, and Ctrl-C."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import typer
from rich import progress as bars

from ablato.app.job import Job
from ablato.cli.terminal import confirm, console, say
from ablato.models.events import Progress
from ablato.present import plans
from ablato.results import Usage

T = TypeVar("T")
_STEPS_IN_A_LOG = 4


def carry_out(job: Job[T], yes: bool) -> T:
    say(job.terms, stderr=True)
    if job.estimate.needs_consent and not yes:
        confirm("Run it?", "This run may cost money", "Nothing was sent.")
    try:
        with show_progress() as on_progress:
            return asyncio.run(job.run(on_progress))
    except KeyboardInterrupt:
        say(
            "Stopped. The replies so far are kept, and a submitted batch goes on: "
            "run it again to continue.",
            stderr=True,
        )
        raise typer.Exit(1) from None


def print_usage(usage: Usage, stderr: bool = False) -> None:
    say(plans.describe_spending(usage.calls, usage.cost), stderr=stderr)
    for note in usage.notes:
        say(f"Note: {note}", "yellow", stderr)


def exit_if_incomplete(usage: Usage) -> None:
    if usage.incomplete:
        say(usage.incomplete, "yellow", stderr=True)
        raise typer.Exit(1)


@contextmanager
def show_progress() -> Iterator[Callable[[Progress], None]]:
    stderr = console(stderr=True)
    if not stderr.is_terminal:
        yield _logger()
        return
    columns = (
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.fields[amount]}"),
        bars.TimeElapsedColumn(),
    )
    with bars.Progress(*columns, console=stderr, transient=True) as display:
        task = display.add_task("Starting", total=None, amount="")

        def update(now: Progress) -> None:
            # Never quite full: a finished bar stops its clock, and another step may follow.
            total = (now.total or 0) + 1
            display.update(
                task, description=now.label, completed=now.done, total=total, amount=_amount(now)
            )

        yield update


def _logger() -> Callable[[Progress], None]:
    shown: set[tuple[str, int]] = set()

    def log(now: Progress) -> None:
        step = now.label, _STEPS_IN_A_LOG * now.done // (now.total or 1)
        if step not in shown:
            shown.add(step)
            say(f"{now.label} {_amount(now)}".strip(), stderr=True)

    return log


def _amount(now: Progress) -> str:
    if not now.total:
        return ""
    if now.in_bytes:
        return f"{now.done / 1e6:.0f}/{now.total / 1e6:.0f} MB"
    return f"{now.done}/{now.total}" + f", {len(now.found)} needed so far" * bool(now.found)
