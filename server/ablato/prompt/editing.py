"""Applies a Variant: to the files, for writing, or to the prompt in memory, for sending."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from ablato.errors import InputError
from ablato.prompt.passages import as_prompt, passages
from ablato.prompt.segments.enclosing import moved_marks
from ablato.prompt.types import Passage, Prompt, Variant
from ablato.text.lines import ends_line, skip_back, skip_forward, starts_line
from ablato.text.secrets import crossed_out
from ablato.text.spans import Span
from ablato.text.splicing import Edit, spliced
from ablato.text.yaml_scalars import Scalar, Verbatim

Texts = Mapping[str | None, str]
"""Whole files, by `Location.file`."""
FindEdits = Callable[[Prompt, Variant], list[Edit]]
"""Works on one text: the prompt's own body, or one passage."""


def edited_text(prompt: Prompt, variant: Variant) -> str:
    """The prompt's own file after the edit, with its own line endings. Raises as `edited_files`."""
    return edited_files(prompt, variant, plain_edits)[None]


def edited_files(prompt: Prompt, variant: Variant, find: FindEdits) -> Texts:
    """The prompt's own file, and each other one that changes. Quoted values stay valid.

    Raises InputError if a file would not read back as it was edited.
    """
    by_file: dict[str | None, list[tuple[Scalar, list[Edit]]]] = {}
    for passage, edits in attachment_edits(prompt, variant, find):
        scalar, text = passage.scalar, prompt.text_of(passage.file)
        span = slice(scalar.start, scalar.end)
        if not isinstance(scalar, Verbatim) and crossed_out(text)[span] != text[span]:
            raise InputError("A key is pasted in that text. Take it out first.")
        by_file.setdefault(passage.file, []).append((scalar, edits))
    beside = by_file.pop(None, [])
    if prompt.format.read_messages:
        own = edit_scalars(prompt, list(message_edits(prompt, variant, find)), beside)
    else:
        # What else lies in this file is in its front matter, so the body's edits move none of it.
        own = _with_scalars(spliced(prompt.text, _body_edits(prompt, variant, find)), beside)
    return {None: own} | {x: _with_scalars(prompt.text_of(x), y) for x, y in by_file.items()}


def edit_scalars(
    prompt: Prompt,
    edits: list[tuple[Scalar, list[Edit]]],
    beside: list[tuple[Scalar, list[Edit]]] | None = None,
) -> str:
    """The whole file, given edits at offsets into the text of messages, and of what is `beside`."""
    text, read = _with_scalars(prompt.text, edits + (beside or [])), prompt.format.read_messages
    assert read
    wanted = {scalar.start: spliced(scalar.text, own) for scalar, own in edits}
    before, after = read(prompt.text, prompt.name)[0], read(text, prompt.name)[0]
    is_exact = len(before) == len(after) and all(
        old.scalar.holds(wanted[old.scalar.start], new.content)
        if old.scalar and old.scalar.start in wanted
        else old.content == new.content
        for old, new in zip(before, after, strict=True)
    )
    if not is_exact:
        raise InputError("The file's messages would not read back the same. Edit it by hand.")
    return text


def text_to_send(prompt: Prompt, variant: Variant) -> str:
    """The prompt's own file with its body edited. It is never written, so nothing is refused."""
    if prompt.format.read_messages:
        return _with_scalars(prompt.text, list(message_edits(prompt, variant, plain_edits)))
    return spliced(prompt.text, _body_edits(prompt, variant, plain_edits))


def attachments_after(prompt: Prompt, variant: Variant, find: FindEdits) -> list[Passage]:
    """Each with its new text. Its segments are left as they were."""
    texts = {
        passage.slot: spliced(passage.scalar.text, edits)
        for passage, edits in attachment_edits(prompt, variant, find)
    }
    return [
        replace(x, scalar=replace(x.scalar, text=texts[x.slot])) if x.slot in texts else x
        for x in prompt.attachments
    ]


def message_edits(
    prompt: Prompt, variant: Variant, find: FindEdits
) -> Iterator[tuple[Scalar, list[Edit]]]:
    """For each of the prompt's own quoted messages that the variant touches."""
    first, own = 0, _within(variant, range(len(prompt.own.segments)))
    for passage in passages(prompt) if own != Variant() else ():
        if (local := _within(own, range(first, first + len(passage.segments)))) != Variant():
            yield passage.scalar, find(as_prompt(prompt, passage), local)
        first += len(passage.segments)


def attachment_edits(
    prompt: Prompt, variant: Variant, find: FindEdits
) -> Iterator[tuple[Passage, list[Edit]]]:
    first = len(prompt.own.segments)
    for passage in prompt.attachments:
        if (local := _within(variant, range(first, first + len(passage.segments)))) != Variant():
            yield passage, find(as_prompt(prompt, passage), local)
        first += len(passage.segments)


def _body_edits(prompt: Prompt, variant: Variant, find: FindEdits) -> list[Edit]:
    own = prompt.own
    return find(own, _within(variant, range(len(own.segments))))


def _within(variant: Variant, positions: range) -> Variant:
    """The part of it that touches these segments, counted from the first of them."""
    return Variant(
        frozenset(x - positions.start for x in variant.removed if x in positions),
        tuple((x - positions.start, text) for x, text in variant.added if x in positions),
    )


def _with_scalars(text: str, edits: list[tuple[Scalar, list[Edit]]]) -> str:
    for scalar, own in sorted(edits, key=lambda pair: -pair[0].start):
        if isinstance(scalar, Verbatim):
            return spliced(text, own)  # From the file's own text, so that a pasted key stays.
        written = scalar.written(spliced(scalar.text, own), own)
        text = text[: scalar.start] + written + text[scalar.end :]
    return text


def plain_edits(prompt: Prompt, variant: Variant) -> list[Edit]:
    added: dict[int, list[str]] = {}
    for index, sentence in variant.added:
        added.setdefault(index, []).append(sentence)

    edits = []
    for index, sentences in added.items():
        segment = prompt.segments[index]
        own = [] if index in variant.removed else [segment.text]
        pieces = sentences + own if segment.layout.add_before else own + sentences
        edits.append((segment.start, segment.end, segment.layout.separator.join(pieces)))
    edits += [(start, end, "") for start, end in cuts_for(prompt, variant.removed - added.keys())]
    return edits + moved_marks(prompt, variant.removed, added)


def cuts_for(prompt: Prompt, removed: frozenset[int]) -> list[Span]:
    """What goes with these segments: their bullets, and their space or their line."""
    return [with_own_space(prompt.text, run) for run in _runs(prompt, removed)]


def _runs(prompt: Prompt, removed: frozenset[int]) -> list[Span]:
    """The removed spans with their bullets, where neighbours on one line count as one."""
    runs: list[Span] = []
    for index in sorted(removed):
        segment = prompt.segments[index]
        start = segment.start - segment.layout.bullet_width
        if runs and skip_forward(prompt.text, runs[-1][1]) >= start:
            start = runs.pop()[0]
        runs.append((start, segment.end))
    return runs


def with_own_space(text: str, span: Span) -> Span:
    start, end = span
    before, after = skip_back(text, start), skip_forward(text, end)
    first, last = starts_line(text, start), ends_line(text, end)
    if first and last:
        return before, min(len(text), after + (2 if text.startswith("\r\n", after) else 1))
    if first or (after > end and not last):
        return start, after
    return before, end
