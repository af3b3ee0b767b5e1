"""What stands at the end of a line: the rules that it states, and what to do about it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsprotocol import types

from ablato.lsp.analysis import Analysis
from ablato.lsp.session import Session, View
from ablato.present import markdown, rules, verdicts
from ablato.present.status import Status, status_of, words_beside
from ablato.prompt.compliance import Compliances
from ablato.prompt.passages import wordings
from ablato.text.lines import LINE_BREAK
from ablato.text.spans import Location

_URGENCY: tuple[Status, ...] = ("broken", "can go", "needed")
_QUOTED_WIDTH = 24


class _Hint(NamedTuple):
    location: Location
    label: str
    detail: str
    status: Status | None = None
    """None for a rule."""


async def inlay_hints(
    session: Session, views: Sequence[View], params: types.InlayHintParams
) -> list[types.InlayHint]:
    """Of all the prompts that show in one file."""
    by_line, text = defaultdict[int, list[_Hint]](list), ""
    for document, file in views:
        analysis = await document.analysis()
        text = analysis.prompt.text_of(file)
        shown = Location(file, *session.server.positions(text).offsets(params.range), 0)
        for hint in _hints(analysis, document.logged, shown, session.shows_verdicts):
            line_break = LINE_BREAK.search(text, hint.location.end)
            by_line[line_break.start() if line_break else len(text)].append(hint)
    positions = session.server.positions(text)
    return [
        types.InlayHint(
            position=positions.position(end),
            label=markdown.one_line(hint.label),
            tooltip=types.MarkupContent(types.MarkupKind.Markdown, hint.detail),
            padding_left=True,
        )
        for end, hints in by_line.items()
        for hint in _of_one_line(hints)
    ]


def _of_one_line(hints: list[_Hint]) -> list[_Hint]:
    """Its rules, and one verdict. Text that any prompt needs is never said to be free to go."""
    needed = {hint.location.start for hint in hints if hint.status == "needed"}
    worded = [
        x for x in hints if x.status and not (x.status == "can go" and x.location.start in needed)
    ]
    first = sorted(worded, key=lambda hint: _URGENCY.index(hint.status or "needed"))[:1]
    return [*{hint.label: hint for hint in hints if not hint.status}.values(), *first]


def _hints(
    analysis: Analysis, logged: Compliances, shown: Location, with_verdicts: bool
) -> Iterator[_Hint]:
    prompt, tracked = analysis.prompt, analysis.verdicts if with_verdicts else {}
    texts = wordings(prompt) if tracked else []
    on_line = defaultdict[int, set[Status | None]](set)
    for position, x in (
        (at, x) for at, x in enumerate(prompt.segments) if x.file == shown.file and tracked
    ):
        for line in (x.line, x.last_line):
            on_line[line].add(status_of(tracked[position]) if position in tracked else None)
    for position, segment in enumerate(prompt.segments):
        if (
            segment.file != shown.file
            or not shown.start <= segment.end <= shown.end
            or not segment.line
        ):
            continue
        for rule in segment.rules:
            breaches = rules.breaches(rule, logged, analysis.file_uris)
            detail = f"{rules.detail(rule)}\n\n{breaches}".strip()
            yield _Hint(segment.location, rules.hint(rule, logged), detail)
        verdict = tracked.get(position)
        if (
            verdict
            and not segment.kept
            and (words := words_beside(verdict, verdict.twins_in(prompt)))
        ):
            if len(on_line[segment.last_line]) > 1:
                words = f"“{verdicts.shorten(texts[position], _QUOTED_WIDTH)}” {words}"
            detail = f"{verdicts.sentence(verdict.result)} {verdicts.advice(verdict.result)}"
            yield _Hint(segment.location, words, detail, status_of(verdict))
