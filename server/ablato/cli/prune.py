"""`ablato prune`."""

from functools import partial
from pathlib import Path
from typing import Annotated, cast, get_args

import typer
from rich.table import Column

from ablato.app.planning.options import RunOptions
from ablato.app.prune import prune_job
from ablato.cli import options
from ablato.cli.job import carry_out, print_usage
from ablato.cli.tables import plain_table, print_difference
from ablato.cli.terminal import cell, console, print_json, say, say_verbatim
from ablato.errors import InputError
from ablato.present import verdicts
from ablato.present.json_output import as_seen_from
from ablato.present.pruning import diff, pruning_json, summary, tier_cells, why_put_back
from ablato.prompt import Prompt
from ablato.results import Pruning
from ablato.subjects.removable import Wanted
from ablato.workspace.addresses import file_of
from ablato.workspace.editing import file_edits, require_all_writable, write_changes
from ablato.workspace.files import require_writable, write_text
from ablato.workspace.loading import load_prompt

Write = Annotated[bool, typer.Option("--write", help="Change the file itself.")]
Output = Annotated[
    Path | None, typer.Option(help="Write the shorter prompt here.", show_default=False)
]
Also = Annotated[
    list[str] | None,
    typer.Option(
        metavar="KINDS",
        help="Also remove these: unused,default,disobeyed,harmful,untested.",
        show_default=False,
    ),
]
Lines = Annotated[
    str | None,
    typer.Option(
        metavar="12-18,40",
        help="Remove just these lines, guards too. In another file: tools.json:7.",
    ),
]
_DIFF_STYLES = {"-": "red", "+": "green", "@": "cyan"}


@options.with_run_flags
def prune(
    run_options: RunOptions,
    named: options.Measured,
    write: Write = False,
    output: Output = None,
    also: Also = None,
    lines: Lines = None,
    yes: options.Yes = False,
    output_format: options.Format = "text",
) -> None:
    """Find a shorter prompt, and verify it on fresh replies."""
    file = options.written_or_recorded(named)
    prompt = load_prompt(file)
    own = options.own_file(prompt, named)
    if also and lines:
        raise InputError("--lines names all that is to go. Leave out --also or --lines.")
    chosen = options.segments_on(prompt, lines, own) if lines is not None else frozenset()
    if output:
        _check_output(output, prompt)
    if write:
        require_all_writable(file, prompt)
    pruning = carry_out(prune_job(file, prompt, run_options, _read_kinds(also or []), chosen), yes)
    if output_format == "json":
        print_json(as_seen_from(own, pruning_json(pruning)))
    else:
        _print(pruning, file)
    if pruning.usage.incomplete:
        raise typer.Exit(1)
    if output:
        write_text(output, pruning.texts[None], like=file_of(file))
        say(f"Wrote {output}.", stderr=True)
        if not write and (others := ", ".join(filter(None, pruning.texts))):
            say(f"It holds none of the cuts in {others}. Apply those with --write.", stderr=True)
    if write and pruning.removed:
        write_changes(edits := file_edits(file, prompt, pruning.texts))
        say(f"Wrote {', '.join(str(edit.path) for edit in edits)}.", stderr=True)
    elif pruning.removed and not output:
        say("The file is unchanged. Run this again with --write to apply it.", stderr=True)


def _check_output(output: Path, prompt: Prompt) -> None:
    if prompt.traffic:
        raise InputError("A recording is no file of its own. Use the diff, or --write.")
    if output.exists() and any(
        Path(file).exists() and output.samefile(file) for file in prompt.files
    ):
        raise InputError(f"{output} is a file of the prompt's. Name another, or use --write.")
    if output.is_dir() or not output.parent.is_dir():
        raise InputError(f"{output} cannot be written. Name a file in a folder that exists.")
    require_writable(output)


def _read_kinds(given: list[str]) -> frozenset[Wanted]:
    kinds = {each.strip() for each in ",".join(given).split(",")} - {""}
    if unknown := kinds.difference(get_args(Wanted)):
        raise InputError(f"--also takes {', '.join(get_args(Wanted))}; not '{min(unknown)}'.")
    return cast("frozenset[Wanted]", frozenset(kinds))


def _print(pruning: Pruning, file: Path) -> None:
    """The diff alone goes to stdout, so that it can be piped."""
    tell = partial(say, stderr=True)
    for line in diff(pruning, str(file_of(file))):
        say_verbatim(line, _DIFF_STYLES.get(line[:1], ""))
    if pruning.difference:
        print_difference(pruning.difference, stderr=True)
    for put_back in pruning.put_back:
        segment = pruning.prompt.segments[put_back.position]
        quoted = f"line {segment.location}, “{verdicts.shorten(segment.text, 50)}”"
        tell(f"Put back {quoted}: {why_put_back(put_back)}.", "yellow")
    if pruning.tiers:
        figures = (Column(x, justify="right") for x in ("Segments", "Tokens", "Per 1,000 calls"))
        table = plain_table(Column("What can go"), *figures, Column("Chosen by"))
        for tier in pruning.tiers:
            table.add_row(*map(cell, tier_cells(tier, pruning.prompt)))
        console(stderr=True).print(table)
    tell(summary(pruning), "yellow" if pruning.usage.incomplete else "bold")
    print_usage(pruning.usage, stderr=True)
