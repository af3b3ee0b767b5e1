"""A string expression as one text: where each character stands, and how to write an edit back."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, takewhile

from ablato.errors import InputError
from ablato.prompt.literals.expressions import Expression, Language, with_messages
from ablato.prompt.literals.pieces import (
    CLOSE,
    OPEN,
    POSITIONAL,
    QuotedPiece,
    Unit,
    read_piece,
    with_braces,
)
from ablato.prompt.literals.retyping import Typing
from ablato.prompt.literals.steps import FIELDS, is_format_string
from ablato.text.splicing import Edit
from ablato.text.yaml_scalars import Scalar

_GAP = re.compile(r"(?:\s|\\|#[^\r\n]*)*+")
_PERCENT = r"(?<![\d%])%[-#0+]?\d*(?:\.\d+)?[sdifr](?![^\W\d])"


@dataclass(frozen=True, slots=True, kw_only=True)
class StringLiteral(Scalar):
    """Its `text` lacks the margin that is dedented, and has the braces that `format` is given."""

    typing: Typing
    expression: Expression
    language: Language
    margin: str = ""

    def written(self, edited: str, edits: Sequence[Edit] = ()) -> str:
        """Raises InputError if that would lose an argument's place, or read back otherwise."""
        before, after = self.positionals(self.text), self.positionals(edited)
        if len(after) < len(before):
            lost = next((x for x in before if x not in after), before[-1])
            raise InputError(
                f"Its {with_braces(lost)} takes an argument by position, so the others would "
                "no longer fit. Name the fields, or edit the line and the call by hand."
            )
        typed = self.typing.retyped(edits or [(0, len(self.text), edited)])
        if not self._reads_as(typed, edited):
            is_raw = any("r" in piece.prefix for piece in self.typing.pieces)
            cause = "A raw string cannot spell" if is_raw else "The string's quotes cannot hold"
            raise InputError(
                f"{cause} the result so that the rest of it reads the same. Edit it by hand."
            )
        return typed

    def indented(self, text: str) -> str:
        """With the margin that it has in the file."""
        indented = textwrap.indent(text, self.margin)
        is_flush = self.expression.dedenting == "cleandoc"
        return indented.lstrip(" \t") if is_flush else indented

    @property
    def may_be_formatted(self) -> bool:
        """Whether it looks made for a `format` that the file does not show."""
        is_plain = self.language.is_python and not any(x.interpolates for x in self.typing.pieces)
        return is_plain and not self.expression.filling and is_format_string(self.text)

    def positionals(self, text: str) -> list[str]:
        """The fields of `text` that take an argument by position, or may in another file."""
        if self.expression.filling:
            return re.findall(f"{POSITIONAL}[^{CLOSE}]*{CLOSE}", text)
        braces = r"|(?<!\{)\{(?:[!:][^{}]*)?\}" * self.may_be_formatted
        return re.findall(_PERCENT + braces, re.sub(f"{OPEN}[^{CLOSE}]*", "", text))

    def _reads_as(self, typed: str, edited: str) -> bool:
        source = self.source[: self.start] + typed + self.source[self.end :]
        name, steps = self.expression.name, self.expression.steps
        everything = with_messages(self.language.expressions(source) or [])
        found = next((x for x in everything if x.name == name), None)
        again = found and read_literal(source, found, self.language)
        if not again or again.expression.steps != steps:
            return False
        return again.indented(again.text) == self.indented(edited)


def read_literal(source: str, expression: Expression, language: Language) -> StringLiteral | None:
    """None where it cannot be read."""
    pieces: list[QuotedPiece] = []
    units: list[Unit] = []
    for start, end, is_variable in expression.operands:
        if is_variable:
            units.append(
                Unit(OPEN + source[start:end] + CLOSE, source[start:end], start, len(pieces))
            )
            pieces.append(QuotedPiece(start, end, "", "", "", '"'))
        while not is_variable and start < end:
            found = read_piece(source, start, len(pieces), language.is_python, expression.is_raw)
            if found is None:
                return None
            pieces.append(found[0])
            units += found[1]
            start = gap.end() if (gap := _GAP.match(source, found[0].end)) else end
    if not pieces:
        return None
    if (filling := expression.filling) and filling.name in FIELDS:
        units = list(_with_positionals(units, FIELDS[filling.name]))
    elif filling and any(unit.is_code for unit in units):
        return None  # Code writes the template itself.
    margin = ""
    if expression.dedenting:
        units, margin = _dedented(units, pieces, expression.dedenting)
    spans = ((x.start, x.start + len(x.typed)) for x in units for _ in x.text)
    return StringLiteral(
        "".join(unit.text for unit in units),
        pieces[0].start,
        pieces[-1].end,
        dict(enumerate(spans)),
        source,
        typing=Typing(source, tuple(units), tuple(pieces), language.is_python),
        expression=expression,
        language=language,
        margin=margin,
    )


def _with_positionals(units: list[Unit], field: re.Pattern[str]) -> Iterator[Unit]:
    """Each `{}` or `%s` becomes one unit that knows its argument, whatever is removed before it."""
    text = "".join("\0" if unit.is_code else unit.text for unit in units)
    position, places = 0, count()
    for found in field.finditer(text):
        if not (found["escape"] or found["field"]):
            yield from units[position : found.start()]
            typed = "".join(unit.typed for unit in units[found.start() : found.end()])
            marked = f"{POSITIONAL}{next(places)}{found[0]}{CLOSE}"
            yield replace(units[found.start()], text=marked, typed=typed)
            position = found.end()
    yield from units[position:]


def _dedented(
    units: list[Unit], pieces: list[QuotedPiece], function: str
) -> tuple[list[Unit], str]:
    """The units inside the margin, and the margin."""
    lines: list[list[Unit]] = [[]]
    for unit in units:
        lines[-1].append(unit)
        if unit.text == "\n":
            lines.append([])
    indents = ["".join(takewhile(" \t".__contains__, (x.text for x in line))) for line in lines]
    is_blank = [all(unit.text in " \t\n" for unit in line) for line in lines]
    counted = [
        indent
        for number, (indent, blank) in enumerate(zip(indents, is_blank, strict=True))
        if not blank
        and (number or function != "cleandoc")
        and (indent or function != "script-dedent")
    ]
    margin = "".join(
        x[0] for x in takewhile(lambda x: len(set(x)) == 1, zip(*counted, strict=False))
    )
    if is_blank[-1] and all(unit.piece == len(pieces) - 1 for unit in lines[-1]):
        closing = "".join(unit.typed for unit in lines.pop())  # It lines up the closing quotes.
        pieces[-1] = replace(pieces[-1], tail=closing + pieces[-1].tail)
    kept: list[Unit] = []
    for number, (line, indent, blank) in enumerate(zip(lines, indents, is_blank, strict=False)):
        is_whole = blank or (function == "cleandoc" and not number)
        width = len(indent) if is_whole else min(len(indent), len(margin))
        typed = "".join(unit.typed for unit in line[:width])
        if blank:
            kept += [replace(x, typed=typed + x.typed, indent=margin) for x in line[width:]]
        else:
            kept += [replace(unit, indent=typed) for unit in line[width:]]
    return kept, margin
