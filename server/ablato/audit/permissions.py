"""Claude Code's permission rules: `Tool` or `Tool(specifier)`."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache

from ablato.audit.parts import ConfigPart, FilePlace, Flaw

_RULE = re.compile(r"([\w*-]+)(?:\((.*)\))?", re.DOTALL)
_NAMED_BY_PATH = {"Write": "Edit", "MultiEdit": "Edit", "NotebookEdit": "Edit", "Glob": "Read"}
_PARAMETER = re.compile(r"(?:command|file_path|path) ?: ?(?!\*$)(.+)", re.DOTALL)
_MOST_WILDCARDS = 6
"""Matching a path takes time that grows as a power of this."""


@dataclass(frozen=True, kw_only=True)
class Permission(ConfigPart):
    tool: str
    specifier: str | None
    """None for every use of the tool."""
    is_honoured: bool = True

    def covers_tool(self, tool: str) -> bool:
        return self.specifier is None and fnmatchcase(tool, self.tool)

    def covers_command(self, *commands: str) -> bool:
        if self.tool != "Bash" or self.specifier is None:
            return self.covers_tool("Bash")
        # `*` is the only wildcard. At the end, after a space or a colon, it also matches nothing.
        pattern = re.sub(r"[?\[]", r"[\g<0>]", re.sub(r":\*$", " *", self.specifier))
        patterns = (pattern, pattern.removesuffix(" *"))
        return any(fnmatchcase(command, pattern) for command in commands for pattern in patterns)

    def covers_path(self, tool: str, *paths: str) -> bool:
        if self.tool != tool or self.specifier is None:
            return self.covers_tool(tool)
        pattern = re.sub(r"^\./|^//(?=\*\*)", "", self.specifier)
        return any(matches_path([pattern], path) for path in paths)


def read_permission(place: FilePlace, text: str) -> Permission:
    rule = _RULE.fullmatch(text.strip())
    if rule is None or not re.match(r"[A-Z*]|mcp__", rule[1]):
        flaw = Flaw(place, "it is not a valid rule", f"Write `Tool(pattern)` at {place}.")
        return Permission(place, text, flaw, tool="", specifier="")
    tool, specifier = rule[1], None if rule[2] in (None, "", "*") else rule[2]
    if named := _PARAMETER.fullmatch(specifier or ""):
        why = "Claude Code honours no rule that names this parameter"
        flaw = Flaw(place, why, f"Write `{tool}({named[1]})` at {place}.")
        return Permission(place, text, flaw, tool=tool, specifier=named[1], is_honoured=False)
    if specifier and (proper := _NAMED_BY_PATH.get(tool)):
        why = f"paths are only checked against `{proper}` rules"
        flaw = Flaw(place, why, f"Write `{proper}({specifier})` at {place}.")
        return Permission(place, text, flaw, tool=tool, specifier=specifier)
    return Permission(place, text, tool=tool, specifier=specifier)


def matches_path(patterns: Iterable[str], path: str) -> bool:
    """As in `.gitignore`: the last pattern that matches decides."""
    return _matcher(tuple(patterns))(path)


@lru_cache(maxsize=8192)
def _matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    from pathspec import GitIgnoreSpec

    usable = [
        pattern for pattern in patterns if len(re.findall(r"\*+", pattern)) <= _MOST_WILDCARDS
    ]
    try:
        return GitIgnoreSpec.from_lines(usable).match_file
    except (ValueError, re.error):
        return lambda _path: False
