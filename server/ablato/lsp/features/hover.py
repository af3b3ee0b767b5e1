"""What is known of the segment or the setting under the pointer."""

from typing import NamedTuple

from lsprotocol import types

from ablato.lsp.analysis import Analysis
from ablato.lsp.documents import OpenDocument
from ablato.lsp.session import Session
from ablato.present import hover, rules
from ablato.prompt.compliance import Compliances
from ablato.prompt.settings.assistance import help_at
from ablato.text.secrets import masked


class Hover(NamedTuple):
    start: int
    end: int
    markdown: str


async def hover_over(
    session: Session, document: OpenDocument, params: types.HoverParams, file: str | None = None
) -> types.Hover | None:
    """In the document itself, or in a `file` that holds some of its text."""
    analysis = await document.analysis()
    text = analysis.prompt.text_of(file)
    positions = session.server.positions(text)
    offset = positions.offset(params.position)
    found = hover_at(analysis, offset, document.logged, file)
    if not (found or file) and (setting := help_at(text, offset, is_settings=document.is_settings)):
        found = Hover(setting.start, setting.end, hover.setting(setting))
    if not found:
        return None
    contents = types.MarkupContent(types.MarkupKind.Markdown, found.markdown)
    return types.Hover(contents=contents, range=positions.range(found.start, found.end))


def hover_at(
    analysis: Analysis, offset: int, logged: Compliances, file: str | None = None
) -> Hover | None:
    prompt = analysis.prompt
    position = prompt.segment_at(offset, file)
    if position is None:
        return None
    segment = prompt.segments[position]
    if verdict := analysis.verdicts.get(position):
        example = verdict.result.example
        asked = example and analysis.scenario_named(example.scenario)
        text = hover.measured(
            verdict, verdict.twins_in(prompt), masked(asked.latest_input) if asked else ""
        )
    else:
        text = hover.unmeasured(segment)
    breaches = (rules.breaches(rule, logged, analysis.file_uris) for rule in segment.rules)
    return Hover(segment.start, segment.end, "\n\n".join((text, *filter(None, breaches))))
