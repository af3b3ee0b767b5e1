"""The files of a workspace in which text is looked for: those that git tracks or would."""

import os
import re
import stat
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ablato.errors import InputError
from ablato.present.report.page import SIGNATURE
from ablato.text.spans import MOST_CHARACTERS
from ablato.workspace.addresses import RECORD_SUFFIX
from ablato.workspace.boundary import refuse_private
from ablato.workspace.discovery import files_under
from ablato.workspace.files import read_text

_MOST_FILES = 30_000
_COPIES = (RECORD_SUFFIX, ".log", ".map", ".lock", ".snap", ".pyc", ".har")
"""Endings of files that repeat text which is written elsewhere."""
_FOLDER_OF_COPIES = re.compile(r"cassettes?$|^__(?:snapshots|recordings)__$")
_LISTING = ("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--deduplicate")


def workspace_files(root: Path) -> list[Path]:
    """Outside a repository, all but installed packages."""
    with suppress(OSError, subprocess.CalledProcessError):
        listed = subprocess.run(_LISTING, cwd=root, capture_output=True, check=True).stdout
        names = (os.fsdecode(name) for name in listed.split(b"\0") if name)
        if files := [
            root / x for x in names if not {"node_modules", "site-packages"} & {*x.split("/")}
        ]:
            return files
    return list(islice(files_under(root, lambda _error: None), _MOST_FILES))


def workspace_texts(root: Path, may_hold: Callable[[bytes], object]) -> Iterator[tuple[Path, str]]:
    """Without links, reports, hidden files, files of keys, and what is no text or too long."""
    for file in workspace_files(root):
        with suppress(OSError, InputError):
            status = file.lstat()
            is_plain = stat.S_ISREG(status.st_mode) and status.st_size <= MOST_CHARACTERS
            data = file.read_bytes() if is_plain and not _is_a_copy(file, root) else b""
            if data and SIGNATURE.encode() not in data[:1024] and may_hold(data):
                refuse_private(file, root, file.name)
                yield file, read_text(file)


def _is_a_copy(file: Path, root: Path) -> bool:
    folders = file.parts[len(root.parts) : -1]
    return file.name.endswith(_COPIES) or any(map(_FOLDER_OF_COPIES.search, folders))
