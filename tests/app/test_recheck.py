import asyncio
import random

import pytest

from ablato.app.planning.options import RunOptions
from ablato.app.planning.runs import plan_run
from ablato.app.recheck import recheck_job
from ablato.app.run import run_job
from ablato.store import open_store
from ablato.workspace.loading import load_prompt
from tests.support.provider import Answer, Fault
from tests.support.runs import prompt_text, wording

SCENARIOS = ["Any hats?", "Any maps?", "Any tea?", "Any rope?", "Any soap?"]


@pytest.fixture
def path(tmp_path, provider):
    """A prompt that was run on a simulated model which words each reply anew."""
    dice = random.Random(0)
    provider.answer = lambda _system, user: wording(str(dice.random()), user)
    path = tmp_path / "shop.prompt"
    text = prompt_text(["Never use emoji."], SCENARIOS, model="openai/gpt-4o-mini")
    path.write_text(text, encoding="utf-8")
    asyncio.run(run_job(path, load_prompt(path), RunOptions(concurrency=1)).run())
    provider.requests.clear()
    return path


def warning_for(path, **options):
    plan = plan_run(path, load_prompt(path), RunOptions(concurrency=1, **options))
    return asyncio.run(recheck_job(plan).run())[0]


def test_noise_alone_gives_no_warning_and_each_recheck_is_fresh_and_logged(path, provider):
    assert [warning_for(path), warning_for(path)] == [None, None]
    assert len(provider.requests) == 16
    with open_store() as store:
        entries = [logged.entry for logged in store.log.entries()[1:]]
    assert [(each.kind, each.calls.made) for each in entries] == [("recheck", 8)] * 2


def test_reasoning_in_a_stored_reply_is_no_drift(path, provider):
    before = provider.answer
    provider.answer = lambda system, user: f"<think>Hm 🙂 {system}</think>{before(system, user)}"
    path.write_text(path.read_text().replace("Never use emoji.", "Use no emoji."))
    asyncio.run(run_job(path, load_prompt(path), RunOptions(concurrency=1, full=True)).run())
    assert warning_for(path) is None


def test_changed_wording_is_drift(path, provider):
    provider.answer = lambda _system, _user: "Please write to our support desk."
    assert "worded differently" in warning_for(path)


def test_a_rule_that_now_fails_is_drift(path, provider):
    before = provider.answer
    provider.answer = lambda system, user: before(system, user) + " 🙂"
    assert "the stored ones meet the rule “no emoji”" in warning_for(path)


def test_another_model_answering_is_drift(path, provider):
    before = provider.answer
    provider.answer = lambda system, user: Answer(before(system, user), model="newer")
    assert "newer answers in place of gpt-4o-mini" in warning_for(path)


def test_a_recheck_stays_within_the_caps_and_says_what_it_missed(path, provider):
    assert "Only 1 of 4" in warning_for(path, max_calls=3)
    assert "Only 0 of 4" in warning_for(path, max_cost=0)
    assert len(provider.requests) == 2


def test_a_recheck_with_a_failed_call_does_not_pass_for_clean(path, provider):
    provider.faults.append(Fault(400))
    assert "Only 3 of 4" in warning_for(path)
