"""The one type for work that calls a model, and the one door through which it does.

A front shows a job's estimate, asks for consent, and runs it. The job's ledger then holds all of
its steps to the caps, reports their progress, and enters each in the log.
"""

import asyncio
import getpass
import hashlib
import platform
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from ablato.app.planning.options import RunOptions
from ablato.app.planning.plan import Plan
from ablato.chat import Reply, Request
from ablato.errors import AblatoError, EmbeddingError
from ablato.models.calling.budget import Budget
from ablato.models.calling.caller import Caller, open_caller
from ablato.models.embedders import EMBEDDERS, FOR_AIMING
from ablato.models.events import Answered, Event, Loading, OnEvent, OnProgress, Progress
from ablato.models.prices import ASSUMPTION
from ablato.models.provider import ModelName
from ablato.models.traits import known_limits
from ablato.present.plans import describe_caps, describe_in_full
from ablato.prompt import Prompt
from ablato.results import Calls, Estimate, Usage
from ablato.store import Entry, Store, open_store
from ablato.store.turns import own_turn
from ablato.subjects.asking import Ask, Asker
from ablato.subjects.epochs import Epoch, on_one_model
from ablato.subjects.filtered import without_filtered
from ablato.workspace.addresses import file_key

if TYPE_CHECKING:
    from ablato.measure.features.distance import Embed, MakeSpace

T = TypeVar("T")
Kind = Literal["run", "prune", "compare", "reword", "suggest", "recheck", "save"]
"""Every job, as the log names it."""
Work = Callable[[Asker, "MakeSpace"], Coroutine[Any, Any, T]]
"""Asks the model, and holds its replies against each other."""

_UNKNOWN = "unknown"


@dataclass(frozen=True)
class Job(Generic[T]):
    summary: str
    """What it is about to do, for the consent."""
    model: ModelName
    estimate: Estimate
    work: Callable[["Ledger"], Coroutine[Any, Any, T]]

    @property
    def terms(self) -> str:
        """What the user agrees to: what is sent and to whom, and what it may cost."""
        terms = f"{self.summary}: {describe_in_full(self.estimate)}."
        is_assumed = self.estimate.needs_consent and self.estimate.cost is None
        return " ".join(
            filter(None, (terms, describe_caps(self.estimate), ASSUMPTION * is_assumed))
        )

    async def run(
        self,
        on_progress: OnProgress = lambda _progress: None,
        on_step: Callable[[Usage], None] = lambda _usage: None,
    ) -> T:
        """Cancelling the task stops the calls. The replies so far stay in the store.

        `on_step` hears what each step used, however it ended.
        """
        with open_store() as store:
            return await self.work(Ledger(store, on_progress, on_step))


@dataclass(frozen=True)
class StepResult(Generic[T]):
    value: T
    embeddings: str
    usage: Usage
    epoch: Epoch


class Ledger:
    def __init__(
        self, store: Store, on_progress: OnProgress, on_step: Callable[[Usage], None]
    ) -> None:
        self.store = store
        self._on_progress, self._on_step = on_progress, on_step
        self._budgets: list[Budget] = []
        self._found: set[int] = set()

    def left_of(self, options: RunOptions) -> RunOptions:
        """The caps for the next step: what the earlier ones may have been billed is gone."""
        calls = sum(budget.billable[0] for budget in self._budgets)
        cost = sum(budget.billable[1] for budget in self._budgets)
        return replace(
            options,
            max_calls=max(options.max_calls - calls, 0),
            max_cost=max(options.max_cost - cost, 0.0),
        )

    @asynccontextmanager
    async def calling(self, plan: Plan, kind: Kind) -> AsyncIterator[Caller]:
        report = partial(self._report, plan)
        report(Answered(Calls()))
        opening = open_caller(plan.model, self.store, plan.limits, report, plan.options.batch)
        waiting = Loading(f"Waiting for another run of {plan.path.name} to end", 0, None)
        turn = own_turn(f"{file_key(plan.path)} {plan.model}", lambda: report(waiting))
        async with turn, opening as caller:
            self._budgets.append(caller.budget)
            try:
                yield caller
            except BaseException as error:
                outcome = "cancelled" if isinstance(error, asyncio.CancelledError) else "failed"
                with suppress(AblatoError):  # A store that cannot be written must not hide this.
                    self._log(plan, caller, kind, outcome)
                raise
            self._log(plan, caller, kind, "incomplete" if caller.usage.incomplete else "complete")

    async def step(self, plan: Plan, kind: Kind, work: Work[T]) -> StepResult[T]:
        async with self.calling(plan, kind) as caller:
            embed = _aiming(plan.prompt, self.store, caller.budget, partial(self._report, plan))
            asker = Asker(plan.prompt, plan.max_tokens, caller.ask, embed, on_found=self._found.add)
            scored = partial(_scored, self.store, caller.budget, work)
            found, refused = await without_filtered(asker, partial(_on_one_model, plan, scored))
        (value, embeddings, notes), epoch = found
        if refused:
            listed = ", ".join(f"“{name}”" for name in refused)
            notes += (f"Set aside, as the provider's content filter refuses it: {listed}.",)
        if len(epoch.names) > 1:
            notes += (
                f"The model changed: {' and then '.join(epoch.names)} answered for {plan.model}. "
                f"Only the replies of {epoch.names[-1]} count.",
            )
        notes += (*known_limits(plan.model), *_temperature_note(plan.prompt))
        mixed = f"Several models answer for {plan.model} by turns. Name one exact version."
        usage = (
            Usage(notes=notes) + caller.usage + Usage(incomplete=mixed if epoch.is_mixed else None)
        )
        return StepResult(value, embeddings, usage, epoch)

    def _report(self, plan: Plan, event: Event) -> None:
        self._on_progress(replace(_progress(event, plan.total_calls), found=frozenset(self._found)))

    def _log(self, plan: Plan, caller: Caller, kind: Kind, outcome: str) -> None:
        from importlib.metadata import version

        self._on_step(caller.usage)
        text = plan.prompt.text.encode("utf-8", "surrogatepass")
        entry = Entry(
            at=datetime.now(UTC).isoformat(timespec="seconds"),
            kind=kind,
            outcome=outcome,
            user=_user(),
            host=platform.node() or _UNKNOWN,
            origin=plan.options.origin,
            folder=_working_folder(),
            ablato_version=version("ablato"),
            file=file_key(plan.path),
            prompt_hash=hashlib.sha256(text).hexdigest(),
            model=str(plan.model),
            answered_by=caller.answered_by,
            calls=caller.usage.calls,
            cost=caller.usage.cost,
            embedding_calls=caller.budget.embedding_calls,
        )
        self.store.log.append(entry)


