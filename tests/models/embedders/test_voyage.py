import sys

import pytest

from ablato.errors import EmbeddingError
from ablato.models.calling.budget import Budget, Limits
from ablato.models.embedders import EMBEDDERS
from tests.models.asking import FREE, embed
from tests.support.provider import KEY, Fault


async def test_each_text_is_sent_once_and_a_blank_one_never(provider, store, monkeypatch):
    provider.embed = lambda text: [len(text), 0.1]
    vectors = await embed(["abc", "", "a", "abc"], store)
    assert [vector[0] for vector in vectors] == [3, 0, 1, 3]
    assert vectors[1] == (0, 0)
    monkeypatch.delenv("VOYAGE_API_KEY")
    assert await embed(["abc", "", "a", "abc"], store) == vectors
    assert [sent.body["input"] for sent in provider.requests] == [["abc", "a"]]


async def test_batches_keep_to_the_limits_on_count_and_size(provider, store):
    await embed([*map(str, range(1001)), "a" * 200_000, "b" * 200_000], store)
    assert [len(sent.body["input"]) for sent in provider.requests] == [1000, 2, 1]


@pytest.mark.parametrize(
    "fault",
    [
        Fault(401, f"Bad key {KEY}"),
        Fault(500),
        Fault(200, body="{}"),
        Fault(200, body='{"data": [], "usage": {"total_tokens": 0}}'),
    ],
)
async def test_any_fault_is_an_embedding_error(provider, store, fault):
    provider.fault_for = lambda sent: fault
    with pytest.raises(EmbeddingError) as raised:
        await embed(["a"], store)
    assert KEY not in str(raised.value)


async def test_a_missing_key_server_or_extra_is_an_embedding_error(store, monkeypatch):
    with pytest.raises(EmbeddingError, match="VOYAGE_API_KEY"):
        await embed(["a"], store)
    monkeypatch.setenv("VOYAGE_API_KEY", KEY)
    with pytest.raises(EmbeddingError, match="Voyage failed"):
        await embed(["a"], store)
    monkeypatch.setitem(sys.modules, "voyageai.client_async", None)
    with pytest.raises(EmbeddingError, match=r"ablato\[voyage\]"):
        await embed(["a"], store)


async def test_calls_count_against_both_caps(provider, store):
    voyage, budget = EMBEDDERS["voyage"], Budget(Limits(max_calls=1), FREE)
    await voyage.embed(["a"], store, budget)
    assert (budget.embedding_calls, budget.billable) == (1, (1, pytest.approx(20 * 0.06 / 1e6)))
    for spent in (budget, Budget(Limits(max_cost=0), FREE)):
        with pytest.raises(EmbeddingError, match="caps"):
            await voyage.embed(["b"], store, spent)
    assert len(provider.requests) == 1
