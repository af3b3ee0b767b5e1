import asyncio
import signal
import subprocess
import sys

import pytest

from ablato.errors import SetupError
from ablato.models.apis import anthropic_batches
from ablato.models.calling import batched as batches
from ablato.models.calling.budget import Limits, most_a_call_can_cost
from ablato.models.calling.caller import open_caller
from ablato.models.events import Loading
from ablato.models.prices import price_of
from ablato.models.providers import resolve_model
from tests.models.asking import ask_many, request, until
from tests.support.batches import BatchProvider
from tests.support.provider import Fault
from tests.support.runs import ablato_json, prompt_text, wording

MODEL = "anthropic/claude-haiku-4-5"


@pytest.fixture
def provider(isolated_environment, monkeypatch):
    monkeypatch.setattr(anthropic_batches, "FIRST_POLL_SECONDS", 0.001)
    with BatchProvider() as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        server.answer = lambda system, user: f"Reply to {user}"
        yield server


@pytest.fixture
def batching(provider, store, events):
    def batching(model=MODEL, **limits):
        return open_caller(resolve_model(model), store, Limits(**limits), events.append, True)

    return batching


@pytest.fixture
def run(provider, tmp_path):
    provider.answer = lambda system, user: wording(system, user) + " 🙂" * ("emoji" not in system)
    path = tmp_path / "shop.prompt"
    scenarios = ["Any hats?", "Any maps?", "Any tea?", "Any rope?"]
    path.write_text(prompt_text(["Never use emoji.", "Do your best."], scenarios, model=MODEL))
    return "run", str(path), "--yes"


def sizes(provider):
    return [len(keys) for keys in provider.submitted]


def test_a_batched_run_gives_the_same_verdicts_at_half_the_cost(run, provider, tmp_path):
    plain = ablato_json(*run, ABLATO_HOME=str(tmp_path / "other"))
    batched = ablato_json(*run, "--batch")
    assert batched["segments"] == plain["segments"]
    assert batched["segments"][0]["verdict"] == "critical"
    assert batched["calls"]["made"] == plain["calls"]["made"] == sum(sizes(provider))
    assert batched["cost"] == pytest.approx(plain["cost"] / 2, rel=0.001)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
async def test_a_stopped_run_picks_its_batch_up(run, provider, stop):
    provider.is_held = True
    arguments = (*run, "--batch", "--method", "classic")
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "ablato", *arguments, stderr=subprocess.PIPE
    )
    try:
        await until(lambda: provider.gets)
    finally:
        process.send_signal(stop)
    _, said = await process.communicate()
    assert (b"batch goes on" in said) == (stop == signal.SIGINT)
    provider.is_held = False
    result = await asyncio.to_thread(ablato_json, *arguments)
    keys = [key for batch in provider.submitted for key in batch]
    assert len(keys) == len(set(keys)) == 2 * 4 + 4
    assert result["calls"]["cached"] == sizes(provider)[0]
    assert "earlier run" in " ".join(result["notes"])


async def test_a_wave_is_one_batch_and_each_asker_gets_its_own_reply(batching, provider, events):
    async with batching() as caller:
        replies, again = await asyncio.gather(ask_many(caller, 30), ask_many(caller, 30))
    assert [reply.text for reply in replies] == [f"Reply to {number}" for number in range(30)]
    assert again == replies
    assert sizes(provider) == [30]
    assert {each.body["temperature"] for each in provider.requests} == {0}
    assert any(isinstance(event, Loading) and event.total is None for event in events)


@pytest.mark.parametrize(("limit", "value"), [("MOST_REQUESTS", 2), ("MOST_BYTES", 700)])
async def test_a_wave_too_large_is_split(batching, provider, monkeypatch, limit, value):
    monkeypatch.setattr(batches, limit, value)
    async with batching() as caller:
        assert all(await ask_many(caller, 7))
    assert sum(sizes(provider)) == 7
    assert 1 < max(sizes(provider)) < 7


async def test_the_call_cap_is_never_passed(batching, provider):
    async with batching(max_calls=3) as caller:
        await ask_many(caller, 10)
    assert sizes(provider) == [3]
    assert "--max-calls" in caller.usage.incomplete


async def test_only_what_fits_the_cost_cap_at_its_worst_is_submitted(batching, provider):
    cap = 4.5 * most_a_call_can_cost(price_of(resolve_model(MODEL)), request("1")) / 2
    async with batching(max_cost=cap) as caller:
        await ask_many(caller, 60)
    assert sizes(provider)[0] == 4
    assert 4 < sum(sizes(provider)) < 60
    assert caller.usage.cost <= cap
    assert "--max-cost" in caller.usage.incomplete


async def test_errored_and_expired_requests_get_one_more_try(batching, provider):
    provider.expires = lambda request: request.user == "0"
    provider.fault_for = lambda request: Fault(500) if request.user == "1" else None
    provider.faults.extend([None, Fault(500)])
    async with batching() as caller:
        replies = await ask_many(caller, 4)
    assert [bool(reply) for reply in replies] == [False, False, True, True]
    assert sizes(provider) == [4, 3]
    assert "2 calls failed" in caller.usage.incomplete


async def test_a_refused_temperature_is_dropped_and_announced(batching, provider):
    provider.faults.append(Fault(400, "temperature: Extra inputs are not permitted"))
    async with batching() as caller:
        assert await caller.ask(request())
    assert ["temperature" in each.body for each in provider.requests] == [True, False]
    assert "temperature" in caller.usage.notes[0]


async def test_a_rate_limit_and_failed_polls_are_outlasted(batching, provider):
    provider.refusals, provider.outages = [429], [500, 429, 503]
    async with batching() as caller:
        assert all(await ask_many(caller, 3))
    assert sizes(provider) == [3]


async def test_a_submission_that_may_have_arrived_is_not_repeated(batching, provider):
    provider.refusals = [500]
    with pytest.raises(SetupError, match="may have been created"):
        async with batching() as caller:
            await caller.ask(request())
    assert provider.batches == {}


async def test_the_key_never_goes_to_a_foreign_results_url(batching, provider):
    with BatchProvider() as stranger:
        provider.results_origin = stranger.url
        with pytest.raises(SetupError, match="another origin"):
            async with batching() as caller:
                await caller.ask(request())
    assert stranger.gets == []
    provider.results_origin = provider.url
    async with batching() as caller:
        assert await caller.ask(request())
    assert sizes(provider) == [1]


async def test_a_batch_that_the_server_has_lost_is_asked_again(batching, provider):
    provider.is_held = True
    async with batching() as caller:
        asking = asyncio.create_task(caller.ask(request()))
        await until(lambda: provider.gets)
        asking.cancel()
    provider.is_held = False
    provider.batches.clear()
    async with batching() as caller:
        assert await caller.ask(request())
    assert caller.usage.calls.made == 1


async def test_other_providers_have_no_batches(batching):
    with pytest.raises(SetupError, match="--batch"):
        async with batching("openai/gpt-5.5"):
            pass


async def test_reasoning_is_left_out_of_a_batched_reply(provider, batching):
    provider.answer = lambda system, user: "<thought>Hm.</thought>{}"
    for _ in ("made", "stored"):
        async with batching() as caller:
            assert (await caller.ask(request())).text == "{}"
