"""How the editor runs a job: consent, progress with Cancel, and one job a file at a time."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from ablato.app.job import Job
from ablato.errors import InputError
from ablato.lsp.commands.call import Call
from ablato.lsp.protocol.workarounds import ReportProgress, on_own_loop
from ablato.models.events import Progress
from ablato.present import markdown, plans
from ablato.results import Usage
from ablato.workspace.addresses import file_of
from ablato.workspace.history import follow_rename

T = TypeVar("T")


async def carry_out(
    call: Call, plan: Callable[[], Job[T]], question: str, accept: str, title: str
) -> T | None:
    """None if the user declines. `plan` may block. `accept` is the button that agrees."""
    session, server, path = call.session, call.session.server, call.path
    _refuse_if_busy(call)
    job, prompt = await asyncio.to_thread(plan), await call.load()
    if job.estimate.needs_consent:
        asking = markdown.notification(f"{question} {job.terms}")
        if not await server.confirm(asking, accept):
            return None
    # A dialog can sit unanswered for good, so only a job that has begun blocks another.
    _refuse_if_busy(call)
    session.busy.add(path)
    steps: list[Usage] = []

    def show_found(found: frozenset[int]) -> None:
        if path in session.busy:
            call.document.found = {
                (prompt.segments[x].slot, prompt.segments[x].text) for x in found
            }
            session.refresh([call.document.file] * (call.document.uri in session.documents))

    try:
        async with server.cancellable_progress(title, call.request.work_done_token) as show:
            loop = asyncio.get_running_loop()
            relay = _ProgressRelay(show, lambda found: loop.call_soon_threadsafe(show_found, found))
            return await on_own_loop(lambda: job.run(relay, steps.append))
    except asyncio.CancelledError:
        call.tell(plans.describe_cancelling(sum(steps, Usage())), Usage(), "again")
        raise
    finally:
        session.busy.remove(path)
        call.document.found = set()
        if (now := session.now_at(path)) != path:
            follow_rename(path, now)
        # Even a cancelled job leaves replies in the store, which lower the estimate.
        await session.published(
            [x for x in session.documents.values() if x.path in (now, file_of(now))]
        )


def _refuse_if_busy(call: Call) -> None:
    if call.path in call.session.busy:
        raise InputError(f"{call.path.name} is already being measured. Wait, or cancel that run.")


class _ProgressRelay:
    """Passes on only what the user would see change: a download reports every chunk."""

    def __init__(
        self, report: ReportProgress, on_found: Callable[[frozenset[int]], object]
    ) -> None:
        self._report, self._on_found = report, on_found
        self._last, self._found = "", frozenset[int]()

    def __call__(self, progress: Progress) -> None:
        scale, unit = (1_000_000, " MB") if progress.in_bytes else (1, "")
        message, percentage = progress.label, None
        if progress.total:
            message += f" ({progress.done // scale:,} of {progress.total // scale:,}{unit})"
            percentage = min(100, 100 * progress.done // progress.total)
        elif progress.done:
            message += f" ({progress.done // scale:,}{unit})"
        message += f", {len(progress.found)} needed so far" * bool(progress.found)
        if progress.found != self._found:
            self._found = progress.found
            self._on_found(progress.found)
        if message != self._last:
            self._last = message
            self._report(markdown.notification(message), percentage)
