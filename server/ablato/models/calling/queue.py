"""Hands out the slots for calls, in the order that hits a provider's prompt cache.

A cache entry is usable only once the first reply to that prefix has begun, and lasts a few minutes.
So one call for each prefix goes ahead, and the rest of its calls come before any later prefix.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import chain

from ablato.chat import Request, estimate_tokens

_FEWEST_CACHED_TOKENS = 400
"""A little under the least that any provider caches, since the count is rough."""
_MOST_IDLE_SLOTS = 8
"""The default concurrency. Whoever sets a higher one asks for speed before savings."""


class CallQueue:
    def __init__(self, slots: int) -> None:
        self._free = slots
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}
        self._is_warm: dict[int, bool] = {hash(""): True}
        """False while a prefix's first call is out. Hashes, so that no prompt is held on to."""

    @asynccontextmanager
    async def slot(self, request: Request) -> AsyncIterator[None]:
        first = request.messages[0]
        prefix = first.prefix if first.role == "system" else ""
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(prefix, deque()).append(turn)
        self._hand_out()
        try:
            await turn
            yield
        finally:
            if not turn.cancelled():
                self._free += 1
                self._is_warm[hash(prefix)] = True
                self._hand_out()

    def _hand_out(self) -> None:
        while self._free and (prefix := self._next_prefix()) is not None:
            turn = self._waiting[prefix].popleft()
            if not self._waiting[prefix]:
                del self._waiting[prefix]
            if not turn.cancelled():
                self._free -= 1
                self._is_warm.setdefault(hash(prefix), False)
                turn.set_result(None)

    def _next_prefix(self) -> str | None:
        ready = (each for each in self._waiting if self._is_warm.get(hash(each), True))
        # Rather than leave a slot idle, send what is too short to be cached anyway.
        short = (each for each in self._waiting if estimate_tokens(each) < _FEWEST_CACHED_TOKENS)
        spare = self._waiting if self._free > _MOST_IDLE_SLOTS else ()
        return next(chain(ready, short, spare), None)
