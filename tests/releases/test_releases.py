"""Each folder here was written by a release. All of it must open whole, in every later one."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ablato.app.job import replayed
from ablato.app.planning.options import RunOptions
from ablato.app.planning.runs import plan_without_key
from ablato.app.prune import prune_job
from ablato.app.run import measurement_of
from ablato.present.json_output import run_json
from ablato.present.verdicts import OLDER_METHOD, why
from ablato.results import RunResult
from ablato.store import open_store
from ablato.store.encoding import decode
from ablato.tracking import is_stale, track
from ablato.workspace.addresses import file_key
from ablato.workspace.history import known_runs
from ablato.workspace.loading import load_prompt
from ablato.workspace.records import placed_in, read_record
from tests.releases.outputs import json_outputs, shop
from tests.support.runs import ablato, ablato_json

RELEASES = [Path(__file__).parent / commit for commit in ("9497da6", "22f86f2")]


def outputs_of(release):
    return json.loads((release / "outputs.json").read_text(encoding="utf-8"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def path(tmp_path, release):
    """The released prompt, with its runs in the store."""
    path = Path(shutil.copy(release / "shop.prompt", tmp_path))
    with closing(sqlite3.connect(Path(os.environ["ABLATO_HOME"], "store.sqlite"))) as store, store:
        store.executescript((release / "store.sql").read_text(encoding="utf-8"))
        store.execute("UPDATE runs SET path = ?", [file_key(path).encode()])
    return path


def leaves(value, place=()):
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(each, (*place, key))
    else:
        yield place, value


def types_by_key(output):
    """Whatever the position in a list. To JSON, 1 and 1.0 are one type."""
    return {
        (*(key for key in place if isinstance(key, str)), float if type(x) is int else type(x))
        for place, x in leaves(output)
        if x is not None
    }


def test_each_json_output_keeps_its_keys_and_their_types(tmp_path, provider):
    provider.answer = shop
    released = set().union(*(types_by_key(outputs_of(release)) for release in RELEASES))
    # Only `classic` is sure to give this figure.
    released.discard(("run", "segments", "raw_impact", float))
    assert released - types_by_key(json_outputs(tmp_path)) == set()


def test_a_stored_run_opens_whole(path, release):
    with open_store() as store:
        (run,) = store.current_runs(file_key(path))
    assert set(leaves(outputs_of(release)["run"])) <= set(leaves(run_json(run)))
    assert not is_stale(run, load_prompt(path))


def test_the_log_opens_whole(path, release):
    assert set(leaves(outputs_of(release)["runs"])) <= set(leaves(ablato_json("runs")))
    assert ablato_json("runs", "verify") == outputs_of(release)["runs-verify"]


def test_a_record_opens_whole(path, release):
    shutil.copy(release / "shop.prompt.ablato.json", path.parent)
    run = placed_in(load_prompt(path), read_record(path))
    assert not is_stale(run, load_prompt(path))
    assert [(each.text, each.verdict, each.impact) for each in run.segments] == [
        (each["text"], each["verdict"], round(each["impact"], 2))
        for each in outputs_of(release)["run"]["segments"]
    ]


def test_stored_replies_are_reused(path, release, monkeypatch):
    # The endpoint is part of each reply's key. Replaying reads the store, and connects to nothing.
    monkeypatch.setenv("OPENAI_BASE_URL", (release / "endpoint.txt").read_text())
    options = RunOptions(method="classic")
    plan = plan_without_key(path, load_prompt(path), options)
    found = replayed(plan, lambda *tools: measurement_of(plan.design, *tools))
    assert [(each.verdict, round(each.impact, 4)) for each in found.segments] == [
        (each["verdict"], each["impact"]) for each in outputs_of(release)["run-classic"]["segments"]
    ]


@pytest.mark.parametrize("release", RELEASES[:1])
@pytest.mark.parametrize("is_recorded", [False, True], ids=["store", "record"])
def test_a_released_ignored_shows_but_is_no_ground_for_removing(path, release, is_recorded):
    if is_recorded:
        path = Path(shutil.copy(path, path.with_name("clone.prompt")))
        shutil.copy(release / "shop.prompt.ablato.json", f"{path}.ablato.json")
    prompt = load_prompt(path)
    verdicts = track(known_runs(path, prompt), prompt).values()
    ignored = [each for each in verdicts if each.result.verdict == "ignored"]
    assert [why(each.result, each.run) for each in ignored] == [OLDER_METHOD] * 2
    assert not any(each.removable for each in verdicts)
    assert prune_job(path, prompt, RunOptions()).summary.startswith("Measuring")


def test_imports_that_were_joined_to_the_text_keep_their_verdicts_and_their_gate(tmp_path):
    released = RELEASES[1] / "imports"
    for file in released.glob("*.txt"):
        shutil.copy(file, tmp_path / file.stem)
    path = tmp_path / "CLAUDE.md"
    prompt = load_prompt(path)
    run = decode(None, (released / "run.json").read_text(encoding="utf-8"), RunResult, "a run")
    for stored in (run, placed_in(prompt, read_record(path))):
        last = track([stored], prompt)[3]
        assert (str(prompt.segments[3].location), last.result.verdict) == ("style.md:4", "critical")
        assert last.stale  # It was sent as the system message then.
    assert ablato("check", path).returncode == 0
    (tmp_path / "style.md").write_text("# Style\n\nTake a deep breath.\n")
    assert "needed-segment" in ablato("check", path).stdout
