"""A repository's files as the audit may read them: as text, and never through a link out of it."""

import os
from pathlib import Path

from ablato.audit.claude import SETTINGS
from ablato.audit.parts import FilePlace
from ablato.errors import InputError
from ablato.text.lines import with_unix_endings
from ablato.workspace.boundary import workspace_of
from ablato.workspace.files import read_text


class RepositoryFiles:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.problems: dict[FilePlace, str] = {}

    def text(self, name: str) -> str | None:
        path = self.root / name
        if not os.path.isfile(path):  # noqa: PTH113 (never raises)
            return None
        if not path.resolve().is_relative_to(self.root):
            self.report(
                FilePlace(name, 1), "It leads outside the folder. Keep the file itself here."
            )
            return None
        try:
            return with_unix_endings(read_text(path))
        except InputError as error:
            self.report(FilePlace(name, 1), str(error).replace(str(path), "It"))
            return None

    def names_in(self, folder: str) -> list[str]:
        return sorted(f"{folder}/{path.name}" for path in (self.root / folder).glob("*"))

    def report(self, place: FilePlace, problem: str) -> None:
        self.problems[place] = problem


def project_of(path: Path) -> Path:
    """The nearest folder with Claude Code's settings, from a file up to its workspace."""
    folder = path.parent.resolve()
    workspace = workspace_of(folder)
    # With no repository, a rule's own folder can be all of its workspace.
    holder = next(
        (path.parent for path in (folder, *folder.parents) if path.name == ".claude"), workspace
    )
    top = holder if workspace.is_relative_to(holder) else workspace
    folders = (path for path in (folder, *folder.parents) if path.is_relative_to(top))
    return next((path for path in folders if os.access(path / SETTINGS, os.F_OK)), top)
