import asyncio

import pytest

from ablato.app.check import check_paths
from ablato.app.planning.options import RunOptions
from ablato.app.planning.runs import plan_without_key
from ablato.app.prune import prune_job
from ablato.app.run import run_job
from ablato.chat import Message, Sampling
from ablato.errors import InputError
from ablato.present.json_output import run_json
from ablato.prompt import Scenario, parse, render
from ablato.workspace.editing import file_edits, write_changes
from ablato.workspace.loading import load_prompt, model_named_by
from tests.support.runs import wording

HI = Scenario("", "Hi")


@pytest.fixture
def files(tmp_path):
    (tmp_path / ".git").mkdir()

    def files(**texts):
        for name, text in texts.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return tmp_path / next(iter(texts))

    return lambda texts: files(**texts)


def sent(path, scenario=None):
    prompt = load_prompt(path)
    return [x.text for x in render(prompt, scenario or prompt.settings.scenarios[0])]


def test_imports_are_sent_measured_and_pruned_in_their_own_file(files, provider):
    provider.answer = lambda system, user: wording(system, user) + " 🙂" * ("emoji" not in system)
    path = files(
        {
            "CLAUDE.md": "See @AGENTS.md, not `@x.md` or @.env.\n<!-- private -->\n",
            "AGENTS.md": "Never use emoji.\n@docs/more.md\n",
            "docs/more.md": "Call me Al.\nDo your best.\n@../CLAUDE.md\n",
            "x.md": "Not imported.",
            ".env": "KEY=1",
            "CLAUDE.md.ablato.yaml": (
                "{model: openai/x, drafts: false, tools: [a], scenarios: [A, B, C]}"
            ),
        }
    )
    text = sent(path)[0]
    assert "Call me Al." in text
    assert not any(word in text for word in ("private", "Not imported", "KEY", "ablato"))
    prompt = load_prompt(path)
    found = run_json(asyncio.run(run_job(path, prompt, RunOptions()).run()))["segments"]
    assert ("AGENTS.md", 1, "critical") in [(x["file"], x["line"], x["verdict"]) for x in found]
    pruning = asyncio.run(prune_job(path, prompt, RunOptions()).run())
    write_changes(file_edits(path, prompt, pruning.texts))
    assert (path.parent / "docs/more.md").read_text() == "Call me Al.\n@../CLAUDE.md\n"


def test_a_json_list_is_messages():
    prompt = parse('[\n\t{"role": "system", "content": "Be brief. Be {{x}}."}\n]', "chat.json")
    assert [x.text for x in prompt.segments] == ["Be brief.", "Be {{x}}."]
    assert render(prompt, Scenario("", "Hi", {"x": "kind"}))[0] == Message(
        "system", "Be brief. Be kind."
    )


def test_a_few_shot_pair_is_one_segment_whatever_its_labels():
    text = (
        "Name: Bot\nRole: guide\n\nText: it barks\nAnimal: dog\nText: it "
        "purrs\nAnimal: cat\n\nText: {{x}}\nAnimal:"
    )
    assert [x.text for x in parse(text).segments] == [
        "Name: Bot",
        "Role: guide",
        "Text: it barks\nAnimal: dog",
        "Text: it purrs\nAnimal: cat",
    ]


def test_files_as_values_dump_and_partials_in_a_subfolder(files):
    path = files(
        {
            "a.prompt": "{{ doc }} {{ items | dump }}",
            "a.prompt.ablato.yaml": "scenarios:\n- vars: {doc: 'file://d.txt', items: [a, 1]}",
            "d.txt": "Open at nine.\n",
            "b.prompty": "---\nsample:\n  doc: ${file:d.txt}\n---\nRead.\nuser:\n{{doc}}",
            "c.prompt": "{{>tone}}",
            "partials/_tone.prompt": "Be warm.",
        }
    )
    assert sent(path) == ['Open at nine. ["a",1]']
    assert render(load_prompt(path.with_name("b.prompty")), Scenario("")) == (
        Message("system", "Read."),
        Message("user", "Open at nine."),
    )
    assert sent(path.with_name("c.prompt"), HI) == ["Be warm.", "Hi"]
    files({"a.prompt.ablato.yaml": "scenarios:\n- vars: {doc: 'file://../x.txt', items: 1}"})
    assert "outside the workspace" in load_prompt(path).problems[0].message


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("{configuration: {type: azure_openai, azure_deployment: gpt-4o}}", "azure/gpt-4o"),
        ("{configuration: {azure_deployment: '${env:MY_DEPLOYMENT}'}}", "azure/mine"),
        ("{id: '${env:NO_MODEL:gpt-5.5}', provider: openai}", "openai/gpt-5.5"),
        ("{id: '${env:MODEL_KEY}', provider: openai}", None),
        ("{id: '${env:HOME}', provider: openai}", None),
    ],
)
def test_promptys_model(files, monkeypatch, model, name):
    monkeypatch.setenv("MY_DEPLOYMENT", "mine")
    monkeypatch.setenv("MODEL_KEY", "secret")
    path = files({"a.prompty": f"---\nmodel: {model}\n---\nHi."})
    if name:
        assert model_named_by(path, load_prompt(path)) == name
    else:
        with pytest.raises(InputError, match="never read"):
            model_named_by(path, load_prompt(path))


def test_prompty_two_has_threads_and_short_defaults():
    text = (
        "---\ninputs:\n  who: Al\n  chat: {kind: thread}\n---\nHelp {{who}}.\n{{chat}}\nuser:\nGo."
    )
    turns = render(
        parse(text, "a.prompty"),
        Scenario("", history=(Message("user", "A"), Message("assistant", "B"))),
    )
    assert [x.text for x in turns] == ["Help Al.", "A", "B", "Go."]


PREFILLED = """---
config: {temperature: 0.7, topP: 0.9, stopSequences: [END]}
ablato: {model: ollama/x, rules: [json: true], scenarios: [vars: {q: a}, vars: {q: b}]}
---
{{role "user"}}
Be brief. {{q}}
{{role "model"}}
{"answer":
"""


def test_a_last_model_turn_is_a_prefill_and_declared_sampling_is_sent(files, provider):
    provider.answer = lambda system, user: " 1}"
    path = files({"a.prompt": PREFILLED})
    prompt = load_prompt(path)
    assert [x.text for x in prompt.segments] == ["Be brief."]
    assert prompt.settings.sampling == Sampling(0, ("END",), None, (("top_p", 0.9),))
    run = asyncio.run(run_job(path, prompt, RunOptions(method="classic")).run())
    assert run.segments[0].rules[0].with_segment == 1
    assert provider.requests[0].body["stop"] == ["END"]
    assert any("the prompt's own 0.7" in note for note in run.notes)
    with pytest.raises(InputError, match="takes no such prefill"):
        plan_without_key(path, prompt, RunOptions("anthropic/claude-haiku-5-5"))


def test_the_workspaces_file_gives_defaults_and_lists_files(files):
    path = files(
        {
            "deep/a.txt": (
                "---\nmodel: openai/own\n---\nUse at most 5 words. Use at least 9 words."
            ),
            "ablato.yaml": (
                "model: openai/x\ntemperature: 0.70\nscenarios: s.txt\nfiles: [deep/*.txt]"
            ),
            "s.txt": "Hi",
        }
    )
    settings = load_prompt(path).settings
    assert (settings.model, settings.sampling.temperature, settings.scenarios[0].user) == (
        "openai/own",
        0.7,
        "Hi",
    )
    assert [x.code for x in check_paths([path.parents[1]]).findings] == ["contradiction"]
