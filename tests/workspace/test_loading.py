import pytest

from ablato.app.init import add_scenarios, edit_adding_starters
from ablato.errors import InputError
from ablato.prompt import Scenario, render
from ablato.workspace.files import read_text
from ablato.workspace.loading import load_prompt, settings_path

TEXT = (
    "---\r\nablato:\r\n  scenarios: [Un café très léger à 2 €]\r\n---\r\nUse at most 40 words.\r\n"
)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "project").mkdir()
    return tmp_path / "project" / "a.prompt"


def with_scenario_file(path, name, content, body="Be kind."):
    (path.parent / name).write_bytes(content.encode())
    settings_path(path).write_text(f"scenarios: {name}")
    return load_prompt(path, body)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_encodings(path, encoding):
    path.write_bytes(TEXT.encode(encoding))
    prompt = load_prompt(path)
    assert prompt.text == TEXT
    assert [rule.kind for rule in prompt.rules] == ["max_words"]
    assert prompt.settings.scenarios[0].user == "Un café très léger à 2 €"


def test_unreadable_files(path):
    with pytest.raises(InputError, match="does not exist"):
        read_text(path)
    with pytest.raises(InputError, match="is a folder"):
        read_text(path.parent)
    path.write_bytes(b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")
    with pytest.raises(InputError, match="not a text file"):
        read_text(path)


def test_settings_in_both_places(path):
    settings_path(path).write_text("scenarios: [Hi]")
    [problem] = load_prompt(path, TEXT).problems
    assert "Keep one" in problem.message


def test_a_fault_points_into_its_own_file(path):
    [problem] = with_scenario_file(path, "s.jsonl", '"Hi"\n{oops\n').problems
    assert problem.file.name.endswith("s.jsonl")
    assert problem.file.text[problem.start : problem.end] == "{oops"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("s.yaml", "- Hi, you\n- 007"),
        ("s.yml", "scenarios:\n- user: Hi, you\n- user: 007"),
        ("s.jsonl", '{"user": "Hi, you"}\r\n\r\n"007"'),
        ("s.txt", "\ufeffHi, you\r\n\r\n007\r\n"),
        ("s.csv", 'name,user\na,"Hi, you"\nb,007'),
        ("s.csv", "My tests;\r\n;\r\nName;User\r\na;Hi, you\r\n\r\nb;007\r\n"),
        ("s.csv", "Scenario\nname;user\na;Hi, you\nb;007"),
        ("s.csv", "Question\nHi, you\n007"),
        ("s.csv", "Hi, you\n007"),
        ("s.tsv", "user\tnote\nHi, you\t\n007\tx"),
    ],
)
def test_scenario_files(path, name, content):
    prompt = with_scenario_file(path, name, content)
    assert prompt.problems == ()
    assert [scenario.user for scenario in prompt.settings.scenarios] == ["Hi, you", "007"]


def test_a_csv_row_without_input_is_an_error(path):
    [problem] = with_scenario_file(path, "s.csv", "name,user\na,Hi\nb,").problems
    assert problem.file.text[problem.start : problem.end] == "b,"


def test_csv_columns_fill_variables(path):
    prompt = with_scenario_file(path, "s.csv", "Name,question\nSam,Why?", "{{name}}: {{question}}")
    assert render(prompt, prompt.settings.scenarios[0])[0].text == "Sam: Why?"


def test_scenario_files_stay_inside_the_workspace(path):
    assert "outside" in with_scenario_file(path, "../s.txt", "Hi").problems[0].message
    (path.parent / "link.txt").symlink_to("../s.txt")
    assert "outside" in with_scenario_file(path, "link.txt", "Hi").problems[0].message
    (path.parent.parent / ".git").mkdir()
    assert with_scenario_file(path, "../s.txt", "Hi").problems == ()


