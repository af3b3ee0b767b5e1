"""The embedded engine, which needs no key and no server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ablato.models.apis import bearer, openai_chat_at
from ablato.models.completion import Adapter
from ablato.models.events import OnEvent
from ablato.models.provider import Extra, ModelName, Provider
from ablato.models.providers.local.process import run_engine
from ablato.models.providers.local.source import identity


@asynccontextmanager
async def _connect(model: ModelName, on_event: OnEvent) -> AsyncIterator[Adapter]:
    async with (
        run_engine(model, on_event) as (url, key),
        openai_chat_at(model, url, bearer(key)) as chat,
    ):
        yield chat


PROVIDER = Provider(
    prefix="local",
    example="HuggingFaceTB/SmolLM2-135M-Instruct",
    connect=_connect,
    extra=Extra("local", ("xllamacpp", "huggingface_hub", "gguf", "safetensors")),
    is_free=lambda _name: True,
    concurrency=4,
    max_tokens=128,
    identity=identity,
    takes_prefill=lambda _model: True,
    cure_if_unreachable="The embedded engine stopped. Check that it has enough memory.",
)
