"""The arguments and flags that commands share."""

import inspect
import math
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from ablato.app.planning.options import RunOptions, read_price
from ablato.errors import InputError
from ablato.prompt import Prompt, refuse_errors
from ablato.prompt.formats.source_code import address_of
from ablato.results import Method
from ablato.workspace.addresses import file_of, is_recording
from ablato.workspace.loading import prompts_meant
from ablato.workspace.recordings import recordings_holding
from ablato.workspace.strings import named_prompt

_LINES = re.compile(r" *(?:(.+):)?(\d{1,9})(?: *[-–] *(\d{1,9}))? *")


def _written(path: str) -> Path:
    named = Path(path) if is_recording(Path(path)) else named_prompt(Path(path))
    is_bare_code = named == Path(path) and address_of(named.name) and named.is_file()
    if is_recording(named) or (is_bare_code and recordings_holding(named)):
        raise InputError(
            f"This command takes no recorded prompt, as {path} has. "
            "Edit the app, record it again, and use `ablato run`."
        )
    return named


def written_or_recorded(path: Path) -> Path:
    meant, *others = prompts_meant(path)
    if others:
        names = ", ".join(map(str, (meant, *others)))
        raise InputError(f"{path} stands for several recorded prompts. Name one of: {names}.")
    return meant


Measured = Annotated[
    Path,
    Argument(
        metavar="FILE",
        help="The prompt file, a string in code (bot.py::SYSTEM), or a file with recorded text.",
        show_default=False,
    ),
]
File = Annotated[
    Path,
    Argument(
        help="The prompt file, or a string in code: bot.py::SYSTEM, bot.py:42.",
        show_default=False,
        callback=_written,
    ),
]
Format = Annotated[Literal["text", "json"], Option("--format", help="What to print.")]
Model = Annotated[
    str | None, Option(help="PROVIDER/NAME, in place of the prompt's model.", show_default=False)
]
MethodOption = Annotated[Method, Option(help="classic is cheaper, but blind to noise.")]
Thorough = Annotated[bool, Option("--thorough", help="More certainty, for about 1.7× the calls.")]
MaxCalls = Annotated[int, Option(min=0, help="Stop at this many calls.")]
MaxCost = Annotated[float, Option(min=0, help="Stop at this many dollars.")]
Concurrency = Annotated[
    int | None, Option(min=1, help="Calls at once.", show_default="8, or 4 on this machine")
]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask before a paid run.")]
Batch = Annotated[
    bool, Option("--batch", help="Use Anthropic's Message Batches: slower, at half the price.")
]
NoDrafts = Annotated[
    bool, Option("--no-drafts", help="Have the model draft no inputs for untested lines.")
]
PriceOption = Annotated[
    str | None,
    Option(metavar="IN,OUT", help="Dollars a million input and output tokens.", show_default=False),
]


def run_options(
    model: Model = None,
    method: MethodOption = "controlled",
    thorough: Thorough = False,
    max_calls: MaxCalls = RunOptions.max_calls,
    max_cost: MaxCost = RunOptions.max_cost,
    price: PriceOption = None,
    concurrency: Concurrency = None,
    batch: Batch = False,
    no_drafts: NoDrafts = False,
) -> RunOptions:
    if not math.isfinite(max_cost):
        raise InputError("--max-cost must be a number of dollars.")
    given = read_price(price) if price else None
    return RunOptions(
        model,
        method,
        max_calls,
        max_cost,
        concurrency,
        thorough,
        given,
        batch,
        drafts=not no_drafts,
    )


def with_run_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the flags of `run`, and hands them over as its first argument."""
    flags = inspect.signature(run_options).parameters
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def flagged(**values: Any) -> None:
        command(run_options(**{name: values.pop(name) for name in flags}), **values)

    parameters = [
        parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (*own, *flags.values())
    ]
    flagged.__dict__["__signature__"] = inspect.Signature(parameters)
    flagged.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    del flagged.__dict__["__wrapped__"]
    return flagged


def own_file(prompt: Prompt, named: Path) -> str | None:
    """What the segments call the file that the user named."""
    file = file_of(named).resolve()
    return next(
        (x for x, y in prompt.sources.items() if prompt.traffic and Path(y.name) == file), None
    )


def segments_on(prompt: Prompt, written: str, own: str | None = None) -> frozenset[int]:
    """For line numbers such as `12`, `3,12-18` or `tools.json:7`. Bare ones are in `own`."""
    refuse_errors(prompt)
    spans = [_LINES.fullmatch(each) for each in written.split(",")]
    if not all(spans):
        raise InputError(f"'{written}' is no list of lines. Write it like 3,12-18 or tools.json:7.")
    ranges = [(x[1] or own, sorted((int(x[2]), int(x[3] or x[2])))) for x in spans if x]
    found = frozenset(
        position
        for position, segment in enumerate(prompt.segments)
        for file, (first, last) in ranges
        if segment.file == file and segment.line <= last and first <= segment.last_line
    )
    if not found:
        raise InputError(
            f"{prompt.name} has no segment on line {written}. `ablato inspect` lists its segments."
        )
    return found
