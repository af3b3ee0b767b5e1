"""Puts other words in one segment's place, with its variables, in the prompt's own spelling."""

import re
from collections.abc import Iterator

from ablato.errors import InputError
from ablato.prompt.editing import Texts, edited_files, plain_edits
from ablato.prompt.literals.literal import StringLiteral
from ablato.prompt.literals.pieces import OPEN, POSITIONAL, with_braces
from ablato.prompt.parsing import parse
from ablato.prompt.passages import dialect_of, template_of, unquoted
from ablato.prompt.templates.template import Tag
from ablato.prompt.tidying import applied, require_same_reading
from ablato.prompt.types import Prompt, Variant
from ablato.text.lines import with_unix_endings

_UNREAD = re.compile(r"\{\{[ \t]*+[^\W\d][\w.]*+[ \t]*+\}\}|\$\{\w+\}|\$[a-z_]\w+|%\(\w+\)[sd]")
"""Variables of template languages that a string of source code may be handed to."""


def reworded(prompt: Prompt, position: int, wording: str) -> Prompt:
    """In memory and ready to be rendered. Raises InputError where it does not fit."""
    new = applied(prompt, _replacing(prompt, position, wording), plain_edits)
    if unknown := [x for x in parse(new.text, prompt.name).required if x not in prompt.variables]:
        raise InputError(f"It would read a new variable, `{unknown[0]}`. Leave those braces out.")
    require_same_reading(prompt, new.text)
    return new


def reworded_files(prompt: Prompt, position: int, wording: str) -> Texts:
    return edited_files(prompt, _replacing(prompt, position, wording), plain_edits)


def _replacing(prompt: Prompt, position: int, wording: str) -> Variant:
    line = _Line(prompt, position)
    text = line.spelled(wording)
    if lost := [x for x in line.variables if _squeezed(x) not in _squeezed(text)]:
        raise InputError(f"It loses {with_braces(lost[0])}. Keep the line's variables in it.")
    return Variant(frozenset({position}), ((position, text),))


def fits(prompt: Prompt, position: int, wording: str) -> bool:
    """Whether it can take the segment's place, and leave a template that compiles."""
    try:
        new = reworded(prompt, position, wording)
        template_of(new).compile(with_unix_endings(new.text[new.body_start :]), new.partials)
    except InputError:
        return False
    return True


def variables_of(prompt: Prompt, position: int) -> list[str]:
    """What each wording of the segment must hold, as it is written."""
    return list(dict.fromkeys(map(with_braces, _Line(prompt, position).variables)))


class _Line:
    """A segment, with the tags of the text that holds it."""

    def __init__(self, prompt: Prompt, position: int) -> None:
        passage, segment = unquoted(prompt)[position]
        scalar = passage.scalar if passage else None
        self._literal = scalar if isinstance(scalar, StringLiteral) else None
        self._text, self._own = scalar.text if scalar else prompt.text, segment.text
        dialect = dialect_of(prompt, scalar) if scalar else template_of(prompt)
        tags = dialect.scan(self._text, 0 if scalar else prompt.body_start).tags
        self._tags = [tag for tag in tags if tag.kind not in ("literal", "comment", "marker")]
        self._inside = [tag for tag in self._tags if segment.start <= tag.start < segment.end]
        filling = self._literal and self._literal.expression.filling
        self._language = filling.name if filling else prompt.dialect

    @property
    def variables(self) -> list[str]:
        typed = [self._typed(tag) for tag in self._inside]
        if self._literal and self._language == "source":
            typed += _UNREAD.findall(self._own) + self._literal.positionals(self._own)
        return typed

    def spelled(self, wording: str) -> str:
        """Its variables as the prompt has them, and all else as text."""
        if self._language not in ("source", "format", "percent"):
            return wording
        known: dict[str, list[str]] = {}
        for tags in (self._tags, self._inside):  # The line's own spellings win.
            found: dict[str, list[str]] = {}
            for tag in tags:
                for spelling in self._spellings(tag):
                    found.setdefault(spelling, []).append(self._typed(tag))
            known |= found
        spellings = "|".join(map(re.escape, sorted(known, key=len, reverse=True))) or "(?!)"
        parts = re.split(f"({spellings})", wording)
        parts[::2] = self._escaped(parts[::2])
        parts[1::2] = [known[x].pop(0) if known[x][1:] else known[x][0] for x in parts[1::2]]
        return "".join(parts)

    def _spellings(self, tag: Tag) -> Iterator[str]:
        typed = self._typed(tag)
        if typed.startswith(POSITIONAL) and tag not in self._inside:
            return
        spellings = {with_braces(typed), *(f"{{{name}}}" for name in tag.variables)}
        yield from spellings
        if typed.startswith(OPEN) and self._literal and not self._literal.language.is_python:
            yield from (f"${spelling}" for spelling in spellings)

    def _escaped(self, texts: list[str]) -> list[str]:
        """A wording may copy the doubled signs of its line, and is then left as it is."""
        sign = "%" if self._language == "percent" else "[{}]"
        doubled = re.compile(rf"({sign})\1")
        has_single = any(re.search(sign, doubled.sub("", text)) for text in texts)
        if self._language == "source":
            if has_single and self._literal and self._literal.may_be_formatted:
                raise InputError(
                    "Its braces must be doubled if this string goes through `format`, which the "
                    "file does not show. Leave them out, or edit the line by hand."
                )
            return texts
        if doubled.search(self._own) and not has_single:
            return texts
        return [re.sub(sign, r"\g<0>\g<0>", text) for text in texts]

    def _typed(self, tag: Tag) -> str:
        return self._text[tag.start : tag.end]


def _squeezed(text: str) -> str:
    return "".join(text.split())
