"""Picks the replies that bear a verdict out, for the user to read."""

from collections.abc import Sequence

from ablato.measure.effects import Contrast
from ablato.measure.evidence import Row
from ablato.measure.features.words import full_text
from ablato.measure.leads import Lead
from ablato.measure.subject import Subject
from ablato.results import ReplyPair

_MOST_EXAMPLES = 8


def examples(subject: Subject, contrast: Contrast, confirmed: Sequence[Lead]) -> list[ReplyPair]:
    """One pair an input. First the one that shows most, or a typical one if nothing changed."""

    def shown(row: Row) -> int:
        return sum(row.input in lead.inputs and lead.shows_in(row) for lead in confirmed)

    def rank(row: Row) -> tuple[int, float]:
        return shown(row), row.distance - contrast.sides[row.input][1][0].distance

    def pair(ablation: Row) -> ReplyPair:
        baseline, *others = sorted(contrast.sides[ablation.input][1], key=shown)
        control = None
        if others and not confirmed:
            control = full_text(_middle(sorted(others, key=rank)).reply)
        name = subject.inputs[ablation.input].name
        return ReplyPair(name, full_text(baseline.reply), full_text(ablation.reply), control)

    ranked = [sorted(rows, key=rank) for rows, _ in contrast.sides.values()]
    picks = sorted((x[-1] if confirmed else _middle(x) for x in ranked), key=rank, reverse=True)
    first = picks[0] if confirmed else _middle(picks)
    return [pair(row) for row in [first, *(x for x in picks if x is not first)][:_MOST_EXAMPLES]]


def _middle(ranked: Sequence[Row]) -> Row:
    return ranked[len(ranked) // 2]
