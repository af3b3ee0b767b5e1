"""Other tools' checks on a reply, as the entries of `rules` that pass the same replies.

They match parts of words, where `contains` matches whole ones, so most become patterns.
"""

import csv
import re
from typing import Any

RuleEntry = dict[str, Any]

_PATTERNS = {
    "contains": "{}",
    "icontains": "(?i){}",
    "equals": r"\A\s*{}\s*\Z",
    "starts-with": r"\A\s*{}",
}
_GITHUB_PATTERNS = {
    "contains": "(?i){}",
    "equals": _PATTERNS["equals"],
    "startsWith": r"(?i)\A\s*{}",
    "endsWith": r"(?i){}\s*\Z",
}
_WORD_LIMITS = {"min": "min_words", "max": "max_words"}
_NOT_TEXT = re.compile(
    r"^package:|\*|\.(?:py|[cm]?[jt]s|rb|go|pdf|png|jpe?g|gif|webp|mp[34]|wav)(?::\w+)?$",
    re.IGNORECASE,
)
_ELSEWHERE = ("file://", "package:")


def promptfoo_rules(type_: str, value: Any) -> list[RuleEntry]:
    """Empty if no rule says the same."""
    base = type_.removeprefix("not-")
    kind = "regex" if base == type_ else "not_regex"
    if any(is_reference(term) for term in (value if isinstance(value, list) else [value])):
        return []
    if type_ == "is-json":
        return [{"json_schema": value} if value else {"json": True}]
    if type_ == "word-count":
        limits = value if isinstance(value, dict) else dict.fromkeys(_WORD_LIMITS, value)
        return [{rule: limits[key]} for key, rule in _WORD_LIMITS.items() if key in limits]
    if base == "regex" and _is_text(value):
        return [{kind: str(value)}]
    if base in _PATTERNS and _is_text(value):
        return [{kind: _PATTERNS[base].format(_literal(value))}]
    terms = _terms(value) if isinstance(value, str) else value
    if not isinstance(terms, list) or not terms or not all(map(_is_text, terms)):
        return []
    pattern = _PATTERNS.get(base[: -len("-any")], "")
    if base in ("contains-any", "icontains-any"):
        return [{kind: pattern.format("|".join(map(_literal, terms)))}]
    if type_ in ("contains-all", "icontains-all"):
        return [{kind: pattern.format(_literal(term))} for term in terms]
    return []


def github_rules(comparison: str, value: Any) -> list[RuleEntry]:
    """For one key of a `string` evaluator. Empty if no rule says the same."""
    if comparison not in _GITHUB_PATTERNS or not _is_text(value):
        return []
    return [{"regex": _GITHUB_PATTERNS[comparison].format(_literal(value))}]


def is_reference(value: object) -> bool:
    """Whether promptfoo would load the value from a file or from code."""
    return isinstance(value, str) and value.startswith(_ELSEWHERE)


def is_code(value: object) -> bool:
    """Whether it names something other than one text file."""
    return is_reference(value) and bool(_NOT_TEXT.search(str(value)))


def filled(value: Any, variables: dict[str, Any]) -> Any:
    """The value with each plain `{{name}}` replaced, or None if another tag is left."""
    if isinstance(value, list):
        return [filled(item, variables) if isinstance(item, str) else item for item in value]
    if not isinstance(value, str):
        return value
    parts = re.split(r"\{\{\s*(\w+)\s*\}\}", value)
    texts, names = parts[::2], parts[1::2]
    if any("{{" in text or "{%" in text for text in texts) or set(names) - set(variables):
        return None
    parts[1::2] = [_spelt(variables[name]) for name in names]
    return "".join(parts)


def _terms(value: str) -> list[str]:
    """Split at commas, but for those in double quotes. Empty if a quote is out of place."""
    try:
        # Only a quote is escaped with a backslash: any other stays in its term.
        text = " ".join(re.sub(r'"\s+(?=,|$)', '"', value.replace('\\"', '""')).splitlines())
        [terms] = csv.reader([text], skipinitialspace=True, strict=True)
    except csv.Error:
        return []
    return [term.strip() for term in terms if term.strip()]


def _is_text(value: object) -> bool:
    return isinstance(value, str | int | float) and bool(str(value).strip())


def _spelt(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _literal(value: object) -> str:
    """Escapes less than `re.escape`, since people read these patterns in results."""
    return re.sub(r"[\\.^$*+?{}\[\]|()]", r"\\\g<0>", _spelt(value))
