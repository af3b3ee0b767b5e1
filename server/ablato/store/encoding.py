"""Records as the JSON that the store keeps them in."""

import json
from functools import cache, lru_cache
from typing import TYPE_CHECKING, TypeVar, cast

from ablato.results import RunResult
from ablato.store.connection import Database
from ablato.store.upgrades import upgraded_run

if TYPE_CHECKING:
    from cattrs import Converter

Record = TypeVar("Record")


def encode(record: object) -> str:
    return json.dumps(_converter().unstructure(record))


def decode(database: Database, stored: str | bytes, kind: type[Record], what: str) -> Record:
    from cattrs import BaseValidationError

    try:
        return cast("Record", _decoded(stored, cast("type", kind)))
    except (ValueError, TypeError, LookupError, BaseValidationError) as error:
        raise database.damaged(what) from error


def path_bytes(path: str) -> bytes:
    """A file's name need not be valid Unicode, which SQLite demands of text."""
    return path.encode("utf-8", "surrogatepass")


@cache
def _converter() -> "Converter":
    from cattrs.preconf.json import make_converter

    return make_converter()


@lru_cache(maxsize=32)  # The editor asks for the same runs after every keystroke.
def _decoded(stored: str | bytes, kind: type) -> object:
    value = json.loads(stored)
    return _converter().structure(upgraded_run(value) if kind is RunResult else value, kind)
