"""What stands after a segment: the rules that it states, and its verdict."""

from collections.abc import Iterator

from lsprotocol import types

from ablato.lsp.analysis import Analysis
from ablato.lsp.documents import Document
from ablato.lsp.session import Session
from ablato.present import markdown, rules, verdicts
from ablato.prompt.compliance import Compliances
from ablato.prompt.formats.claude import parts_of
from ablato.text.lines import LineIndex


async def inlay_hints(
    session: Session, document: Document, params: types.InlayHintParams
) -> list[types.InlayHint]:
    analysis = await document.analysis()
    text = analysis.prompt.text
    positions = session.server.positions(text)
    start, end = positions.offsets(params.range)
    end = min(end, len(parts_of(text)[0].text))
    return [
        types.InlayHint(
            position=positions.position(offset),
            label=markdown.one_line(label),
            tooltip=types.MarkupContent(types.MarkupKind.Markdown, detail),
            padding_left=True,
            padding_right=True,
        )
        for offset, label, detail in _hints(
            analysis, document.logged, start, end, session.shows_verdicts
        )
    ]


def _hints(
    analysis: Analysis, logged: Compliances, start: int, end: int, with_verdicts: bool
) -> Iterator[tuple[int, str, str]]:
    prompt, tracked = analysis.prompt, analysis.verdicts if with_verdicts else {}
    lines = LineIndex(prompt.text if tracked else "")
    for position, segment in enumerate(prompt.segments):
        if not start <= segment.end <= end:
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
            label = verdicts.label(result, verdict.run, verdict.partner_lines(prompt, lines))
            if verdict.stale:
                label = f"stale: was {label.partition(':')[0]}"
            yield segment.end, label, f"{verdicts.sentence(result)} {verdicts.advice(result)}"
