"""Edits of a text, each a span and what takes its place."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from ablato.text.replacements import word_changes

Edit = tuple[int, int, str]


def spliced(text: str, edits: Sequence[Edit]) -> str:
    """Spans may overlap."""
    parts, position = [], 0
    for start, end, replacement in _disjoint(text, edits):
        parts += [text[position:start], replacement]
        position = end
    return "".join(parts) + text[position:]


def origins(
    text: str, edits: Sequence[Edit], word: re.Pattern[str]
) -> Iterator[tuple[int, int, str | None]]:
    """All of `text` in spans, each with what takes its place, or None where it stays.

    The words that a replacement shares with its span stay.
    """
    position = 0
    for start, end, replacement in _disjoint(text, edits):
        yield position, start, None
        old, new = word.findall(text, start, end), word.findall(replacement)
        edges = list(accumulate(map(len, old), initial=start))
        for kind, first, last, new_first, new_last in word_changes(old, new):
            written = None if kind == "equal" else "".join(new[new_first:new_last])
            yield edges[first], edges[last], written
        position = end
    yield position, len(text), None


def _disjoint(text: str, edits: Sequence[Edit]) -> list[Edit]:
    merged: list[Edit] = []
    ends_in_a_cut = False
    for start, end, replacement in sorted(edits):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end), merged[-1][2] + replacement
        else:
            merged.append((start, end, replacement))
        ends_in_a_cut = merged[-1][1] == len(text) and not replacement
    if ends_in_a_cut and not text.endswith(("\n", "\r")):
        # The last line has no break of its own, so it takes the one before it.
        start, end, replacement = merged[-1]
        start = start if replacement else len(_without_break(text[:start]))
        merged[-1] = start, end, _without_break(replacement)
    return merged


def _without_break(text: str) -> str:
    return text.removesuffix("\n").removesuffix("\r")
