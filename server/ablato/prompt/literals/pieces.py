"""Reads one quoted string of Python or JavaScript, and remembers how each character was typed."""

import codecs
import json
import re
from dataclasses import dataclass

from ablato.text.lines import LINE_BREAK

OPEN, CLOSE = "\ue000", "\ue001"
"""Around an interpolation's source text, which braces could not tell from the text's own."""
POSITIONAL = OPEN + "#"
"""Opens a field that takes an argument by position: then come its place, and it as it is typed."""

_OPENING = re.compile(r"([a-zA-Z]{0,2})('{3}|\"{3}|['\"`])")
_PYTHON_ESCAPE = re.compile(
    r"\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|N\{[^}]+\}|[0-7]{1,3}|[\\'\"abfnrtv])"
)
_SCRIPT_ESCAPE = re.compile(
    r"(?:\\u[dD][89abAB]\w\w)?\\u[\da-fA-F]{4}|\\u\{[\da-fA-F]+\}|\\x[\da-fA-F]{2}|\\.", re.DOTALL
)
_SCRIPT_LETTERS = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\0"}
_CONTINUATIONS = re.compile(r"(?:\\(?:\r\n|\n|\r))+")
_QUOTED = r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'|`(?:\\.|[^`\\])*+`"""
_CODE = re.compile(rf"{_QUOTED}|[{{}}]")
_FIELD_TOKEN = re.compile(rf"{_QUOTED}|[=!<>]=|[\[\](){{}}=!:]")


@dataclass(frozen=True, slots=True)
class Unit:
    """One character of the value, or one interpolation."""

    text: str
    typed: str
    start: int
    piece: int
    indent: str = ""
    """What `dedent` takes from the start of its line."""

    @property
    def is_code(self) -> bool:
        return self.text.startswith(OPEN) and not self.text.startswith(POSITIONAL)


@dataclass(frozen=True, slots=True)
class QuotedPiece:
    start: int
    end: int
    head: str
    """Up to the first character of the value. Empty for a name that is added."""
    tail: str
    prefix: str
    quote: str

    @property
    def interpolates(self) -> bool:
        return "f" in self.prefix or self.quote == "`"

    def typed(self, text: str, newline: str, is_python: bool) -> str:
        """`text` as this piece must spell it. A raw string cannot spell everything."""
        if text.startswith(OPEN):
            return "$" * (not is_python) + f"{{{text[1:-1]}}}"
        if text == "\n" and (len(self.quote) == 3 or self.quote == "`"):
            return newline
        if "f" in self.prefix and text in "{}":
            return 2 * text
        if "r" in self.prefix:
            return text
        if text in ("\\", self.quote[0]) or (text == "$" and self.quote == "`"):
            return f"\\{text}"
        return text if text.isprintable() or ord(text) > 0xFFFF else json.dumps(text)[1:-1]


def read_piece(
    source: str, start: int, number: int, is_python: bool, is_raw: bool = False
) -> tuple[QuotedPiece, list[Unit]] | None:
    """None where no text string opens at `start`. The source is known to parse."""
    opening = _OPENING.match(source, start)
    if not opening or "b" in opening[1].lower():
        return None
    prefix = opening[1].lower() + "r" * is_raw
    quote = opening[2] if is_python else opening[2][0]
    position = opening.end(1) + len(quote)
    if "r" not in prefix and (joined := _CONTINUATIONS.match(source, position)):
        position = joined.end()
    head, units, begun = source[start:position], list[Unit](), position
    while position < len(source) and not source.startswith(quote, position):
        text, position = _next(source, position, prefix, quote, is_python)
        if text:  # A line continuation goes with whatever follows it.
            parts = [text] if text.startswith(OPEN) or len(text) == 1 else list(text)
            typed = [source[begun:position]] if len(parts) == 1 else parts
            units += [
                Unit(x, y, begun + at, number)
                for at, (x, y) in enumerate(zip(parts, typed, strict=True))
            ]
            begun = position
    end = position + len(quote)
    return QuotedPiece(start, end, head, source[begun:end], prefix, quote), units


def _next(source: str, at: int, prefix: str, quote: str, is_python: bool) -> tuple[str, int]:
    if line_break := LINE_BREAK.match(source, at):
        return "\n", line_break.end()
    if source[at] == "\\":
        return _escaped(source, at, prefix, is_python)
    if "f" in prefix and source.startswith(("{{", "}}"), at):
        return source[at], at + 2
    if ("f" in prefix and source[at] == "{") or (quote == "`" and source.startswith("${", at)):
        return _interpolation(source, source.index("{", at))
    return source[at], at + 1


def _escaped(source: str, at: int, prefix: str, is_python: bool) -> tuple[str, int]:
    if "r" in prefix:
        is_pair = source[at + 1] in "\\'\"`$"
        return source[at : at + 1 + is_pair], at + 1 + is_pair
    if joined := _CONTINUATIONS.match(source, at):
        return "", joined.end()
    found = (_PYTHON_ESCAPE if is_python else _SCRIPT_ESCAPE).match(source, at)
    if not found:
        return "\\", at + 1
    typed = found[0]
    if is_python:
        text = codecs.decode(typed, "unicode_escape")
    elif len(typed) == 2:
        text = _SCRIPT_LETTERS.get(typed[1], typed[1])
    elif typed[1] == "x" or typed[2] == "{":
        text = chr(min(int(typed[2:].strip("{}"), 16), 0x10FFFF))
    else:
        text = json.loads(f'"{typed}"')
    return text, found.end()


def _interpolation(source: str, brace: int) -> tuple[str, int]:
    depth = 0
    for token in _CODE.finditer(source, brace):
        depth += (token[0] == "{") - (token[0] == "}")
        if not depth:
            return OPEN + source[brace + 1 : token.start()] + CLOSE, token.end()
    return source[brace], brace + 1


def split_field(code: str) -> tuple[str, str]:
    """An f-string's expression, and the `=`, conversion and format spec that follow it."""
    depth = 0
    for token in _FIELD_TOKEN.finditer(code):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if not depth and token[0] in ("=", "!", ":"):
            name = code[: token.start()].rstrip()
            return name.lstrip(), code[len(name) :]
    return code.strip(), ""


def with_braces(text: str) -> str:
    """For people and models to read."""
    text = re.sub(rf"{POSITIONAL}\d+([^{CLOSE}]*){CLOSE}", r"\1", text)
    return text.replace(OPEN, "{").replace(CLOSE, "}")
