"""Reads a JSON or JSONL file record by record, since a log can be far too large to hold."""

import json
import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path

from ablato.errors import InputError
from ablato.prompt.scenarios.logs import Log, Record, is_log, read_log
from ablato.text.lines import BOM
from ablato.workspace.files import encoding_of

MOST_BYTES = 200_000_000
_BETWEEN_RECORDS = re.compile(r"[\s,]*+")
_WRAPPED = re.compile(r'\s*+(?:\{\s*+"(?:data|runs|examples|observations)"\s*+:\s*+)?\[')


def log_at(path: Path, variables: Collection[str]) -> Log | None:
    """None for a file of written scenarios. Raises InputError."""
    encoding = encoding_of(path)
    status = path.stat()
    if status.st_size > MOST_BYTES:
        raise InputError(f"{path} is over the limit of {MOST_BYTES // 10**6} MB. Use a part of it.")
    return _read(path, encoding, tuple(variables), (status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=4)  # The editor asks after every keystroke.
def _read(path: Path, encoding: str, variables: tuple[str, ...], _stamp: object) -> Log | None:
    try:
        if not is_log(_records(path, encoding), variables):
            return None
        return read_log(path.name, _records(path, encoding), variables)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not all in {encoding}. Save it as UTF-8 text.") from None


def _records(path: Path, encoding: str) -> Iterator[Record]:
    if path.suffix.lower() == ".json":
        yield from enumerate(_values(path, path.read_text(encoding).removeprefix(BOM)), 1)
        return
    # A line with a damaged character is a broken one: it cannot be encoded again.
    with path.open(encoding=encoding, errors="surrogateescape") as file:
        for number, line in enumerate(file, 1):
            text = line.removeprefix(BOM).strip().removesuffix(",")
            if text not in ("", "]") and (number, text) != (1, "["):
                try:
                    yield number, json.loads(text.encode())
                except (ValueError, RecursionError):
                    yield number, None


def _values(path: Path, text: str) -> Iterator[object]:
    """The members of a list, or values that follow one another.

    Raises InputError at a fault, since nothing tells where the next record starts.
    """
    opening = found[0] if (found := _WRAPPED.match(text)) else ""
    position, count = len(opening), 0
    while (gap := _BETWEEN_RECORDS.match(text, position)) and gap.end() < len(text):
        position = gap.end()
        try:
            if opening and text[position] == "]":
                break
            value, position = json.JSONDecoder().raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise _broken(path, text, getattr(error, "pos", position), count + 1) from None
        count += 1
        yield value
    else:
        return
    try:
        json.loads(opening + text[position:])  # No record may stand after the list's end.
    except (ValueError, RecursionError):
        raise _broken(path, text, position, count + 1) from None


def _broken(path: Path, text: str, position: int, record: int) -> InputError:
    line = text.count("\n", 0, position) + 1
    return InputError(
        f"{path}:{line}: This is not valid JSON, so nothing from record {record:,} on can be read. "
        "Check its commas, quotes and brackets."
    )
