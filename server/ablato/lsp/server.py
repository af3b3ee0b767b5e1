"""The language server: which message goes where.

Only pygls is imported up front, so that `initialize` is answered at once.
"""

import asyncio
import gc
import logging
import sys
from collections.abc import Awaitable, Callable
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from ablato.lsp import COMMANDS, SETTINGS_SECTION
from ablato.lsp.protocol.workarounds import Server

if TYPE_CHECKING:
    from ablato.lsp.commands.dispatch import Commands
    from ablato.lsp.session import Session


_REQUESTS = (
    types.TEXT_DOCUMENT_INLAY_HINT,
    types.TEXT_DOCUMENT_HOVER,
    types.TEXT_DOCUMENT_COMPLETION,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL,
    types.TEXT_DOCUMENT_CODE_LENS,
    types.TEXT_DOCUMENT_CODE_ACTION,
)


class AblatoServer(Server):
    initial_settings: object = None

    def initialized(self) -> None:
        super().initialized()
        if self.workspace.root_uri:  # Recordings show without any open document.
            self.session.configure(self.initial_settings)

    @cached_property
    def session(self) -> "Session":
        from ablato.lsp.session import Session

        session = Session(self)
        session.configure(self.initial_settings)
        return session

    @cached_property
    def commands(self) -> "Commands":
        from ablato.lsp.commands.dispatch import Commands

        return Commands(self.session)


def serve() -> None:
    """Serves one editor on standard input and output, then ends the process."""
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    # A long prompt is parsed in a thread, into many small objects. Hovers must get their turn.
    sys.setswitchinterval(0.001)
    gc.set_threshold(100_000)
    create_server().run_on_stdio()


def create_server() -> AblatoServer:
    server = AblatoServer("ablato", version("ablato"))
    _follow_settings(server)
    _follow_documents(server)
    _follow_renames(server)
    _answer_requests(server)
    for name in COMMANDS:
        server.command(name)(lambda params: server.commands.perform(params))
    return server


def _follow_settings(server: AblatoServer) -> None:
    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        options = params.initialization_options
        # They are this server's alone, so they need not be wrapped in its name.
        server.initial_settings = _section(options) or options

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def configure(params: types.DidChangeConfigurationParams) -> None:
        if (section := _section(params.settings)) is not None:
            server.session.configure(section)


def _section(settings: Any) -> object:
    return settings.get(SETTINGS_SECTION) if isinstance(settings, dict) else None


def _follow_documents(server: AblatoServer) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def did_open(params: types.DidOpenTextDocumentParams) -> None:
        server.session.open(params.text_document)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidChangeTextDocumentParams) -> None:
        if params.content_changes:
            document = params.text_document
            server.session.change(document.uri, params.content_changes[-1].text, document.version)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        server.session.saved(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        server.session.close(params.text_document.uri)


def _follow_renames(server: AblatoServer) -> None:
    files = types.FileOperationPattern(glob="**/*")
    options = types.FileOperationRegistrationOptions([types.FileOperationFilter(files, "file")])

    @server.feature(types.WORKSPACE_WILL_RENAME_FILES, options)
    def will_rename(params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
        from ablato.lsp.renaming import companions_edit

        return companions_edit(params.files)

    @server.feature(types.WORKSPACE_DID_RENAME_FILES, options)
    async def did_rename(params: types.RenameFilesParams) -> None:
        from ablato.lsp.renaming import paths_of
        from ablato.workspace.history import follow_rename

        for old, new in paths_of(params.files):
            server.session.renames.append((old, new))
            await asyncio.to_thread(follow_rename, old, new)


def _answer_requests(server: AblatoServer) -> None:
    def answer_with(method: str) -> Callable[[Any], Awaitable[object]]:
        async def answer(params: Any) -> object:
            """Logs a failure and answers nothing: an error would be a toast at every keystroke."""
            try:
                from ablato.lsp.requests import answer_request

                return await answer_request(server.session, method, params)
            except Exception:
                logging.getLogger(__name__).exception("%s failed", method)
                return None

        return answer

    for method in _REQUESTS:
        server.feature(method)(answer_with(method))
