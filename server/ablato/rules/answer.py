"""The `answer` setting: which part of a reply is its answer."""

import re
from typing import Any

from ablato.errors import InputError
from ablato.rules import bounded, json_in

_STEP = re.compile(r"""\.([\w-]+)|\[(?:'([^']*)'|"([^"]*)"|(-?\d{1,9}))\]""")


def check_answer(answer: str) -> None:
    """Raises InputError unless it is a pattern, or a JSON path to one value."""
    if answer.startswith("$"):
        if _STEP.sub("", answer) != "$":
            raise InputError(
                "`answer` is no JSON path to one value. Write it as in $.items[0].label, "
                "or write \\$ for a dollar sign in a pattern."
            )
        return
    try:
        bounded.check_pattern(answer)
    except ValueError as error:
        raise InputError(f"`answer` is no valid pattern: {error}. Correct it.") from None


def answer_in(reply: str, answer: str | None) -> Any:
    """Text, or any JSON value for a path. Raises LookupError if the reply has no such part."""
    try:
        if answer is None:
            return reply
        if answer.startswith("$"):
            return _at(json_in(reply), answer)
        if found := bounded.first_match(f"(?s){answer}", reply):
            return next((group for group in found.groups() if group is not None), found[0])
    except (ValueError, RecursionError, TimeoutError):
        pass
    raise LookupError(answer)


def _at(value: Any, path: str) -> Any:
    for *keys, index in _STEP.findall(path):
        if index and isinstance(value, list):
            value = value[int(index)]
        elif not index and isinstance(value, dict):
            value = value["".join(keys)]
        else:
            raise LookupError(path)
    return value
