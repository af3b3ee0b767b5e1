"""Claude Code's hooks, each with the script that it names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ablato.audit.parts import Config, ConfigPart, Flaw, RepositoryReader
from ablato.audit.permissions import Permission, read_permission
from ablato.rules import bounded
from ablato.text.yaml_document import Path

_PROJECT = re.compile(r"\$\{?CLAUDE_PROJECT_DIR(?::-\.)?\}?/")
_SCRIPT = re.compile(
    r"(?<!\S)(?<![>=] )(?:\./)?"
    r"((?![/~$-])[\w./-]{1,200}\.(?:sh|bash|py|[cm]?[jt]s|rb|ps1)|\.claude/hooks/[\w/-]{1,200})(?!\S)"
)
_TOOLS = ("Bash", "Read", "Edit", "Write", "Grep", "Glob", "WebFetch", "WebSearch", "Agent", "Task")
_LOOKS = r"\bif\b|\bcase\b|\bgrep\b|\bjq\b|tool_input"
_BLOCKS = r"""(?:exit|return)\W{1,2}2\b|exitCode\W{1,3}2\b|["'](?:deny|block|ask)\\?["']"""


@dataclass(frozen=True, kw_only=True)
class Hook(ConfigPart):
    event: str
    is_remote: bool
    """It posts each event to a server."""
    is_in_background: bool
    matcher: str
    condition: Permission | None
    """Its `if`."""

    @property
    def is_narrow(self) -> bool:
        """Its `if` picks the calls, and it blocks them all without a look."""
        return bool(self.condition and self.condition.specifier) and not self.holds(_LOOKS)

    def meets(self, tool: str, *uses: str) -> bool:
        """Whether it runs for this tool: on one of these commands or paths, if any are given."""
        rule = self.condition
        if not _matches(self.matcher, tool):
            return False
        if rule is None:
            return True
        if not uses:
            return rule.tool == tool or rule.covers_tool(tool)
        return rule.covers_command(*uses) if tool == "Bash" else rule.covers_path(tool, *uses)

    def undone_unless(self, does_meet: bool, what: str) -> "Hook":
        why = f"its `matcher` or `if` keeps it from running on {what}"
        flaw = Flaw(self.place, why, f"Make the hook at {self.place} match {what}.")
        return self if does_meet or self.flaw else replace(self, flaw=flaw)

    @property
    def can_block(self) -> bool:
        """Exit code 1 is only a warning, and the call goes ahead."""
        return self.event == "PreToolUse" and not self.is_in_background and self.holds(_BLOCKS)


def read_hooks(settings: Config, files: RepositoryReader) -> Iterator[Hook]:
    for event in settings.children("hooks"):
        for group in settings.children(*event):
            for handler in settings.children(*group, "hooks"):
                if settings.get(*handler, "type") in ("command", "http"):
                    yield _unless_idle(_hook(settings, handler, files))


def _hook(settings: Config, path: Path, files: RepositoryReader) -> Hook:
    is_remote = settings.get(*path, "type") == "http"
    key = "url" if is_remote else "command"
    command = " ".join([*settings.strings(*path, key), *settings.strings(*path, "args")])
    place, flaw = settings.place(*path, key), None
    names = _SCRIPT.findall(_PROJECT.sub("", re.sub("[\"']", "", command)))
    scripts = {name: files.text(name) for name in names}
    if names and scripts[names[0]] is None:
        flaw = Flaw(place, f"{names[0]} is not in the repository", f"Commit `{names[0]}`.")
    return Hook(
        place,
        command.partition("?")[0] if is_remote else command,  # A query may hold a token.
        flaw,
        "\n".join(filter(None, scripts.values())),
        event=str(path[1]),
        is_remote=is_remote,
        is_in_background=any(settings.get(*path, key) is True for key in ("async", "asyncRewake")),
        matcher="".join(settings.strings(*path[:3], "matcher")),
        condition=next((read_permission(place, x) for x in settings.strings(*path, "if")), None),
    )


def _unless_idle(hook: Hook) -> Hook:
    """Undone if it can never run."""
    if hook.event not in ("PreToolUse", "PostToolUse"):
        why, cure = "`if` works only on the events of tools", f"Remove `if` near {hook.place}."
        return replace(hook, flaw=Flaw(hook.place, why, cure)) if hook.condition else hook
    # Tools come and go, so a name that is spelt like one counts as one.
    tools = {*_TOOLS, *re.findall(r"\bmcp__[\w-]+|\b[A-Z][a-z]\w*", hook.matcher)}
    is_honoured = not (hook.condition and hook.condition.flaw)
    does_run = "mcp__" in hook.matcher or any(map(hook.meets, tools))
    return hook.undone_unless(is_honoured and does_run, "any tool")


def _matches(matcher: str, tool: str) -> bool:
    """A list of exact names, or else a regular expression."""
    if matcher in ("", "*"):
        return True
    if re.fullmatch(r"[\w|, -]+", matcher):
        return tool in re.split("[|, ]+", matcher)
    try:
        bounded.check_pattern(matcher)
        return bounded.search(matcher, tool)
    except (ValueError, TimeoutError):
        return False
