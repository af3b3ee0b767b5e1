"""The one way from a command to a change in a file: through the editor, so that undo works."""

import asyncio
from pathlib import Path

from lsprotocol import types

from ablato.errors import InputError
from ablato.lsp.commands.call import Call
from ablato.present import markdown
from ablato.prompt.settings.reading import WORKSPACE_FILE
from ablato.text.replacements import replacements
from ablato.workspace.addresses import SETTINGS_SUFFIX, file_of
from ablato.workspace.files import FileEdit, read_text

_REVIEW_REQUEST = "ablato/review"
_REVIEW_CAPABILITY = "ablatoReview"


async def propose(
    call: Call, edits: list[FileEdit], label: str, summary: str, items: list[str]
) -> bool:
    """Applies the edit if the user agrees. Where no diff can be shown, its `items` are listed."""
    server = call.session.server
    await _refuse_if_changed(call, edits)
    if server.client_has(_REVIEW_CAPABILITY):
        agreed = await server.ask(_REVIEW_REQUEST, _proposal(edits, label, summary)) is True
    else:
        agreed = await server.confirm(_listed(summary, items), "Apply")
    if agreed:
        await apply(call, edits, label)
    return agreed


async def choose(
    call: Call, edit: FileEdit, label: str, summary: str, items: list[str]
) -> list[int]:
    """The positions of the `items` that the user wants. `edit` is what all of them would make."""
    server, everything = call.session.server, list(range(len(items)))
    items = list(map(markdown.one_line, items))
    if server.client_has(_REVIEW_CAPABILITY):
        answer = await server.ask(
            _REVIEW_REQUEST, _proposal([edit], label, summary) | {"items": items}
        )
        picked = answer if isinstance(answer, list) else everything * (answer is True)
        return [position for position in everything if position in picked]
    way = await server.choice(_listed(summary, items), "Apply", "Cancel", "One by One")
    if way != "One by One":
        return everything * (way == "Apply")
    return [
        position
        for position, item in enumerate(items)
        if await server.choice(markdown.notification(item), "Add", "Drop") == "Add"
    ]


def _proposal(edits: list[FileEdit], label: str, summary: str) -> dict[str, object]:
    """One diff shows them all, so each file after the first stands under its name."""
    titles = ["", *(f"\n===== {edit.path.name} =====\n" for edit in edits[1:])]
    return {
        "title": f"{label}: {', '.join(edit.path.name for edit in edits)}",
        "summary": markdown.notification(summary),
        "before": "".join(x + (edit.before or "") for x, edit in zip(titles, edits, strict=True)),
        "after": "".join(x + edit.after for x, edit in zip(titles, edits, strict=True)),
    }


def _listed(summary: str, items: list[str]) -> str:
    return markdown.notification(
        "\n".join([summary, *(f"- {markdown.one_line(x)}" for x in items)])
    )


async def apply(call: Call, edits: list[FileEdit], label: str) -> None:
    await _refuse_if_changed(call, edits)
    if changes := [edit for edit in edits if edit.before is not None]:
        await _send(call, changes, label)
    for edit in (edit for edit in edits if edit.path != call.path):
        await _show_other_file(call, edit)


async def _show_other_file(call: Call, edit: FileEdit) -> None:
    uri = edit.path.absolute().as_uri()
    if edit.before is None:
        # Not every editor can create a file, and a new file overwrites nobody's unsaved work.
        await asyncio.to_thread(_create, edit.path, edit.after)
        call.session.saved(uri)
    elif not edit.path.name.endswith((SETTINGS_SUFFIX, WORKSPACE_FILE)):
        call.session.tell(f"Save {edit.path.name} for the change to count.")
    window = call.session.server.client_capabilities.window
    if window and window.show_document and window.show_document.support:
        call.session.server.window_show_document(types.ShowDocumentParams(uri=uri, take_focus=True))
    elif edit.before is None:
        call.session.tell(f"Created {edit.path.name}.")


async def _refuse_if_changed(call: Call, edits: list[FileEdit]) -> None:
    """An edit worked out from one text would garble another."""
    for edit in edits:
        await _refuse_if_file_changed(call, edit)


async def _refuse_if_file_changed(call: Call, edit: FileEdit) -> None:
    name, now = edit.path.name, None
    if (
        edit.path == call.path
        and call.session.documents.get(call.document.uri) is call.document.file
    ):
        now = call.document.file.text
    elif edit.before is not None:
        now = await asyncio.to_thread(read_text, file_of(edit.path))
    if now != edit.before:
        raise InputError(f"{name} changed meanwhile, so it was left as it is. Try again.")


async def _send(call: Call, edits: list[FileEdit], label: str) -> None:
    """As one edit, so that one undo takes back all of it."""
    server, document = call.session.server, call.document.file
    changes = {
        document.uri if x.path == call.path else x.path.absolute().as_uri(): server.positions(
            x.before or ""
        ).edits(replacements(x.before or "", x.after))
        for x in edits
    }
    whole = types.WorkspaceEdit(changes=changes)
    workspace = server.client_capabilities.workspace
    if workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes:
        # With the version, the editor also refuses after a keystroke that is still on its way.
        is_open = call.session.documents.get(document.uri) is document
        versions = {document.uri: document.version} if is_open else {}
        whole = types.WorkspaceEdit(
            document_changes=[
                types.TextDocumentEdit(
                    types.OptionalVersionedTextDocumentIdentifier(uri, versions.get(uri)), each
                )
                for uri, each in changes.items()
            ]
        )
    params = types.ApplyWorkspaceEditParams(edit=whole, label=label)
    if not (await server.workspace_apply_edit_async(params)).applied:
        raise InputError(f"The editor refused to change {edits[0].path.name}. Try again.")


def _create(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8", newline="") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"Cannot create {path}: {error.strerror}.") from error
