"""Finds the prose that a request holds beside the prompt's own body, and where each piece lies.

That is the files that it imports, the constants that its string adds, its partials, and the
descriptions of its tools and its output schema.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from ablato.prompt.body import BodyPart
from ablato.prompt.descriptions import described_in, descriptions_of
from ablato.prompt.literals.constants import constants_in
from ablato.prompt.literals.literal import StringLiteral
from ablato.prompt.passages import own_passages, segmented
from ablato.prompt.places import outline_of
from ablato.prompt.types import Granularity, Passage, Prompt, Settings, Slot
from ablato.text.secrets import crossed_out
from ablato.text.spans import Source
from ablato.text.yaml_document import Document, read_yaml
from ablato.text.yaml_scalars import Scalar, Verbatim


def imported(prompt: Prompt, imports: Sequence[Source]) -> Iterator[Passage]:
    for file in imports:
        yield segmented(prompt, Passage(Verbatim.of(file.text), ("import", file.path), file.path))


def constants_of(prompt: Prompt) -> dict[str, Scalar]:
    """The constants of its own file that a string in code adds or interpolates, by name."""
    literals = (passage.scalar for passage in own_passages(prompt))
    return dict(constants_in([x for x in literals if isinstance(x, StringLiteral)]))


def added(prompt: Prompt, constants: Mapping[str, Scalar]) -> Iterator[Passage]:
    for name, literal in constants.items():
        yield segmented(prompt, Passage(literal, ("constant", name)))


def included(prompt: Prompt, partials: Mapping[str, Source]) -> Iterator[Passage]:
    """A partial stands under the headings and the conditions of the tag that brings it in."""
    found: dict[str, Passage] = {}

    def follow(text: str, outer: Passage | None) -> None:
        outline = outline_of(BodyPart("system", text, ()), prompt.dialect)
        for tag in outline.tags:
            if (name := tag.partial) in partials and name and name not in found:
                file, place = partials[name], outline.place(tag.start)
                found[name] = Passage(
                    Verbatim.of(file.text),
                    ("partial", name),
                    file.path,
                    above=(*(outer.above if outer else ()), *place.headings),
                    condition=next(iter(place.conditions), outer.condition if outer else None),
                )
                follow(file.text, found[name])

    if partials:
        follow(prompt.text[prompt.body_start :], None)
    return (segmented(prompt, passage) for passage in found.values())


def described(prompt: Prompt, documents: Sequence[Document]) -> Iterator[Passage]:
    """`documents` are those that may define the tools, the likeliest first."""
    wanted = descriptions_of(prompt.settings)
    for document in documents if wanted else ():
        if file := document.file:
            settings = prompt.settings
            found = _described_in_file(
                file, tuple(wanted.items()), settings.granularity, settings.keep
            )
        else:
            found = [
                segmented(prompt, x) for x in described_in(document, prompt.text, None, wanted)
            ]
        yield from found
        done = {passage.slot for passage in found}
        wanted = {slot: text for slot, text in wanted.items() if slot not in done}


@lru_cache(maxsize=8)  # Typing in a prompt leaves its tools as they are.
def _described_in_file(
    file: Source,
    wanted: tuple[tuple[Slot, str], ...],
    granularity: Granularity,
    keep: tuple[str, ...],
) -> list[Passage]:
    text = crossed_out(file.text)
    # JSON is YAML but for its tabs, and only the reader of YAML knows where each value stands.
    is_json = file.name.lower().endswith(".json")
    document = read_yaml(text.replace("\t", " ") if is_json else text)
    settings = Settings(granularity=granularity, keep=keep)
    owner = Prompt("", file.name, settings=settings, sources={file.path: file})
    return [segmented(owner, x) for x in described_in(document, text, file.path, dict(wanted))]


def with_attachments(prompt: Prompt, attachments: Sequence[Passage]) -> Prompt:
    """Their segments follow the prompt's own."""
    if not attachments:
        return prompt
    segments = (*prompt.segments, *(x for passage in attachments for x in passage.in_file))
    rules = (*(rule for segment in segments for rule in segment.rules), *prompt.settings.rules)
    return replace(prompt, segments=segments, rules=rules, attachments=tuple(attachments))
