"""Keeps the editor's picture of each open document up to date."""

import asyncio
import logging
import os
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.uris import to_fs_path

from ablato.app.check_on_save import renew_baselines
from ablato.app.planning.options import RunOptions
from ablato.errors import AblatoError
from ablato.lint import Issue
from ablato.lsp.analysis import Analysis
from ablato.lsp.documents import EditorState, OpenDocument
from ablato.lsp.features.diagnostics import by_file, findings, merged
from ablato.lsp.options import checks_on_save, read_options, shows_verdicts
from ablato.lsp.protocol.workarounds import Server
from ablato.present import markdown
from ablato.workspace.addresses import file_of, moved
from ablato.workspace.files import read_text
from ablato.workspace.recordings import recordings_in, stored_in

logger = logging.getLogger(__name__)

View = tuple[OpenDocument, str | None]
"""A prompt, and its name for the file that is looked at. None is its own."""
_TYPING_PAUSE = 0.15
_POLL_INTERVAL = 1.0


class Session:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.documents: dict[str, OpenDocument] = {}
        self.busy: set[Path] = set()
        """The files that a job is running on."""
        self.state = EditorState()
        self.renames: list[tuple[Path, Path]] = []
        """So that a job, or a button from before, finds its prompt under the new name."""
        self._settings: object = None
        self._tasks: set[asyncio.Task[None]] = set()
        self._publishing: dict[str, asyncio.Task[None]] = {}
        self._saving: dict[str, asyncio.Task[None]] = {}
        self._save_errors: dict[str, str] = {}
        """By document, the error of its last check on save, which is not shown again."""
        self._published: dict[str, dict[str, list[types.Diagnostic]]] = {}
        """By document, then by file: diagnostics may lie in its settings or scenarios."""
        self._spawn(self._watch())

    def options(self) -> RunOptions:
        """Raises on a bad setting, since falling back to a default could lift the user's cap."""
        return read_options(self._settings)

    @property
    def shows_verdicts(self) -> bool:
        return shows_verdicts(self._settings)

    def configure(self, settings: object) -> None:
        if settings == self._settings:
            return
        self._settings = settings
        for uri in list(self._saving):
            self._stop_check_on_save(uri)
        try:
            self.state.model = self.options().default_model
        except AblatoError as error:
            self.tell(str(error), types.MessageType.Error)
        self.refresh(list(self.documents.values()))

    def open(self, item: types.TextDocumentItem) -> None:
        name = to_fs_path(item.uri)
        document = OpenDocument(
            item.uri, Path(name) if name else None, item.text, item.version, self.state
        )
        self.documents[item.uri] = document
        self._share(document, item.text)
        self._publish_soon(document)

    def change(self, uri: str, text: str, version: int) -> None:
        if document := self.documents.get(uri):
            document.text, document.version = text, version
            self._share(document, text)
            self._publish_soon(document, _TYPING_PAUSE)

    def close(self, uri: str) -> None:
        if document := self.documents.pop(uri, None):
            self._share(document, None)
            self._publishing.pop(uri).cancel()
            self._stop_check_on_save(uri)
            self._send_diagnostics(uri, {})

    def saved(self, uri: str) -> None:
        """Any file may be the settings, the scenarios or a partial of another open prompt."""
        self.refresh([document for document in self.documents.values() if document.uri != uri])
        if checks_on_save(self._settings) and (document := self.documents.get(uri)):
            self._stop_check_on_save(uri)
            self._saving[uri] = self._spawn(self._check_on_save(document))

    def refresh(self, documents: list[OpenDocument]) -> None:
        for document in documents:
            document.invalidate()
            self._publish_soon(document)
        if documents:
            self._ask_for_redraw()

    async def published(self, documents: list[OpenDocument]) -> None:
        """Refreshes them, and returns once the editor has been sent their diagnostics."""
        self.refresh(documents)
        if tasks := [self._publishing[document.uri] for document in documents]:
            await asyncio.wait(tasks)

    async def users_of(self, uri: str) -> list[View]:
        """The open prompts that have segments in this file, each with its own name for it."""
        file = _real(to_fs_path(uri) or uri)
        others = [x for x in self.documents.values() if x.uri != uri and x.rests_on(file)]
        return [
            (document, name)
            for other in others
            for document in await other.prompts()
            for name, source in (await document.analysis()).prompt.sources.items()
            if _real(source.name) == file
        ]

    async def views(self, uri: str, closed: OpenDocument | None = None) -> list[View]:
        """Each prompt that shows in this file. A recording stands for any that has no scenarios."""
        document, users = self.documents.get(uri, closed), await self.users_of(uri)
        own = await document.prompts() if document else []
        if any(user.is_recording for user, _ in users):
            analyses = [await prompt.analysis() for prompt in own]
            own = [
                x
                for x, y in zip(own, analyses, strict=True)
                if y.prompt.settings.scenarios or y.verdicts
            ]
        return [*((prompt, None) for prompt in own), *users]

    async def find_recordings(self, search: Callable[[Path], list[Path]]) -> None:
        """Each is held as a document without text, whose verdicts lie in other files."""
        found = await asyncio.to_thread(lambda: [x for root in self.roots for x in search(root)])
        for path in (x for x in found if x.as_uri() not in self.documents):
            document = OpenDocument(path.as_uri(), path, "", 0, self.state)
            self.documents[document.uri] = document
            self.refresh([document])

    @property
    def roots(self) -> list[Path]:
        workspace = self.server.workspace
        folders = [to_fs_path(folder.uri) for folder in workspace.folders.values()]
        return [_real(folder) for folder in folders or [workspace.root_path] if folder]

    def now_at(self, path: Path) -> Path:
        for old, new in self.renames if not file_of(path).exists() else ():
            path = moved(path, old, new)
        return path

    async def document_at(self, uri: str) -> OpenDocument | None:
        """The open one, or else that file as it is on the disk."""
        opened = {_normal(known): document for known, document in self.documents.items()}
        if (document := opened.get(_normal(uri))) or not (name := to_fs_path(uri)):
            return document
        path = self.now_at(Path(name))
        if document := opened.get(path.as_uri()):
            return document
        if not await asyncio.to_thread(path.is_file):
            return None
        return OpenDocument(
            path.as_uri(), path, await asyncio.to_thread(read_text, path), 0, self.state
        )

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        params = types.ShowMessageParams(type=kind, message=markdown.notification(message))
        self.server.window_show_message(params)

    def _share(self, document: OpenDocument, text: str | None) -> None:
        """Unsaved settings, scenarios and partials count for the prompts that read them."""
        if document.path is None:
            return
        file = _real(document.path)
        if text is None:
            self.state.buffers.pop(file, None)
        else:
            self.state.buffers[file] = text
        others = (x for x in self.documents.values() if x is not document)
        self.refresh([x for x in others if x.rests_on(file)])

    async def _check_on_save(self, document: OpenDocument) -> None:
        try:
            renewed = False
            for part in await document.prompts():
                prompt, options = (await part.analysis()).prompt, self.options()
                renewed |= bool(part.path and await renew_baselines(part.path, prompt, options))
        except AblatoError as error:
            if str(error) not in self._save_errors.values():
                self.tell(f"Check on save: {error}", types.MessageType.Error)
            self._save_errors[document.uri] = str(error)
            return
        if renewed:
            self._save_errors.pop(document.uri, None)
            self.refresh([document])

    def _stop_check_on_save(self, uri: str) -> None:
        if check := self._saving.pop(uri, None):
            check.cancel()

    async def _watch(self) -> None:
        await self.find_recordings(recordings_in)
        while True:
            await asyncio.sleep(_POLL_INTERVAL)
            await self.find_recordings(stored_in)
            changed = [
                document
                for document in list(self.documents.values())
                if await document.is_outdated()
            ]
            self.refresh(
                [document for document in changed if self.documents.get(document.uri) is document]
            )

    def _publish_soon(self, document: OpenDocument, delay: float = 0.0) -> None:
        # Cancelling the older task is what keeps results off a text that has since changed.
        if older := self._publishing.get(document.uri):
            older.cancel()
        self._publishing[document.uri] = self._spawn(self._publish(document, delay))

    async def _publish(self, document: OpenDocument, delay: float) -> None:
        await asyncio.sleep(delay)
        prompts = await document.prompts()
        checked = [await prompt.checked() for prompt in prompts]
        self._tell_of_parts(checked)
        text = checked[0][0].prompt.text if checked else ""

        def draw() -> dict[str, list[types.Diagnostic]]:
            found = [
                y
                for x, pair in zip(prompts, checked, strict=True)
                for y in findings(*pair, x.found)
            ]
            return by_file(self.server, document.uri, text, found)

        self._send_diagnostics(document.uri, await asyncio.to_thread(draw))
        if any([await prompt.check_log() for prompt in await document.prompts()]):
            self._ask_for_redraw()

    def _tell_of_parts(self, checked: list[tuple[Analysis, list[Issue]]]) -> None:
        """So that the editor sends their text too, and asks about them."""
        sources = [x for analysis, _ in checked for x in analysis.prompt.sources.values()]
        sources += [x.problem.file for _, issues in checked for x in issues if x.problem.file]
        if new := {_real(source.name) for source in sources} - self.state.parts:
            self.state.parts |= new
            self.refresh([x for x in self.documents.values() if x.path and _real(x.path) in new])
            if self.server.client_has("ablatoParts"):
                self.server.protocol.notify("ablato/parts", {"uris": [x.as_uri() for x in new]})

    def _send_diagnostics(self, owner: str, by_uri: dict[str, list[types.Diagnostic]]) -> None:
        published = {_normal(uri): found for uri, found in by_uri.items()}
        before = self._published.pop(owner, {})
        if published:
            self._published[owner] = published
        opened = {_normal(uri): document for uri, document in self.documents.items()}
        for file in {_normal(owner), *before, *published}:
            document = opened.get(file)
            # An open settings file speaks for itself, even where no open prompt reads it.
            speakers = [document.uri] if document and document.is_settings else self._published
            found = (x for who in speakers for x in self._published.get(who, {}).get(file, ()))
            uri = document.uri if document else owner if file == _normal(owner) else file
            self.server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(
                    uri=uri,
                    diagnostics=merged(found),
                    version=document.version if document else None,
                )
            )

    def _ask_for_redraw(self) -> None:
        """Editors ask again for lenses and hints by themselves only when the text changes."""
        workspace = self.server.client_capabilities.workspace
        if workspace is None or not self.documents:
            return
        if workspace.code_lens and workspace.code_lens.refresh_support:
            self.server.workspace_code_lens_refresh(None)
        if workspace.inlay_hint and workspace.inlay_hint.refresh_support:
            self.server.workspace_inlay_hint_refresh(None)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """The loop holds its tasks weakly, and says nothing of their errors until much later."""
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("Background work failed", exc_info=error)


def _real(name: str | Path) -> Path:
    return Path(os.path.realpath(name))


def _normal(uri: str) -> str:
    """Editors and Python escape different characters of the same path."""
    name = to_fs_path(uri)
    return Path(name).absolute().as_uri() if name else uri
