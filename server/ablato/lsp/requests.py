"""Hands a request about a file to the feature that answers it, for each prompt concerned."""

from typing import Any

from lsprotocol import types

from ablato.lsp.features import actions, completion, hints, hover, outline
from ablato.lsp.session import Session


async def answer_request(session: Session, method: str, params: Any) -> object:
    """A file may hold several prompts, and text that belongs to others."""
    uri = params.text_document.uri
    document = session.documents.get(uri)
    views = await session.views(uri)
    own = [prompt for prompt, file in views if file is None]
    match method:
        case types.TEXT_DOCUMENT_HOVER:
            found = [await hover.hover_over(session, x, params, file) for x, file in views[::-1]]
            return min(
                filter(None, found), key=lambda x: "**needed" not in str(x.contents), default=None
            )
        case types.TEXT_DOCUMENT_INLAY_HINT:
            return await hints.inlay_hints(session, views, params)
        case types.TEXT_DOCUMENT_CODE_ACTION if not own:
            return await actions.fixes_in_other_file(session, params)
        case types.TEXT_DOCUMENT_CODE_ACTION:
            return [y for x in own for y in await actions.code_actions(session, x, params)]
        case types.TEXT_DOCUMENT_CODE_LENS:
            shown = ((x, file) for x, file in views if x.is_recording or not file)
            return [y for x, file in shown for y in await actions.code_lenses(session, x, file)]
        case types.TEXT_DOCUMENT_COMPLETION if document in own and document:
            return await completion.complete(session, document, params)
        case types.TEXT_DOCUMENT_DOCUMENT_SYMBOL if document in own and document:
            return await outline.symbols(session, document, params)
    return None
