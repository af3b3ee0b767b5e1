"""The command that proposes a shorter prompt."""

from collections.abc import Sequence
from functools import partial

from ablato.app.prune import prune_job
from ablato.errors import InputError
from ablato.lsp.commands import edits
from ablato.lsp.commands.call import Call
from ablato.lsp.commands.job import carry_out
from ablato.present import markdown
from ablato.present.pruning import summary
from ablato.prompt import Prompt
from ablato.prompt.passages import wordings
from ablato.subjects.removable import Wanted
from ablato.text.secrets import masked
from ablato.text.yaml_document import as_mapping
from ablato.workspace.editing import file_edits


async def prune_prompt(call: Call, also: frozenset[Wanted], chosen: Sequence[object] = ()) -> None:
    """`chosen` are lines as `ablato.lines` gave them. Just those are then to go."""
    name, prompt = call.path.name, await call.load()
    plan = partial(
        prune_job, call.path, prompt, call.session.options(), also, _positions(prompt, chosen)
    )
    question = f"Try a shorter {name}? You review it before anything changes."
    pruning = await carry_out(call, plan, question, "Prune", f"Pruning {name}")
    if pruning is None:
        return
    outcome = " ".join([f"{name}: {summary(pruning)}", *pruning.usage.notes])
    if not pruning.removed:
        call.tell(outcome, pruning.usage)
        return
    removed = [prompt.segments[position].text for position in sorted(pruning.removed)]
    changes = file_edits(call.path, prompt, pruning.texts)
    if await edits.propose(call, changes, "Prune", outcome, removed):
        call.session.tell(f"Pruned {name}. One undo restores it.")


def _positions(prompt: Prompt, chosen: Sequence[object]) -> frozenset[int]:
    texts = dict(enumerate(markdown.one_line(masked(text)) for text in wordings(prompt)))
    lines = list(map(as_mapping, chosen))
    if not all(
        type(x.get("position")) is int and texts.get(x["position"], ()) == x.get("text")
        for x in lines
    ):
        raise InputError(f"{prompt.name} has changed since those lines were chosen. Choose again.")
    return frozenset(line["position"] for line in lines)
