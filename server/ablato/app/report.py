"""The report on a prompt as it reads now, drawn from the runs already made."""

import os
from contextlib import suppress
from pathlib import Path

from ablato.errors import InputError
from ablato.present.report.page import SIGNATURE, render
from ablato.prompt import Prompt
from ablato.tracking import is_stale, track
from ablato.workspace.addresses import stem_of
from ablato.workspace.files import write_bytes
from ablato.workspace.history import known_runs, recorded_reports
from ablato.workspace.records import record_path


def report_html(path: Path, prompt: Prompt, model: str | None = None) -> str:
    runs = known_runs(path, prompt)
    if not runs:
        raise InputError(f"{path} has not been measured yet. Run: ablato run {path}")
    measurements = track(runs, prompt, model)
    shown = [run for run in runs if any(verdict.run is run for verdict in measurements.values())]
    shown = shown or [runs[-1]]
    return render(
        prompt, shown, measurements, stale=any(is_stale(run, prompt, model) for run in shown)
    )


def write_report(path: Path, prompt: Prompt, output: Path | None) -> Path:
    html = report_html(path, prompt)
    if output is None and prompt.traffic:  # It quotes replies to customers.
        output = recorded_reports() / f"{path.name}.html"
        output.parent.mkdir(mode=0o700, exist_ok=True)
    elif output is None:
        output = path.with_name(f"{stem_of(path)}.html")
        if os.path.lexists(output) and not _is_report(output):
            raise InputError(f"{output} exists and is not a report. Name a file with --output.")
    sources = (path, record_path(path), *map(Path, prompt.files))
    if any(_is_same_file(output, source) for source in sources):
        raise InputError(f"{output} is the prompt or one of its files. Name another with --output.")
    write_bytes(output, html.encode(errors="replace"))
    return output


def _is_report(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return SIGNATURE.encode() in file.read(1024)
    return False


def _is_same_file(one: Path, other: Path) -> bool:
    """Through any link, and even if the file is yet to be made."""
    with suppress(OSError):
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)
