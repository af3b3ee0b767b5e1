"""The one way to a model: stored replies first, then calls that equal requests share."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass
from typing import Protocol

from ablato.chat import Reply, Request
from ablato.errors import AblatoError
from ablato.models.cache import ReplyCache, reply_key
from ablato.models.calling.batched import BatchedRoute, BatchStore
from ablato.models.calling.budget import Budget, CapReachedError, Limits
from ablato.models.calling.direct import DirectRoute
from ablato.models.calling.tally import Tally
from ablato.models.completion import Completion
from ablato.models.events import OnEvent
from ablato.models.prices import price_for_caps
from ablato.models.provider import ModelName
from ablato.results import Usage


class Route(Protocol):
    """How a call travels. It enters what comes of each in the tally."""

    @property
    def notes(self) -> tuple[str, ...]: ...

    async def call(self, key: str, request: Request) -> None: ...

    async def close(self) -> None: ...


@dataclass(slots=True)
class _SharedCall:
    task: asyncio.Task[None]
    askers: int = 0


class Caller:
    def __init__(
        self, model: ModelName, cache: ReplyCache, budget: Budget, tally: Tally, route: Route
    ) -> None:
        self.budget = budget
        self._model, self._cache, self._tally, self._route = model, cache, tally, route
        self._shared: dict[str, _SharedCall] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._error: Exception | None = None

    @property
    def usage(self) -> Usage:
        notes = self._route.notes
        if (number := self.budget.lost_replies) and not self._model.is_free:
            lost = "1 reply was" if number == 1 else f"{number} replies were"
            notes += (f"{lost} lost on the way, and may be billed on top of the cost shown.",)
        return Usage(self._tally.calls, self.budget.cost, notes, self._tally.incomplete)

    @property
    def answered_by(self) -> tuple[str, ...]:
        return self._tally.answered_by

    async def ask(self, request: Request) -> Reply | None:
        """None where the call failed for good, or a cap did not allow it."""
        self._raise_if_stopped()
        key = reply_key(self._model, request)
        self._tally.empty_replies.asked(request)
        if key in self._tally.replies:
            return self._tally.replies[key]
        if key not in self._shared and (stored := self._cache.reply(key)):
            self._tally.found(key, request, stored)
        else:
            await self._share_call(key, request)
            self._raise_if_stopped()
        return self._tally.replies.get(key)

    async def pass_on(
        self,
        model: ModelName,
        request: Request,
        send: Callable[[], Awaitable[tuple[int, Completion | None]]],
    ) -> None:
        """Holds a call that the user's own command makes to the caps. It is not stored."""
        price = price_for_caps(model, self.budget.limits.price)
        try:
            self.budget.count_call()
            async with self.budget.holding(request, price) as charge:
                self._tally.passed_on()
                status, completion = await send()
                if not 400 <= status < 500:
                    charge(completion.usage if completion else None)
        except CapReachedError as cap:
            self._tally.halted = self._tally.halted or str(cap)

    async def aclose(self) -> None:
        self._stop(RuntimeError("The caller is closed."))
        try:
            await asyncio.gather(*self._tasks, return_exceptions=True)
        finally:
            await self._route.close()

    async def _call(self, key: str, request: Request) -> None:
        try:
            await self._route.call(key, request)
        except CapReachedError as cap:
            self._tally.halted = self._tally.halted or str(cap)
        except Exception as error:
            self._stop(error)

    async def _share_call(self, key: str, request: Request) -> None:
        if key not in self._shared:
            task = asyncio.create_task(self._call(key, request))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
            self._shared[key] = _SharedCall(task)
        call = self._shared[key]
        call.askers += 1
        try:
            await asyncio.wait([call.task])  # a cancelled asker leaves the call to the others
        finally:
            call.askers -= 1
            if not call.askers:
                call.task.cancel()
                del self._shared[key]

    def _stop(self, error: Exception) -> None:
        if self._error is None:
            self._error = error
            for task in self._tasks:
                task.cancel()

    def _raise_if_stopped(self) -> None:
        if self._error:
            # Thousands of askers raise this one error; its traceback must not grow with each.
            if isinstance(self._error, AblatoError):
                raise self._error.with_traceback(None)
            raise self._error


@asynccontextmanager
async def open_caller(
    model: ModelName, store: BatchStore, limits: Limits, on_event: OnEvent, in_batches: bool = False
) -> AsyncIterator[Caller]:
    """Connects at the first request that has no stored reply. Leaving stops every call, but a
    submitted batch goes on, for a later caller to pick up."""
    price = await asyncio.to_thread(price_for_caps, model, limits.price, in_batches)
    budget, tally = Budget(limits, price), Tally(model, on_event)
    route = (BatchedRoute if in_batches else DirectRoute)(model, store, budget, tally, on_event)
    async with aclosing(Caller(model, store, budget, tally, route)) as caller:
        yield caller
