"""Fills a string of source code as its program would, with a scenario's values."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from ablato.prompt.literals.constants import constants_in
from ablato.prompt.literals.expressions import Expression
from ablato.prompt.literals.literal import StringLiteral
from ablato.prompt.literals.pieces import CLOSE, OPEN, POSITIONAL, split_field
from ablato.prompt.literals.steps import FIELDS, Step
from ablato.prompt.templates.placeholders import BRACES, FIELD, as_text
from ablato.prompt.templates.template import Dialect, Part, Renderer, Scan, Tag

_CODE = re.compile(f"(?!{POSITIONAL}){OPEN}(?P<code>[^{CLOSE}]+){CLOSE}")
_PLACED = rf"{POSITIONAL}(?P<place>\d+)(?P<typed>[^{CLOSE}]*){CLOSE}"
_FIELDS = {name: re.compile(f"{_PLACED}|{field.pattern}") for name, field in FIELDS.items()}
_ENDS_A_SENTENCE = re.compile(r"(?:[.!?。]\W*|\n\s*)\Z")
_Values = Mapping[str, object]


def source_dialect(literal: StringLiteral) -> Dialect:
    prose = frozenset(x for x, y in constants_in([literal]) if _ENDS_A_SENTENCE.search(y.text))
    string = _String(literal.expression, literal.language.is_python, literal.indented, prose)
    return Dialect(string.scan, string.compile)


@dataclass(frozen=True, slots=True)
class _String:
    expression: Expression
    is_python: bool
    indented: Callable[[str], str]
    prose: frozenset[str] = frozenset()
    """The constants that are whole sentences, and so no part of the one that follows."""

    def scan(self, text: str, start: int) -> Scan:
        return Scan(tuple(sorted(self._tags(text, start), key=lambda tag: tag.start)))

    def compile(self, body: str, _partials: Mapping[str, str]) -> Renderer:
        return lambda values: [Part(None, self._filled(body, values))]

    def _tags(self, text: str, start: int) -> Iterator[Tag]:
        """An interpolation always needs a value. A field that gets none stays as it is typed."""
        for found in _CODE.finditer(text, start):
            name, _ = self._split(found["code"])
            yield Tag("marker" if name in self.prose else "value", *found.span(), variables=(name,))
        text = _CODE.sub(lambda found: "\0" * len(found[0]), text)
        if not (step := self.expression.filling):
            yield from BRACES.scan(text, start).tags
            return
        for found in _FIELDS[step.name].finditer(text, start):
            if not found["escape"]:
                name, _ = _argument(step, found)
                yield Tag("value", *found.span(), variables=(name,), optional=True)

    def _split(self, code: str) -> tuple[str, str]:
        return split_field(code) if self.is_python else (code.strip(), "")

    def _filled(self, body: str, values: _Values) -> str:
        def interpolated(found: re.Match[str]) -> str:
            if not (code := found.groupdict().get("code")):
                return as_text(values.get(found["name"], found[0]))
            name, suffix = self._split(code)
            if not self.is_python or name not in values:
                return as_text(values.get(name))
            if shown := re.match(r"\s*=\s*", suffix):  # As in `{total=}`.
                label, suffix = code.removesuffix(suffix) + shown[0], suffix[shown.end() :]
                return label + _formatted(values[name], suffix or "!r", values)
            return _formatted(values[name], suffix.lstrip(), values)

        expression = self.expression
        pattern = _CODE if expression.filling else re.compile(f"{_CODE.pattern}|{FIELD.pattern}")
        is_indented = expression.dedenting != "outdent"
        text = pattern.sub(interpolated, self.indented(body) if is_indented else body)
        for step in expression.steps:
            text = _with_fields(step, text, values) if step.fills else step.applied(text)
        return text


_BARE = _String(Expression("", 0, 0, ()), is_python=True, indented=str)
SOURCE = Dialect(_BARE.scan, _BARE.compile)
"""For the text of a string without the code around it."""


def _argument(step: Step, found: re.Match[str]) -> tuple[str, object]:
    """A field's variable, and the constant that the call gives it, if any."""
    key = found["place"] or found["field"] or ""
    given = next((x for x in step.arguments if x.key == key), None)
    return given.code if given and key.isdigit() else key, given and given.constant


def _with_fields(step: Step, text: str, values: _Values) -> str:
    def filled(found: re.Match[str]) -> str:
        if found["escape"]:
            return found[0][0]
        typed, (name, constant) = found["typed"] or found[0], _argument(step, found)
        field = FIELDS[step.name].match(typed)
        if not field or (name not in values and constant is None):
            return typed
        value = values.get(name, constant)
        if step.name == "format":
            return _formatted(value, field["suffix"], values)
        for reading in _readings(value):
            with suppress(ValueError, TypeError, OverflowError):
                return f"%{field['suffix']}" % (reading,)
        return str(value)

    return _FIELDS[step.name].sub(filled, text)


def _formatted(value: object, suffix: str, values: _Values) -> str:
    """`suffix` is a conversion and a format spec. A value that they do not fit is sent as it is."""
    suffix = FIELD.sub(lambda found: str(values.get(found["name"], "")), suffix)
    if not re.search(r"[{}]|\d{5}", suffix):  # A vast width would fill the memory.
        for reading in _readings(value):
            with suppress(ValueError, TypeError, OverflowError):
                return f"{{{suffix}}}".format(reading)
    return str(value)


def _readings(value: object) -> Iterator[object]:
    """A table's cell is text, where the program has a number or a date."""
    yield value
    for read in (int, float, datetime.fromisoformat) if isinstance(value, str) else ():
        with suppress(ValueError):
            yield read(str(value))
