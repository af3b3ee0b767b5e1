"""A prompt's sections as nested document symbols."""

from lsprotocol import types

from ablato.lsp.documents import OpenDocument
from ablato.lsp.session import Session
from ablato.present import markdown
from ablato.text.lines import LINE_BREAK, skip_back


async def symbols(
    session: Session, document: OpenDocument, _params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol]:
    prompt = (await document.analysis()).prompt
    text, positions = prompt.text, session.server.positions(prompt.text)
    outermost: list[types.DocumentSymbol] = []
    opened = [(len(text), outermost)]
    for section in prompt.sections:
        while len(opened) > 1 and opened[-1][0] <= section.start:
            opened.pop()
        parent_end, siblings = opened[-1]
        end = min(skip_back(text, min(section.end, len(text)), " \t\r\n"), parent_end)
        line_break = LINE_BREAK.search(text, section.start, end)
        first_line_end = line_break.start() if line_break else end
        children: list[types.DocumentSymbol] = []
        siblings.append(
            types.DocumentSymbol(
                # Editors refuse a blank name.
                name=markdown.one_line(section.title) or "(untitled)",
                kind=types.SymbolKind.String,
                range=positions.range(section.start, end),
                selection_range=positions.range(section.start, first_line_end),
                children=children,
            )
        )
        opened.append((end, children))
    return outermost
