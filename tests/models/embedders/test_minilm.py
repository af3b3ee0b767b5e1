import asyncio

import numpy as np
import pytest

from ablato.models.embedders import minilm

TEXTS = ["Can I bring my puppy?", "Dogs are welcome in every room."]
# How their unit vectors begin, by onnxruntime on the model's float32 export.
REFERENCE = [[-0.0251, 0.0118, 0.0542, 0.0191], [0.0521, -0.0221, 0.0718, 0.0234]]


def embedded(texts):
    vectors = np.array(asyncio.run(minilm.EMBEDDER.fetch(texts, lambda _event: None))[0])
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def test_the_vectors_are_those_of_the_published_model():
    assert embedded(TEXTS)[:, :4] == pytest.approx(np.array(REFERENCE), abs=5e-4)


def test_a_vector_does_not_depend_on_the_other_texts():
    others = ["word " * 1000, "\ud83d", *(f"Is room {number} free today?" for number in range(99))]
    mixed = embedded([TEXTS[0], *others, TEXTS[1], TEXTS[0]])
    assert mixed[[0, -2, -1]] == pytest.approx(embedded(TEXTS)[[0, 1, 0]], abs=1e-5)
    assert np.isfinite(mixed).all()
