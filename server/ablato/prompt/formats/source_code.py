"""A string in Python, TypeScript or JavaScript, named as in `bot.py::SYSTEM`."""

import re
from functools import lru_cache
from typing import NamedTuple

from ablato.prompt.formats.format import Format, QuotedMessage, QuotedMessages
from ablato.prompt.literals.expressions import Expression, Language
from ablato.prompt.literals.literal import read_literal
from ablato.prompt.literals.python import PYTHON
from ablato.prompt.literals.script import SCRIPT
from ablato.text.spans import Problem
from ablato.text.yaml_document import Document

SUFFIXES = ("py", "ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs")
_ADDRESS = re.compile(rf"(.*?\.(?:{'|'.join(SUFFIXES)}))(?:::([\w$-]+)|:(\d+)|$)", re.IGNORECASE)

_FEWEST_WORDS = 12
_ADDRESSES_A_MODEL = re.compile(
    r"\b(?:You are (?:an?|the|[A-Z]\w+,) |You['’]re an? |Your (?:task|job|role|goal) is "
    r"|Act as an? |Tu es (?:une?|l['’ae]) ?|Vous êtes (?:une?|l['’ae]) ?)"
)
_TELLING_NAME = re.compile(r"prompt|system|instruction|persona", re.IGNORECASE)
_NOT_PROSE = re.compile(r"\s*(?:<[!a-z]+[^>]*=|SELECT |INSERT |CREATE |usage:|#!)")


class Address(NamedTuple):
    file: str
    name: str | None
    line: int | None


def address_of(name: str) -> Address | None:
    """None for a file that is no source code."""
    found = _ADDRESS.match(name)
    return Address(found[1], found[2], int(found[3]) if found[3] else None) if found else None


def expressions_in(file: str, text: str) -> list[Expression] | None:
    return _language(file).expressions(text)


def likely_prompts(file: str, text: str) -> list[Expression]:
    """The long strings that speak to a model, or are named like a prompt."""
    if not (_ADDRESSES_A_MODEL.search(text) or _TELLING_NAME.search(text)):
        return []

    def is_likely(found: Expression) -> bool:
        typed = text[found.start : found.end]
        is_telling = _TELLING_NAME.search(found.name) or _ADDRESSES_A_MODEL.search(typed)
        is_long = len(re.findall(r"[^\W\d] [^\W\d]", typed)) >= _FEWEST_WORDS
        return bool(is_telling) and is_long and not _NOT_PROSE.match(typed.lstrip("frFR'\"`"))

    likely: dict[int, Expression] = {}  # A template has two names.
    for found in expressions_in(file, text) or ():
        if found.operands and is_likely(found):
            likely.setdefault(found.start, found)
    return list(likely.values())


def _language(file: str) -> Language:
    return PYTHON if file.lower().endswith(".py") else SCRIPT


@lru_cache(maxsize=16)
def _read_messages(text: str, name: str) -> QuotedMessages:
    file, wanted, _ = address_of(name) or Address(name, None, None)
    expressions, start = expressions_in(file, text), 0
    found = next((x for x in expressions or () if x.name == wanted), None)
    if found and (literal := read_literal(text, found, _language(file))):
        return (QuotedMessage(None, literal.text, literal),), ()
    if expressions is None:
        message = "This file does not parse, so its strings cannot be read. Mend its syntax."
    elif found:
        start, message = (
            found.start,
            (
                f"Code assembles {wanted} in a way that cannot be read without running it. "
                "Write it as one string, with interpolations for what varies."
            ),
        )
    else:
        names = ", ".join(f"{file}::{x.name}" for x in likely_prompts(file, text))
        cure = f"Name one of: {names}." if names else f"Write {file}::NAME, or {file}:LINE."
        message = f"No string is named {wanted}. {cure}" if wanted else f"Name a string. {cure}"
    return (), (Problem("template", "error", message, start, start),)


FORMAT = Format(
    patterns=(),
    other_patterns=tuple(f"*.{suffix}{end}" for suffix in SUFFIXES for end in ("", ":*")),
    choose_dialect=lambda _body, _keys: "source",
    read_header=lambda _text: (Document(), 0),
    read_messages=_read_messages,
)
