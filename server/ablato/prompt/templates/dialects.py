"""The known dialects, and which one a text is written in."""

import re
from collections.abc import Collection

from ablato.prompt.templates import handlebars, jinja, placeholders, source
from ablato.prompt.templates.role_lines import with_role_lines
from ablato.prompt.templates.template import Dialect
from ablato.text.spans import Problem

_HANDLEBARS_LOGIC = re.compile(r"\{\{~?\s?(?:[#>!]|role\s|history\s?\}|media\s|json\s)")
_HANDLEBARS_VALUE = re.compile(r"\{\{\s*+[\w.@-]++\s*+\}\}")
_STATEMENT = re.compile(r"\{%[-+]?\s*+([a-z]\w*+)[^%]{0,500}+%")
_JINJA_EXPRESSION = re.compile(
    r"(?<!\$)\{\{-?\s*+[^\W\d][\w.]*+(?:\s++\|\s*+[a-z]|\|[a-z]++\(|\(|\[|\s(?:if|or|[~+*])\s)"
    r"|\{\{-?\s++[\w.]++\|[a-z]|\{#\s[^#]{0,500}+#\}"
)
_FOREIGN = re.compile(
    r"\{\{-?\s*+(?:(?:if|range|with|len)\s++)?[.$][^\W\d]\w*+"  # Go
    r"|<include\b[^<>\n]{0,300}+>[^<>\n]{1,300}+</include>"
    r"|<%=[^<>\n]{1,300}+>"
    r"|init do(?<![^\r\n]init do)(?![^\r\n])"
    r"|prompts:(?<![^\r\n]prompts:)(?=\s++(?:system|user):)(?![^\r\n])"
)

_HANDLEBARS = Dialect(handlebars.scan, handlebars.compile_template, handlebars.partial_path)
_JINJA = Dialect(jinja.scan, jinja.compile_template)
DIALECTS = {
    "plain": placeholders.PLAIN,
    "braces": placeholders.BRACES,
    "format": placeholders.FORMAT,
    "vscode": placeholders.VSCODE,
    "unknown": placeholders.UNKNOWN,
    "handlebars": _HANDLEBARS,
    "jinja": _JINJA,
    "prompty": with_role_lines(_JINJA),
    "prompty-mustache": with_role_lines(_HANDLEBARS),
    "source": source.SOURCE,
    "claude": placeholders.CLAUDE,
    "github": placeholders.DOUBLE_BRACES,
}


def detect_dialect(body: str, keys: Collection[str]) -> str:
    """`keys` are those of the front matter."""
    is_dotprompt = any(key != "ablato" for key in keys)
    if _HANDLEBARS_LOGIC.search(body) and not _STATEMENT.search(body):
        return "handlebars"
    if _foreign_tag(body, 0):
        return "unknown"
    if _STATEMENT.search(body) or _JINJA_EXPRESSION.search(body):
        return "jinja"
    fields = len(placeholders.FIELD.findall(body))
    values = len(_HANDLEBARS_VALUE.findall(body))
    if not (values and is_dotprompt) and fields >= values and _is_format_string(body):
        return "format"
    if values or ("{{" in body and not fields):
        return "handlebars"
    return "braces" if fields else "plain"


def _is_format_string(body: str) -> bool:
    """Whether it has a field, and every other brace is doubled."""
    tokens = placeholders.FORMAT_TOKEN
    has_field = "{" in body and any(token["name"] for token in tokens.finditer(body))
    return has_field and not re.search("[{}]", tokens.sub("", body))


def _foreign_tag(text: str, start: int) -> re.Match[str] | None:
    others = (tag for tag in _STATEMENT.finditer(text, start) if tag[1] not in jinja.STATEMENTS)
    return _FOREIGN.search(text, start) or next(others, None)


def dialect_notes(dialect: str, text: str, start: int) -> tuple[Problem, ...]:
    if dialect != "unknown":
        return ()
    tag = _foreign_tag(text, start)
    message = "This template language is unknown, so the prompt is read and sent as it is written."
    return (Problem("unknown-dialect", "info", message, *(tag.span() if tag else (start, start))),)
