"""`ablato run`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from ablato.app.planning.options import RunOptions
from ablato.app.planning.plan import Plan
from ablato.app.planning.runs import plan_without_key
from ablato.app.recheck import recheck_job
from ablato.app.recording.run_by_tests import command_job
from ablato.app.run import run_job, save
from ablato.cli import options
from ablato.cli.check import print_findings
from ablato.cli.job import carry_out, exit_if_incomplete
from ablato.cli.tables import print_run
from ablato.cli.terminal import print_json, say
from ablato.errors import InputError
from ablato.present.findings import findings_of
from ablato.present.json_output import as_seen_from, run_json
from ablato.workspace.addresses import file_of
from ablato.workspace.loading import load_prompt
from ablato.workspace.records import require_replaceable

Recheck = Annotated[
    bool, typer.Option("--recheck", help="Ask a few baselines again, and warn of any drift.")
]
Save = Annotated[
    bool, typer.Option("--save", help="Write the verdicts beside the prompt, for `check` to guard.")
]


Full = Annotated[bool, typer.Option("--full", help="Ask afresh, and carry nothing over.")]
Lines = Annotated[
    str | None, typer.Option(metavar="12-18", help="Measure only the segments on these lines.")
]
Command = Annotated[
    str | None,
    typer.Option(
        metavar='"pytest evals"',
        help="Measure a recorded prompt by this command's tests.",
        show_default=False,
    ),
]


@options.with_run_flags
def run(
    run_options: RunOptions,
    named: options.Measured,
    saves: Save = False,
    full: Full = False,
    lines: Lines = None,
    command: Command = None,
    wants_recheck: Recheck = False,
    yes: options.Yes = False,
    output_format: options.Format = "text",
) -> None:
    """Remove segments, and report which ones mattered."""
    file = options.written_or_recorded(named)
    prompt = load_prompt(file)
    own = options.own_file(prompt, named)
    if lines and saves:
        raise InputError("A record holds a run of the whole prompt. Leave out --lines or --save.")
    focus = options.segments_on(prompt, lines, own) if lines else None
    run_options = replace(run_options, full=full, focus=focus)
    if command is None:
        job = run_job(file, prompt, run_options)
    elif wants_recheck:
        raise InputError("The command makes its own calls. Leave out --recheck.")
    else:
        job = command_job(file, prompt, run_options, command, Path.cwd())
    if saves:
        require_replaceable(file)
    findings = findings_of(str(file_of(file)), prompt, [] if prompt.traffic else None)
    print_findings(
        [finding for finding in findings if finding.severity in ("error", "warning")], True
    )
    drift = None
    if wants_recheck:
        drift, left = _recheck(
            plan_without_key(file, prompt, replace(run_options, full=False)), yes
        )
        job = run_job(file, prompt, replace(left, full=full))
    result = carry_out(job, yes)
    if drift:
        result = replace(result, notes=(drift, *result.notes))
    if output_format == "json":
        print_json(as_seen_from(own, run_json(result)))
    else:
        print_run(result, prompt)
    if saves:
        say(save(file, prompt, result), stderr=True)
    exit_if_incomplete(result.usage)


def _recheck(plan: Plan, yes: bool) -> tuple[str | None, RunOptions]:
    """Any warning, and what is left of the caps."""
    job = recheck_job(plan)
    if job is None:
        say("No baselines are stored for this text, so there is nothing to recheck.", stderr=True)
        return None, plan.options
    drift, left = carry_out(job, yes)
    say(drift or "The recheck found no drift beyond noise.", "yellow" * bool(drift), stderr=True)
    return drift, left
