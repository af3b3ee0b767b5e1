"""Hands a request about a file to the feature that answers it, for each prompt concerned."""

from typing import Any

from lsprotocol import types

from ablato.lsp.features import actions, completion, hints, hover, outline
from ablato.lsp.session import Session


async def answer_request(session: Session, method: str, params: Any) -> object:
    """A file may hold several prompts, and text that belongs to others."""
    uri = params.text_document.uri
    document = session.documents.get(uri)
    own = await document.prompts() if document else []
    match method:
        case types.TEXT_DOCUMENT_HOVER:
            views = [*await session.users_of(uri), *((x, None) for x in own)]
            found = [await hover.hover_over(session, x, params, file) for x, file in views]
            return next(filter(None, found), None)
        case types.TEXT_DOCUMENT_INLAY_HINT:
            views = [*((x, None) for x in own), *await session.users_of(uri)]
            lists = [await hints.inlay_hints(session, x, params, file) for x, file in views]
            return list({(str(x.position), x.label): x for each in lists for x in each}.values())
        case types.TEXT_DOCUMENT_CODE_ACTION if not document:
            return await actions.fixes_in_other_file(session, params)
        case types.TEXT_DOCUMENT_CODE_ACTION:
            return [y for x in own for y in await actions.code_actions(session, x, params)]
        case types.TEXT_DOCUMENT_CODE_LENS:
            return [y for x in own for y in await actions.code_lenses(session, x, params)]
        case types.TEXT_DOCUMENT_COMPLETION if document and not document.is_code:
            return await completion.complete(session, document, params)
        case types.TEXT_DOCUMENT_DOCUMENT_SYMBOL if document and not document.is_code:
            return await outline.symbols(session, document, params)
    return None
