"""Lists the commands, and turns errors into one message and an exit code."""

import io
import sys
from collections.abc import Callable
from importlib.metadata import version
from typing import Annotated

import typer

from ablato.cli import record, runs
from ablato.cli.audit import audit
from ablato.cli.check import check
from ablato.cli.compare import compare
from ablato.cli.init import init
from ablato.cli.inspect import inspect
from ablato.cli.prune import prune
from ablato.cli.report import report
from ablato.cli.reword import reword
from ablato.cli.run import run
from ablato.cli.suggest import suggest
from ablato.cli.terminal import say
from ablato.errors import AblatoError


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"ablato {version('ablato')}")
        raise typer.Exit


def _overview(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Coverage for prompts: measures what each line of an LLM prompt does."""


def commands(serve: Callable[[], None]) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_overview)
    for command in (init, suggest, inspect, check, run, report, prune, reword, compare, audit):
        app.command()(command)
    app.command(context_settings=record.SETTINGS)(record.record)
    app.add_typer(runs.app, name="runs")
    app.command("lsp", help="Start the language server, on stdio.")(serve)
    return app


def run_command(serve: Callable[[], None]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A legacy code page lacks many characters.
    try:
        commands(serve)(prog_name="ablato")
    except AblatoError as error:
        say(f"error: {error}", "red", stderr=True)
        sys.exit(2)
