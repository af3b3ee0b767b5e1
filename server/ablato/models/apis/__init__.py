"""The wire formats, which providers share. Each is imported only when it is first used."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from ablato.models.completion import Adapter
from ablato.models.events import OnEvent
from ablato.models.provider import ModelName


@asynccontextmanager
async def opened(make: Callable[[], Adapter]) -> AsyncIterator[Adapter]:
    # In a thread, because imports and certificates would hold up the editor.
    adapter = await asyncio.to_thread(make)
    try:
        yield adapter
    finally:
        await adapter.close()


def openai_chat_at(
    model: ModelName, url: str, headers: dict[str, str]
) -> AbstractAsyncContextManager[Adapter]:
    def make() -> Adapter:
        from ablato.models.apis.openai_chat import OpenAIChat

        return OpenAIChat(model, url, headers | model.custom_headers)

    return opened(make)


def connect_openai_chat(model: ModelName, _: OnEvent) -> AbstractAsyncContextManager[Adapter]:
    return openai_chat_at(model, model.url, bearer(model.key))


def bearer(key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {key}"} if key else {}
