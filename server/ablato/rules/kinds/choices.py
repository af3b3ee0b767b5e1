"""A reply that must be one of a few set answers."""

from ablato.chat import Reply
from ablato.rules.kind import Kind
from ablato.rules.text import fold
from ablato.rules.values import ValueType, as_text


def _bare(text: str) -> str:
    return fold(text).strip(" \"'*_`.!") or fold(text)


def _as_options(value: object) -> list[str]:
    if not isinstance(value, list | tuple) or not value:
        raise ValueError
    return [as_text(str(each).lower() if isinstance(each, bool) else each) for each in value]


def _is_one_of(options: list[str], reply: Reply) -> bool | None:
    answer = _bare(reply.text)
    if reply.truncated:
        return None if any(_bare(option).startswith(answer) for option in options) else False
    return answer in map(_bare, options)


_OPTIONS = ValueType(
    "a list of answers, such as [yes, no]",
    {"type": "array", "items": {"type": ["string", "number", "boolean"]}, "minItems": 1},
    _as_options,
    "these answers",
    show=" | ".join,
    identity=lambda options: frozenset(map(_bare, options)),
)

KINDS = (Kind("one_of", "structural", _OPTIONS, "one of {}", "be one of {}", _is_one_of),)
