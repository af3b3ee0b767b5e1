"""Text outside the prompt's body: descriptions, partials and constants."""

import json

import pytest

from ablato.prompt import Scenario, Variant, request_for
from ablato.prompt.tidying import obstacles, pruned
from ablato.workspace.editing import shared_segments
from ablato.workspace.loading import load_prompt
from tests.cli.conftest import SCENARIOS
from tests.support.runs import ablato, ablato_json, prompt_text, wording

TOOLS = """\
[
\t{
\t\t"name": "refund",
\t\t"description": "Do your best. Refunds take 45 days.",
\t\t"input_schema": {"type": "object", "properties": {
\t\t\t"amount": {"description": "Take a deep breath.", "default": {"description": "x"}}
\t\t}}
\t}
]
"""
BOT = """\
BASE = "Refunds take 45 days. Do your best.\\n"
SYSTEM = BASE + "You are a clerk. Never use emoji."
"""


@pytest.fixture
def shop(tmp_path, provider):
    """A model that knows the delay only if it is told, anywhere in the request."""

    def answer(sent):
        told = json.dumps(sent.body)
        fact = " It takes 45 days." if "refunds" in sent.user and "45 days" in told else ""
        return wording(told, sent.user) + fact + ("" if "emoji" in told else " 🙂")

    provider.answer_to = answer
    (tmp_path / ".git").mkdir()
    return tmp_path


def write_prompt(folder, lines, name="shop.prompt", **settings):
    text = prompt_text(lines, SCENARIOS, model="openai/gpt-4o-mini", **settings)
    (folder / name).write_text(text)
    return folder / name


def verdicts(run):
    return {(x["file"], x["line"], x["part"], x["text"]): x["verdict"] for x in run["segments"]}


def problems(folder):
    found = json.loads(ablato("check", ".", "--format", "json", cwd=folder).stdout)["problems"]
    return [(x["file"], x["line"], x["code"]) for x in found]


def test_a_tools_sentences_are_measured_pruned_and_guarded(shop):
    tools = shop / "tools.json"
    tools.write_text(TOOLS)
    path = write_prompt(shop, ["Never use emoji."], tools="tools.json")
    assert verdicts(ablato_json("run", path, "--yes", "--save")) == {
        (None, 4, "message", "Never use emoji."): "critical",
        ("tools.json", 4, "tool", "Do your best."): "ignored",
        ("tools.json", 4, "tool", "Refunds take 45 days."): "contextual",
        ("tools.json", 6, "tool", "Take a deep breath."): "ignored",
    }
    assert ablato("prune", path, "--yes", "--write").returncode == 0
    shorter = TOOLS.replace("Do your best. ", "").replace("Take a deep breath.", "")
    assert tools.read_text() == shorter
    assert problems(shop) == []
    tools.write_text(shorter.replace("Refunds take 45 days.", "Gives money back."))
    assert ("tools.json", 4, "needed-segment") in problems(shop)


def test_verdicts_carry_over_an_edit_of_a_description(shop):
    (shop / "tools.json").write_text(TOOLS)
    path = write_prompt(shop, ["Never use emoji."], tools="tools.json")
    ablato("run", path, "--yes")
    (shop / "tools.json").write_text(TOOLS.replace("Do your best.", "Think it over."))
    carried = [x["carried"] for x in ablato_json("run", path, "--yes")["segments"]]
    assert carried[:3] == [True, False, True]


@pytest.mark.parametrize(
    ("front", "kept"),
    [
        ("output:\n  schema:\n    city: string, Where it is. Be brief.", "string, Where it is.\n"),
        (
            "ablato:\n  tools:\n    - name: find\n      description: >\n        Where it\n"
            "        is. Be brief.",
            "        Where it\n        is.\n",
        ),
    ],
)
def test_descriptions_in_front_matter_are_cut_from_the_request_and_the_file(tmp_path, front, kept):
    (tmp_path / "a.prompt").write_text(f"---\n{front}\n---\nHello.\n")
    prompt = load_prompt(tmp_path / "a.prompt")
    last = frozenset({len(prompt.segments) - 1})
    assert prompt.segments[-1].text == "Be brief."
    whole, cut = (
        request_for(prompt, Scenario("a", "Hi"), x, 9) for x in (Variant(), Variant(last))
    )
    assert repr(cut) == repr(whole).replace(" Be brief.", "")
    assert kept in pruned(prompt, last)[None]


