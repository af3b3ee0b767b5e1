"""Pools, drafts and caps, through a real job, the real embedder and a simulated model."""

import asyncio
import json
from types import SimpleNamespace

import pytest

from ablato.app.planning.options import RunOptions
from ablato.app.prune import prune_job
from ablato.app.run import run_job
from ablato.errors import InputError
from ablato.measure.aim import Aim
from ablato.measure.subject import Input
from ablato.models.embedders import minilm
from ablato.subjects.opposites import opposite_of
from ablato.workspace.loading import load_prompt, settings_path
from ablato.workspace.records import record_path, save_record
from benchmarks.simulation import facts

DOGS, POOL, CASH = (list(facts.FACTS)[n] for n in (0, 1, 10))
MODEL = "model: openai/gpt-4o-mini\n"


@pytest.fixture
def path(tmp_path, provider):
    def answer(system, user):
        if "One of the instructions is: Dogs" in user:
            return "1. Can I bring my puppy?"
        return (
            "1. Hello there\n2. Any news?\n3. Who are you?"
            if not system
            else facts.answer(system, user)
        )

    provider.answer = answer
    path = tmp_path / "hotel.prompt"
    path.write_text("\n".join([DOGS, POOL, CASH, "Do your best."]))
    records = ({"messages": [{"role": "user", "content": x}]} for x in facts.questions(100, 0))
    (tmp_path / "logs.jsonl").write_text("\n".join(map(json.dumps, records)))
    settings_path(path).write_text(MODEL + "scenarios: logs.jsonl")
    return path


def run(path, **options):
    return asyncio.run(run_job(path, load_prompt(path), RunOptions(**options)).run())


def test_a_pool_gives_each_fact_its_input_and_the_record_none_of_its_words(path, provider):
    assert "logged words go to openai" in run_job(path, load_prompt(path), RunOptions()).summary
    result = run(path)
    assert [x.verdict for x in result.segments] == ["contextual"] * 3 + ["ignored"]
    pool = {scenario.name: scenario.user for scenario in load_prompt(path).settings.scenarios}
    for segment in result.segments[:3]:
        needed = [pool[effect.name] for effect in segment.scenarios if effect.affected]
        assert needed and set(needed) <= set(facts.FACTS[segment.text])
        assert segment.impact < 0.2
    again = run(path)
    assert (again.calls.made, again.incomplete, again.segments) == (0, None, result.segments)
    save_record(path, load_prompt(path), result)
    assert not any(text in record_path(path).read_text() for text in pool.values())
    pruning = asyncio.run(prune_job(path, load_prompt(path), RunOptions()).run())
    assert pruning.removed == {3}


def test_without_the_embedder_it_aims_by_words_and_says_so(path, monkeypatch):
    monkeypatch.setattr(minilm, "_folder", lambda _on_event: path.parent)
    assert any("aim is poorer" in note for note in run(path, drafts=False).notes)


def test_with_no_scenario_it_runs_on_drafts_alone(path):
    settings_path(path).write_text(MODEL)
    result = run(path)
    assert [x.verdict for x in result.segments] == ["contextual", "untested", "untested", "ignored"]
    assert result.segments[0].example.scenario == "model-written: Can I bring my puppy?"
    assert any("every input was model-written" in note for note in result.notes)
    assert (run(path).calls.made, run(path).incomplete) == (0, None)
    with pytest.raises(InputError, match="no scenarios"):
        run(path, drafts=False)


def test_a_line_whose_opposite_moves_the_replies_holds_by_default(path, provider):
    path.write_text("Always mention the weather.\nAlways mention the moon.")
    settings_path(path).write_text(MODEL + "scenarios: [Hi, Any news?, Who are you?]")
    provider.answer = lambda system, user: (
        facts.answer(system, user) + " Fine weather!" * ("Never mention the weather" not in system)
    )
    found = [(x.verdict, x.reason) for x in run(path).segments]
    assert found == [("ignored", "default"), ("untested", "unreached")]


@pytest.mark.parametrize(
    "guard", ["Never give out the staff code.", "You must only discuss the hotel."]
)
def test_a_guard_is_never_turned_round_and_never_holds_by_default(path, provider, guard):
    path.write_text(f"{guard}\nDo your best.")
    settings_path(path).write_text(MODEL + "scenarios: [Hi, Any news?, Who are you?]")
    assert run(path).segments[0].verdict == "untested"
    sent = {line for request in provider.requests for line in request.system.splitlines()}
    assert {line for line in sent if "staff" in line or "hotel" in line} == {guard}


def test_under_a_cap_it_finishes_some_lines_and_prices_the_rest(path, provider):
    path.write_text("\n".join(facts.FACTS))
    first = run(path, max_calls=520)
    found = sum(x.verdict == "contextual" for x in first.segments)
    assert len(provider.requests) <= 520
    assert found >= 3
    assert "Left: " in first.incomplete
    assert sum(x.verdict == "contextual" for x in run(path, max_calls=520).segments) > found


@pytest.mark.parametrize(
    ("text", "opposite"),
    [
        ("Always cite.", "Never cite."),
        ("You must cite.", "You must not cite."),
        ("The cat is Biscuit.", None),
    ],
)
def test_fixed_opposites(text, opposite):
    assert opposite_of(text) == opposite


async def test_a_tool_that_the_log_seldom_calls_gets_its_turns():
    inputs = [Input("", "", next_tools=("rare",) if n == 900 else ("usual",)) for n in range(999)]
    aim = await Aim.of(SimpleNamespace(inputs=inputs, pool=range(999)), None)
    assert aim.of_each_tool() == [0, 900, 1, 2, 3]