@pytest.mark.parametrize("body", ["Be kind.", '{{role "user"}}{{#if a}}{{b.c}}{{/if}} {{q}}'])
def test_starter_settings_run_and_are_never_overwritten(path, body):
    written = add_scenarios(path, load_prompt(path, body))
    prompt = load_prompt(path, body)
    assert prompt.problems == ()
    assert len({render(prompt, scenario) for scenario in prompt.settings.scenarios}) == 3
    written.write_text("# mine")
    with pytest.raises(InputError, match="already exists"):
        add_scenarios(path, prompt)
    assert written.read_text() == "# mine"


@pytest.mark.parametrize(
    ("front", "beside"),
    [
        ("", None),
        ("", ""),
        ("", "# mine"),
        ("", "model: a/b\r\n"),
        ("", "scenarios:\nmodel: a/b"),
        ("", "scenarios: []"),
        ("---\nablato:\nmodel: a/b\n---\n", None),
        ("---\r\nablato:\r\n    model: a/b\r\n---\r\n", None),
        ("---\nablato:\n  scenarios: # soon\n---\n", None),
    ],
)
def test_an_insertion_gives_the_prompt_scenarios(path, front, beside):
    path.write_bytes(f"{front}Be kind.".encode())
    if beside is not None:
        settings_path(path).write_bytes(beside.encode())
    edit = edit_adding_starters(path, load_prompt(path))
    edit.path.write_bytes(edit.after.encode())
    prompt = load_prompt(path)
    assert (prompt.problems, len(prompt.settings.scenarios)) == ((), 3)


def test_partials_are_found_up_to_the_workspace_root(path):
    (path.parent.parent / ".git").mkdir()
    partial = path.parent.parent / "_tone.prompt"
    partial.write_text("Be {{mood}} to {{who}}.")
    prompt = load_prompt(path, "{{> tone mood=feeling}}")
    assert (prompt.variables, prompt.problems) == (("feeling", "who"), ())
    assert str(partial) in prompt.files
    scenario = Scenario("s", vars={"feeling": "kind", "who": "Sam"})
    assert render(prompt, scenario)[0].text == "Be kind to Sam."
    partial.write_text("Be {{mood}}.")
    assert load_prompt(path, prompt.text).setup != prompt.setup


def test_a_partial_with_a_block(path):
    body, scenario = "{{#> frame a=1}}Be kind.{{/frame}}", Scenario("s", "Hello")
    assert render(load_prompt(path, body), scenario)[0].text == "Be kind."
    (path.parent / "_frame.prompt").write_text("{{a}}: {{> @partial-block}}")
    prompt = load_prompt(path, body)
    assert (render(prompt, scenario)[0].text, prompt.problems) == ("1: Be kind.", ())


def test_jinja_includes(path):
    (path.parent / "item.txt").write_text("{{ item }}{{ mark }}")
    prompt = load_prompt(path, "{% for item in items %}{% include 'item.txt' %}{% endfor %}")
    assert prompt.variables == ("items", "mark")
    assert render(prompt, Scenario("s", vars={"items": [1, 2], "mark": "!"}))[0].text == "1!2!"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("{% include '../private.txt' %}", "outside the workspace"),
        ("{{> link}}", "outside the workspace"),
        ("{% include '.env' %}", "hidden file"),
        ("{{> loop}}", "include each other"),
        ("{{> p0}}", "too much text"),
        ("{{#if no}}{{> absent}}{{/if}}", "_absent.prompt"),
    ],
)
def test_partials_that_stop_a_run(path, body, reason):
    (path.parent.parent / "private.txt").write_text("Private.")
    (path.parent / "_link.prompt").symlink_to("../private.txt")
    (path.parent / ".env").write_text("Private.")
    (path.parent / "_loop.prompt").write_text("{{> loop}}")
    for level in range(12):
        inner = f"{{{{> p{level + 1}}}}}" * 9 if level < 11 else "Hi."
        (path.parent / f"_p{level}.prompt").write_text(inner)
    with pytest.raises(InputError, match=reason):
        render(load_prompt(path, body), Scenario("s", "Hello"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Ты помощник магазина. Отвечай кратко.", "cp1251"),
        ("你是一个商店助手。请简短回答。", "gbk"),
    ],
)
def test_another_code_page_is_read(path, text, encoding):
    path.write_bytes(text.encode(encoding))
    assert read_text(path) == text
