import getpass
import hashlib
import json
import os
from pathlib import Path

import pytest

from ablato.app.planning.options import RunOptions
from ablato.app.planning.runs import plan_run
from ablato.chat import Reply
from ablato.store import open_store
from ablato.workspace.loading import load_prompt
from tests.store.test_faults import alter
from tests.store.test_versions import ENTRY
from tests.support.provider import KEY
from tests.support.runs import ablato, ablato_json


@pytest.fixture
def file():
    return Path(os.environ["ABLATO_HOME"], "store.sqlite")


def test_a_run_is_on_record_without_its_key_or_text(shop_prompt):
    result = ablato_json("run", shop_prompt, "--yes", cwd=shop_prompt.parent)
    (entry,) = ablato_json("runs")["runs"]
    expected = {
        "kind": "run",
        "outcome": "complete",
        "user": getpass.getuser(),
        "origin": "terminal",
        "folder": str(shop_prompt.parent),
        "file": str(shop_prompt),
        "prompt_hash": hashlib.sha256(shop_prompt.read_bytes()).hexdigest(),
        "model": "openai/gpt-4o-mini",
        "answered_by": ["gpt-4o-mini"],
        "calls": result["calls"],
        "cost": pytest.approx(result["cost"], abs=1e-6),
    }
    assert {name: entry[name] for name in expected} == expected
    assert not any(secret in json.dumps(entry) for secret in (KEY, "Refunds"))


def test_runs_are_listed_and_shown():
    with open_store() as store:
        store.log.append(ENTRY)
    row = " ".join(ablato("runs").stdout.splitlines()[1].split())
    assert row == "1 2026-01-01 00:00 shop.prompt a/b 1 $0.25 complete"
    assert "user on host" in ablato("runs", "show", 1).stdout
    assert json.loads(ablato("runs", "--format", "json", "show", 1).stdout)["cost"] == 0.25
    assert ablato("runs", "show", 2).returncode == 2


def test_verify_prints_the_head_or_names_the_first_broken_entry(file):
    with open_store() as store:
        for _ in range(3):
            store.log.append(ENTRY)
        head = store.log.entries()[-1].hash
    assert ablato_json("runs", "verify")["head"] == head
    alter(file, "DELETE FROM log WHERE number = 2")
    done = ablato("runs", "verify")
    assert done.returncode == 1
    assert "broken at entry 2" in done.stdout


@pytest.mark.parametrize(("answer", "code"), [("y\n", 0), ("n\n", 1), ("", 2)])
def test_clean_frees_nothing_without_consent(answer, code):
    with open_store() as store:
        store.save_reply("k", Reply("text"))
        assert ablato("runs", "clean", "--older-than", 0, stdin=answer).returncode == code
        assert store.has_reply("k") == (code != 0)


def test_clean_frees_only_the_old_and_a_rerun_asks_for_them(shop_prompt, file):
    first = ablato_json("run", shop_prompt, "--yes")
    last = "(SELECT max(rowid) FROM replies)"
    alter(file, f"UPDATE replies SET stored_at = datetime('now', '-31 days') WHERE rowid = {last}")
    cleaned = ablato_json("runs", "clean", "--older-than", 30, "--yes")
    assert cleaned["freed"] == {"replies": 1, "vectors": 0, "recordings": 0}
    with open_store() as store:
        assert len(store.current_runs(str(shop_prompt))) == len(store.log.entries()) == 1
    second = ablato_json("run", shop_prompt, "--yes")
    assert (second["calls"]["made"], second["segments"]) == (1, first["segments"])
    assert plan_run(shop_prompt, load_prompt(shop_prompt), RunOptions()).estimate.ceiling == 0
