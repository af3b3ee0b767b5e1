"""A string in Python, TypeScript or JavaScript, named as in `bot.py::SYSTEM`."""

import re
from collections.abc import Sequence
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
_ADDRESS = re.compile(rf"(.*?\.(?:{'|'.join(SUFFIXES)}))(?:::([\w$.-]+)|:(\d+)|$)", re.IGNORECASE)

_FEWEST_WORDS = 12
_MOST_SUGGESTED = 5
_LONGEST_OPTION = 16
"""Characters in a string such as "jinja2", which is passed beside a prompt and is none."""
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
        is_telling = (
            found.messages or _TELLING_NAME.search(found.name) or _ADDRESSES_A_MODEL.search(typed)
        )
        is_long = len(re.findall(r"(?<!\S)[\"'`]*[^\W\d]", typed)) > _FEWEST_WORDS
        return bool(is_telling) and is_long and not _NOT_PROSE.match(typed.lstrip("frFR'\"`"))

    return [x for x in expressions_in(file, text) or () if x.is_readable and is_likely(x)]


def strings_named(name: str, expressions: Sequence[Expression]) -> list[Expression]:
    """The one with this very name, else all whose names end so or, failing that, begin so."""
    return (
        [x for x in expressions if x.name == name]
        or [x for x in expressions if x.name.endswith(f".{name}")]
        or [
            x
            for x in expressions
            if x.name.startswith(f"{name}.") and x.end - x.start > _LONGEST_OPTION
        ]
    )


def _language(file: str) -> Language:
    return PYTHON if file.lower().endswith(".py") else SCRIPT


@lru_cache(maxsize=16)
def _read_messages(text: str, name: str) -> QuotedMessages:
    file, wanted, _ = address_of(name) or Address(name, None, None)
    expressions, start = expressions_in(file, text), 0
    named = strings_named(wanted or "", expressions or ())
    found = named[0] if len(named) == 1 else None
    if found and (messages := _messages_of(found, text, _language(file))):
        return messages, ()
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
        longest = sorted(expressions, key=lambda x: x.start - x.end)[:_MOST_SUGGESTED]
        others = named or likely_prompts(file, text) or longest
        names = ", ".join(f"{file}::{x.name}" for x in others)
        cure = f"Name one of: {names}." if names else f"Write {file}::NAME, or {file}:LINE."
        fault = f"{'Several strings are' if named else 'No string is'} named {wanted}."
        message = f"{fault if wanted else 'Name a string.'} {cure}"
    return (), (Problem("template", "error", message, start, start),)


def _messages_of(found: Expression, text: str, language: Language) -> tuple[QuotedMessage, ...]:
    """Empty where one of them cannot be read."""
    messages = []
    for role, string in found.messages or [(None, found)]:
        literal = read_literal(text, string, language) if string else None
        if string and not literal:
            return ()
        messages.append(QuotedMessage(role, literal.text if literal else "", literal))
    return tuple(messages)


FORMAT = Format(
    patterns=(),
    other_patterns=tuple(f"*.{suffix}{end}" for suffix in SUFFIXES for end in ("", ":*")),
    choose_dialect=lambda _body, _keys: "source",
    read_header=lambda _text: (Document(), 0),
    read_messages=_read_messages,
)
