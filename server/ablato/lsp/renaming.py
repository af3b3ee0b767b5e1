"""A prompt that is renamed in the editor takes its settings, its records and its runs along."""

import glob
from collections.abc import Iterator, Sequence
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from ablato.prompt.formats.source_code import address_of
from ablato.workspace.addresses import RECORD_SUFFIX, SETTINGS_SUFFIX


def companions_edit(renames: Sequence[types.FileRename]) -> types.WorkspaceEdit | None:
    """Overwrites nothing, and leaves alone a file that the user is moving too."""
    moves = dict(paths_of(renames))
    changes = [
        types.RenameFile(old_uri=file.as_uri(), new_uri=target.as_uri())
        for old, new in moves.items()
        for file in _companions(old)
        if file not in moves
        and not (target := new.with_name(new.name + file.name[len(old.name) :])).exists()
    ]
    return types.WorkspaceEdit(document_changes=changes) if changes else None


def paths_of(renames: Sequence[types.FileRename]) -> Iterator[tuple[Path, Path]]:
    for rename in renames:
        if (old := to_fs_path(rename.old_uri)) and (new := to_fs_path(rename.new_uri)):
            yield Path(old), Path(new)


def _companions(file: Path) -> list[Path]:
    """A source file has a record for each of its strings."""
    endings = SETTINGS_SUFFIX, (".*" if address_of(file.name) else "") + RECORD_SUFFIX
    return [x for end in endings for x in sorted(file.parent.glob(glob.escape(file.name) + end))]
