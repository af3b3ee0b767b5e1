"""Evidence belongs to one model. An epoch is a set of replies that may be compared."""

import zlib
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from ablato.chat import Reply, Request
from ablato.subjects.asking import Ask

T = TypeVar("T")
_TRIES = 3


@dataclass(frozen=True)
class Epoch:
    number: int = 0
    names: tuple[str, ...] = ()
    """The models that answered, as the server names them. The replies are the last one's."""
    is_mixed: bool = False
    """Other models kept answering in between, so replies are missing."""

    def next(self, cause: str) -> "Epoch":
        return Epoch(_hash(self.number, cause))

    def request(self, request: Request) -> Request:
        return (
            replace(request, repeat=_hash(self.number, request.repeat)) if self.number else request
        )


class _ModelChangedError(Exception):
    pass


class _Watch:
    def __init__(self, ask: Ask, epoch: Epoch, may_change: bool) -> None:
        self.epoch, self._ask, self._may_change = epoch, ask, may_change

    async def ask(self, request: Request) -> Reply | None:
        """Another model's reply may be an old one from the store, so it is asked for again."""
        request = self.epoch.request(request)
        for _ in range(_TRIES):
            reply = await self._ask(request)
            if not (reply and reply.answered_by):
                return reply
            self.epoch = replace(self.epoch, names=self.epoch.names or (reply.answered_by,))
            if reply.answered_by == self.epoch.names[-1]:
                return reply
            request = replace(request, repeat=_hash(request.repeat, self.epoch.names[-1]))
        if self._may_change:
            raise _ModelChangedError
        self.epoch = replace(self.epoch, is_mixed=True)
        return None


async def on_one_model(
    ask: Ask, epoch: Epoch, work: Callable[[Ask, bool], Awaitable[T]]
) -> tuple[T, Epoch]:
    """Replies of two models differ whatever was removed, so a new model begins a new epoch.

    `work` is told whether that has happened, as earlier results then no longer count.
    """
    watch = _Watch(ask, replace(epoch, names=epoch.names[-1:]), may_change=True)
    with suppress(_ModelChangedError):
        return await work(watch.ask, False), watch.epoch
    old = watch.epoch.names
    watch = _Watch(ask, epoch.next(old[-1]), may_change=False)
    value = await work(watch.ask, True)
    return value, replace(watch.epoch, names=tuple(dict.fromkeys((*old, *watch.epoch.names))))


def _hash(*parts: object) -> int:
    return zlib.crc32(repr(parts).encode())
