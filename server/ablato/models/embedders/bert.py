"""The forward pass of a BERT encoder, in numpy, which installs wherever Python does."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class Bert:
    """Between layers there is one row for each token, so that each product is one BLAS call."""

    weights: Mapping[str, Floats]
    layers: int
    heads: int

    def encode(self, ids: NDArray[np.int64]) -> Floats:
        """The mean of the tokens' vectors for each row. Rows are of one length, with no padding."""
        texts, length = ids.shape
        states = self.weights["embeddings.word_embeddings.weight"][ids]
        states += self.weights["embeddings.position_embeddings.weight"][:length]
        states += self.weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normalised("embeddings", states.reshape(texts * length, -1))
        for layer in (f"encoder.layer.{index}" for index in range(self.layers)):
            attended = self._attention(f"{layer}.attention.self", states, texts)
            states = self._added(f"{layer}.attention.output", attended, states)
            widened = _gelu(self._linear(f"{layer}.intermediate.dense", states))
            states = self._added(f"{layer}.output", widened, states)
        means: Floats = states.reshape(texts, length, -1).mean(axis=1)
        return means

    def _attention(self, name: str, states: Floats, texts: int) -> Floats:
        width = states.shape[1] // self.heads
        query, key, value = (
            self._linear(f"{name}.{part}", states)
            .reshape(texts, -1, self.heads, width)
            .swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3)
        scores -= scores.max(axis=-1, keepdims=True)
        scores *= width**-0.5
        np.exp(scores, out=scores)
        scores /= scores.sum(axis=-1, keepdims=True)
        return (scores @ value).swapaxes(1, 2).reshape(states.shape)

    def _added(self, name: str, update: Floats, states: Floats) -> Floats:
        states += self._linear(f"{name}.dense", update)
        return self._normalised(name, states)

    def _linear(self, name: str, states: Floats) -> Floats:
        product = states @ self.weights[f"{name}.weight"].T
        product += self.weights[f"{name}.bias"]
        return product

    def _normalised(self, name: str, states: Floats) -> Floats:
        states -= states.mean(axis=1, keepdims=True)
        states /= np.sqrt(np.vecdot(states, states) / states.shape[1] + 1e-12)[:, None]
        states *= self.weights[f"{name}.LayerNorm.weight"]
        states += self.weights[f"{name}.LayerNorm.bias"]
        return states


def _gelu(x: Floats) -> Floats:
    """By tanh and in place: the exact form takes as long as the rest of a layer."""
    result = x * x
    result *= 0.0356774081
    result += 0.7978845608
    result *= x
    np.tanh(result, out=result)
    result += 1
    result *= x
    result *= 0.5
    return result
