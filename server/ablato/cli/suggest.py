"""`ablato suggest`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ablato.app.planning.options import RunOptions
from ablato.app.suggest import Draft, Suggestions, edit_adding, suggest_job
from ablato.cli import options
from ablato.cli.job import carry_out, exit_if_incomplete
from ablato.cli.terminal import ask, print_json, say
from ablato.present.json_output import VERSION, segment_json, usage_json
from ablato.present.markdown import one_line
from ablato.present.verdicts import count
from ablato.prompt import Prompt
from ablato.text.secrets import masked
from ablato.workspace.files import write_text
from ablato.workspace.loading import load_prompt

Write = Annotated[bool, typer.Option("--write", help="Save every draft without asking.")]


def suggest(
    file: options.File,
    write: Write = False,
    yes: options.Yes = False,
    output_format: options.Format = "text",
    model: options.Model = None,
    max_calls: options.MaxCalls = RunOptions.max_calls,
    max_cost: options.MaxCost = RunOptions.max_cost,
    price: options.PriceOption = None,
    concurrency: options.Concurrency = None,
) -> None:
    """Have the model draft scenarios, for you to review."""
    run_options = options.run_options(
        model, max_calls=max_calls, max_cost=max_cost, price=price, concurrency=concurrency
    )
    prompt = load_prompt(file)
    job = suggest_job(file, prompt, run_options)
    found = carry_out(job, yes)
    if found == Suggestions():
        say("Nothing to draft: no segment is known to lack a scenario.", stderr=True)
    if output_format == "json":
        saved = _save(file, found.drafts) if write and found.drafts else None
        print_json(_json(prompt, str(job.model), found, saved))
    else:
        _print_drafts(prompt, found)
        if chosen := found.drafts if write else _choose(found.drafts):
            saved = _save(file, chosen)
            say(f"Added {count(len(chosen), 'scenario')} to {saved}. Next: ablato run {file}")
    exit_if_incomplete(found.usage)


def _print_drafts(prompt: Prompt, found: Suggestions) -> None:
    def place(position: int) -> str:
        segment = prompt.segments[position]
        return f"line {segment.location}: {one_line(masked(segment.text))}"

    for index, draft in enumerate(found.drafts):
        if not index or found.drafts[index - 1].position != draft.position:
            aim = "Typical inputs" if draft.position is None else f"For {place(draft.position)}"
            say(f"\n{aim}", "bold")
        user, values = draft.scenario.user or "", draft.scenario.vars
        shown = f"{user} {json.dumps(values, ensure_ascii=False)}" if values else user
        say(f"{index + 1:3}. {one_line(shown)}")
    if found.drafts:
        say("\nA model wrote these. Read them first: each one adds calls to every run.")
    elif found.usage.calls.made or found.usage.calls.cached:
        say("The replies held no usable draft. Try a larger model with --model.", "yellow")
    for position in found.missed:
        say(f"No usable draft for {place(position)}", "yellow")


def _choose(drafts: Sequence[Draft]) -> Sequence[Draft]:
    numbered = {str(number): draft for number, draft in enumerate(drafts, 1)}
    while drafts:
        picks = (ask("Save them? [y/N, or some by number: 1 3]") or "").replace(",", " ").split()
        if picks in (["y"], ["yes"]):
            return drafts
        if picks in ([], ["n"], ["no"]):
            say("Nothing was saved. --write saves them all.", stderr=True)
            break
        if set(picks) <= numbered.keys():
            return [draft for number, draft in numbered.items() if number in picks]
        say(f"Answer y, n, or numbers from 1 to {len(drafts)}.", stderr=True)
    return ()


def _save(file: Path, drafts: Sequence[Draft]) -> Path:
    # Read again, as the file may have been edited during the calls or the review.
    edit = edit_adding(file, load_prompt(file), drafts)
    write_text(edit.path, edit.after)
    return edit.path


def _json(prompt: Prompt, model: str, found: Suggestions, saved: Path | None) -> dict[str, Any]:
    return {
        "version": VERSION,
        "model": model,
        **usage_json(found.usage),
        "drafts": [
            {
                "name": draft.scenario.name,
                "user": draft.scenario.user,
                "vars": draft.scenario.vars,
                "segment": None
                if draft.position is None
                else segment_json(prompt.segments[draft.position]),
            }
            for draft in found.drafts
        ],
        "missed": [segment_json(prompt.segments[position]) for position in found.missed],
        "written": str(saved) if saved else None,
    }
