"""A prompt whose messages are quoted values: each is read by itself, then placed in the file."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from ablato.chat import Role
from ablato.errors import InputError
from ablato.prompt.formats.format import QuotedMessage
from ablato.prompt.literals.literal import StringLiteral
from ablato.prompt.literals.pieces import with_braces
from ablato.prompt.literals.steps import ENGINES
from ablato.prompt.segments.building import find_segments
from ablato.prompt.templates.dialects import DIALECTS
from ablato.prompt.templates.source import source_dialect
from ablato.prompt.templates.template import Dialect, Part, Renderer, Scan, Tag
from ablato.prompt.types import Prompt, Section, Segment
from ablato.text.yaml_scalars import Scalar


@dataclass(frozen=True, slots=True)
class Passage:
    """One message, with segments and sections at offsets into its scalar's text."""

    scalar: Scalar
    segments: tuple[Segment, ...]
    sections: tuple[Section, ...]


def dialect_of(prompt: Prompt, scalar: Scalar | None) -> Dialect:
    """The template language of one quoted message."""
    if not isinstance(scalar, StringLiteral):
        return DIALECTS[prompt.dialect]
    engine = scalar.expression.filling and ENGINES.get(scalar.expression.filling.name)
    return DIALECTS[engine] if engine else source_dialect(scalar)


def template_of(prompt: Prompt) -> Dialect:
    """The prompt's template language, for the file as a whole."""
    inner, read = DIALECTS[prompt.dialect], prompt.format.read_messages
    if read is None:
        return inner

    def scan(text: str, _start: int) -> Scan:
        messages, problems = read(text, prompt.name)
        tags = []
        for _, scalar in _located(messages):
            for tag in dialect_of(prompt, scalar).scan(scalar.text, 0).tags:
                start, end = scalar.span(tag.start, tag.end)
                tags.append(replace(tag, start=start, end=end))
        return Scan(tuple(tags), problems)

    def compile_messages(body: str, partials: Mapping[str, str]) -> Renderer:
        messages, problems = read(body, prompt.name)
        if problems or not messages:
            raise InputError("the messages cannot be read. Check the file's `messages` list.")
        templates = [
            (x.role, dialect_of(prompt, x.scalar).compile(x.content, partials)) for x in messages
        ]
        return lambda values: [Part(role, fill(values)[0].text) for role, fill in templates]

    return Dialect(scan, compile_messages)


def passages(prompt: Prompt) -> Iterator[Passage]:
    """None where the body itself is the prompt."""
    read = prompt.format.read_messages
    for role, scalar in _located(read(prompt.text, prompt.name)[0] if read else ()):
        tags = (Tag("marker", 0, 0, role), *dialect_of(prompt, scalar).scan(scalar.text, 0).tags)
        yield Passage(scalar, *find_segments(scalar.text, 0, tags, prompt.settings))


def find_quoted_segments(prompt: Prompt) -> tuple[tuple[Segment, ...], tuple[Section, ...]]:
    segments: list[Segment] = []
    sections: list[Section] = []
    for passage in passages(prompt):
        for segment in passage.segments:
            start, end = passage.scalar.span(segment.start, segment.end)
            rules = tuple(replace(rule, start=start, end=end) for rule in segment.rules)
            index = None if segment.section is None else segment.section + len(sections)
            text = prompt.text[start:end]
            segments.append(
                replace(segment, text=text, start=start, end=end, rules=rules, section=index)
            )
        for section in passage.sections:
            start, end = passage.scalar.span(section.start, section.end)
            sections.append(replace(section, start=start, end=end))
    return tuple(segments), tuple(sections)


def wording(prompt: Prompt, position: int) -> str:
    return wordings(prompt)[position]


def wordings(prompt: Prompt) -> list[str]:
    """Each segment on one line, and without the escapes that it has inside quotes."""
    unquoted = [x for passage in passages(prompt.with_safe_text()) for x in passage.segments]
    segments = (unquoted or prompt.segments)[: len(prompt.segments)]
    return [" ".join(with_braces(segment.text).split()) for segment in segments]


def _located(messages: Iterable[QuotedMessage]) -> list[tuple[Role | None, Scalar]]:
    # Messages that share a scalar through an alias share its segments.
    found = {
        message.scalar.start: (message.role, message.scalar)
        for message in messages
        if message.scalar
    }
    return [found[start] for start in sorted(found)]
