"""An editor for tests: pytest-lsp's client, driving a real server process."""

import asyncio
import sys
import uuid
from pathlib import Path

import pytest_lsp
from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import TextDocument

PATIENCE = 90
"""Seconds before a wait counts as a hang. No test measures time."""

SHOP = """\
---
ablato:
  model: anthropic/claude-haiku-4-5
  scenarios: [When do you open?, Do you deliver?, Is there parking?, Do you sell rye?, Any cake?]
---
Answer in at most 12 words.
Do your very best.
"""
FILLED = SHOP + "\n## Manners\nTake a deep breath. Think it over.\n"
"""With more to prune, and a heading that pruning empties."""
PRUNED = SHOP.replace("Do your very best.\n", "")


def shop_model(system, user):
    """Simulated: obeys the word limit and nothing else."""
    return f"About {user} Yes." + ("" if "12 words" in system else " And so on and on." * 9)


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not (found := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return found


class Editor:
    def __init__(self, folder):
        self.folder = folder
        self.client = pytest_lsp.make_test_lsp_client()
        _read_actions_with_commands(self.client.protocol._converter)
        self.questions = []
        self.edits = []
        self.redraws = 0
        self.click = asyncio.Event()
        """Clear it to leave dialogs open."""
        self.click.set()
        self.button = 0
        self.clicks = []
        """The buttons for the next questions, ahead of `button`."""
        self.reviews = []
        self.picks = None
        """The items to take of a review, in place of the button."""
        self.offers = []
        self.texts = {}
        """By URI: each buffer, as typing and the server's edits have left it."""
        self._versions = {}

        @self.client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)
        async def ask(params):
            self.questions.append(params)
            await self.click.wait()
            button = self.clicks.pop(0) if self.clicks else self.button
            return None if button is None else params.actions[button]

        @self.client.feature("ablato/review")
        async def review(params):
            self.reviews.append(params)
            await self.click.wait()
            return self.button == 0 if self.picks is None else self.picks

        @self.client.feature("ablato/offer")
        def offer(params):
            self.offers.append(params)

        @self.client.feature(types.WORKSPACE_APPLY_EDIT)
        def apply_edit(params):
            self.edits.append(params.edit)
            versioned = {x.text_document.uri: x.edits for x in params.edit.document_changes or ()}
            for uri, edits in (params.edit.changes or versioned).items():
                self._edit(uri, edits)
            return types.ApplyWorkspaceEditResult(applied=True)

        @self.client.feature(types.WORKSPACE_CODE_LENS_REFRESH)
        def redraw(params):
            self.redraws += 1

    def _edit(self, uri, edits):
        if uri not in self.texts:
            self._announce(uri, Path(to_fs_path(uri)).read_bytes().decode())
        document = TextDocument(uri, self.texts[uri])
        for edit in reversed(edits):
            change = types.TextDocumentContentChangePartial(range=edit.range, text=edit.new_text)
            document.apply_change(change)
        self.type(uri, document.source)

    async def start(
        self,
        settings=None,
        encoding="utf-16",
        arguments=("-m", "ablato", "lsp"),
        plain=False,
        offers=False,
    ):
        """A `plain` editor shows no diffs, and takes no versioned edits."""
        await self.client.start_io(sys.executable, *arguments)
        capabilities = pytest_lsp.client_capabilities("visual-studio-code")
        capabilities.general.position_encodings = [encoding]
        capabilities.experimental = (
            None if plain else {"ablatoReview": True, "ablatoOffers": offers}
        )
        capabilities.workspace.workspace_edit.document_changes = not plain
        await self.client.initialize_session(
            types.InitializeParams(
                capabilities=capabilities,
                initialization_options=settings,
                root_uri=self.folder.as_uri(),
            )
        )

    @property
    def process(self):
        return self.client._server

    async def stop(self):
        self.click.set()
        try:
            if self.process.returncode is None:
                await asyncio.wait_for(self.client.shutdown_session(), PATIENCE)
        finally:
            if self.process.returncode is None:
                self.process.kill()
            await self.client.stop()

    async def open(self, text, name="shop.prompt", saved=None):
        path = self.folder / name
        path.write_bytes((text if saved is None else saved).encode())
        return await self.open_buffer(path.as_uri(), text)

    async def open_buffer(self, uri, text):
        self.client.diagnostics.pop(uri, None)
        self._announce(uri, text)
        await until(lambda: uri in self.client.diagnostics)
        return uri

    def _announce(self, uri, text):
        self._versions[uri], self.texts[uri] = 1, text
        item = types.TextDocumentItem(uri=uri, language_id="plaintext", version=1, text=text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(text_document=item))

    def type(self, uri, text):
        self._versions[uri] += 1
        self.texts[uri] = text
        document = types.VersionedTextDocumentIdentifier(uri=uri, version=self._versions[uri])
        change = types.TextDocumentContentChangeWholeDocument(text=text)
        self.client.text_document_did_change(
            types.DidChangeTextDocumentParams(text_document=document, content_changes=[change])
        )

    def configure(self, **settings):
        params = types.DidChangeConfigurationParams(settings={"ablato": settings})
        self.client.workspace_did_change_configuration(params)

    async def diagnostics(self, uri, condition=bool):
        await until(lambda: condition(self.client.diagnostics.get(uri, ())))
        return list(self.client.diagnostics[uri])

    async def hints(self, uri):
        params = types.InlayHintParams(text_document=_identify(uri), range=_lines(0, 1000))
        return await self.client.text_document_inlay_hint_async(params)

    async def hover(self, uri, line, character=1):
        position = types.Position(line=line, character=character)
        params = types.HoverParams(text_document=_identify(uri), position=position)
        return await self.client.text_document_hover_async(params)

    async def lens(self, uri):
        params = types.CodeLensParams(text_document=_identify(uri))
        (lens,) = await self.client.text_document_code_lens_async(params)
        assert lens.range.start.line == 0
        return lens.command

    async def actions(self, uri, line=0, character=0, **context):
        place = types.Position(line=line, character=character)
        params = types.CodeActionParams(
            text_document=_identify(uri),
            range=types.Range(place, place),
            context=types.CodeActionContext(diagnostics=[], **context),
        )
        return await self.client.text_document_code_action_async(params)

    async def choose(self, uri, title, line=0, character=0):
        """Takes the one code action whose title starts so."""
        (action,) = [
            x for x in await self.actions(uri, line, character) if x.title.startswith(title)
        ]
        if getattr(action, "edit", None):
            self._edit(uri, action.edit.changes[uri])
            return
        command = action if isinstance(action, types.Command) else action.command
        await self.execute(command.command, *command.arguments)

    def begin(self, command, *arguments):
        """The request's id, and its answer to come."""
        request = str(uuid.uuid4())
        params = types.ExecuteCommandParams(command=command, arguments=list(arguments))
        sent = self.client.protocol.send_request(
            types.WORKSPACE_EXECUTE_COMMAND, params, msg_id=request
        )
        return request, asyncio.wait_for(asyncio.wrap_future(sent), PATIENCE)

    async def execute(self, command, *arguments):
        return await self.begin(command, *arguments)[1]

    def cancel(self, request):
        self.client.protocol.notify(types.CANCEL_REQUEST, types.CancelParams(id=request))

    @property
    def errors(self):
        shown = self.client.messages
        return [each.message for each in shown if each.type == types.MessageType.Error]


def _read_actions_with_commands(converter):
    """lsprotocol takes a code action that holds a command for a bare command."""

    def read(value, _):
        is_bare = isinstance(value.get("command"), str)
        return converter.structure(value, types.Command if is_bare else types.CodeAction)

    converter.register_structure_hook(types.Command | types.CodeAction, read)


def _identify(uri):
    return types.TextDocumentIdentifier(uri=uri)


def _lines(first, last):
    return types.Range(
        start=types.Position(line=first, character=0), end=types.Position(line=last, character=0)
    )
