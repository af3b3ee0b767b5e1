"""A reply that must be JSON, of any shape or of a given one."""

import json
from collections.abc import Callable
from typing import Any, NoReturn

from ablato.chat import Reply
from ablato.rules.bounded import check_schema_patterns, fits_schema
from ablato.rules.kind import Kind
from ablato.rules.patterns import lazy
from ablato.rules.values import FLAG, ValueType

_FENCED = lazy(r"(?s)```(?:json)?+(.*)```")
_COULD_OPEN_JSON = lazy(r'[{\["`\d-]|true|false|null')


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


def json_in(text: str) -> Any:
    """Bare or in a code fence. Raises ValueError or RecursionError if it is anything else."""
    fenced = _FENCED().fullmatch(text.strip())
    return json.loads(fenced[1] if fenced else text.strip(), parse_constant=_refuse)


def _check_json(reply: Reply, accepts: Callable[[Any], bool | None]) -> bool | None:
    if reply.truncated:
        return None if _COULD_OPEN_JSON().match(reply.text.strip()) else False
    try:
        document = json_in(reply.text)
    except (ValueError, RecursionError):
        return False
    return accepts(document)


def _fits(schema: dict[str, Any], document: Any) -> bool | None:
    from referencing.exceptions import Unresolvable

    try:
        return fits_schema(schema, document)
    except (Unresolvable, RecursionError, TimeoutError):
        return None


def _as_schema(value: object) -> dict[str, Any]:
    from jsonschema import SchemaError
    from jsonschema.validators import validator_for

    try:
        source = value if isinstance(value, str) else json.dumps(value)
        schema = json.loads(source, object_hook=_with_local_references)
        if not isinstance(schema, dict):
            raise ValueError
        validator_for(schema).check_schema(schema)
        check_schema_patterns(schema)
    except SchemaError as error:
        raise ValueError(error.message) from None
    except (TypeError, AttributeError, RecursionError):
        raise ValueError from None
    return schema


def _with_local_references(node: dict[str, Any]) -> dict[str, Any]:
    target = node.get("$ref")
    if isinstance(target, str) and not target.startswith("#"):
        raise ValueError(f"`{target}` is never fetched, so copy it under `$defs`")
    return node


_SCHEMA = ValueType(
    "a JSON Schema, such as {type: object}",
    {"type": ["object", "string"]},
    _as_schema,
    identity=lambda schema: json.dumps(schema, sort_keys=True),
)

KINDS = (
    Kind(
        "json",
        "structural",
        FLAG,
        "JSON",
        "be valid JSON",
        lambda _, reply: _check_json(reply, lambda _: True),
    ),
    Kind(
        "json_schema",
        "structural",
        _SCHEMA,
        "JSON schema",
        "be JSON that fits the schema",
        lambda schema, reply: _check_json(reply, lambda document: _fits(schema, document)),
    ),
)
