"""Puts a Prompt together from its text."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ablato.prompt.attaching import (
    added,
    constants_of,
    described,
    imported,
    included,
    with_attachments,
)
from ablato.prompt.formats import agents, format_of
from ablato.prompt.hashing import setup_hash
from ablato.prompt.passages import dialect_of, find_quoted_segments, template_of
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
from ablato.text.yaml_scalars import Scalar


@dataclass(frozen=True)
class Files:
    """What a prompt may read beside its own text. Parsing itself opens nothing."""

    settings: Source | None = None
    workspace_settings: Source | None = None
    imports: Sequence[Source] = ()
    read_named: ReadFile | None = None
    """For the scenarios and the tools."""
    read_partial: ReadPartial | None = None
    settings_key: str = ""
    """What the settings call this string of a source file, under `prompts`."""


def parse(text: str, name: str = "prompt") -> Prompt:
    """Reads no file and never raises: what is wrong is in `problems`."""
    return parse_with_files(text, name, Files())


def parse_with_files(text: str, name: str, files: Files) -> Prompt:
    """A pasted key stays only in `Prompt.text` and `.sources`. In all else it is crossed out."""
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

    sources = {file.path: file for file in files.imports}
    read_partial = files.read_partial and _without_keys(files.read_partial, sources)
    template, constants = template_of(prompt), constants_of(prompt)
    scan, partials = template.scan(text, body_start), Partials(template, read_partial)
    tags = _with_constants(prompt, scan.tags, constants)
    variables, user_variable = partials.gather(tags), _user_variable(prompt)
    required = tuple(dict.fromkeys(x for x in _always_printed(tags) if x != user_variable))
    reader = SettingsReader(variables, required, files.read_named, read_partial)
    settings = reader.read(
        front, files.settings, files.workspace_settings, name, files.settings_key
    )
    settings = replace(settings, is_memory=kind.is_memory)
    prompt = replace(prompt, settings=settings, variables=variables, required=reader.required)

    if kind.read_messages:
        segments, sections = find_quoted_segments(prompt)
    else:
        segments, sections = find_segments(text, body_start, scan.tags, settings)
    others = {**partials.texts, **{file.path: file.text for file in files.imports}}
    conflicts = conflict_in(text) or [
        x for name, part in others.items() for x in conflict_in(part, name)
    ]
    prefill = _prefill_start(prompt, scan.tags)
    segments = tuple(segment for segment in segments if segment.start < prefill)
    sources |= {x.file.path: x.file for x in reader.describing if x.file}
    prompt = replace(prompt, sources=sources, user_variable=user_variable)
    # A scenario that gives a constant another value sends none of its text.
    given = {key for scenario in settings.scenarios for key in scenario.vars} if constants else ()
    attachments = [
        *imported(prompt, [replace(x, text=crossed_out(x.text)) for x in files.imports]),
        *added(prompt, {key: x for key, x in constants.items() if key not in given}),
        *included(prompt, partials.files),
        *described(prompt, reader.describing),
    ]
    prompt = replace(
        prompt,
        text=written,
        sources={x.file: sources[x.file] for x in attachments if x.file},
        segments=segments,
        sections=sections,
        rules=(*(rule for segment in segments for rule in segment.rules), *settings.rules),
        problems=(
            *(x for x in conflicts if x.code not in settings.ignore_checks),
            *reader.problems,
            *scan.problems,
            *partials.problems,
            *_unclosed(prompt, scan.tags),
            *agents.cut_by_codex(name, text),
            *dialect_notes(dialect, text, body_start),
        ),
        setup=setup_hash(settings, partials.texts),
        partials=partials.texts,
        missing_partials=tuple(partials.missing),
    )
    return with_attachments(prompt, attachments)


def _without_keys(read: ReadPartial, as_written: dict[str, Source]) -> ReadPartial:
    def read_safely(name: str) -> Source | None:
        if file := read(name):
            as_written[file.path] = file
        return file and replace(file, text=crossed_out(file.text))

    return read_safely


def _with_constants(
    prompt: Prompt, tags: Sequence[Tag], constants: Mapping[str, Scalar]
) -> Sequence[Tag]:
    """A constant is no input, but it may read some."""
    if not constants:
        return tags
    inner = (tag for x in constants.values() for tag in dialect_of(prompt, x).scan(x.text, 0).tags)
    return [tag for tag in (*tags, *inner) if constants.keys().isdisjoint(tag.variables)]


def _user_variable(prompt: Prompt) -> str | None:
    """Where a list of messages in code ends on one of the user's with a single variable."""
    read = prompt.format.read_messages if prompt.dialect == "source" else None
    last = next(reversed(read(prompt.text, prompt.name)[0]), None) if read else None
    if not (last and last.scalar and last.role == "user"):
        return None
    tags = dialect_of(prompt, last.scalar).scan(last.content, 0).tags
    names = {name for tag in tags for name in tag.variables}
    return names.pop() if len(names) == 1 else None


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
