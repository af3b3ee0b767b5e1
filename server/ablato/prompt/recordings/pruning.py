"""Cuts sentences from files whose language is unknown, where the result can be proved."""

import re

from ablato.errors import InputError
from ablato.prompt.editing import Texts, with_own_space
from ablato.prompt.passages import unquoted
from ablato.prompt.types import Prompt, Segment
from ablato.text.splicing import spliced
from ablato.text.yaml_document import read_yaml

_BY_HAND = "Remove it by hand."
_QUOTES = "\"'`"
_EMPTIED_PIECE = re.compile(
    r"[ \t]*\+? ?f?([\"'])(?:\\n)?\1(?: ?\+)?[ \t]*\r?\n(?=[ \t]*\+? ?f?\1)"
)
"""A line that joins nothing to the string on the next."""
_ESCAPED_BREAK = "\\n"


def files_without(prompt: Prompt, removed: frozenset[int]) -> Texts:
    """Raises InputError unless each sentence stands in its file just as it is sent."""
    texts: dict[str | None, str] = {None: prompt.text}
    sent, staying = unquoted(prompt), set[object]()
    for position in set(range(len(sent))) - removed:
        staying |= {prompt.segments[position].slot, prompt.segments[position].location}
    for position in sorted(removed, key=lambda x: -prompt.segments[x].start):
        segment, (passage, as_sent) = prompt.segments[position], sent[position]
        assert passage
        if segment.file is None:
            raise InputError("It was not found in one place of the workspace.")
        if segment.text.split() != as_sent.text.split():
            raise InputError(f"It is written with escapes, fields or joined pieces. {_BY_HAND}")
        if segment.slot not in staying:
            raise InputError(f"Its whole text would be gone, which code may not expect. {_BY_HAND}")
        if segment.location in staying:
            raise InputError("It is sent in another place too.")
        bullet = passage.scalar.text[as_sent.start - as_sent.layout.bullet_width : as_sent.start]
        texts[segment.file] = _cut(
            texts.get(segment.file, prompt.text_of(segment.file)), segment, bullet
        )
    for file in (x for x in texts if x and x.endswith((".yaml", ".yml"))):
        before, after = (read_yaml(x) for x in (prompt.text_of(file), texts[file]))
        if before.problems or after.problems or before.spans.keys() != after.spans.keys():
            raise InputError(f"The YAML would no longer read the same. {_BY_HAND}")
    return texts


def _cut(text: str, segment: Segment, bullet: str) -> str:
    if not text.startswith(segment.text, segment.start):
        raise InputError(f"A key is pasted in that text, or it overlaps another cut. {_BY_HAND}")
    if not text.endswith(bullet, 0, segment.start):
        raise InputError(f"Code writes its bullet or number. {_BY_HAND}")
    start, end = with_own_space(text, (segment.start - len(bullet), segment.end))
    if text.startswith(_ESCAPED_BREAK, end) and text.endswith(_ESCAPED_BREAK, 0, start):
        end += len(_ESCAPED_BREAK)
    text = spliced(text, [(start, end, "")])
    if emptied := _EMPTIED_PIECE.match(text, text.rfind("\n", 0, start) + 1):
        return text[: emptied.start()] + text[emptied.end() :]
    if text[start - 1 : start] == text[start : start + 1] in tuple(_QUOTES):
        raise InputError(f"Its string would be empty, or two quotes would meet. {_BY_HAND}")
    return text
