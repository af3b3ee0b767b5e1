"""What the texts under `keep` protect."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from ablato.prompt.types import Prompt, Segment
from ablato.rules.text import fold


def with_kept(segments: list[Segment], keep: Sequence[str]) -> list[Segment]:
    """A text may run over several segments, and then keeps them all."""
    if not keep:
        return segments
    texts = [fold(segment.text) + " " for segment in segments]
    joined, edges = "".join(texts), [0, *accumulate(map(len, texts))]
    found = [match.span() for each in keep for match in re.finditer(re.escape(fold(each)), joined)]
    return [
        replace(segment, kept=any(start < edges[i + 1] and end > edges[i] for start, end in found))
        for i, segment in enumerate(segments)
    ]


def holds_kept(text: str, keep: Sequence[str]) -> bool:
    return any(fold(each) in fold(text) for each in keep)


def keeping_nothing(prompt: Prompt) -> list[str]:
    """Most likely mistyped, or left from an earlier wording."""
    sections = (*prompt.sections, *(x for each in prompt.attachments for x in each.sections))
    titles = "\n".join(section.title for section in sections)
    return [
        text
        for text in prompt.settings.keep
        if not holds_kept(titles, [text])
        and not any(segment.kept for segment in with_kept(list(prompt.segments), [text]))
    ]
