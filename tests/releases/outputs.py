"""Has an Ablato write a store, a record and each JSON output into a folder.

To pin a release, unpack it and run `PYTHONPATH=UNPACKED/server python -m tests.releases.outputs
tests/releases/COMMIT`. What it wrote is never edited.
"""

import json
import os
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from tests.support.provider import Provider
from tests.support.runs import ablato_json, prompt_text, wording

MODEL = "openai/gpt-4o-mini"
LINES = [
    "Refunds take 45 days.",
    "Never use emoji.",
    "Sign off warmly.",
    "Close with a kind farewell.",
    "Gift cards expire after two years.",
    "Do your best.",
]
SCENARIOS = ["How long do refunds take?", "Do you sell hats?", "Where are the maps?"]
_COMMANDS = {
    "inspect": "inspect shop.prompt",
    "run-classic": "run shop.prompt --yes --method classic",
    "run": "run shop.prompt --yes --save",
    "prune": "prune shop.prompt --yes",
    "compare": "compare shop.prompt short.prompt --yes",
    "compare-models": f"compare shop.prompt --models {MODEL} openai/gpt-4o --method classic --yes",
    "reword": "reword shop.prompt --line 5 --with No-emoji. --yes",
    "suggest": "suggest shop.prompt --yes",
    "check": "check repeated.prompt",
    "audit": "audit agent",
    "runs": "runs",
    "runs-show": "runs show 1",
    "runs-verify": "runs verify",
    "runs-clean": "runs clean --older-than 30 --yes",
}


def shop(system, user):
    if user not in SCENARIOS:
        return "Can I pay with an old gift card?"
    fact = " It takes 45 days." * ("refunds" in user and "45" in system)
    farewell = " Take care now!" * ("Sign off" in system or "farewell" in system)
    return wording(system, user) + fact + farewell + " 🙂" * ("emoji" not in system)


def json_outputs(folder):
    """By name. The environment must point at a provider that answers with `shop`."""
    files = {
        "shop.prompt": prompt_text(LINES, SCENARIOS, model=MODEL),
        "short.prompt": prompt_text(LINES[2:], SCENARIOS, model=MODEL),
        "repeated.prompt": prompt_text(LINES[:1] * 2, SCENARIOS, model=MODEL),
        "agent/AGENTS.md": "Never run `git push --force`.\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return {name: ablato_json(*each.split(), cwd=folder) for name, each in _COMMANDS.items()}


def _pin(target):
    with Provider() as provider, tempfile.TemporaryDirectory() as temporary:
        provider.answer, folder = shop, Path(temporary)
        os.environ.update(provider.environment, ABLATO_HOME=temporary, LOGNAME="user")
        # The log names the host, and its chain of hashes forbids editing that out afterwards.
        (folder / "sitecustomize.py").write_text("import platform; platform.node = lambda: 'host'")
        os.environ["PYTHONPATH"] += os.pathsep + temporary
        outputs = json.dumps(json_outputs(folder), ensure_ascii=False, indent=1)
        (target / "outputs.json").write_text(outputs + "\n", encoding="utf-8")
        (target / "endpoint.txt").write_text(os.environ["OPENAI_BASE_URL"])
        for name in ("shop.prompt", "shop.prompt.ablato.json"):
            (target / name).write_bytes((folder / name).read_bytes())
        with closing(sqlite3.connect(folder / "store.sqlite")) as store:
            (version,) = store.execute("PRAGMA user_version").fetchone()
            dump = [*store.iterdump(), f"PRAGMA user_version = {version};\n"]
        (target / "store.sql").write_text("\n".join(dump), encoding="utf-8")


if __name__ == "__main__":
    _pin(Path(sys.argv[1]))
