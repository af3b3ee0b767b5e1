"""Cosine distance between replies, by TF-IDF or by embeddings."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from ablato.measure.features.words import terms

Distances = NDArray[np.float64]
Embed = Callable[[Sequence[str]], Awaitable[Sequence[Sequence[float]]]]
"""Raises EmbeddingError."""


class Space(Protocol):
    async def distances(self, texts: Sequence[str], others: Sequence[str]) -> Distances:
        """1 - cosine, with a row for each of `texts` and a column for each of `others`."""


MakeSpace = Callable[[Sequence[str]], Awaitable[Space]]
"""Takes the reference replies."""


class TfidfSpace:
    """Weights come from the reference alone. A term that it lacks still counts."""

    def __init__(self, reference: Sequence[str]) -> None:
        self._reference = [terms(text) for text in reference] or [[]]

    @classmethod
    async def fit(cls, reference: Sequence[str]) -> Space:
        return await asyncio.to_thread(cls, reference)

    async def distances(self, texts: Sequence[str], others: Sequence[str]) -> Distances:
        return await asyncio.to_thread(self._distances, texts, others)

    def _distances(self, texts: Sequence[str], others: Sequence[str]) -> Distances:
        from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

        counter = CountVectorizer(analyzer=list)
        counts = counter.fit_transform(map(terms, (*texts, *others)))
        vectors = TfidfTransformer().fit(counter.transform(self._reference)).transform(counts)
        return _from_cosines((vectors[: len(texts)] @ vectors[len(texts) :].T).toarray())


class EmbeddingSpace:
    def __init__(self, embed: Embed) -> None:
        self._embed = embed

    async def fit(self, _reference: Sequence[str]) -> Space:
        return self

    async def distances(self, texts: Sequence[str], others: Sequence[str]) -> Distances:
        vectors = await self._embed([*texts, *others])
        return between_vectors(vectors[: len(texts)], vectors[len(texts) :])


def between_vectors(
    ours: Sequence[Sequence[float]], theirs: Sequence[Sequence[float]]
) -> Distances:
    vectors = np.array([*ours, *theirs], dtype=np.float64)
    # Empty replies have the zero vector. One more dimension makes them equal to each other.
    vectors = np.column_stack([vectors, ~vectors.any(axis=1)])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return _from_cosines(vectors[: len(ours)] @ vectors[len(ours) :].T)


def _from_cosines(cosines: NDArray[Any]) -> Distances:
    # Rounding keeps equal replies at exactly zero, whatever order the sums were made in.
    distances: Distances = np.clip(1.0 - cosines, 0.0, 1.0).round(9)
    return distances
