"""`prune` and `reword` on prompts with variables, from the file to the text that is written."""

import asyncio
import json

import pytest

from ablato.app.planning.options import RunOptions
from ablato.app.prune import prune_job
from ablato.app.reword import reword_job
from ablato.errors import InputError
from ablato.workspace.loading import load_prompt
from tests.support.runs import prompt_text, wording

MODEL = "openai/gpt-4o-mini"
SCENARIOS = [{"user": f"Any {x}?", "vars": {"customer": "Ann"}} for x in ("hats", "maps", "tea")]


def test_prune_says_why_a_positional_line_stays_and_removes_the_others(tmp_path, provider):
    provider.answer = lambda system, user: wording(system, user) + " 🙂" * ("emoji" not in system)
    code = 'S = "Never use emoji. Do your best, {}. Do your best.".format(customer)\n'
    (tmp_path / "bot.py").write_text(code)
    settings = {"model": MODEL, "drafts": False, "scenarios": SCENARIOS}
    (tmp_path / "ablato.yaml").write_text(json.dumps(settings))
    path = tmp_path / "bot.py::S"
    job = prune_job(path, load_prompt(path), RunOptions(), frozenset({"untested"}))
    pruning = asyncio.run(job.run())
    assert pruning.texts[None] == code.replace(" Do your best.", "")
    assert "Line 1, “Do your best, {}.”, stays. Its {} takes" in " ".join(pruning.usage.notes)


@pytest.mark.parametrize("variable", ["{{customer}}", "{{ customer | upper }}", "{customer}"])
def test_only_a_wording_that_keeps_the_variables_is_tried_and_it_can_win(
    tmp_path, provider, variable
):
    keeping = f"{variable} wants NO EMOJI."

    def answer(system, user):
        if "Reword" in user:
            return f"1. NO EMOJI.\n2. {keeping}\n3. NO EMOJI for {variable} {{{{/if}}}}"
        return wording(system, user) + " 🙂" * ("wants NO EMOJI" not in system)

    provider.answer = answer
    path = tmp_path / "a.prompt"
    path.write_text(prompt_text([f"Never use emoji, {variable}."], SCENARIOS, model=MODEL))
    found = asyncio.run(reword_job(path, load_prompt(path), 0, [], RunOptions()).run())
    assert all(variable in option.text for option in found.wordings)
    assert found.texts[None].endswith(f"---\n{keeping}\n")
    with pytest.raises(InputError, match="It loses"):
        reword_job(path, load_prompt(path), 0, ["NO EMOJI."], RunOptions())
