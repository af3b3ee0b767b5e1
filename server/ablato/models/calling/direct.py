"""Sends each request by itself, a few at once, and tries again where that may help."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack

from ablato.chat import FILTERED, Reply, Request
from ablato.errors import SetupError
from ablato.models.cache import ReplyCache
from ablato.models.calling import retries
from ablato.models.calling.budget import Budget
from ablato.models.calling.pace import Pace
from ablato.models.calling.queue import CallQueue
from ablato.models.calling.tally import Tally
from ablato.models.completion import Adapter, Completion
from ablato.models.cut_prompts import CutCheck
from ablato.models.events import Loading, OnEvent
from ablato.models.faults import (
    REFUSED_FOR_GOOD,
    CallError,
    FilteredError,
    LostReplyError,
    RateLimitError,
    RejectedError,
    UnreachableError,
)
from ablato.models.provider import ModelName

WAITING = "Waiting for the provider's rate limit"
_FAILURES_WITHOUT_ANY_REPLY = 5
_FAILURES_IN_AN_OUTAGE = 16
_COME_BACK_LATER = "The run stopped. Its replies are kept: run it again later to go on."


class DirectRoute:
    def __init__(
        self, model: ModelName, cache: ReplyCache, budget: Budget, tally: Tally, on_event: OnEvent
    ) -> None:
        self._model, self._cache, self._budget, self._tally = model, cache, budget, tally
        self._on_event = on_event
        slots = budget.limits.concurrency or model.provider.concurrency
        self._queue, self._pace = CallQueue(slots), Pace(slots)
        self._adapter: Adapter | None = None
        self._connecting = asyncio.Lock()
        self._connection = AsyncExitStack()
        self._failures_in_a_row = 0
        self._cut_check = CutCheck(model)

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(self._adapter.notes) if self._adapter else ()

    async def call(self, key: str, request: Request) -> None:
        # The slot is held through the pauses, so a struggling server gets fewer calls.
        async with self._queue.slot(request):
            if not self._tally.halted:
                await self._fetch(key, request)

    async def close(self) -> None:
        await self._connection.aclose()

    async def _fetch(self, key: str, request: Request) -> None:
        self._tally.empty_replies.refuse_if_all_empty()
        self._budget.count_call()
        adapter = await self._connected()
        self._tally.empty_replies.refuse_if_all_empty()  # stored ones were read while connecting
        try:
            reply = await self._answer_by_the_deadline(adapter, request)
        except CallError as error:
            self._tally.failed(key, error)
            self._weigh_failure(error)
        else:
            self._cache.save_reply(key, reply)
            self._failures_in_a_row = 0
            self._tally.made(key, request, reply)

    async def _connected(self) -> Adapter:
        async with self._connecting:
            if self._adapter is None:
                self._model.require_setup()
                connection = self._model.provider.connect(self._model, self._on_event)
                self._adapter = await self._connection.enter_async_context(connection)
            return self._adapter

    async def _answer_by_the_deadline(self, adapter: Adapter, request: Request) -> Reply:
        made_before = self._tally.calls.made
        try:
            async with asyncio.timeout(retries.DEADLINE_SECONDS):
                return await self._attempt_until_answered(adapter, request)
        except TimeoutError:
            if self._tally.calls.made == made_before:
                self._tally.halted = _COME_BACK_LATER
            raise CallError(f"No reply came in {retries.DEADLINE_SECONDS:g} seconds.") from None

    async def _attempt_until_answered(self, adapter: Adapter, request: Request) -> Reply:
        # Counted apart, so that waiting out a rate limit uses up no attempts for other faults.
        failures: Counter[bool] = Counter()
        while True:
            try:
                async with self._pace.attempt():
                    return await self._attempt(adapter, request)
            except CallError as error:
                is_limited = isinstance(error, RateLimitError)
                failures[is_limited] += 1
                await self._prepare_retry(error, failures[is_limited])

    async def _prepare_retry(self, error: CallError, failures: int) -> None:
        """Raises where there is to be none."""
        if isinstance(error, UnreachableError) and failures > 1 and not self._tally.calls.made:
            raise SetupError(str(error), "model") from None
        if isinstance(error, RateLimitError) and error.seconds > retries.LONGEST_PAUSE_SECONDS:
            self._tally.halted = (
                f"The server asks for a wait of {error.seconds:g} s. {_COME_BACK_LATER}"
            )
            raise error
        if (pause := retries.pause_after(error, failures)) is None:
            raise error
        if isinstance(error, LostReplyError):
            self._budget.count_repeat()
        if isinstance(error, RateLimitError):
            self._on_event(Loading(WAITING, 0, None))
            self._pace.pause(pause)
        else:
            await asyncio.sleep(pause)

    def _weigh_failure(self, error: CallError) -> None:
        has_replies = self._tally.calls.made or self._tally.calls.cached
        if not has_replies and self._tally.calls.failed >= _FAILURES_WITHOUT_ANY_REPLY:
            again = "Check the model's name and its server, then run again."
            cure = REFUSED_FOR_GOOD if isinstance(error, RejectedError) else again
            raise SetupError(f"Every call to {self._model} failed. {error} {cure}", "model")
        # Rejected requests fail on every rerun, and must not keep the rest from being asked.
        if not isinstance(error, RejectedError):
            self._failures_in_a_row += 1
        if self._failures_in_a_row >= _FAILURES_IN_AN_OUTAGE:
            self._tally.halted = _COME_BACK_LATER

    async def _attempt(self, adapter: Adapter, request: Request) -> Reply:
        async def probe(again: Request) -> Completion:
            self._budget.count_repeat()
            return await self._charged(adapter, again)

        try:
            completion = await self._charged(adapter, request)
        except FilteredError:
            return Reply(FILTERED)
        if not completion.counts_whole_prompt:
            await self._cut_check.refuse_if_cut(request, probe)
        return completion.reply

    async def _charged(self, adapter: Adapter, request: Request) -> Completion:
        async with self._budget.holding(request) as charge:
            completion = await _complete_in_time(adapter, request)
            charge(completion.usage)
        return completion


async def _complete_in_time(adapter: Adapter, request: Request) -> Completion:
    try:
        async with asyncio.timeout(retries.ATTEMPT_SECONDS):
            return await adapter.complete(request)
    except TimeoutError:
        raise LostReplyError(f"No reply came in {retries.ATTEMPT_SECONDS:g} seconds.") from None
