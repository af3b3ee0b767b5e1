"""Reads each passage of a prompt by itself, then places its segments in its file."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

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
from ablato.prompt.types import Passage, Prompt, Section, Segment, part_of
from ablato.text.lines import LineIndex
from ablato.text.secrets import crossed_out
from ablato.text.yaml_scalars import Scalar, Verbatim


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
            (x, dialect_of(prompt, x.scalar).compile(x.content, partials)) for x in messages
        ]
        return lambda values: [
            Part(x.role, fill(values)[0].text, x.tool_calls) for x, fill in templates
        ]

    return Dialect(scan, compile_messages)


def own_passages(prompt: Prompt) -> Iterator[Passage]:
    """Its quoted messages, not yet cut into segments. None where the body itself is the prompt."""
    read = prompt.format.read_messages
    return (Passage(x) for _, x in _located(read(prompt.text, prompt.name)[0] if read else ()))


def passages(prompt: Prompt) -> Iterator[Passage]:
    """Its quoted messages, with their segments."""
    read = prompt.format.read_messages
    for role, scalar in _located(read(prompt.text, prompt.name)[0] if read else ()):
        tags = (Tag("marker", 0, 0, role), *dialect_of(prompt, scalar).scan(scalar.text, 0).tags)
        segments, sections = find_segments(scalar.text, 0, tags, prompt.settings)
        yield Passage(scalar, segments=segments, sections=sections)


def segmented(prompt: Prompt, passage: Passage, is_in_file: bool = True) -> Passage:
    """An attachment with its segments. One that was edited in memory is no longer in its file."""
    scalar, is_message = passage.scalar, part_of(passage.slot) == "message"
    tags = dialect_of(prompt, scalar).scan(scalar.text, 0).tags if is_message else ()
    segments, sections = find_segments(scalar.text, passage.start, tags, prompt.settings)

    def attached(segment: Segment) -> Segment:
        titles = (x.title for x in sections if x.start <= segment.start < x.end)
        # "Returns JSON" in a description says nothing of the reply.
        rules = (
            replace(rule, file=passage.file, condition=rule.condition or passage.condition)
            for rule in segment.rules * is_message
        )
        return replace(
            segment,
            rules=tuple(rules),
            breaks=segment.breaks * (is_message and not passage.condition),
            conditional=segment.conditional or bool(passage.condition),
            context=(*passage.above, *titles, *segment.context),
            file=passage.file,
            slot=passage.slot,
        )

    segments = tuple(map(attached, segments))
    placed = _placed(scalar, segments, prompt.text_of(passage.file)) if is_in_file else segments
    placed = tuple(replace(segment, section=None) for segment in placed)
    return replace(passage, segments=segments, sections=sections, in_file=placed)


def find_quoted_segments(prompt: Prompt) -> tuple[tuple[Segment, ...], tuple[Section, ...]]:
    segments: list[Segment] = []
    sections: list[Section] = []
    for passage in passages(prompt):
        segments += (
            x if x.section is None else replace(x, section=x.section + len(sections))
            for x in _placed(passage.scalar, passage.segments, prompt.text)
        )
        for section in passage.sections:
            start, end = passage.scalar.span(section.start, section.end)
            sections.append(replace(section, start=start, end=end))
    return tuple(segments), tuple(sections)


def _placed(scalar: Scalar, segments: tuple[Segment, ...], file: str) -> tuple[Segment, ...]:
    """From offsets into the scalar's text to offsets into the text of its `file`."""
    if isinstance(scalar, Verbatim):
        return segments
    text, lines, placed = crossed_out(file), _lines_of(file), []
    for segment in segments:
        start, end = scalar.span(segment.start, segment.end)
        rules = tuple(replace(rule, start=start, end=end) for rule in segment.rules)
        line = lines.line(start)
        placed.append(
            replace(segment, text=text[start:end], start=start, end=end, rules=rules, line=line)
        )
    return tuple(placed)


_lines_of = lru_cache(maxsize=4)(LineIndex)


def as_prompt(prompt: Prompt, passage: Passage) -> Prompt:
    """A passage by itself, for the code that works on one text."""
    is_file = isinstance(passage.scalar, Verbatim)
    return Prompt(
        passage.scalar.text,
        prompt.name,
        passage.segments,
        passage.sections,
        body_start=passage.start,
        dialect=prompt.dialect if is_file else "plain",
    )


def files_of(prompt: Prompt) -> Iterator[tuple[int, Prompt]]:
    """Its own body and each import and partial, with the position of the first segment of each."""
    yield 0, prompt.own
    first = len(prompt.own.segments)
    for passage in prompt.attachments:
        if isinstance(passage.scalar, Verbatim):
            yield first, as_prompt(prompt, passage)
        first += len(passage.in_file)


def unquoted(prompt: Prompt) -> list[tuple[Passage | None, Segment]]:
    """Each segment as it stands in its passage, if it is in one."""
    own = prompt.own.segments
    quoted = [(x, segment) for x in passages(prompt.with_safe_text()) for segment in x.segments]
    attached = ((x, segment) for x in prompt.attachments for segment in x.segments)
    return [*(quoted[: len(own)] or ((None, segment) for segment in own)), *attached]


def wording(prompt: Prompt, position: int) -> str:
    return wordings(prompt)[position]


def wordings(prompt: Prompt) -> list[str]:
    """Each segment on one line, and without the escapes that it has inside quotes."""
    return [" ".join(with_braces(segment.text).split()) for _, segment in unquoted(prompt)]


def _located(messages: Iterable[QuotedMessage]) -> list[tuple[Role | None, Scalar]]:
    # Messages that share a scalar through an alias share its segments.
    found = {
        message.scalar.start: (message.role, message.scalar)
        for message in messages
        if message.scalar
    }
    return [found[start] for start in sorted(found)]
