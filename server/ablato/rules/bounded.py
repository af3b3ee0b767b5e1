"""Runs a stranger's patterns and schemas within bounds. Raises TimeoutError on giving up."""

import json
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import prod
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from regex import Match

_TIMEOUT_SECONDS = 0.5
_SLOW_SECONDS = 0.1
_PATIENCE_SECONDS = 1.0
_MOST_COPIES = 100_000
_VERBOSE = re.compile(r"\(\?\w*x")
_LEAST_COUNT = re.compile(r"(?<=([\s\S]))(?:\{((?:[\d\s]|#[^\n{]*+\n)++)|\+)")

_wasted: defaultdict[str, float] = defaultdict(float)
"""Seconds of slow checks, by pattern or schema. A run has thousands of replies to check."""


@contextmanager
def _patience(source: str) -> Iterator[None]:
    if _wasted.get(source, 0) > _PATIENCE_SECONDS:
        raise TimeoutError
    start = time.thread_time()
    try:
        yield
    except (TimeoutError, MemoryError):
        _wasted[source] += _TIMEOUT_SECONDS
        raise TimeoutError from None
    if (seconds := time.thread_time() - start) > _SLOW_SECONDS:
        _wasted[source] += seconds


def check_pattern(pattern: str) -> None:
    """Raises ValueError unless it can be compiled, and cheaply."""
    import regex

    if _copies(pattern) > _MOST_COPIES:
        raise ValueError("its repeat counts are too large")
    try:
        regex.compile(pattern)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(error) from None


def _copies(pattern: str) -> int:
    """Compiling writes out each repeat's least count. At worst, every repeated group is nested."""
    of_groups, of_characters = [], []
    is_verbose = bool(_VERBOSE.search(pattern))
    for before, written in _LEAST_COUNT.findall(pattern):
        count = int(re.sub(r"#.*|\s", "", written)[:9] or 1)
        if before == ")" or (before.isspace() and is_verbose):
            of_groups.append(count + 1)
        else:
            of_characters.append(count)
    return prod(of_groups) * (1 + sum(of_characters) + len(pattern) // 10)


def search(pattern: str, text: str) -> bool:
    return bool(first_match(pattern, text))


def first_match(pattern: str, text: str) -> "Match[str] | None":
    import regex

    with _patience(pattern):
        return regex.search(pattern, text, timeout=_TIMEOUT_SECONDS)


def check_schema_patterns(schema: dict[str, Any]) -> None:
    for node in _objects(schema):
        if isinstance(pattern := node.get("pattern"), str):
            check_pattern(pattern)
        for pattern in _key_patterns(node):
            check_pattern(pattern)


def fits_schema(schema: dict[str, Any], document: Any) -> bool:
    from jsonschema import ValidationError
    from jsonschema.validators import extend, validator_for
    from referencing import Registry

    def matches(_validator: Any, pattern: str, value: Any, _schema: Any) -> Iterator[Exception]:
        if isinstance(value, str) and not search(pattern, value):
            yield ValidationError("no match")

    stock, source = validator_for(schema), json.dumps(schema)
    deadline = time.thread_time() + _TIMEOUT_SECONDS
    keywords = {**stock.VALIDATORS, "pattern": matches}
    timed = {name: _until(deadline, check) for name, check in keywords.items()}
    with _patience(source):
        safe = _for_document(json.loads(source), document, deadline)
        # An empty registry: the default one would download what a `$ref` points to.
        validator = extend(stock, timed)(safe, registry=Registry())  # type: ignore[no-untyped-call]
        return bool(validator.is_valid(document))


def _for_document(schema: dict[str, Any], document: Any, deadline: float) -> dict[str, Any]:
    """The library searches keys with no timeout, so each pattern becomes the keys it matches."""
    keys = {key for node in _objects(document) for key in node}
    timed_search = _until(deadline, search)
    for node in list(_objects(schema)):
        if isinstance(node.get("$schema"), str):
            del node["$schema"]  # It would bring the stock validator back.
        if patterns := _key_patterns(node):
            node["patternProperties"] = {
                _exactly([key for key in keys if timed_search(pattern, key)], number): inner
                for number, (pattern, inner) in enumerate(patterns.items())
            }
    return schema


def _exactly(keys: list[str], number: int) -> str:
    """The number keeps apart two patterns that match the same keys."""
    return rf"(?#{number})\A(?:{'|'.join(map(re.escape, keys)) if keys else '(?!)'})\Z"


def _until(deadline: float, function: Callable[..., Any]) -> Callable[..., Any]:
    def timed(*arguments: Any) -> Any:
        if time.thread_time() > deadline:
            raise TimeoutError
        return function(*arguments)

    return timed


def _key_patterns(node: dict[str, Any]) -> dict[str, Any]:
    patterns = node.get("patternProperties")
    return patterns if isinstance(patterns, dict) else {}


def _objects(value: Any) -> Iterator[dict[str, Any]]:
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _objects(item)
