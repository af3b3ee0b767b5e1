"""Version 1 of the record, as a JSON Schema.

Records are committed, so every later Ablato must read this. Its words are spelt out here, and not
taken from the code's own types, so that no renaming changes the format. Unknown keys are allowed:
an optional one can be added, and any other change is a new version.
"""

from typing import Any, Final

from ablato.text.spans import MOST_CHARACTERS

VERSION = 1
AXES: Final = ("structural", "behavioural", "semantic")

_Schema = dict[str, Any]


def _object(required: dict[str, _Schema], **optional: _Schema) -> _Schema:
    return {"type": "object", "required": list(required), "properties": required | optional}


def _list(items: _Schema, **limits: object) -> _Schema:
    return {"type": "array", "items": items, **limits}


def _one_of(words: str) -> _Schema:
    return {"enum": words.split()}


_TEXT: _Schema = {"type": "string", "minLength": 1}
_FLAG: _Schema = {"type": "boolean"}
_SHARE: _Schema = {"type": "number", "minimum": 0, "maximum": 1}
_SHARE_OR_NULL: _Schema = _SHARE | {"type": ["number", "null"]}
_COUNT: _Schema = {"type": "integer", "minimum": 1, "maximum": MOST_CHARACTERS}
_POSITIONS = _list(_COUNT | {"minimum": 0}, uniqueItems=True)
_PAIR = _list(_SHARE, minItems=2, maxItems=2)

_RULE = _object(
    {"kind": _TEXT, "value": {}, "source": _one_of("auto manual")},
    **{"with": _SHARE, "without": _SHARE},
    stated_here=_FLAG,
    backfires=_FLAG,
)
_SEGMENT = _object(
    {
        "text": _TEXT,
        "line": _COUNT,
        "verdict": _one_of(
            "critical high low contextual harmful redundant unused untested ignored inconclusive"
        ),
    },
    reason=_one_of(
        "no-effect disobeyed default unbroken-ban unreached no-tools missing-replies unclear noise "
        "no-test flaky"
    ),
    partners=_POSITIONS,
    impact=_SHARE,
    interval=_PAIR,
    spread=_SHARE,
    activation=_SHARE,
    group_size=_COUNT,
    replies=_COUNT,
    inputs=_COUNT,
    touches_at_most=_SHARE,
    drafts=_COUNT,
    cut_off=_FLAG,
    accuracy=_list(_SHARE | {"minimum": -1}, minItems=4, maxItems=4),
    axes=_object({}, **dict.fromkeys(AXES, _PAIR)),
    rules=_list(_RULE),
    scenarios=_list(_SHARE_OR_NULL),
    affected=_POSITIONS,
    opens=_one_of("system user assistant"),
    before=_TEXT,
    unquoted=_TEXT,
    after=_TEXT,
    file=_TEXT,
    slot=_list({"type": "string"}, minItems=1),
)
SCHEMA = _object(
    {
        "version": {"const": VERSION},
        "digest": {"type": "string", "pattern": r"^[0-9a-f]{32}$"},
        "date": {"type": "string", "pattern": r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$", "format": "date"},
        "model": _TEXT,
        "method": _one_of("controlled classic command"),
        "embeddings": _one_of("tfidf voyage"),
        "scenarios": _list(_TEXT, minItems=1),
        "segments": _list(_SEGMENT, minItems=1),
    },
    thorough=_FLAG,
    noise=_SHARE,
    method_version=_COUNT,
    pool=_COUNT,
    scenarios_hash=_TEXT,
    dialect=_TEXT,
    partials={"type": "object", "additionalProperties": _TEXT},
)
