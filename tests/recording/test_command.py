"""`run --command`: the team's own tests as the outcome."""

import random
import shlex
import sys

import pytest

from ablato.app.recording import command
from ablato.measure.by_tests import MOST_RUNS
from benchmarks.recording import simulated_suite
from tests.recording.conftest import record
from tests.support.runs import ablato, ablato_json

PYTHON = shlex.quote(sys.executable)
EVALS = """\
from app import ask

def test_refunds():
    assert "45" in ask("Any refunds?")

def test_plain():
    assert "🙂" not in ask("Got bread?")
"""


def run(folder, text, *flags):
    return ablato("run", "app.py", "--command", text, *flags, cwd=folder)


def test_a_needed_line_names_its_test_and_the_others_are_untested(app):
    record(app)
    (app / "test_evals.py").write_text(EVALS)
    before = (app / "app.py").read_text()
    found = ablato_json(
        *("run", "app.py", "--yes", "--save", "--command", f"{PYTHON} -m pytest -q"),
        cwd=app,
        PYTEST_DISABLE_PLUGIN_AUTOLOAD="1",
    )
    told = {
        x["text"]: (x["verdict"], [y["name"] for y in x["scenarios"]]) for x in found["segments"]
    }
    assert told.pop("Refunds take 45 days.") == ("critical", ["test_evals::test_refunds"])
    assert told.pop("Never use emoji.") == ("critical", ["test_evals::test_plain"])
    assert list(told.values()) == [("untested", [])] * 4
    assert (app / "app.py").read_text() == before
    (app / "tone.txt").write_text("")
    assert "needed-segment" in ablato("check", ".", cwd=app).stdout


def test_the_exit_code_serves_where_there_is_no_junit(app):
    record(app)
    done = run(app, f"{PYTHON} app.py | grep -q 45", "--yes")
    assert "1 needed" in done.stdout
    assert "5 untested" in done.stdout


def test_the_consent_tells_of_the_runs_and_nothing_starts_without_it(app):
    record(app)
    done = run(app, "touch ran")
    assert f"up to {MOST_RUNS} times" in done.stderr
    assert "will happen each time" in done.stderr
    assert not (app / "ran").exists()
    assert run(app, "touch ran", "--price", "0,0").returncode == 2
    assert not (app / "ran").exists()


def test_the_caps_hold_the_commands_calls(app, provider):
    record(app)
    provider.requests.clear()
    done = run(app, f"{PYTHON} app.py", "--yes", "--max-calls", "12")
    assert (done.returncode, len(provider.requests)) == (1, 12)
    assert "cap of 12 calls" in done.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("no-such-program", "could not be started"),
        (f"{PYTHON} app.py; exit 3", "fails on the unedited prompt"),
        ("true", "sent no request with this prompt"),
        (f"test -e cache || {PYTHON} app.py > cache", "a cache of its own"),
        ("sleep 60", "did not end"),
    ],
)
def test_a_command_that_cannot_serve_gets_one_message(app, monkeypatch, text, message):
    record(app)
    monkeypatch.setattr(command, "IDLE_SECONDS", 0.5 if "sleep" in text else 60)
    done = run(app, text, "--yes")
    assert (done.returncode, message in done.stderr) == (2, True)


async def test_flaky_tests_give_no_false_verdict():
    for seed in range(3):
        needed, results, runs = await simulated_suite(random.Random(seed))
        found = {at for at, x in enumerate(results) if x.verdict == "critical"}
        assert (found <= needed, len(found) >= 7, runs <= 40) == (True, True, True)
        assert all(results[at].verdict != "untested" for at in needed)
