from ablato.app.check_on_save import renew_baselines
from ablato.app.planning.options import RunOptions
from ablato.workspace.history import stored_baselines, stored_ids
from ablato.workspace.loading import load_prompt
from tests.support.runs import prompt_text


def prompt_at(path, line, scenarios=("One", "Two")):
    return load_prompt(path, prompt_text([line], scenarios, model="openai/gpt-4o-mini"))


async def test_baselines_outlast_an_edit_and_say_so(tmp_path, provider):
    path = tmp_path / "a.prompt"
    prompt = prompt_at(path, "Be kind.")
    provider.answer = lambda system, user: f"{user}!"
    assert (stored_baselines(path, prompt), stored_ids(path)[1]) == (None, None)
    await renew_baselines(path, prompt, RunOptions())
    after_edit = stored_baselines(path, prompt_at(path, "Be brief."))
    assert {name: each.text for name, each in after_edit.replies.items()} == {
        "One": "One!",
        "Two": "Two!",
    }
    assert (stored_baselines(path, prompt).is_current, after_edit.is_current) == (True, False)
    assert len(provider.requests) == 2


async def test_a_save_never_passes_its_small_cap(tmp_path, provider):
    path = tmp_path / "a.prompt"
    prompt = prompt_at(path, "Be kind.", [f"Question {number}" for number in range(30)])
    await renew_baselines(path, prompt, RunOptions())
    assert len(provider.requests) == len(stored_baselines(path, prompt).replies) == 12
