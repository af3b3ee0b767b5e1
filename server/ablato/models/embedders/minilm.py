"""A small model that runs on this machine, and finds the inputs that lie nearest to a line."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

from ablato.errors import EmbeddingError, SetupError
from ablato.models.adapter import encodable
from ablato.models.embedders.embedder import Embedder, Vector
from ablato.models.events import Loading, OnEvent

_REPOSITORY = "sentence-transformers/all-MiniLM-L6-v2"
_FILES = ("model.safetensors", "tokenizer.json")
_MOST_TOKENS = 128
_TOKENS_AT_ONCE = 512
_MOST_THREADS = 4


async def _fetch(texts: list[str], on_event: OnEvent) -> tuple[list[Vector], int]:
    try:
        return await asyncio.to_thread(lambda: _vectors(_folder(on_event), texts)), 0
    except Exception as error:  # a native library, which may fail to load in any way
        reason = error if isinstance(error, SetupError) else f"{type(error).__name__}."
        raise EmbeddingError(f"{_REPOSITORY} cannot be used. {reason}") from error


def _folder(on_event: OnEvent) -> Path:
    """Needs no network once it has succeeded."""
    from huggingface_hub import try_to_load_from_cache

    from ablato.models.hub import download

    cached = [try_to_load_from_cache(_REPOSITORY, file) for file in _FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[-1])).parent
    on_event(Loading(f"Fetching {_REPOSITORY} (91 MB, once) from Hugging Face", 0, None))
    return download(_REPOSITORY, _FILES, on_event)


@cache
def _loaded(folder: Path) -> tuple[Any, Any]:
    from safetensors.numpy import load_file
    from tokenizers import Tokenizer

    from ablato.models.embedders.bert import Bert

    tokenizer = Tokenizer.from_file(folder / _FILES[1]).compile()
    return tokenizer, Bert(load_file(folder / _FILES[0], backend="pread"), layers=6, heads=12)


@cache
def _workers() -> ThreadPoolExecutor:
    """The command keeps BLAS to one thread, so batches run side by side instead."""
    return ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1))


def _vectors(folder: Path, texts: list[str]) -> list[Vector]:
    import numpy as np
    from tokenizers import Truncation

    tokenizer, model = _loaded(folder)
    encoded = tokenizer.encode_batch(
        list(map(encodable, texts)), padding=None, truncation=Truncation(_MOST_TOKENS)
    )
    batches, found = list(_batches([len(text.ids) for text in encoded])), dict[int, Vector]()
    ids = (np.array([encoded[index].ids for index in batch]) for batch in batches)
    for batch, vectors in zip(batches, _workers().map(model.encode, ids), strict=True):
        found.update(zip(batch, vectors.tolist(), strict=True))
    return [found[index] for index in range(len(texts))]


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """The indices of texts with the same number of tokens, which need no padding."""
    by_length = defaultdict[int, list[int]](list)
    for index, length in enumerate(lengths):
        by_length[length].append(index)
    for length, indices in by_length.items():
        size = _TOKENS_AT_ONCE // length
        yield from (indices[start : start + size] for start in range(0, len(indices), size))


EMBEDDER = Embedder("minilm", _REPOSITORY, _fetch, dollars_a_million_tokens=0.0, most_texts=512)
