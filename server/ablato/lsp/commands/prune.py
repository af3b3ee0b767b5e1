"""The command that proposes a shorter prompt."""

from functools import partial

from ablato.app.prune import prune_job
from ablato.lsp.commands import edits
from ablato.lsp.commands.call import Call
from ablato.lsp.commands.job import carry_out
from ablato.present.pruning import summary
from ablato.subjects.removable import Wanted
from ablato.workspace.editing import file_edits


async def prune_prompt(call: Call, also: frozenset[Wanted]) -> None:
    name, prompt = call.path.name, await call.load()
    plan = partial(prune_job, call.path, prompt, call.session.options(), also)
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
