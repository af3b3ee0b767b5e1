"""The commands that call no model."""

import json

from tests.support.runs import ablato, ablato_json


def test_inspect_shows_segments_rules_and_the_plan(shop_prompt, provider):
    shown = ablato_json("inspect", shop_prompt, "--method", "classic")
    assert [each["line"] for each in shown["segments"]] == [4, 5, 6]
    assert [(each["kind"], each["line"]) for each in shown["rules"]] == [("no_emoji", 5)]
    assert shown["estimate"]["calls"] == shown["estimate"]["max_calls"] == 16
    assert 0 < shown["estimate"]["cost"] < shown["estimate"]["max_cost"]
    assert "3 segments, 1 rule, 4 scenarios" in ablato("inspect", shop_prompt).stdout
    assert provider.requests == []


def test_init_leaves_the_prompt_alone_and_never_overwrites(tmp_path):
    path = tmp_path / "a.prompt"
    path.write_text("Be kind.\n")
    assert ablato("init", path).returncode == 0
    assert path.read_text() == "Be kind.\n"
    assert ablato_json("inspect", path)["scenarios"]
    assert ablato("init", path).returncode == 2


def test_check_names_the_place_of_an_error(tmp_path):
    (tmp_path / "a.prompt").write_text("---\nablato:\n  rules:\n    - max_wrods: 3\n---\nHi.\n")
    done = ablato("check", "a.prompt", cwd=tmp_path)
    assert done.returncode == 1
    assert done.stdout.startswith("a.prompt:4:7: error:")
    assert "max_words" in done.stdout


def test_check_walks_a_folder_past_an_unreadable_file(tmp_path):
    clash = "Answer in French.\nAnswer in English.\n"
    for name in ("z/AGENTS.md", "notes.md", "node_modules/a.prompt", "env/a.prompt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(clash)
    (tmp_path / "env/pyvenv.cfg").touch()
    (tmp_path / "binary.prompt").write_bytes(bytes(64))
    done = ablato("check", ".", "--format", "json", cwd=tmp_path)
    found = [(each["file"], each["code"]) for each in json.loads(done.stdout)["problems"]]
    assert found == [("binary.prompt", "unreadable"), ("z/AGENTS.md", "contradiction")]
    assert done.returncode == 1
    assert ablato("check", "binary.prompt", cwd=tmp_path).returncode == 2


def test_github_annotations_are_escaped(tmp_path):
    text = 'Start your reply with "100% yes".\nStart your reply with "No".\n'
    (tmp_path / "a,b.prompt").write_text(text)
    (line,) = ablato("check", ".", "--format", "github", cwd=tmp_path).stdout.splitlines()
    assert line.startswith("::warning file=a%2Cb.prompt,line=2,col=1,title=contradiction::")
    assert "100%25 yes" in line
