import pytest

from ablato.app.check import check_paths
from ablato.app.planning.options import RunOptions
from ablato.app.run import run_job
from ablato.errors import InputError
from ablato.prompt import parse
from ablato.workspace.loading import load_prompt

CHAT = '[{"role": "system", "content": "Be kind."}]'
DATA = [
    ("promptfooconfig.yaml", "prompts:\n  - Be kind.\n", "promptfoo's configuration"),
    ("agents.YML", "role: Be kind.\n", "no known prompt format"),
    ("tools.json", '[{"name": "refund"}]', "lists tools"),
    ("review.toml", 'prompt = "Be kind."\n', "no known prompt format"),
    ("logs.jsonl", f'{{"messages": {CHAT}}}\n', "no known prompt format"),
    ("a.prompt.ablato.yaml", "scenarios: [Hi]\n", "Ablato's settings"),
]


@pytest.mark.parametrize(("name", "text", "cause"), DATA)
def test_a_data_file_is_refused(tmp_path, name, text, cause):
    path = tmp_path / name
    path.write_text(text)
    prompt = load_prompt(path)
    assert not prompt.segments
    assert [cause in finding.message for finding in check_paths([path]).findings] == [True]
    with pytest.raises(InputError, match=cause):
        run_job(path, prompt, RunOptions(model="openai/gpt-4o-mini"))


def test_a_folder_is_checked_without_its_data_files(tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / "ablato.yaml").write_text("files: ['*']\n")
    for name, text, _ in DATA:
        (tmp_path / name).write_text(text)
    (tmp_path / "chat.json").write_text(CHAT)
    (tmp_path / "a.txt").write_text("Be kind.")
    checked = check_paths([tmp_path])
    assert (checked.files, checked.findings) == (2, [])


def test_a_system_beside_the_messages_is_read():
    request = '{"messages": [{"role": "user", "content": "Hi."}], "system": %s}'
    prompt = parse(request % '"Be kind."', "a.json")
    assert ([x.text for x in prompt.segments], prompt.problems) == (["Hi.", "Be kind."], ())
    blocks = parse(request % '[{"type": "text", "text": "Be kind."}]', "a.json")
    assert [x.message for x in blocks.problems] == ["Write `system` as one string."]