class _NotStoredError(Exception):
    pass


def replayed(plan: Plan, work: Work[T]) -> T | None:
    """The work's result from the store alone. None if a reply or a vector is missing."""
    with open_store() as store, suppress(_NotStoredError, EmbeddingError):

        async def ask(request: Request) -> Reply:
            if reply := plan.stored_answer(store, request):
                return reply
            raise _NotStoredError

        embed = _aiming(plan.prompt, store, None, lambda _event: None)
        asker = Asker(plan.prompt, plan.max_tokens, ask, embed)
        space = _space(plan.prompt, store, None)
        on_one = partial(_on_one_model, plan, lambda watched: work(watched, space))
        return asyncio.run(without_filtered(asker, on_one))[0][0]
    return None


async def _on_one_model(
    plan: Plan, work: Callable[[Asker], Awaitable[T]], asker: Asker
) -> tuple[T, Epoch]:
    def watched(ask: Ask, is_new_model: bool) -> Awaitable[T]:
        return work(replace(asker, ask=ask, is_new_model=is_new_model))

    return await on_one_model(asker.ask, plan.start.epoch, watched)


async def _scored(
    store: Store, budget: Budget, work: Work[T], asker: Asker
) -> tuple[T, str, tuple[str, ...]]:
    """The result, the embeddings that it rests on, and notes.

    If an embedder fails, the work is done again: distances of two kinds cannot be mixed.
    """
    from ablato.measure.features.distance import TfidfSpace

    prompt = asker.prompt
    try:
        return await work(asker, _space(prompt, store, budget)), prompt.settings.embeddings, ()
    except EmbeddingError as error:
        note = f"{error} The whole run was scored with TF-IDF instead."
        return await work(replace(asker, embed=None), TfidfSpace.fit), "tfidf", (note,)


def _space(prompt: Prompt, store: Store, budget: Budget | None) -> "MakeSpace":
    from ablato.measure.features.distance import EmbeddingSpace, TfidfSpace

    if embedder := EMBEDDERS.get(prompt.settings.embeddings):
        return EmbeddingSpace(partial(embedder.embed, cache=store, budget=budget)).fit
    return TfidfSpace.fit


def _temperature_note(prompt: Prompt) -> list[str]:
    own, used = prompt.settings.own_temperature, prompt.settings.sampling.temperature
    note = (
        f"Measured at temperature {used:g}, not the prompt's own {own or 0:g}. See `temperature`."
    )
    return [] if own in (None, used) else [note]


def _aiming(prompt: Prompt, store: Store, budget: Budget | None, on_event: OnEvent) -> "Embed":
    embedder = EMBEDDERS.get(prompt.settings.embeddings, FOR_AIMING)
    return partial(embedder.embed, cache=store, budget=budget, on_event=on_event)


def _progress(event: Event, expected: int) -> Progress:
    if isinstance(event, Loading):
        return Progress(event.label, event.done, event.total, in_bytes=event.total is not None)
    done = event.calls.made + event.calls.cached + event.calls.failed
    # The replies decide how many more are needed, so the end moves away as the run passes it.
    return Progress("Asking the model", done, max(expected, done + done // 20 + 1))


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):  # A container's user may have no name.
        return _UNKNOWN


def _working_folder() -> str:
    try:
        return str(Path.cwd())
    except OSError:  # It may have been deleted during the run.
        return _UNKNOWN
