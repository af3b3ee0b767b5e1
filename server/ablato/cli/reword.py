"""`ablato reword`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.table import Column

from ablato.app.planning.options import RunOptions
from ablato.app.reword import reword_job
from ablato.chat import estimate_tokens
from ablato.cli import options
from ablato.cli.job import carry_out, print_usage
from ablato.cli.tables import plain_table
from ablato.cli.terminal import cell, console, print_json, say
from ablato.present.rewording import outcome, rewording_json, rule_rates
from ablato.present.verdicts import accuracy_change, shorten, what_replies_do
from ablato.prompt import Prompt
from ablato.prompt.scenarios.reading import MODEL_WRITTEN
from ablato.results import Rewording
from ablato.tracking import track
from ablato.workspace.editing import file_edits, require_all_writable, write_changes
from ablato.workspace.history import known_runs
from ablato.workspace.loading import load_prompt

Line = Annotated[
    str,
    typer.Option(
        metavar="N", help="The line of the segment: 12, or tools.json:12.", show_default=False
    ),
]
Wordings = Annotated[
    list[str] | None,
    typer.Option(
        "--with", metavar="TEXT", help="A wording to try. With none, the model drafts some."
    ),
]
Write = Annotated[bool, typer.Option("--write", help="Put the better wording in the file.")]


@options.with_run_flags
def reword(
    run_options: RunOptions,
    file: options.File,
    line: Line,
    wordings: Wordings = None,
    write: Write = False,
    yes: options.Yes = False,
    output_format: options.Format = "text",
) -> None:
    """Try other wordings of one segment in place."""
    prompt = load_prompt(file)
    if write:
        require_all_writable(file, prompt)
    job = reword_job(file, prompt, _segment_on(file, prompt, line), wordings or [], run_options)
    found = carry_out(job, yes)
    if output_format == "json":
        print_json(rewording_json(found))
    else:
        _print(found)
    if found.usage.incomplete:
        raise typer.Exit(1)
    if found.winner and write:
        write_changes(edits := file_edits(file, prompt, found.texts))
        say(f"Wrote {edits[0].path}.", stderr=True)
    elif found.winner:
        say("The file is unchanged. Run this again with --write to apply it.", stderr=True)


def _segment_on(file: Path, prompt: Prompt, line: str) -> int:
    """Of several on the line, the first whose verdict calls for other words."""
    positions = sorted(options.segments_on(prompt, line))
    known = track(known_runs(file, prompt), prompt)
    chosen = next((x for x in positions if x in known and known[x].invites_rewording), positions[0])
    say(f"Rewording “{shorten(prompt.segments[chosen].text, 80)}”", stderr=True)
    return chosen


def _print(found: Rewording) -> None:
    titles = ("Wording", "Tokens", "Rule passes", "Accuracy", "Replies now")
    table = plain_table(*map(Column, titles))
    now = found.prompt.segments[found.position].text
    table.add_row(cell(f"now: {now}", "dim"), str(estimate_tokens(now)))
    for option in found.wordings:
        row = ["no replies"]
        if moved := option.difference:
            others = what_replies_do(moved.changes) or "no change"
            row = [rule_rates(moved), accuracy_change(moved.accuracy), others]
        text = MODEL_WRITTEN * option.is_drafted + option.text
        table.add_row(*map(cell, (text, str(option.tokens), *row)))
    console().print("", table, "")
    say(outcome(found), "bold")
    print_usage(found.usage)
