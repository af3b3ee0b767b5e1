"""What a prompt's analysis rests on outside its buffer, in a form that is cheap to poll."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ablato.audit.claude import SETTINGS
from ablato.errors import AblatoError
from ablato.prompt import Prompt
from ablato.workspace.history import stored_ids
from ablato.workspace.records import record_path
from ablato.workspace.repository import project_of

_CLOCK_LAG_NS = 20_000_000
"""File times come from a coarser clock than ours."""


@dataclass(frozen=True)
class WatchedFiles:
    path: Path
    stored: tuple[int | None, ...]
    """The ids of its latest run, its baselines and its recording."""
    stamps: dict[Path, tuple[int, int] | None]

    def have_changed(self) -> bool:
        return _stored(self.path) != self.stored or any(
            _stamp(file) != stamp for file, stamp in self.stamps.items()
        )


def load_and_watch(path: Path, load: Callable[[], Prompt]) -> tuple[Prompt, WatchedFiles]:
    began = time.time_ns() - _CLOCK_LAG_NS
    prompt = load()
    stamps = {}
    permissions = [project_of(path) / SETTINGS] if prompt.is_agent_file else []
    for file in [*map(Path, prompt.files), record_path(path), *permissions]:
        stamp = _stamp(file)
        # A file written during the reading gets no stamp, so that the next poll reads it again.
        stamps[file] = None if stamp and began <= stamp[0] <= time.time_ns() else stamp
    return prompt, WatchedFiles(path, _stored(path), stamps)


def _stored(path: Path) -> tuple[int | None, ...]:
    with suppress(AblatoError):
        return stored_ids(path)
    return ()


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
