"""Puts a Prompt together from its text."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ablato.prompt.formats import format_of
from ablato.prompt.hashing import setup_hash
from ablato.prompt.passages import find_quoted_segments, template_of
from ablato.prompt.segments.building import find_segments
from ablato.prompt.segments.unclosed import OPENINGS, left_open
from ablato.prompt.settings.reading import ReadFile, SettingsReader
from ablato.prompt.templates.dialects import DIALECTS, dialect_notes
from ablato.prompt.templates.partials import Partials, ReadPartial
from ablato.prompt.templates.template import Tag
from ablato.prompt.types import Prompt
from ablato.text.conflicts import conflict_in
from ablato.text.secrets import crossed_out
from ablato.text.spans import MOST_CHARACTERS, Problem, Source
from ablato.text.yaml_document import as_mapping


def parse(text: str, name: str = "prompt") -> Prompt:
    """Reads no file and never raises: what is wrong is in `problems`."""
    return parse_with_files(text, name, None, None)


def parse_with_files(
    text: str,
    name: str,
    settings_file: Source | None,
    read_file: ReadFile | None,
    read_partial: ReadPartial | None = None,
    workspace_file: Source | None = None,
) -> Prompt:
    """As `parse`, given the settings file and ways to read scenario files and partials.

    A pasted key stays only in `Prompt.text`. In all else it is crossed out.
    """
    written, text = text, crossed_out(text)
    kind = format_of(name, text)
    prompt = Prompt(text, name, format=kind, is_agent_file=kind.is_for_agent)
    if refusal := _refusal(text):
        return replace(prompt, text=written, problems=(refusal,))

    front, body_start = kind.read_header(text)
    if kind.is_for_agent and "ablato" not in text[:body_start]:
        # Agents accept loose YAML there, and none of it is needed for a run.
        front.problems = [replace(problem, severity="warning") for problem in front.problems]
    dialect = kind.choose_dialect(text[body_start:], as_mapping(front.data))
    prompt = replace(prompt, body_start=body_start, dialect=dialect)

    template, read_partial = template_of(prompt), read_partial and _without_keys(read_partial)
    scan, partials = template.scan(text, body_start), Partials(template, read_partial)
    variables = partials.gather(scan.tags)
    reader = SettingsReader(
        variables, tuple(dict.fromkeys(_always_printed(scan.tags))), read_file, read_partial
    )
    settings = reader.read(front, settings_file, workspace_file, name)
    prompt = replace(prompt, settings=settings, variables=variables, required=reader.required)

    if kind.read_messages:
        segments, sections = find_quoted_segments(prompt)
    else:
        segments, sections = find_segments(text, body_start, scan.tags, settings)
    conflicts = conflict_in(text) or [
        problem for name, part in partials.texts.items() for problem in conflict_in(part, name)
    ]
    prefill = _prefill_start(prompt, scan.tags)
    segments = tuple(segment for segment in segments if segment.start < prefill)
    return replace(
        prompt,
        text=written,
        segments=segments,
        sections=sections,
        rules=(*(rule for segment in segments for rule in segment.rules), *settings.rules),
        problems=(
            *(x for x in conflicts if x.code not in settings.ignore_checks),
            *reader.problems,
            *scan.problems,
            *partials.problems,
            *_unclosed(prompt, scan.tags),
            *dialect_notes(dialect, text, body_start),
        ),
        setup=setup_hash(settings, partials.texts),
        partials=partials.texts,
        missing_partials=tuple(partials.missing),
    )


def _without_keys(read: ReadPartial) -> ReadPartial:
    return lambda name: (file := read(name)) and replace(file, text=crossed_out(file.text))


def _unclosed(prompt: Prompt, tags: Sequence[Tag]) -> Iterator[Problem]:
    if not OPENINGS.search(prompt.text):
        return
    if not (read := prompt.format.read_messages):
        yield from left_open(prompt.text, prompt.body_start, tags)
        return
    for scalar in (x.scalar for x in read(prompt.text, prompt.name)[0] if x.scalar):
        own_tags = DIALECTS[prompt.dialect].scan(scalar.text, 0).tags
        for problem in left_open(scalar.text, 0, own_tags):
            start, end = scalar.span(problem.start, problem.end)
            yield replace(problem, start=start, end=end)


def _prefill_start(prompt: Prompt, tags: Sequence[Tag]) -> float:
    """A last turn of the model's starts its reply, unless a scenario brings a message after it."""
    turns = [(tag.role, tag.start) for tag in tags if tag.role]
    if read := prompt.format.read_messages:
        turns = [
            (x.role, x.scalar.start)
            for x in read(prompt.text, prompt.name)[0]
            if x.role and x.scalar
        ]
    scenarios = prompt.settings.scenarios
    is_last = not any(x.user is not None for x in scenarios) and (scenarios or prompt.variables)
    return turns[-1][1] if is_last and turns and turns[-1][0] == "assistant" else math.inf


def _refusal(text: str) -> Problem | None:
    if len(text) > MOST_CHARACTERS:
        message = f"This is over the limit of {MOST_CHARACTERS:,} characters. Split it up."
        return Problem("unreadable", "error", message, 0, 0)
    if (offset := text.find("\x00")) >= 0:
        message = "This is not text: it holds a NUL byte. Remove it, or save the file as UTF-8."
        return Problem("unreadable", "error", message, offset, offset + 1)
    return None


def _always_printed(tags: Sequence[Tag]) -> Iterator[str]:
    depth = 0
    for tag in tags:
        depth += (tag.kind == "open") - (tag.kind == "close")
        if tag.kind == "value" and depth == 0 and not tag.optional:
            yield from tag.variables
