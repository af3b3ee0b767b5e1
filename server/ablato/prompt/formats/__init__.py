"""Every kind of prompt file. A new one is a module with a `Format`, and a line here."""

import re
from functools import lru_cache

from ablato.prompt.formats import (
    agents,
    chat_json,
    claude,
    data,
    dotprompt,
    github,
    jinja,
    prompty,
    source_code,
    vscode,
)
from ablato.prompt.formats.format import Format, matches

FORMATS = (
    github.FORMAT,
    prompty.FORMAT,
    vscode.INSTRUCTIONS,
    claude.FORMAT,
    agents.AGENTS,
    agents.FORMAT,
    chat_json.FORMAT,
    source_code.FORMAT,
    jinja.FORMAT,
    vscode.PROMPT,
    data.FORMAT,
    dotprompt.FORMAT,
)
"""The first that fits a name reads the file."""

PATTERNS = tuple(pattern for kind in FORMATS for pattern in kind.patterns)


def format_of(name: str, text: str = "") -> Format:
    return next(kind for kind in _named(name.replace("\\", "/")) if kind.fits(text))


@lru_cache(maxsize=256)
def _named(name: str) -> list[Format]:
    return [x for x in FORMATS if matches(name, x.patterns + x.other_patterns, re.IGNORECASE)]
