"""The one type for a model that turns texts into vectors. Each text is paid for once."""

import math
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass

from ablato.errors import EmbeddingError
from ablato.models.adapter import encodable
from ablato.models.cache import VectorCache, vector_key
from ablato.models.calling.budget import Budget, CapReachedError
from ablato.models.events import Loading, OnEvent
from ablato.models.provider import Extra, from_environment

Vector = Sequence[float]


@dataclass(frozen=True, slots=True)
class Embedder:
    name: str
    """As the settings and runs name it."""
    model: str
    fetch: Callable[[list[str], OnEvent], Awaitable[tuple[list[Vector], int]]]
    """One call: a vector for each text, and the tokens that were billed."""
    dollars_a_million_tokens: float
    url_variable: str | None = None
    key_variable: str | None = None
    extra: Extra | None = None
    most_texts: int = 1000
    most_bytes: int = 300_000
    """Of one call. No token is shorter than a byte."""

    async def embed(
        self,
        texts: Sequence[str],
        cache: VectorCache,
        budget: Budget | None,
        on_event: OnEvent = lambda _event: None,
    ) -> list[Vector]:
        """One vector a text, in order; zeros for a blank one. With no budget, fetches none."""
        url = from_environment(self.url_variable).rstrip("/") or None
        keys = {text: vector_key(self.model, url, text) for text in texts if text.strip()}
        missing = [text for text, key in keys.items() if cache.vector(key) is None]
        done = 0
        for batch, size in self._batches(missing):
            vectors_made = await self._call(batch, size, budget, on_event)
            for text, vector in zip(batch, vectors_made, strict=True):
                cache.save_vector(keys[text], vector)
            done += len(batch)
            if len(missing) > self.most_texts:
                on_event(Loading("Reading the scenarios", done, None))
        # Read back, so that a first run and a rerun see the very same numbers.
        vectors = {text: cache.vector(key) or () for text, key in keys.items()}
        sizes = {len(vector) for vector in vectors.values()}
        if len(sizes) > 1:
            raise EmbeddingError(f"{self.model} sent vectors of different sizes.")
        zeros = (0.0,) * max(sizes, default=1)
        return [vectors.get(text, zeros) for text in texts]

    async def _call(
        self, texts: list[str], size: int, budget: Budget | None, on_event: OnEvent
    ) -> list[Vector]:
        if budget is None:
            raise EmbeddingError("A vector is not stored.")
        if not self.dollars_a_million_tokens:
            return (await self.fetch(texts, on_event))[0]
        rate = self.dollars_a_million_tokens / 1_000_000
        try:
            async with budget.holding_for_embedding(size * rate) as charge:
                vectors, tokens = await self.fetch(texts, on_event)
                charge((tokens if tokens > 0 else size) * rate)
        except CapReachedError as cap:
            raise EmbeddingError(f"The caps left no room for {self.model}.") from cap
        are_sound = all(vector and math.isfinite(sum(vector)) for vector in vectors)
        if len(vectors) != len(texts) or not are_sound:
            raise EmbeddingError(f"{self.model} did not send one vector for each text.")
        return vectors

    def _batches(self, texts: Sequence[str]) -> Iterator[tuple[list[str], int]]:
        batch: list[str] = []
        size = 0
        for text in texts:
            length = len(encodable(text).encode())
            if batch and (len(batch) == self.most_texts or size + length > self.most_bytes):
                yield batch, size
                batch, size = [], 0
            batch.append(text)
            size += length
        if batch:
            yield batch, size
