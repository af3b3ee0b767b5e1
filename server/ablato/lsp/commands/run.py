"""The commands that measure a prompt, or a part of it."""

import asyncio
from dataclasses import replace
from functools import partial
from pathlib import Path

from lsprotocol import types

from ablato.app.run import run_job, save
from ablato.errors import InputError
from ablato.lsp.commands.call import Call
from ablato.lsp.commands.job import carry_out
from ablato.present import plans, verdicts
from ablato.present.status import statuses_of, tally
from ablato.prompt import Prompt, refuse_errors
from ablato.results import RunResult
from ablato.workspace.addresses import file_of
from ablato.workspace.files import read_text, reading_buffers
from ablato.workspace.records import require_replaceable

_MOST_CHARACTERS = 280
"""About five lines of a notification."""


async def run(call: Call, selection: types.Range | None) -> None:
    name, prompt = call.path.name, await call.load()
    focus = _focus(call, prompt, selection) if selection else None
    plan = partial(run_job, call.path, prompt, replace(call.session.options(), focus=focus))
    part = f"{verdicts.count(len(focus), 'segment')} of " if focus else ""
    if result := await carry_out(call, plan, f"Measure {part}{name}?", "Run", f"Ablating {name}"):
        call.tell(_outcome(name, result, prompt), result.usage, "report")


async def run_and_save(call: Call) -> None:
    """As `ablato run --save`. It costs nothing where the verdicts are fresh."""
    name, prompt = call.path.name, await call.load()
    await asyncio.to_thread(require_replaceable, call.path)
    plan = partial(run_job, call.path, prompt, call.session.options())
    question = f"Measure {name}, and save the record?"
    result = await carry_out(call, plan, question, "Run", f"Ablating {name}")
    if result:
        outcome = await asyncio.to_thread(save, call.session.now_at(call.path), prompt, result)
        if unsaved := await asyncio.to_thread(_unsaved, call, prompt):
            outcome += f" First save {unsaved}: the record is of its unsaved text."
        call.session.refresh([call.document.file])
        call.tell(f"{outcome} {result.incomplete or ''}".strip(), result.usage)


def _unsaved(call: Call, prompt: Prompt) -> str:
    buffers = call.session.state.buffers
    files = (x.resolve() for x in (file_of(call.path), *map(Path, prompt.files)) if x.is_file())
    with reading_buffers({}):
        names = (
            x.name for x in files if x in buffers and buffers[x].split() != read_text(x).split()
        )
        return " and ".join(dict.fromkeys(names))


def _outcome(name: str, result: RunResult, prompt: Prompt) -> str:
    statuses = statuses_of(result, prompt)
    if result.incomplete:
        return (
            f"{name}: partial, with {statuses.count('needed')} needed so far. {result.incomplete}"
        )
    spent = plans.describe_spending(result.calls, result.cost)
    summary = f"{name}: {tally(statuses)}. {spent}"
    whole = " ".join((summary, *result.notes))
    if len(whole) <= _MOST_CHARACTERS or not result.notes:
        return whole
    return f"{summary} The report has {verdicts.count(len(result.notes), 'note')} on this run."


def _focus(call: Call, prompt: Prompt, selection: types.Range) -> frozenset[int]:
    refuse_errors(prompt)
    positions = call.session.server.positions(prompt.text_of(call.file))
    start, end = sorted(map(positions.offset, (selection.start, selection.end)))
    if focus := prompt.segments_touched(start, end, call.file):
        return focus
    raise InputError("There is no segment here. Put the cursor in a sentence of the prompt.")
