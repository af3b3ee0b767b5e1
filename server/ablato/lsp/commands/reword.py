"""The command that proposes a better wording of one segment."""

from functools import partial

from lsprotocol import types

from ablato.app.reword import reword_job
from ablato.errors import InputError
from ablato.lsp.commands import edits
from ablato.lsp.commands.call import Call
from ablato.lsp.commands.job import carry_out
from ablato.present.rewording import outcome, rule_rates
from ablato.prompt.scenarios.reading import MODEL_WRITTEN
from ablato.workspace.editing import file_edits


async def reword_segment(call: Call, place: types.Position) -> None:
    name, prompt = call.path.name, await call.load()
    position = prompt.segment_at(call.session.server.positions(prompt.text).offset(place))
    if position is None:
        raise InputError("There is no segment here. Put the cursor in a sentence of the prompt.")
    plan = partial(reword_job, call.path, prompt, position, (), call.session.options())
    question = "Try other wordings of this segment? You review any change first."
    found = await carry_out(call, plan, question, "Reword", f"Rewording in {name}")
    if found and found.winner and found.winner.difference:
        summary = f"{name}: {outcome(found)} {rule_rates(found.winner.difference)}"
        changes = file_edits(call.path, prompt, found.texts)
        await edits.propose(call, changes, "Reword", summary, [MODEL_WRITTEN + found.winner.text])
    elif found:
        call.tell(f"{name}: {outcome(found)}", found.usage)
