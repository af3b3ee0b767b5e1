"""The commands that add scenarios: starters to rewrite, or a model's drafts."""

import asyncio
from functools import partial

from ablato.app.init import edit_adding_starters
from ablato.app.suggest import Draft, Suggestions, edit_adding, suggest_job
from ablato.lsp.commands import edits
from ablato.lsp.commands.call import Call
from ablato.lsp.commands.job import carry_out
from ablato.present.verdicts import count
from ablato.prompt import Prompt
from ablato.results import Calls


async def add_starters(call: Call) -> None:
    edit = await asyncio.to_thread(edit_adding_starters, call.path, await call.load())
    await edits.apply(call, [edit], "Add scenarios")


async def add_suggestions(call: Call) -> None:
    name, prompt = call.path.name, await call.load()
    plan = partial(suggest_job, call.path, prompt, call.session.options())
    question = f"Draft scenarios for {name}? You review them first."
    found = await carry_out(call, plan, question, "Draft", f"Drafting scenarios for {name}")
    if found is None:
        return
    summary = f"{name}: {_summary(found)}"
    if not found.drafts:
        call.tell(summary, found.usage)
        return
    edit = await asyncio.to_thread(edit_adding, call.path, prompt, found.drafts)
    inputs = [_input(draft, prompt) for draft in found.drafts]
    if chosen := await edits.choose(call, edit, "Add scenarios", summary, inputs):
        drafts = [found.drafts[position] for position in chosen]
        edit = await asyncio.to_thread(edit_adding, call.path, prompt, drafts)
        await edits.apply(call, [edit], "Add scenarios")


def _summary(found: Suggestions) -> str:
    parts = ["no scenario was drafted."]
    if found.drafts:
        parts = [f"{count(len(found.drafts), 'model-written scenario')} to add."]
    if found.missed:
        parts.append(f"No usable draft came for {count(len(found.missed), 'segment')}.")
    elif found.usage.calls == Calls() and not found.usage.incomplete:
        parts.append("No segment is known to lack one.")
    return " ".join([*parts, found.usage.incomplete or ""]).rstrip()


def _input(draft: Draft, prompt: Prompt) -> str:
    scenario, position = draft.scenario, draft.position
    aim = "" if position is None else f"Line {prompt.segments[position].location}: "
    values = [f"{name}: {value}" for name, value in scenario.vars.items()]
    return aim + "; ".join(filter(None, [scenario.user, *values]))
