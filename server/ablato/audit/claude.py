"""Claude Code's project settings. The personal ones beside them can undo, but are no evidence."""

import json
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from ablato.audit.configs import json_config
from ablato.audit.hooks import Hook, read_hooks
from ablato.audit.parts import Config, ConfigPart, Flaw, RepositoryReader
from ablato.audit.permissions import Permission, read_permission

SETTINGS = ".claude/settings.json"
_PERSONAL_SETTINGS = ".claude/settings.local.json"


class ClaudeSettings:
    def __init__(self, files: RepositoryReader) -> None:
        self._shared = json_config(files, SETTINGS)
        self._personal = json_config(files, _PERSONAL_SETTINGS)
        self._hooks = list(read_hooks(self._shared, files))

    def value(self, *path: str) -> object:
        return self._shared.get(*path)

    def setting(self, *path: str) -> ConfigPart:
        value, flaw = self.value(*path), None
        if self._personal.get(*path) not in (None, value):
            place = self._personal.place(*path)
            flaw = Flaw(
                place, "a personal setting overrides it", f"Remove `{path[-1]}` at {place}."
            )
        text = f"{'.'.join(path)}: {json.dumps(value, ensure_ascii=False)}"
        return ConfigPart(self._shared.place(*path), text, flaw)

    def rules(self, *lists: str) -> list[Permission]:
        """Those of `deny` or `ask`."""
        found = (rule for name in lists for rule in _rules(self._shared, name))
        return [replace(rule, flaw=rule.flaw or self.bypass) for rule in found]

    def hooks(self, *events: str) -> list[Hook]:
        off = self._flaw(("disableAllHooks",), True, "`disableAllHooks` turns every hook off")
        return [
            replace(hook, flaw=off or hook.flaw) for hook in self._hooks if hook.event in events
        ]

    def guards(self) -> list[Hook]:
        """The hooks that can stop a tool call."""
        return [hook for hook in self.hooks("PreToolUse") if hook.can_block]

    @cached_property
    def bypass(self) -> Flaw | None:
        """A rule matches a command's text, so it is no bound once any other text runs unasked."""
        if self.value("permissions", "disableBypassPermissionsMode") == "disable":
            return None
        why = "`bypassPermissions` runs any other command unasked"
        return self._flaw(("permissions", "defaultMode"), "bypassPermissions", why)

    @cached_property
    def open_shell(self) -> Flaw | None:
        if any(rule.covers_tool("Bash") for rule in self.rules("deny", "ask")):
            return self.bypass
        for rule in (*_rules(self._personal, "allow"), *_rules(self._shared, "allow")):
            if rule.tool == "Bash" and rule.specifier is None:
                cure = f"Replace `{rule.text}` at {rule.place} with the commands that are needed."
                return Flaw(rule.place, f"`{rule.text}` allows any other command", cure)
        return self.bypass

    def _flaw(self, path: tuple[str, ...], value: object, why: str) -> Flaw | None:
        deciding = self._shared if self._personal.get(*path) is None else self._personal
        if deciding.get(*path) != value:
            return None
        place = deciding.place(*path)
        return Flaw(place, why, f"Remove `{path[-1]}` at {place}.")


def _rules(settings: Config, name: str) -> Iterator[Permission]:
    for path in settings.children("permissions", name):
        if isinstance(text := settings.get(*path), str):
            yield read_permission(settings.place(*path), text)
