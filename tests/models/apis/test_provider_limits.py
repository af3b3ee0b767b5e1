"""What a provider cannot do is said, and what it hides is found out."""

import json
from dataclasses import replace

import pytest

from ablato.chat import Reply, Tool
from ablato.errors import EmbeddingError, SetupError
from ablato.models.cache import reply_key
from ablato.models.calling.budget import most_a_call_can_cost
from ablato.models.prices import price_of
from ablato.models.providers import resolve_model
from ablato.models.traits import known_limits
from tests.models.asking import embed, request
from tests.support.provider import Fault, Provider

TOOL = Tool("find", "Finds.", '{"type": "object"}')
LONG = "Answer in a calm and friendly tone. " * 520  # about 4,160 tokens


def having_read(tokens):
    usage = {"prompt_tokens": tokens, "completion_tokens": 1}
    return Fault(200, body=json.dumps({"choices": [{"message": {"content": "A"}}], "usage": usage}))


@pytest.mark.parametrize(
    ("model", "varies"),
    [
        ("anthropic/claude-haiku-5-5", True),
        ("anthropic/claude-haiku-4-5-20251001", False),
        ("openrouter/anthropic/claude-opus-5.5", True),
        ("openrouter/anthropic/claude-haiku-4.5", False),
        ("googleai/gemini-flash-latest", True),
        ("googleai/gemini-2.5-flash", False),
        ("openai/gpt-6-luna", True),
        ("ollama/gemma4", False),
    ],
)
def test_the_name_tells_where_temperature_0_does_not_hold(model, varies):
    said = ["temperature 0" in limit for limit in known_limits(resolve_model(model))]
    assert said == [True] * varies


@pytest.mark.parametrize(
    ("model", "cure"),
    [("ollama/gemma4", "OLLAMA_CONTEXT_LENGTH"), ("openai/own", "longer context")],
)
async def test_a_silently_cut_prompt_stops_the_run(provider, calling, store, model, cure):
    provider.fault_for = lambda _: having_read(2048)
    with pytest.raises(SetupError, match=f"cut the prompt.*{cure}"):
        async with calling(model) as caller:
            await caller.ask(request(system=LONG))
    assert store.reply(reply_key(resolve_model(model), request(system=LONG))) is None


@pytest.mark.parametrize(
    ("system", "tokens"),
    [(LONG, 4160), (LONG, 0), (("-" * 64 + " " * 64 + "\n") * 600, 1200)],
    ids=["prose", "uncounted", "long-tokens"],
)
async def test_a_whole_prompt_is_not_taken_for_a_cut_one(provider, calling, system, tokens):
    provider.faults.append(having_read(tokens))
    async with calling("ollama/gemma4") as caller:
        assert await caller.ask(request(system=system)) == Reply("A")


async def test_a_reply_that_broke_its_schema_is_discarded(provider, calling):
    broken = {
        "content": [{"type": "text", "text": "{"}],
        "stop_reason": "schema_enforcement_failed",
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }
    provider.faults.append(Fault(200, body=json.dumps(broken)))
    async with calling("anthropic/claude-haiku-5-5") as caller:
        assert await caller.ask(request()) == Reply("Hello.")


async def test_reasoning_is_turned_off_where_tools_need_that(provider, calling):
    provider.faults.append(Fault(400, "Function tools need reasoning_effort set to none."))
    async with calling("openai/gpt-6-luna") as caller:
        assert await caller.ask(replace(request(), tools=(TOOL,)))
    assert [sent.body.get("reasoning_effort") for sent in provider.requests] == [None, "none"]
    assert "without reasoning" in caller.usage.notes[0]


def test_tools_are_part_of_the_key_and_the_ceiling():
    model = resolve_model("anthropic/claude-haiku-4-5")
    offers = [(), (TOOL,), (replace(TOOL, description="Finds. " * 1000),)]
    requests = [replace(request(), tools=tools) for tools in offers]
    assert len({reply_key(model, each) for each in requests}) == 3
    none, small, large = (most_a_call_can_cost(price_of(model), each) for each in requests)
    assert none < small < large - 0.006


async def test_voyage_follows_no_redirect(provider, store):
    with Provider() as other:
        provider.faults.append(Fault(307, headers={"Location": f"{other.url}/v1/embeddings"}))
        with pytest.raises(EmbeddingError, match="redirect"):
            await embed(["a"], store)
    assert other.requests == []
