"""A string in code keeps its identity, and a list of messages is one prompt."""

import json

import pytest

from ablato.prompt import Scenario, render
from ablato.workspace.loading import load_prompt, prompts_in
from ablato.workspace.strings import named_prompt
from tests.cli.conftest import SCENARIOS, shop
from tests.support.runs import ablato, ablato_json

LONG = "You are a clerk in a shop, and you help all who come in with what they ask."


def function(name, text):
    return f'def {name}():\n    return "{LONG} {text}"\n\n'


@pytest.mark.parametrize(
    ("file", "code", "names"),
    [
        ("a.py", function("greet", "") + function("sell", ""), ["greet", "sell"]),
        ("a.py", f'class Bot:\n  def ask(self):\n    system = "{LONG}"', ["Bot.ask.system"]),
        ("a.py", f'clerk = Agent(name="x", instructions="{LONG}")', ["clerk.instructions"]),
        ("a.ts", f'function ask() {{ run({{ system: "{LONG}" }}); }}', ["ask.system"]),
        ("a.ts", f"const greet = () => `{LONG}`;", ["greet"]),
    ],
)
def test_a_string_is_named_by_what_holds_it(tmp_path, file, code, names):
    (tmp_path / file).write_text(code)
    assert [x.name.partition("::")[2] for x in prompts_in(tmp_path / file)] == names
    short = named_prompt(tmp_path / f"{file}::{names[-1].rpartition('.')[2]}")
    assert short.name == f"{file}::{names[-1]}"


@pytest.mark.parametrize(
    ("file", "code"),
    [
        (
            "a.py",
            f'chat = ChatPromptTemplate.from_messages([("system", "{LONG}"), ("human", "Hi"),\n'
            '("ai", "Yes?"), MessagesPlaceholder("past"), ("human", "Q: {question}")])',
        ),
        (
            "a.py",
            f'def chat(q):\n  return create(messages=[{{"role": "system", "content": "{LONG}"}},\n'
            '{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes?"}, *past,\n'
            '{"role": "user", "content": f"Q: {q}"}])',
        ),
        (
            "a.ts",
            f'const chat = [{{role: "system", content: "{LONG}"}}, {{role: "user", content: "Hi"}},'
            '{role: "assistant", content: "Yes?"}, ...past, {role: "user", content: `Q: ${q}`}];',
        ),
    ],
)
def test_a_list_of_messages_is_one_prompt_with_its_roles(tmp_path, file, code):
    (tmp_path / file).write_text(code)
    prompt = load_prompt(named_prompt(tmp_path / f"{file}::chat"))
    assert [(x.role, x.text) for x in render(prompt, Scenario("a", "Open?"))] == [
        ("system", LONG),
        ("user", "Hi"),
        ("assistant", "Yes?"),
        ("user", "Q: Open?"),
    ]


def test_an_ordinal_name_keeps_its_string_when_another_comes_above(tmp_path, provider):
    provider.answer = shop
    code, settings = tmp_path / "bot.py", tmp_path / "bot.py.ablato.yaml"
    sell = function("sell", "Refunds take 45 days.")
    code.write_text(function("greet", "Say hello.") + sell)
    own = {"scenarios": SCENARIOS, "model": "openai/gpt-4o-mini", "drafts": False}
    settings.write_text(json.dumps({"prompts": {"sell": own}}))
    ablato("run", f"{code}::sell", "--yes", "--save")
    # As a release named them.
    (tmp_path / "bot.py.sell.ablato.json").rename(tmp_path / "bot.py.string-2.ablato.json")
    settings.write_text(json.dumps({"prompts": {"string-2": own}}))

    code.write_text(function("new", "Wave.") + code.read_text().replace("def sell", "def vend"))
    assert ablato_json("check", tmp_path)["problems"] == []
    assert ablato_json("inspect", f"{code}::new")["scenarios"] == []
    assert ablato_json("run", f"{code}::vend", "--yes")["calls"]["made"] == 0
    code.write_text(code.read_text().replace("Refunds take 45 days.", ""))
    done = ablato("check", tmp_path)
    assert (done.returncode, "needed-segment" in done.stdout) == (1, True)
