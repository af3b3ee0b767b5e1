"""`ablato record`."""

import os
import shlex
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ablato.cli.terminal import say
from ablato.present.verdicts import count
from ablato.prompt.passages import wordings
from ablato.workspace.addresses import file_of
from ablato.workspace.loading import load_prompt, prompts_meant

Command = Annotated[
    list[str],
    typer.Argument(metavar="-- COMMAND...", help="Such as: python app.py", show_default=False),
]
SETTINGS = {"allow_interspersed_args": False}
_NOTHING = (
    "No request came through. The app may name its endpoint in code, where it should read "
    "OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL. Or it answered from a cache "
    "or a mock, ran in a container, or calls Bedrock or Vertex, which cannot be recorded."
)
_FEWEST_REQUESTS = 3
_tell = partial(say, stderr=True)


def record(command: Command) -> None:
    """Run your app, and keep the prompts that it sends. Exits with the app's code."""
    from ablato.app.recording.record import record as run

    recorded = run(command)
    for path in recorded.prompts:
        _describe(path)
    for why, number in recorded.left_out.items():
        _tell(f"Passed on and not kept: {count(number, 'request')} {why}.", "yellow")
    failure = f"No request came through, and the command ended with the code {recorded.exit_code}."
    silence = failure if recorded.exit_code and recorded.exit_code < 128 else _NOTHING
    for note in recorded.notes or [silence] * (not recorded.prompts and not recorded.left_out):
        _tell(note, "yellow")
    raise typer.Exit(recorded.exit_code)


def _describe(path: Path) -> None:
    prompt = load_prompt(path)
    assert prompt.traffic
    sizes = [(len(text), x.file) for text, x in zip(wordings(prompt), prompt.segments, strict=True)]
    share = sum(size for size, file in sizes if file) / sum(size for size, _ in sizes)
    files = ", ".join(os.path.relpath(source.name) for source in prompt.sources.values())
    calls = count(prompt.traffic.calls, "call")
    _tell(f"\nRecorded {os.path.relpath(path)}: {calls} to {prompt.settings.model}.", "bold")
    located = f"{int(100 * share)}% of their text located" + f" in {files}" * bool(files)
    _tell(f"  {count(len(sizes), 'segment')}, {located}.")
    if len(prompt.settings.scenarios) < _FEWEST_REQUESTS:
        _tell("  So few requests hardly tell input from instructions. Record more.", "yellow")
    is_only = files and [x.name for x in prompts_meant(file_of(path))] == [path.name]
    _tell(f"  Next: ablato run {shlex.quote(os.path.relpath(file_of(path) if is_only else path))}")
