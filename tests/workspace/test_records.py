"""The files in `records/` were saved in version 1 of the format. They are never rewritten."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from ablato.app.check import check_paths
from ablato.errors import InputError
from ablato.present.hover import measured
from ablato.store import open_store
from ablato.tracking import is_stale, track
from ablato.workspace.addresses import file_key
from ablato.workspace.history import known_runs
from ablato.workspace.loading import load_prompt
from ablato.workspace.records import record_path, save_record

VERDICTS = ["contextual", "critical", "ignored", "redundant", "redundant"]


@pytest.fixture
def path(tmp_path):
    return shutil.copytree(Path(__file__).parent / "records", tmp_path / "clone") / "shop.prompt"


def edit(path, old, new):
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def keep_locally(path, run, **changes):
    with open_store() as store:
        store.save_run(file_key(path), replace(run, model="ollama/mine", **changes))


def models(path):
    return [run.model.partition("/")[0] for run in known_runs(path, load_prompt(path))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_version_1_is_fresh_in_any_checkout(path, encoding, newline):
    for file in (path, record_path(path)):
        file.write_text(file.read_text("utf-8"), encoding, newline=newline)
    prompt = load_prompt(path)
    (run,) = known_runs(path, load_prompt(path))
    assert not is_stale(run, prompt)
    assert [each.verdict for each in run.segments] == VERDICTS
    assert [run.prompt_text[x.start : x.end] for x in run.segments] == [
        each.text for each in prompt.segments
    ]
    assert run.segments[3].partners == (4,)
    hover = measured(track([run], prompt)[0], ())
    assert "Shows on “How long do refunds take?”" in hover
    assert check_paths([path.parent]).findings == []
    save_record(path, prompt, run)
    assert not save_record(path, prompt, replace(run, finished_at="2099-01-01T00:00:00+00:00"))


@pytest.mark.parametrize(("old", "new"), [("# Shop", ""), ("tea", "jam"), ("Do your best.", "")])
def test_an_edit_makes_it_stale_until_it_is_undone_in_the_buffer(path, old, new):
    original = load_prompt(path)
    edit(path, old, new)
    verdicts = track(known_runs(path, load_prompt(path)), load_prompt(path))
    assert verdicts[1].result.verdict == "critical"
    assert all(each.stale and not each.removable for each in verdicts.values())
    assert not is_stale(known_runs(path, original)[0], original)


def test_the_later_day_wins_and_a_focused_run_follows(path):
    (run,) = known_runs(path, load_prompt(path))
    keep_locally(path, run, finished_at="2001-01-01T00:00:00+00:00")
    assert models(path) == ["openai"]
    keep_locally(path, run, focus=(1,))
    assert models(path) == ["openai", "ollama"]
    keep_locally(path, run)
    assert models(path) == ["ollama"]


def test_a_run_of_the_present_text_wins_whatever_its_day(path):
    (run,) = known_runs(path, load_prompt(path))
    text = run.prompt_text.replace("# Shop", "# Till")
    keep_locally(path, run, prompt_text=text, finished_at="2099-01-01T00:00:00+00:00")
    assert models(path) == ["openai"]
    keep_locally(path, run, prompt_text=text, finished_at="2001-01-01T00:00:00+00:00")
    edit(path, "# Shop", "# Till")
    assert models(path) == ["ollama"]


def test_a_record_needs_no_store(path, monkeypatch):
    monkeypatch.setenv("ABLATO_HOME", str(path / "impossible"))
    assert models(path) == ["openai"]


def test_a_model_at_a_path_is_saved_by_its_last_name(path):
    (run,) = known_runs(path, load_prompt(path))
    assert save_record(path, load_prompt(path), replace(run, model=f"local/{path.parent}/a.gguf"))
    assert known_runs(path, load_prompt(path))[0].model == "local/a.gguf"


def spoilt(**fields):
    def spoil(text):
        record = json.loads(text)
        record["segments"][0] |= fields
        return json.dumps(record)

    return spoil


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: "",
        lambda text: "[]",
        lambda text: "\x00",
        lambda text: text[:200],
        lambda text: "[" * 100_000,
        lambda text: text + " " * 2_000_000,
        lambda text: f"<<<<<<< HEAD\n{text}=======\n{text}>>>>>>> theirs\n",
        lambda text: json.dumps(json.loads(text) | {"segments": []}),
        lambda text: json.dumps(json.loads(text) | {"date": "2026-13-45"}),
        spoilt(verdict="crucial"),
        spoilt(text=" "),
        spoilt(text="\ud800"),
        spoilt(line=10**12),
        spoilt(impact=float("nan")),
        spoilt(impact=7),
        spoilt(interval=[0.9, 0.1]),
        spoilt(partners=[5]),
        spoilt(partners=[-1]),
        spoilt(partners=[0]),
        spoilt(scenarios=[0.1]),
        spoilt(affected=[4]),
        spoilt(rules=[{"kind": 3}]),
    ],
)
def test_a_damaged_record_is_one_error_and_is_replaced_by_saving(path, spoil):
    (run,) = known_runs(path, load_prompt(path))
    record = record_path(path)
    record.write_text(spoil(record.read_text("utf-8")), "utf-8")
    (finding,) = check_paths([path.parent]).findings
    assert (finding.code, finding.severity) == ("record", "error")
    assert "shop.prompt.ablato.json is damaged" in finding.message
    assert known_runs(path, load_prompt(path)) == []
    save_record(path, load_prompt(path), run)
    assert [replace(x, body=None) for x in known_runs(path, load_prompt(path))] == [run]


def test_unknown_keys_are_passed_over(path):
    edit(record_path(path), '"verdict"', '"colour": "red", "verdict"')
    assert [each.verdict for each in known_runs(path, load_prompt(path))[0].segments] == VERDICTS


def test_a_link_is_neither_read_nor_written_through(path, tmp_path):
    (run,) = known_runs(path, load_prompt(path))
    record_path(path).symlink_to(record_path(path).rename(tmp_path / "private.json"))
    assert known_runs(path, load_prompt(path)) == []
    assert [each.code for each in check_paths([path]).findings] == ["record"]
    with pytest.raises(InputError, match="link"):
        save_record(path, load_prompt(path), run)


def test_a_record_follows_its_prompt_through_a_rename(path):
    renamed = path.rename(path.with_name("system.txt"))
    (finding,) = check_paths([path.parent]).findings
    assert (finding.file, finding.code) == (str(record_path(path)), "orphan-record")
    record_path(path).rename(record_path(renamed))
    edit(renamed, "45", "30")
    for named in (path.parent, record_path(renamed)):
        (finding,) = check_paths([named]).findings
        assert (finding.file, finding.line, finding.code) == (str(renamed), 12, "needed-segment")