def test_a_partial_is_measured_and_one_that_is_shared_stays(shop):
    partial = shop / "_policy.prompt"
    partial.write_text("Refunds take 45 days.\nDo your best.\n")
    path = write_prompt(shop, ["Never use emoji.", "{{> policy}}"])
    other = write_prompt(shop, ["{{> policy}}"], "other.prompt")
    found = verdicts(ablato_json("run", path, "--yes", "--save"))
    assert found["_policy.prompt", 1, "message", "Refunds take 45 days."] == "contextual"
    done = ablato("prune", path, "--yes", "--write", "--lines", "_policy.prompt:2")
    assert "other.prompt also uses _policy.prompt" in done.stderr
    assert "Do your best." in partial.read_text()
    other.unlink()
    ablato("prune", path, "--yes", "--write")
    assert (partial.read_text(), problems(shop)) == ("Refunds take 45 days.\n", [])
    partial.write_text("Refunds take 5 days.\n")
    assert problems(shop) == [("_policy.prompt", 1, "needed-segment")]


def test_a_constant_is_sent_measured_and_compared(shop):
    settings = {"scenarios": SCENARIOS, "model": "openai/gpt-4o-mini", "drafts": False}
    (shop / "bot.py.ablato.yaml").write_text(json.dumps(settings))
    (shop / "bot.py").write_text(BOT)
    (shop / "new.py").write_text(BOT.replace("Refunds take 45 days. ", ""))
    found = verdicts(ablato_json("run", shop / "bot.py::SYSTEM", "--yes"))
    assert found[None, 1, "message", "Refunds take 45 days."] == "contextual"
    versions = (shop / "bot.py::SYSTEM", shop / "new.py::SYSTEM")
    assert ablato("compare", *versions, "--yes", "--fail-on", "worse").returncode == 1
    ablato("prune", shop / "bot.py::SYSTEM", "--yes", "--write")
    assert (shop / "bot.py").read_text().startswith('BASE = "Refunds take 45 days.\\n"\n')


def code_prompt(folder, code, name="bot.py::SYSTEM"):
    (folder / name.partition("::")[0]).write_text(code)
    return load_prompt(folder / name)


def test_a_constant_that_is_a_sentence_is_no_part_of_the_next(tmp_path):
    code = 'BASE = "Refunds take 45 days. "\nNAME = "Sam"\nSYSTEM = BASE + f"Be {NAME} today."\n'
    prompt = code_prompt(tmp_path, code)
    assert [x.text for x in prompt.segments] == ["Be {NAME} today.", "Refunds take 45 days.", "Sam"]
    sent = request_for(prompt, Scenario("a", "Hi"), Variant(frozenset({0})), 9)
    assert sent.messages[0].text == "Refunds take 45 days."


def test_what_a_file_that_is_no_prompt_uses_is_shared_too(shop):
    prompt = code_prompt(shop, BOT)
    assert shared_segments(shop / "bot.py::SYSTEM", prompt) == {}
    (shop / "other.py").write_text("from bot import BASE\n")
    assert set(shared_segments(shop / "bot.py::SYSTEM", prompt)) == {2, 3}

    (shop / "tone.txt").write_text("Do your best.\n")
    (shop / "a.j2").write_text('Hello.\n{% include "tone.txt" %}\n')
    assert shared_segments(shop / "a.j2", load_prompt(shop / "a.j2")) == {}
    (shop / "b.txt").write_text('{% include "tone.txt" %}\n')
    assert "b.txt also uses" in shared_segments(shop / "a.j2", load_prompt(shop / "a.j2"))[1]


def test_a_description_with_an_escaped_emoji_has_segments(shop):
    tools = [{"name": "refund", "description": "Smile 😀 a lot. Refunds take 45 days."}]
    (shop / "tools.json").write_text(json.dumps(tools))
    prompt = load_prompt(write_prompt(shop, ["Hello."], tools="tools.json"))
    assert len(prompt.segments) == 3
    shorter = json.loads(pruned(prompt, frozenset({2}))["tools.json"])
    assert shorter[0]["description"] == "Smile 😀 a lot."


def test_no_message_of_a_list_in_code_is_emptied(tmp_path):
    code = (
        'M = [{"role": "system", "content": "Be a clerk."}, {"role": "user", "content": "Go on."}]'
    )
    prompt = code_prompt(tmp_path, code, "bot.py::M")
    assert "would be empty" in obstacles(prompt, frozenset({1}))[1]
