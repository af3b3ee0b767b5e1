"""The files that an agent's host always loads together with a given one."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from ablato.errors import InputError
from ablato.lint.issue import Companion
from ablato.prompt import Prompt
from ablato.prompt.settings.in_prompt import own_yaml
from ablato.workspace.boundary import workspace_of
from ablato.workspace.loading import load_prompt

_LOADED_TOGETHER = (
    ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", ".claude/rules/**/*.md"),
    ("AGENTS.md", ".github/copilot-instructions.md", ".github/instructions/**/*.instructions.md"),
)
_MOST_FILES = 50
_EVERY_PATH = (["**"], ["**/*"], "**", "**/*", "*")


def companions_of(path: Path, prompt: Prompt) -> tuple[Companion, ...]:
    file = path.parent.resolve() / path.name
    holder = next((x.parent for x in file.parents[:3] if x.name in (".claude", ".github")), None)
    home = holder or file.parent
    workspace = workspace_of(home)
    folders = [x for x in (home, *home.parents) if x.is_relative_to(workspace)]
    patterns = next((x for x in _LOADED_TOGETHER if file in _files(home, x)), ())
    imported, found = {Path(name).resolve() for name in prompt.files}, []
    for folder in folders:
        for other in _files(folder, patterns):
            if other.resolve() in {*imported, file.resolve()}:
                continue
            with suppress(InputError):  # That file's own check says why.
                loaded = load_prompt(other)
                if _is_always_loaded(loaded) and str(file) not in loaded.files:
                    name = other.relative_to(workspace).as_posix()
                    found.append(Companion(name, loaded))
    return tuple(found)


def _files(folder: Path, patterns: tuple[str, ...]) -> list[Path]:
    return [x for pattern in patterns for x in sorted(islice(folder.glob(pattern), _MOST_FILES))]


def _is_always_loaded(prompt: Prompt) -> bool:
    front = own_yaml(prompt)
    if prompt.name.endswith(".instructions.md"):
        return front.at("applyTo") in _EVERY_PATH
    return front.at("paths") in (None, *_EVERY_PATH)
