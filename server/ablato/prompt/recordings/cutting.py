"""Makes a variant of a request that an app sent: the same request, less some sentences."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ablato.chat import Request, Sent
from ablato.prompt.editing import plain_edits
from ablato.prompt.types import Prompt, Segment, Variant, part_of
from ablato.text.splicing import spliced
from ablato.wire.prose import USER, Prose, prose_in
from ablato.wire.requests import request_of

EMPTIED = "..."
"""Providers refuse a message without text."""


def replayed(prompt: Prompt, sent: Sent, variant: Variant) -> Request:
    body = json.loads(sent.body)
    cut(prompt, body, variant)
    return request_of(sent.api, sent.path, body)


def cut(prompt: Prompt, body: dict[str, Any], variant: Variant) -> None:
    """Edits `body` in place."""
    removed = variant.removed | (prompt.traffic.cut if prompt.traffic else frozenset())
    for prose, found in list(_segments_in(prompt, body)) if removed or variant.added else ():
        local = {position: index for index, position in enumerate(found)}
        edit = Variant(
            frozenset(local[x] for x in removed if x in local),
            tuple((local[x], text) for x, text in variant.added if x in local),
        )
        if edit != Variant():
            alone = Prompt(prose.text, prompt.name, tuple(found.values()))
            text = spliced(prose.text, plain_edits(alone, edit))
            is_blank = part_of(prose.slot) == "message" and not text.strip()
            prose.holder[prose.key] = EMPTIED if is_blank else text


def is_request_of(prompt: Prompt, body: dict[str, Any]) -> bool:
    """Whether it holds most of the prompt's instructions."""
    held = {position for _, found in _segments_in(prompt, body) for position in found}
    everything = range(len(prompt.segments))
    telling = [x for x in everything if part_of(prompt.segments[x].slot) == "message"] or everything
    return 2 * len(held.intersection(telling)) > len(telling)


def _segments_in(
    prompt: Prompt, body: dict[str, Any]
) -> Iterator[tuple[Prose, dict[int, Segment]]]:
    """Each text of the request, with the segments that it holds, by their positions."""
    texts = defaultdict(list)
    for prose in prose_in(body):
        texts[prose.slot].append(prose)
    first = 0
    for passage in prompt.attachments:
        pending = dict(enumerate(passage.segments, first))
        first += len(passage.segments)
        for prose in texts[passage.slot]:
            found, end = {}, 0
            for position, segment in pending.items():
                if (start := prose.text.find(segment.text, end)) >= 0:
                    end = start + len(segment.text)
                    found[position] = _moved(segment, passage.scalar.text, prose.text, start)
            yield prose, found
            if passage.slot != USER:  # A template of the user's turn stands in every turn.
                pending = {x: segment for x, segment in pending.items() if x not in found}


def _moved(segment: Segment, recorded: str, text: str, start: int) -> Segment:
    """Its bullet goes with it only where this text has the same."""
    bullet = recorded[segment.start - segment.layout.bullet_width : segment.start]
    layout = replace(segment.layout, bullet_width=len(bullet) * text.endswith(bullet, 0, start))
    return replace(segment, start=start, end=start + len(segment.text), layout=layout)
