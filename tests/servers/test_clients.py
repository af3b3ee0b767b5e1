"""Real SDKs, recorded through the proxy and then measured."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.provider import Answer
from tests.support.runs import ablato_json, ablato_process, wording

CLIENTS = Path(__file__).parents[2] / ".tools/clients"
PYTHON, NODE = (CLIENTS / "bin/python", "clients.py"), ("node", "vercel.mjs")
WITH_TOOLS = ("langchain", "agents")


def model(sent):
    if (
        "order 7" in sent.user
        and "find_order" in sent.tools
        and "is ready" not in json.dumps(sent.body)
    ):
        return Answer("", calls=[("find_order", {"number": 7})])
    return wording(sent.system, "Well") + ("" if "emoji" in sent.system else " 🙂")


@pytest.mark.parametrize(
    ("program", "client"),
    [
        *(
            (PYTHON, x)
            for x in ("openai_chat", "openai_responses", "anthropic", "gemini", *WITH_TOOLS)
        ),
        *((NODE, x) for x in ("openai", "anthropic")),
    ],
)
def test_an_app_is_recorded_located_and_measured(tmp_path, provider, monkeypatch, program, client):
    provider.answer_to = model
    shutil.copy(Path(__file__).parent / "apps" / program[1], tmp_path)
    (tmp_path / "node_modules").symlink_to(CLIENTS / "node_modules")
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    if program == NODE:  # This SDK takes the version for a part of the address.
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"{provider.url}/v1")
    done = ablato_process("record", "--", *program, client, cwd=tmp_path)
    assert (done.returncode, done.stdout.count("Well :") >= 2) == (0, True), done.stderr
    segments = 5 if program == NODE or client in WITH_TOOLS else 2
    assert f"{segments} segments, 100% of their text located in {program[1]}" in done.stderr
    run = ablato_json("run", program[1], "--yes", "--price", "1,1", cwd=tmp_path)
    found = {x["text"]: x["verdict"] for x in run["segments"]}
    assert found["Never use emoji."] in ("critical", "high")
