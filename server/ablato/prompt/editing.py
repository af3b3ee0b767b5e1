"""Applies a Variant to a prompt's text."""

from collections.abc import Callable, Iterator

from ablato.errors import InputError
from ablato.prompt.passages import passages
from ablato.prompt.segments.enclosing import moved_marks
from ablato.prompt.types import Prompt, Variant
from ablato.text.lines import ends_line, skip_back, skip_forward, starts_line
from ablato.text.spans import Span
from ablato.text.splicing import Edit, spliced
from ablato.text.yaml_scalars import Scalar

_FindEdits = Callable[[Prompt, Variant], list[Edit]]


def edited_text(prompt: Prompt, variant: Variant) -> str:
    """The whole file after the edit, with its own line endings. Raises as `edit_passages`."""
    return edit_passages(prompt, variant, _edits)


def edit_passages(prompt: Prompt, variant: Variant, find: _FindEdits) -> str:
    """Where messages are quoted values, edits each by itself, so that the file stays valid.

    Raises InputError if the file would not read back as it was edited.
    """
    if not prompt.format.read_messages:
        return spliced(prompt.text, find(prompt, variant))
    return edit_scalars(prompt, list(_edits_by_scalar(prompt, variant, find)))


def edit_scalars(prompt: Prompt, edits: list[tuple[Scalar, list[Edit]]]) -> str:
    """The whole file, given edits at offsets into each scalar's text. Raises as `edit_passages`."""
    text, read = _with_scalars(prompt.text, edits), prompt.format.read_messages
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
    """As `edited_text`, but for a variant that is never written, so nothing is refused.

    Of source code it gives the value of the string alone.
    """
    if not prompt.format.read_messages:
        return edited_text(prompt, variant)
    edits = list(_edits_by_scalar(prompt, variant, _edits))
    if prompt.dialect == "source":
        return (
            spliced(edits[0][0].text, edits[0][1]) if edits else next(passages(prompt)).scalar.text
        )
    return _with_scalars(prompt.text, edits)


def _with_scalars(text: str, edits: list[tuple[Scalar, list[Edit]]]) -> str:
    for scalar, own in reversed(edits):
        written = scalar.written(spliced(scalar.text, own), own)
        text = text[: scalar.start] + written + text[scalar.end :]
    return text


def _edits_by_scalar(
    prompt: Prompt, variant: Variant, find: _FindEdits
) -> Iterator[tuple[Scalar, list[Edit]]]:
    first = 0
    for passage in passages(prompt):
        scalar, own = passage.scalar, range(first, first + len(passage.segments))
        removed = frozenset(index - first for index in variant.removed if index in own)
        added = tuple((index - first, text) for index, text in variant.added if index in own)
        if removed or added:
            message = Prompt(scalar.text, prompt.name, passage.segments, passage.sections)
            yield scalar, find(message, Variant(removed, added))
        first = own.stop


def _edits(prompt: Prompt, variant: Variant) -> list[Edit]:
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
