"""`ablato report`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from ablato.app.report import write_report
from ablato.cli.options import Format, Measured, written_or_recorded
from ablato.cli.terminal import print_json, say
from ablato.present.json_output import VERSION
from ablato.workspace.loading import load_prompt

Output = Annotated[
    Path | None, Option(metavar="PATH", help="Where to write the page.", show_default="FILE.html")
]


def report(named: Measured, output: Output = None, output_format: Format = "text") -> None:
    """Write a prompt's verdicts as one HTML page. No model is called."""
    file = written_or_recorded(named)
    written = write_report(file, load_prompt(file), output)
    if output_format == "json":
        print_json({"version": VERSION, "output": str(written)})
    else:
        say(f"Wrote {written}. Open it in a browser.")
