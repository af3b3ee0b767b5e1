"""`ablato compare`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.table import Column

from ablato.app.compare import models_job, versions_job
from ablato.app.planning.options import RunOptions
from ablato.cli import options
from ablato.cli.job import carry_out, exit_if_incomplete, print_usage
from ablato.cli.tables import plain_table, print_difference, rules_table
from ablato.cli.terminal import cell, console, print_json, say
from ablato.errors import InputError
from ablato.present.comment import comparison_markdown
from ablato.present.comparisons import (
    ModelComparison,
    Pair,
    VersionComparison,
    comparison_json,
    failure,
    headline,
    need_titles,
)
from ablato.present.verdicts import WORKING, count, shorten
from ablato.prompt import Prompt
from ablato.workspace.loading import load_prompt
from ablato.workspace.revisions import prompt_at
from ablato.workspace.strings import named_prompt

File = Annotated[
    Path, typer.Argument(help="The prompt file; of two, the old one.", show_default=False)
]
New = Annotated[
    Path | None,
    typer.Argument(help="The new version, whose scenarios are used.", show_default=False),
]
Revision = Annotated[
    str | None,
    typer.Option("--rev", metavar="REV", help="The git revision that holds the old version."),
]
Models = Annotated[
    tuple[str, str] | None,
    typer.Option(metavar="A B", help="Measure the one prompt on two models.", show_default=False),
]
FailOn = Annotated[
    Literal["worse", "change"] | None,
    typer.Option(help="Exit with 1 on a lost effect, rule or decision, or on any change."),
]
Format = Annotated[
    Literal["text", "json", "markdown"], typer.Option("--format", help="What to print.")
]

_SEGMENT_WIDTH = 50


@options.with_run_flags
def compare(
    run_options: RunOptions,
    file: File,
    new: New = None,
    revision: Revision = None,
    models: Models = None,
    yes: options.Yes = False,
    fail_on: FailOn = None,
    output_format: Format = "text",
) -> None:
    """Compare two versions of a prompt, or one prompt on two models."""
    if sum(path is not None for path in (new, revision, models)) != 1:
        raise InputError("Give one of these: a second file, --rev REV, or --models A B.")
    file = named_prompt(file)
    path = named_prompt(new) if new else file
    prompt = load_prompt(path)
    found: ModelComparison | VersionComparison
    if models:
        if run_options.model:
            raise InputError("--models takes the place of --model. Leave out one of them.")
        found = carry_out(models_job(path, prompt, models, run_options), yes)
    else:
        old = load_prompt(file) if revision is None else _old_version(revision, path, prompt)
        found = carry_out(versions_job(old, path, prompt, run_options, file), yes)
    if output_format == "json":
        print_json(comparison_json(found))
    elif output_format == "markdown":
        print(comparison_markdown(found))
        if found.quotable:
            print_usage(found.usage, stderr=True)
    elif isinstance(found, ModelComparison):
        _print_models(found)
    else:
        _print_versions(found)
    exit_if_incomplete(found.usage)
    if reason := failure(found, fail_on):
        say(reason, "red", stderr=True)
        raise typer.Exit(1)


def _old_version(revision: str, path: Path, prompt: Prompt) -> Prompt:
    return replace(prompt_at(revision, path, prompt.name), name=f"{prompt.name} in {revision}")


def _print_versions(comparison: VersionComparison) -> None:
    if comparison.difference:
        print_difference(comparison.difference)
    say(headline(comparison), "bold")
    print_usage(comparison.usage)


def _print_models(comparison: ModelComparison) -> None:
    for which, title in need_titles(comparison).items():
        if pairs := comparison.needed_by(which):
            say(f"\n{title} {count(len(pairs), 'segment')}:", "bold")
            _print_pairs(pairs, comparison)
    if not (comparison.needed_by("first") or comparison.needed_by("second")):
        say("\nNo segment was shown to be needed by one model alone.", "bold")
    if comparison.broken:
        say(f"\nRules that now break, on {comparison.models[1]}:", "bold")
        console().print(rules_table(comparison.broken))
    alike, total = len(comparison.needed_by("alike")), len(comparison.segments)
    say(f"\nThe models agree on {alike} of {count(total, 'segment')}.")
    print_usage(comparison.usage)


def _print_pairs(pairs: list[Pair], comparison: ModelComparison) -> None:
    models = (Column(cell(model)) for model in comparison.models)
    table = plain_table(Column("Line", justify="right"), Column("Segment"), *models)
    for pair in pairs:
        verdicts = (
            cell(
                f"{result.verdict} ({result.reason})" if result.reason else result.verdict,
                "green" * (result.verdict in WORKING),
            )
            for result in pair
        )
        text = cell(shorten(pair[0].text, _SEGMENT_WIDTH))
        table.add_row(cell(str(pair[0].location)), text, *verdicts)
    console().print(table)
