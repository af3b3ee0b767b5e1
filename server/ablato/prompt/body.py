"""What a prompt sends, apart from its settings and from the file that quotes it."""

import hashlib
from dataclasses import dataclass

from ablato.chat import Role
from ablato.prompt.passages import passages
from ablato.prompt.templates.dialects import DIALECTS
from ablato.prompt.types import Prompt, Segment, Slot
from ablato.text.lines import BOM
from ablato.text.spans import Span


@dataclass(frozen=True, slots=True)
class BodyPart:
    """The text after the front matter, one quoted message without its escapes, or an attachment."""

    role: Role
    """Of the text before any role marker."""
    text: str
    segments: tuple[Span, ...]
    slot: Slot = ()


@dataclass(frozen=True, slots=True)
class Body:
    dialect: str
    parts: tuple[BodyPart, ...]
    partials: tuple[tuple[str, str], ...] = ()
    """The name of each, and a hash of its words."""


def body_of(prompt: Prompt) -> Body:
    """Its parts hold `Prompt.segments`, in order. Pasted keys are crossed out."""
    if prompt.traffic:
        texts = ((shareable_text(x), x.slot) for x in prompt.segments)
        return Body(
            "plain", tuple(BodyPart("system", x, ((0, len(x)),), slot) for x, slot in texts)
        )
    prompt = prompt.with_safe_text()
    unmarked, parts = _unmarked_role(prompt), []
    if read := prompt.format.read_messages:
        roles = {x.scalar.start: x.role for x in read(prompt.text, prompt.name)[0] if x.scalar}
        left = len(prompt.own.segments)  # Those of a prefill are left out.
        for passage in passages(prompt):
            spans = tuple((x.start, x.end) for x in passage.segments[:left])
            role = roles[passage.scalar.start] or unmarked
            parts.append(BodyPart(role, passage.scalar.text, spans))
            left -= len(spans)
    else:
        start = prompt.body_start
        spans = tuple((x.start - start, x.end - start) for x in prompt.own.segments)
        parts.append(BodyPart(unmarked, prompt.text[start:], spans))
    parts += [
        BodyPart(unmarked, x.scalar.text, tuple((y.start, y.end) for y in x.segments), x.slot)
        for x in prompt.attachments
    ]
    partials = (
        (name, _words_hash(text, prompt.dialect)) for name, text in sorted(prompt.partials.items())
    )
    return Body(prompt.dialect, tuple(parts), tuple(partials))


def shareable_text(segment: Segment) -> str:
    """What a recording holds and no file does may be a customer's words."""
    return segment.text if segment.line else "[not in the workspace]"


def _unmarked_role(prompt: Prompt) -> Role:
    scenarios = prompt.settings.scenarios
    if scenarios and all(x.user is None and x.vars for x in scenarios):
        return "user"
    return "system"


def _words_hash(text: str, dialect: str) -> str:
    for tag in reversed(DIALECTS[dialect].scan(text, 0).tags):
        if tag.kind == "comment":
            text = text[: tag.start] + text[tag.end :]
    words = " ".join(text.removeprefix(BOM).split())
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:32]
