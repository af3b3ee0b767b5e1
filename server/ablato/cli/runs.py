"""`ablato runs`: the log of runs, and the freeing of old replies."""

from dataclasses import asdict
from typing import Annotated, Any

import typer
from rich.table import Column

from ablato.cli import options
from ablato.cli.tables import plain_table
from ablato.cli.terminal import cell, confirm, console, print_json, say
from ablato.errors import InputError
from ablato.present.json_output import VERSION
from ablato.present.plans import dollars
from ablato.present.verdicts import count
from ablato.store import Freeable, Logged
from ablato.workspace import history

app = typer.Typer()


@app.callback(invoke_without_command=True)
def list_runs(context: typer.Context, output_format: options.Format = "text") -> None:
    """List, show and verify past runs, and free old replies."""
    if command := context.invoked_subcommand:
        context.default_map = {command: {"output_format": output_format}}
        return
    runs = history.logged_runs()
    if output_format == "json":
        _print_json(runs=[_entry_json(logged) for logged in runs])
    elif runs:
        _print_list(runs)
    else:
        say("No run is on record yet.")


@app.command()
def show(
    number: Annotated[int, typer.Argument(help="As `ablato runs` lists it.")],
    output_format: options.Format = "text",
) -> None:
    """Show all that is on record of one run."""
    logged = next((logged for logged in history.logged_runs() if logged.number == number), None)
    if logged is None:
        raise InputError(f"No run {number} is on record. `ablato runs` lists them.")
    if output_format == "json":
        _print_json(**_entry_json(logged))
        return
    entry, calls = logged.entry, logged.entry.calls
    facts = {
        "Outcome": f"{entry.kind} {entry.outcome}, {entry.at}",
        "Started by": f"{entry.user} on {entry.host}",
        "From": f"the {entry.origin}, in {entry.folder}",
        "Ablato": entry.ablato_version,
        "File": entry.file,
        "Prompt hash": entry.prompt_hash,
        "Model": entry.model,
        "Answered by": ", ".join(entry.answered_by) or "not reported",
        "Calls": f"{calls.made:,} made, {calls.cached:,} already stored, {calls.failed:,} failed",
        "Embedding calls": f"{entry.embedding_calls:,}",
        "Cost": _cost(entry.cost),
        "Entry hash": logged.hash,
    }
    for label, fact in facts.items():
        console().print(cell(f"{label:<15}", "bold"), cell(fact), sep="  ", soft_wrap=True)


@app.command()
def verify(output_format: options.Format = "text") -> None:
    """Check the log's chain of hashes. Exits with 1 if it is broken."""
    found = history.verify_log()
    if output_format == "json":
        _print_json(**asdict(found))
    elif found.first_broken:
        say(f"The log is broken at entry {found.first_broken}: it was changed or removed.", "red")
    elif found.head:
        say(f"The log is sound up to its last entry, {found.sound_entries}, whose hash is")
        say(found.head)
        say("Keep both elsewhere: only they can show that the log was cut short or rewritten.")
    else:
        say("No run is on record yet.")
    if found.first_broken:
        raise typer.Exit(1)


@app.command()
def clean(
    older_than: Annotated[
        int, typer.Option(min=0, max=100_000, metavar="DAYS", help="0 frees them all.")
    ],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    output_format: options.Format = "text",
) -> None:
    """Free old replies, vectors and recordings. The log stays, and so do the verdicts of files."""
    old = history.older_than(older_than)
    if old.replies or old.vectors or old.recordings:
        if not yes:
            question = f"Free {_amount(old)}? A run that needs them pays for them again."
            confirm(question, "This cannot be undone", "Nothing was freed.")
        old = history.free_older_than(older_than)
    if output_format == "json":
        _print_json(freed=asdict(old))
    else:
        say(f"Freed {_amount(old)}.")


def _print_list(runs: list[Logged]) -> None:
    table = plain_table(
        Column("Run", justify="right", no_wrap=True),
        Column("Ended (UTC)"),
        Column("File", overflow="fold"),
        Column("Model", overflow="fold"),
        Column("Calls", justify="right"),
        Column("Cost", justify="right"),
        Column("Outcome"),
    )
    for logged in runs:
        entry = logged.entry
        row = (
            str(logged.number),
            entry.at[:16].replace("T", " "),
            entry.file,
            entry.model,
            f"{entry.calls.made:,}",
            _cost(entry.cost),
            entry.outcome if entry.kind == "run" else f"{entry.kind} {entry.outcome}",
        )
        table.add_row(*map(cell, row))
    console().print(table)


def _amount(old: Freeable) -> str:
    replies = "1 reply" if old.replies == 1 else f"{old.replies:,} replies"
    replies += f", {count(old.recordings, 'recording')}" * bool(old.recordings)
    return f"{replies} and {'1 vector' if old.vectors == 1 else f'{old.vectors:,} vectors'}"


def _cost(cost: float | None) -> str:
    return "unknown" if cost is None else dollars(cost)


def _entry_json(logged: Logged) -> dict[str, Any]:
    return {"number": logged.number, **asdict(logged.entry), "hash": logged.hash}


def _print_json(**fields: Any) -> None:
    print_json({"version": VERSION, **fields})
