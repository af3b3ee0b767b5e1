"""From recording an app to its verdicts, its record, the gate and pruning."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.recording.conftest import APP, record
from tests.support.provider import KEY, Answer
from tests.support.runs import ablato, ablato_json

CUSTOMER = "Mrs Ngata owes us forty euros."


def verdicts(run):
    return {(x["file"], x["line"], x["text"]): x["verdict"] for x in run["segments"]}


def problems(folder, name=".", **environment):
    done = ablato("check", name, "--format", "json", cwd=folder, **environment)
    return [(x["file"], x["code"]) for x in json.loads(done.stdout)["problems"]]


def test_record_lists_the_prompt_with_its_files_and_the_next_command(app):
    done = record(app)
    assert done.returncode == 0
    assert "app.py@recording: 5 calls to openai/gpt-4o-mini" in done.stderr
    assert "6 segments, 100% of their text located in app.py, tone.txt, tools.json" in done.stderr
    assert "Next: ablato run app.py\n" in done.stderr


def test_each_line_gets_its_verdict_in_its_file_and_requests_go_as_they_were_sent(app, provider):
    record(app)
    original = provider.requests[0].body
    provider.requests.clear()
    found = verdicts(ablato_json("run", "app.py", "--yes", cwd=app))
    assert found[None, 9, "Refunds take 45 days."] == "contextual"
    assert found[None, 10, "Take a deep breath."] == "ignored"
    assert found["tone.txt", 1, "Never use emoji."] == "critical"
    assert (None, 8, "You are the clerk of the {SHOP} bakery.") in found
    assert not any("Today is day" in text for *_, text in found)
    assert original in [x.body for x in provider.requests]
    assert {(*x.body, x.headers["authorization"]) for x in provider.requests} == {
        (*original, f"Bearer {KEY}")
    }
    assert all("Today is day" in x.system for x in provider.requests)
    again = ablato_json("run", "tone.txt", cwd=app)
    assert (verdicts(again)[None, 1, "Never use emoji."], again["calls"]["made"]) == ("critical", 0)


def test_the_gate_needs_only_the_record_which_holds_no_unlocated_text(app, tmp_path_factory):
    record(app, MORE=CUSTOMER)
    run = ablato_json("run", "app.py", "--yes", "--save", cwd=app)
    assert (None, None, CUSTOMER) in verdicts(run)
    assert "Ngata" not in (app / "app.py@recording.ablato.json").read_text()
    elsewhere = {"ABLATO_HOME": str(tmp_path_factory.mktemp("other"))}
    assert problems(app, **elsewhere) == problems(app) == []
    assert (
        ablato(
            "report",
            "app.py",
            "--output",
            elsewhere["ABLATO_HOME"] + "/r.html",
            cwd=app,
            **elsewhere,
        ).returncode
        == 0
    )
    assert "record --" in ablato("run", "app.py", "--yes", cwd=app, **elsewhere).stderr

    (app / "app.py").write_text(
        "import re\n" + APP.replace('"Take a deep breath.\\n"', "'Take a deep breath.\\n'")
    )
    assert problems(app, **elsewhere) == []
    (app / "app.py").write_text(APP.replace("Do your best.", "Do your best. Use emoji."))
    assert problems(app, **elsewhere) == [("app.py", "stale-record")]
    (app / "app.py").write_text(APP.replace('"Refunds take', '# "Refunds take'))
    assert problems(app, **elsewhere) == [("app.py", "needed-segment")]
    (app / "app.py").write_text(APP)
    (app / "tone.txt").write_text("Be nice.\n")
    assert problems(app, "tone.txt", **elsewhere) == [("tone.txt", "needed-segment")]


def test_an_edit_asks_for_a_new_recording_and_then_most_verdicts_carry_over(app):
    record(app)
    ablato("run", "app.py", "--yes", cwd=app)
    (app / "app.py").write_text(APP.replace("Take a deep breath.", "Think it over."))
    done = ablato("run", "app.py", "--yes", cwd=app)
    assert (done.returncode, "has changed since it was recorded" in done.stderr) == (2, True)
    assert "app.py@recording:" in record(app).stderr
    carried = {
        x["text"]: x["carried"] for x in ablato_json("run", "app.py", "--yes", cwd=app)["segments"]
    }
    assert (carried["Never use emoji."], carried["Think it over."]) == (True, False)


def test_prune_edits_what_it_can_prove_and_lists_the_rest(app):
    record(app)
    done = ablato("prune", "app.py", "--yes", "--write", "--lines", "8,10", cwd=app)
    assert (app / "app.py").read_text() == APP.replace('        "Take a deep breath.\\n"\n', "")
    assert "app.py:8" in done.stderr
    assert "escapes, fields or joined pieces" in done.stderr


def test_a_report_and_a_pruning_leave_the_recording_its_name_and_its_verdicts(app):
    record(app)
    ablato("run", "app.py", "--yes", cwd=app)
    assert app not in Path(ablato_json("report", "app.py", cwd=app)["output"]).parents
    ablato("report", "app.py", "--output", "copy.html", cwd=app)
    ablato("prune", "app.py", "--yes", "--write", "--lines", "10", cwd=app)
    assert (
        "app.py@recording: 5 calls to openai/gpt-4o-mini.\n  5 segments, 100%" in record(app).stderr
    )
    assert any(x["carried"] for x in ablato_json("run", "app.py", "--yes", cwd=app)["segments"])


def test_requests_are_replayed_only_to_the_endpoint_that_got_them(app, provider):
    record(app)
    done = ablato("run", "app.py", "--yes", cwd=app, OPENAI_BASE_URL=provider.url + "/other")
    assert "would go to another endpoint" in done.stderr
    assert len(provider.requests) == 5


def test_no_key_is_stored_and_clean_frees_the_recording(app):
    pasted = "sk-ant-" + "a1B2" * 10
    record(app, "app.py", f"My keys are {KEY} and {pasted}. {CUSTOMER}")

    def stored():
        with closing(sqlite3.connect(Path(os.environ["ABLATO_HOME"], "store.sqlite"))) as store:
            return "\n".join(x for x in store.iterdump() if "recorded_requests" in x)

    assert CUSTOMER in stored()
    assert KEY not in stored()
    assert pasted not in stored()
    assert "1 recording" in ablato("runs", "clean", "--older-than", "0", "--yes").stdout
    assert CUSTOMER not in stored()


def test_a_file_with_scenarios_is_measured_as_before(app):
    record(app)
    (app / "tone.txt.ablato.yaml").write_text("scenarios: [Hello]\n")
    assert ablato_json("inspect", "tone.txt", cwd=app)["scenarios"] == ["Hello"]


def test_cut_replies_are_laid_to_the_apps_own_limit(app, provider):
    provider.answer = lambda system, user: Answer("We are sorry, but", truncated=True)
    record(app)
    notes = " ".join(ablato_json("run", "app.py", "--yes", cwd=app)["notes"])
    assert "cut off at your app's token limit" in notes
    assert "in the settings" not in notes


def test_a_script_with_no_prompt_stands_for_what_was_recorded_from_it(app):
    for name in ("main.py", "other.py"):
        (app / name).write_text('import app\nfor x in "ab": app.ask(f"Got {x}?", ord(x))\n')
    record(app, "main.py")
    found = verdicts(ablato_json("run", "main.py", "--yes", cwd=app))
    assert found["tone.txt", 1, "Never use emoji."] == "critical"
    assert ablato("run", "other.py", "--yes", cwd=app).returncode == 2


def test_a_script_is_known_by_its_whole_path(app):
    (app / "sub").mkdir()
    for name in ("my main.py", "main.py", "sub/main.py"):
        (app / name).write_text('import app\nfor x in "ab": app.ask(f"Got {x}?", ord(x))\n')
    record(app, "main.py")
    assert ablato("run", "main.py", "--yes", cwd=app / "sub").returncode == 2
    record(app, "my main.py")
    assert ablato("run", "my main.py", "--yes", cwd=app).returncode == 0
