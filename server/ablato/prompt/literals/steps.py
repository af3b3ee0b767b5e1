"""What the code does to a string before it is sent: dedenting, stripping and formatting."""

import inspect
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

FIELDS = {
    "format": re.compile(
        r"(?P<escape>\{\{|\}\})"
        r"|\{(?P<field>[\w.\[\]]*+)(?P<suffix>(?:![rsa])?(?::(?:[^{}\n]|\{\w+\})*+)?)\}"
    ),
    "percent": re.compile(
        r"(?P<escape>%%)|%(?:\((?P<field>[^()]*)\))?(?P<suffix>[-#0 +]*\d*(?:\.\d+)?[a-giorsuxEGX])"
    ),
}
"""Python's own two ways to fill a string. A field with no name takes the next argument."""
ENGINES = {"jinja2": "jinja", "mustache": "handlebars"}
"""From LangChain's name for a template language to that of its dialect."""


class Argument(NamedTuple):
    key: str
    """Its keyword, or its place from 0."""
    code: str
    constant: object = None


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    arguments: tuple[Argument, ...] = ()

    @property
    def fills(self) -> bool:
        return self.name in FIELDS or self.name in ENGINES

    def applied(self, text: str) -> str:
        """For a step that fills nothing."""
        return _FUNCTIONS[self.name](text, *(x.constant for x in self.arguments))


def is_format_string(text: str) -> bool:
    """Whether `str.format` would take it, and find a field."""
    pattern = FIELDS["format"]
    has_field = any(not found["escape"] for found in pattern.finditer(text))
    return has_field and not re.search("[{}]", pattern.sub("", text))


def _script_dedent(text: str) -> str:
    """As npm's `dedent`, where a line with no indent has no say in the margin."""
    margin = min(map(len, re.findall(r"(?m)^[ \t]+(?=\S)", text)), default=0)
    return re.sub(rf"(?m)^[ \t]{{0,{margin}}}", "", text).strip()


_FUNCTIONS: dict[str, Callable[..., str]] = {
    "dedent": textwrap.dedent,
    "cleandoc": inspect.cleandoc,
    "script-dedent": _script_dedent,
    "stripIndent": lambda text: textwrap.dedent(text).strip(),
    "outdent": str,  # It takes the margin off before the values go in.
    "strip": str.strip,
    "lstrip": str.lstrip,
    "rstrip": str.rstrip,
}
DEDENTING = ("dedent", "cleandoc", "script-dedent", "stripIndent", "outdent")
