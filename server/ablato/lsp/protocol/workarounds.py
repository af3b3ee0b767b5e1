"""Everything that exists because pygls, left alone, would corrupt text, hang or go on spending."""

import asyncio
import logging
import os
import sys
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any, NoReturn, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol, lsp_method

from ablato.lsp.protocol.positions import Positions
from ablato.streams import claim_streams

logger = logging.getLogger(__name__)

T = TypeVar("T")
ReportProgress = Callable[[str, int | None], None]
"""Takes a message and a percentage, from any thread."""


class _Protocol(LanguageServerProtocol):
    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    async def lsp_workspace__execute_command(  # type: ignore[override]
        self, params: types.ExecuteCommandParams
    ) -> object:
        """Runs a command in the request's own task, so that cancelling one cancels the other.

        pygls starts a second task, which runs on after `$/cancelRequest` or `shutdown`.
        """
        command = self.fm.commands.get(params.command)
        if command is None:
            raise JsonRpcInvalidParams(f"There is no command {params.command!r}.")
        try:
            return await command(params)
        except asyncio.CancelledError:
            # The request still needs its answer, and some editors show any error as a failure.
            logger.info("Cancelled %s", params.command)
            return None

    @property
    def exit_code(self) -> int:
        return 0 if self._shutdown else 1


class _ImpatientExecutor(ThreadPoolExecutor):
    """Does not hold up the exit for a download or a conversion that nobody awaits any more."""

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        super().shutdown(wait=False, cancel_futures=True)


class Server(LanguageServer):
    protocol: _Protocol

    def __init__(self, name: str, version: str) -> None:
        # Incremental changes would be applied with pygls's own idea of a line.
        super().__init__(name, version, types.TextDocumentSyncKind.Full, protocol_cls=_Protocol)
        self.feature(types.INITIALIZED)(lambda _: self.initialized())

    def initialized(self) -> None:
        _use_impatient_executor()

    def run_on_stdio(self) -> NoReturn:
        self.start_io(*claim_streams())
        sys.stderr.flush()
        # An ordinary exit would join every worker thread.
        os._exit(self.protocol.exit_code)

    def report_server_error(self, error: Exception, source: Any) -> None:
        """Logs what pygls would show as a raw toast."""
        logger.error("Protocol error: %s", error)

    def positions(self, text: str) -> Positions:
        return Positions(text, self.workspace.position_encoding or types.PositionEncodingKind.Utf16)

    def client_has(self, capability: str) -> bool:
        """One of Ablato's own additions to the protocol."""
        extensions = self.client_capabilities.experimental
        return isinstance(extensions, dict) and extensions.get(capability) is True

    async def confirm(self, question: str, accept: str) -> bool:
        return await self.choice(question, accept, "Cancel") == accept

    async def choice(self, question: str, *titles: str) -> str | None:
        params = types.ShowMessageRequestParams(
            type=types.MessageType.Info,
            message=question,
            actions=[types.MessageActionItem(title=title) for title in titles],
        )
        # The dialog outlives a cancelled command, and a late click must find its request.
        answer = await asyncio.shield(self.window_show_message_request_async(params))
        return answer.title if answer else None

    async def ask(self, method: str, params: object) -> object:
        """A request that is withdrawn if the caller is cancelled. pygls would leave it open."""
        request = str(uuid.uuid4())
        try:
            return await asyncio.shield(self.protocol.send_request_async(method, params, request))
        except asyncio.CancelledError:
            self.protocol.notify(types.CANCEL_REQUEST, types.CancelParams(id=request))
            raise

    @asynccontextmanager
    async def cancellable_progress(
        self, title: str, token: types.ProgressToken | None
    ) -> AsyncIterator[ReportProgress]:
        """Shows progress whose Cancel cancels the current task. pygls only sets a flag."""
        progress = self.work_done_progress
        if token is None:
            window = self.client_capabilities.window
            if not (window and window.work_done_progress):
                yield lambda message, percentage: None
                return
            token = str(uuid.uuid4())
            await progress.create_async(token)

        def report(message: str, percentage: int | None) -> None:
            update = types.WorkDoneProgressReport(
                message=message, percentage=percentage, cancellable=True
            )
            if token in progress.tokens:
                progress.report(token, update)

        loop = asyncio.get_running_loop()

        def report_from_any_thread(message: str, percentage: int | None) -> None:
            loop.call_soon_threadsafe(report, message, percentage)

        progress.begin(
            token, types.WorkDoneProgressBegin(title=title, percentage=0, cancellable=True)
        )
        progress.tokens[token].add_done_callback(_canceller())
        try:
            yield report_from_any_thread
        finally:
            progress.end(token, types.WorkDoneProgressEnd())


async def on_own_loop(work: Callable[[], Awaitable[T]]) -> T:
    """Runs `work` in another thread, where its imports and arithmetic hold up no hover.

    Cancelling the caller cancels the work, and returns only once it has stopped.
    """
    stop: Future[None] = Future()

    async def main() -> T:
        _use_impatient_executor()
        asyncio.wrap_future(stop).add_done_callback(_canceller())
        return await work()

    thread = asyncio.create_task(asyncio.to_thread(lambda: asyncio.run(main())))
    try:
        return await asyncio.shield(thread)
    except asyncio.CancelledError:
        stop.set_result(None)
        await asyncio.wait([thread])
        raise


def _canceller() -> Callable[[object], object]:
    """A callback that cancels the task that made it."""
    task = asyncio.current_task()
    assert task is not None
    return lambda _: task.cancel()


def _use_impatient_executor() -> None:
    asyncio.get_running_loop().set_default_executor(_ImpatientExecutor())
