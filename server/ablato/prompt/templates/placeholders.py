"""Dialects with no logic: a placeholder is filled if the scenario has it, else stays as typed."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass

from ablato.prompt.templates.template import Dialect, Part, Renderer, Scan, Tag
from ablato.text.lines import ends_line, starts_line

_NAME = r"(?P<name>[^\W\d]\w*+)"
_SPEC = r"(?P<spec>[<>^]?\d{0,2}(?:,?\.\d[f%]|,|d))"
FIELD = re.compile(rf"(?<![{{$\\])\{{{_NAME}\}}")
FORMAT_TOKEN = re.compile(rf"(?P<escape>\{{\{{|\}}\}})|\{{{_NAME}(?::{_SPEC})?\}}")
CODE_OR_COMMENT = r"(?s:```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|`[^`\n]*+`|<!--(?:(?!<!--).)*?-->\n?)"
_DOUBLE = r"\{\{[^{}\n]{1,300}+\}\}"
_FOREIGN = (
    rf"{_DOUBLE}|\{{%[^{{}}\n]{{1,300}}+\}}|<%[^<>\n]{{1,300}}+>|\$\{{[^{{}}\n]{{1,300}}+\}}"
    r"|<(?P<element>include(?:-many)?|shell|web)\b[^<>\n]{0,300}+>"
    r"[^<>\n]{0,300}+</(?P=element)>"
)
_VSCODE = (
    rf"\$\{{input:(?P<name>[\w-]++)(?::[^{{}}\n]{{0,300}}+)?\}}"
    rf"|(?:(?P<dollar>\$)\{{|(?<!\$)\{{\{{ ?)(?P<loose>\w++)(?(dollar)\}}| ?\}}\}})|{_FOREIGN}"
)


@dataclass(frozen=True, slots=True)
class _Placeholders:
    """The pattern's groups: `name` for a variable, `escape` for a doubled brace, and `loose`
    for what is filled on request but is more often quoted code than a variable.
    """

    pattern: re.Pattern[str]

    def scan(self, text: str, start: int) -> Scan:
        tags = []
        for match in self.pattern.finditer(text, start):
            if not match.groupdict().get("escape"):
                name = match.groupdict().get("name")
                names = (name,) if name else ()
                tags.append(Tag("value", *match.span(), variables=names, optional=True))
        return Scan(tuple(tags))

    def compile(self, body: str, _partials: Mapping[str, str]) -> Renderer:
        return lambda values: [Part(None, self.pattern.sub(lambda m: _filled(m, values), body))]


def _filled(match: re.Match[str], values: Mapping[str, object]) -> str:
    groups = match.groupdict()
    if groups.get("escape"):
        return match[0][0]
    if (name := groups.get("name") or groups.get("loose")) is None or name not in values:
        return match[0]
    value = values[name]
    try:
        return format(value, groups["spec"]) if groups.get("spec") else as_text(value)
    except (ValueError, TypeError):
        return as_text(value)


def as_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, default=str)


def _dialect(pattern: str | re.Pattern[str]) -> Dialect:
    placeholders = _Placeholders(re.compile(pattern))
    return Dialect(placeholders.scan, placeholders.compile)


PLAIN = Dialect(lambda _text, _start: Scan(), lambda body, _: lambda _values: [Part(None, body)])
BRACES = _dialect(FIELD)
FORMAT = _dialect(FORMAT_TOKEN)
DOUBLE_BRACES = _dialect(r"\{\{[ \t]*+(?P<name>[^\W\d][\w-]*+)[ \t]*+\}\}")
VSCODE = _dialect(_VSCODE)
UNKNOWN = _dialect(_FOREIGN)


def _compile_without_comments(body: str, _partials: Mapping[str, str]) -> Renderer:
    def sent(found: re.Match[str]) -> str:
        """Only a comment on lines of its own is dropped."""
        is_block = starts_line(body, found.start()) and (
            found[0][-1] == "\n" or ends_line(body, found.end())
        )
        return "" if found[0][0] == "<" and is_block else found[0]

    text = re.sub(CODE_OR_COMMENT, sent, body)
    return lambda _values: [Part(None, text)]


CLAUDE = Dialect(PLAIN.scan, _compile_without_comments)
