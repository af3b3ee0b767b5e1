"""The settings' keys and values, as they are typed."""

from lsprotocol import types

from ablato.lsp.documents import OpenDocument
from ablato.lsp.session import Session
from ablato.prompt.settings.assistance import completions


async def complete(
    session: Session, document: OpenDocument, params: types.CompletionParams
) -> list[types.CompletionItem]:
    positions, kinds = session.server.positions(document.text), types.CompletionItemKind
    offset = positions.offset(params.position)
    return [
        types.CompletionItem(
            label=offer.label,
            kind=kinds.Property if offer.is_key else kinds.Value,
            documentation=offer.description,
            text_edit=types.TextEdit(positions.range(offer.start, offer.end), offer.text),
        )
        for offer in completions(document.text, offset, is_settings=document.is_settings)
    ]
