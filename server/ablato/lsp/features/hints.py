"""What stands after a segment: the rules that it states, and its verdict."""

from collections.abc import Iterator

from lsprotocol import types

from ablato.lsp.analysis import Analysis
from ablato.lsp.documents import OpenDocument
from ablato.lsp.session import Session
from ablato.present import markdown, rules, verdicts
from ablato.prompt.compliance import Compliances
from ablato.text.spans import Location


async def inlay_hints(
    session: Session, document: OpenDocument, params: types.InlayHintParams, file: str | None = None
) -> list[types.InlayHint]:
    """In the document itself, or in a `file` that holds some of its text."""
    analysis = await document.analysis()
    positions = session.server.positions(analysis.prompt.text_of(file))
    shown = Location(file, *positions.offsets(params.range), 0)
    return [
        types.InlayHint(
            position=positions.position(offset),
            label=markdown.one_line(label),
            tooltip=types.MarkupContent(types.MarkupKind.Markdown, detail),
            padding_left=True,
            padding_right=True,
        )
        for offset, label, detail in _hints(
            analysis, document.logged, shown, session.shows_verdicts
        )
    ]


def _hints(
    analysis: Analysis, logged: Compliances, shown: Location, with_verdicts: bool
) -> Iterator[tuple[int, str, str]]:
    prompt, tracked = analysis.prompt, analysis.verdicts if with_verdicts else {}
    for position, segment in enumerate(prompt.segments):
        if segment.file != shown.file or not shown.start <= segment.end <= shown.end:
            continue
        for rule in segment.rules:
            breaches = rules.breaches(rule, logged, analysis.file_uris)
            yield (
                segment.end,
                rules.hint(rule, logged),
                f"{rules.detail(rule)}\n\n{breaches}".strip(),
            )
        if verdict := tracked.get(position):
            result = verdict.result
            label = verdicts.label(result, verdict.run, verdict.twins_in(prompt))
            if verdict.stale:
                label = f"stale: was {label.partition(':')[0]}"
            yield segment.end, label, f"{verdicts.sentence(result)} {verdicts.advice(result)}"
