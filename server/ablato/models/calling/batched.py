"""Sends each wave of requests as one of Anthropic's Message Batches."""

import asyncio
import json
from collections.abc import Coroutine, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from ablato.chat import Reply, Request
from ablato.errors import SetupError
from ablato.models.cache import ReplyCache, reply_key
from ablato.models.calling.budget import Budget
from ablato.models.calling.tally import Tally
from ablato.models.completion import Completion
from ablato.models.events import Loading, OnEvent
from ablato.models.faults import CallError, LostReplyError
from ablato.models.provider import ModelName

if TYPE_CHECKING:
    from ablato.models.apis.anthropic_batches import BatchService, Outcome

MOST_REQUESTS = 100_000
MOST_BYTES = 200_000_000  # of the 256 MB allowed
_QUIET_SECONDS = 0.3
_SECONDS_TO_FINISH_SUBMITTING = 15.0


class BatchStore(ReplyCache, Protocol):
    def save_batch(self, model_key: str, batch_id: str, keys: Sequence[str]) -> None: ...

    def open_batches(self, model_key: str) -> dict[str, list[str]]: ...

    def forget_batch(self, batch_id: str) -> None: ...


@dataclass(slots=True)
class _Batch:
    entries: dict[str, dict[str, Any]] = field(default_factory=dict)
    size: int = 0

    def has_room_for(self, size: int) -> bool:
        return len(self.entries) < MOST_REQUESTS and self.size + size <= MOST_BYTES


class BatchedRoute:
    def __init__(
        self, model: ModelName, store: BatchStore, budget: Budget, tally: Tally, on_event: OnEvent
    ) -> None:
        if not model.provider.has_batches:
            raise SetupError(
                f"{model} has no batches. Use an anthropic/ model, or leave out --batch."
            )
        self._model, self._store, self._budget, self._tally = model, store, budget, tally
        self._on_event = on_event
        self._model_key = reply_key(model, Request((), 0))  # the model and its endpoint
        self._service: BatchService | None = None
        self._connecting = asyncio.Lock()
        self._gathering: tuple[_Batch, asyncio.Task[dict[str, Outcome]]] | None = None
        self._earlier: dict[str, asyncio.Task[dict[str, Outcome]]] = {}
        self._earlier_spending = Budget(budget.limits, budget.price)
        self._picked_up = 0
        self._tasks: list[asyncio.Task[Any]] = []
        self._submissions: list[asyncio.Task[str]] = []

    @property
    def notes(self) -> tuple[str, ...]:
        notes = self._service.notes if self._service else ()
        if not self._picked_up:
            return notes
        cost = self._earlier_spending.cost
        billed = "" if cost is None else f" Their cost of ${cost:.4f} is not in this run's."
        return (*notes, f"Replies picked up from an earlier run: {self._picked_up}.{billed}")

    async def call(self, key: str, request: Request) -> None:
        service = await self._opened()
        if not await self._pick_up(key, request) and not self._tally.halted:
            await self._fetch(service, key, request)

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._submissions:
            await asyncio.wait(self._submissions, timeout=_SECONDS_TO_FINISH_SUBMITTING)
        for submission in self._submissions:
            submission.cancel()
        await asyncio.gather(*self._tasks, *self._submissions, return_exceptions=True)
        if self._service:
            await self._service.close()

    async def _opened(self) -> "BatchService":
        async with self._connecting:
            if self._service is None:
                self._model.require_setup()
                self._service = service = await asyncio.to_thread(_connect, self._model)
                for batch_id, keys in self._store.open_batches(self._model_key).items():
                    collecting = self._start(self._collect(service, batch_id, keys))
                    self._earlier |= dict.fromkeys(keys, collecting)
            return self._service

    async def _pick_up(self, key: str, request: Request) -> bool:
        """An earlier run's batch fell under that run's caps, so its replies count as stored."""
        if key not in self._earlier:
            return False
        outcome = (await asyncio.shield(self._earlier[key])).get(key)
        if not isinstance(outcome, Completion):
            return False
        self._picked_up += 1
        self._earlier_spending.charge(outcome.usage, 0.0)
        self._tally.found(key, request, outcome.reply)
        return True

    async def _fetch(self, service: "BatchService", key: str, request: Request) -> None:
        self._tally.empty_replies.refuse_if_all_empty()
        self._budget.count_call()
        try:
            try:
                reply = await self._attempt(service, key, request)
            except CallError as error:
                if isinstance(error, LostReplyError):
                    self._budget.count_repeat()
                reply = await self._attempt(service, key, request)
        except CallError as error:
            self._tally.failed(key, error)
        else:
            self._tally.made(key, request, reply)

    async def _attempt(self, service: "BatchService", key: str, request: Request) -> Reply:
        async with self._budget.holding(request) as charge:
            outcomes = await asyncio.shield(self._join(service, key, request))
            outcome = outcomes.get(key) or LostReplyError("The batch held no reply to the call.")
            if not isinstance(outcome, Completion):
                raise outcome
            charge(outcome.usage)
        return outcome.reply

    def _join(
        self, service: "BatchService", key: str, request: Request
    ) -> "asyncio.Task[dict[str, Outcome]]":
        entry = service.entry(key, request)
        size = len(json.dumps(entry))
        if not self._gathering or not self._gathering[0].has_room_for(size):
            batch = _Batch()
            self._gathering = batch, self._start(self._send(service, batch))
        batch, sending = self._gathering
        batch.entries[key] = entry
        batch.size += size
        return sending

    async def _send(self, service: "BatchService", batch: _Batch) -> "dict[str, Outcome]":
        seen = 0
        while seen < batch.size:
            seen = batch.size
            await asyncio.sleep(_QUIET_SECONDS)
        if self._gathering and self._gathering[0] is batch:
            self._gathering = None
        # Outlives a cancellation: a batch that was sent but not recorded is paid for twice.
        submission = asyncio.create_task(self._submit(service, batch))
        self._submissions.append(submission)
        return await self._collect(service, await asyncio.shield(submission), list(batch.entries))

    async def _submit(self, service: "BatchService", batch: _Batch) -> str:
        batch_id = await service.submit(list(batch.entries.values()))
        self._store.save_batch(self._model_key, batch_id, list(batch.entries))
        return batch_id

    async def _collect(
        self, service: "BatchService", batch_id: str, keys: list[str]
    ) -> "dict[str, Outcome]":
        done = len(self._tally.replies)
        self._on_event(Loading(f"Waiting for a batch of {len(keys)}", done, None))
        outcomes = await service.outcomes(batch_id) or {}
        for key in keys:
            if isinstance(outcome := outcomes.get(key), Completion):
                self._store.save_reply(key, outcome.reply)
        self._store.forget_batch(batch_id)
        return outcomes

    def _start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._tasks.append(task)
        return task


def _connect(model: ModelName) -> "BatchService":
    from ablato.models.apis.anthropic_batches import BatchService

    return BatchService(model)
