"""Follows the `@path` imports of Claude Code's files."""

import os
from pathlib import Path

from ablato.errors import InputError
from ablato.prompt.formats import claude, format_of
from ablato.prompt.formats.claude import imports_in
from ablato.text.spans import Problem, Source
from ablato.workspace.boundary import refuse_private, resolved, workspace_of
from ablato.workspace.files import read_text, source_at

_MOST_HOPS = 4
_MOST_FILES = 100


def imports_of(path: Path, text: str, sought: list[str]) -> tuple[list[Source], list[Problem]]:
    """Adds to `sought` each file that was read or looked for."""
    kind = format_of(path.absolute().as_posix())
    # Claude Code reads AGENTS.md only where there is no CLAUDE.md, and Codex follows no import.
    is_claudes = kind is claude.FORMAT or (
        kind.is_memory and not path.with_name("CLAUDE.md").exists()
    )
    if not is_claudes:
        return [], []
    folder = path.parent.resolve()
    workspace, found, problems = workspace_of(folder), dict[Path, str](), list[Problem]()

    def follow(file: Path, body: str, hops: int) -> None:
        for written in imports_in(body)[:_MOST_FILES] if hops < _MOST_HOPS else ():
            try:
                target = resolved(file.parent / os.path.expanduser(written), written)  # noqa: PTH111
                sought.append(str(target))
                is_new = (
                    target not in found and target != path.resolve() and len(found) < _MOST_FILES
                )
                if not (is_new and os.path.isfile(target)):  # noqa: PTH113 (never raises)
                    continue
                if not target.is_relative_to(workspace):
                    raise InputError(f"'{written}' is outside the workspace, so it is not sent.")
                refuse_private(target, folder, written)
                found[target] = read_text(target)
            except InputError as error:
                start = max(text.find(f"@{written}"), 0)
                problems.append(Problem("unsupported", "warning", str(error), start, start))
            else:
                follow(target, found[target], hops + 1)

    follow(folder / path.name, text, 0)
    return [source_at(file, body, folder) for file, body in found.items()], problems
