"""Finds the prompt files in a folder."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from ablato.errors import InputError
from ablato.prompt.formats import PATTERNS, data, format_of
from ablato.prompt.formats.format import matches
from ablato.workspace.addresses import SETTINGS_SUFFIX
from ablato.workspace.boundary import check_link
from ablato.workspace.files import read_text
from ablato.workspace.records import recorded_prompt

_SKIPPED = frozenset({".git", "node_modules", ".venv", "site-packages"})
_ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


def prompt_files(
    folder: Path, on_error: Callable[[OSError], None], root: Path, listed: list[str]
) -> Iterator[Path]:
    """`listed` are further patterns, from `root`.

    A settings file or a record makes a prompt of the file that it is named after. That of a record
    may no longer exist.
    """
    from pathspec import GitIgnoreSpec

    also = GitIgnoreSpec.from_lines(listed)
    for path in files_under(folder, on_error):
        is_listed = listed and also.match_file(
            os.path.relpath(path.parent.resolve() / path.name, root)
        )
        if recorded := recorded_prompt(path):
            yield recorded
        elif path.name.endswith("ablato.yaml"):
            if (
                owner := path.with_name(path.name.removesuffix(SETTINGS_SUFFIX) or "_")
            ) != path and owner.is_file():
                yield owner
        elif matches(path.absolute().as_posix(), PATTERNS) or (is_listed and not _is_data(path)):
            yield path


def _is_data(path: Path) -> bool:
    """A pattern such as `prompts/*` also matches the settings, scenarios and tools there."""
    if format_of(path.name) is not data.FORMAT:
        return False
    try:
        check_link(path)
        return format_of(path.name, read_text(path)) is data.FORMAT
    except InputError:  # Such as a log that is far longer than any prompt.
        return True


def files_under(folder: Path, on_error: Callable[[OSError], None]) -> Iterator[Path]:
    """In a stable order, without installed packages. Links to folders are not followed."""
    for parent, folders, names in os.walk(folder, onerror=on_error):
        folders[:] = sorted(name for name in folders if not _is_skipped(Path(parent, name)))
        yield from (Path(parent, name) for name in sorted(names))


def _is_skipped(folder: Path) -> bool:
    # Unlike Path.exists, this does not raise for a folder that cannot be entered.
    return folder.name in _SKIPPED or any(
        os.access(folder / mark, os.F_OK) for mark in _ENVIRONMENT_MARKS
    )
