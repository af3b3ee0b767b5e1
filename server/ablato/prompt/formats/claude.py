"""Claude Code's memory files, which it sends with those that they import as `@path`."""

import re

from ablato.prompt.formats.format import Format
from ablato.prompt.templates.placeholders import CODE_OR_COMMENT

_IMPORT = re.compile(rf"{CODE_OR_COMMENT}|(?<!\S)@(?P<path>(?:\\ |[^\s`])+)")


def imports_in(text: str) -> list[str]:
    paths = (found["path"] for found in _IMPORT.finditer(text))
    return [x.replace("\\ ", " ").partition("#")[0].rstrip(".,;:!?)") for x in paths if x]


FORMAT = Format(
    patterns=("CLAUDE.md", ".claude/rules/*.md"),
    other_patterns=("CLAUDE.local.md",),
    choose_dialect=lambda _body, _keys: "claude",
    is_for_agent=True,
    is_memory=True,
)
