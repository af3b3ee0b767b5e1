import json
import subprocess
import sys

import pytest

from tests.support.runs import ablato, wording

APP = """\
import json, os, sys, urllib.request

SHOP = "Miette"


def instructions(day):
    return (
        f"You are the clerk of the {SHOP} bakery.\\n"
        "Refunds take 45 days. Do your best.\\n"
        "Take a deep breath.\\n"
        f"Today is day {day}.\\n" + open("tone.txt").read() + os.environ.get("MORE", "")
    )


def ask(question, day=1):
    said = {"system": instructions(day), "user": question}
    messages = [{"role": role, "content": text} for role, text in said.items()]
    body = {"model": "gpt-4o-mini", "messages": messages, "tools": json.load(open("tools.json"))}
    request = urllib.request.Request(
        os.environ["OPENAI_BASE_URL"] + "/chat/completions",
        json.dumps(body | {"reasoning_effort": "low", "max_tokens": 99}).encode(),
        {"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"]},
    )
    return json.load(urllib.request.urlopen(request))["choices"][0]["message"]["content"]


if __name__ == "__main__":
    questions = ["Any refunds?", "When do you open?", "Got bread?", "Got cake?", "Where are you?"]
    for day, question in enumerate(questions + sys.argv[1:]):
        print(ask(question, day))
"""
TOOLS = [
    {
        "type": "function",
        "function": {"name": "find", "description": "Finds an order by its number."},
    }
]


@pytest.fixture
def app(tmp_path, provider):
    """A model that knows the delay only if it is told, and else uses emoji."""

    def answer(system, user):
        fact = " It takes 45 days." if "refunds" in user and "45 days" in system else ""
        return wording(system, user) + fact + ("" if "emoji" in system else " 🙂")

    provider.answer = answer
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / "app.py").write_text(APP)
    (tmp_path / "tone.txt").write_text("Never use emoji.\n")
    (tmp_path / "tools.json").write_text(json.dumps(TOOLS, indent=2))
    return tmp_path


def record(folder, *arguments, **environment):
    command = arguments or ("app.py",)
    return ablato("record", "--", sys.executable, *command, cwd=folder, **environment)
