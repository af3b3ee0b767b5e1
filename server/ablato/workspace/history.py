"""What the store holds: a prompt's runs and baselines, the log, and old replies to free."""

import shutil
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from ablato.chat import Reply
from ablato.errors import AblatoError, InputError
from ablato.prompt import Prompt
from ablato.prompt.formats.source_code import address_of, expressions_in
from ablato.prompt.hashing import has_setup, with_imports
from ablato.results import RunResult
from ablato.store import Freeable, Logged, Verification, open_store
from ablato.store.connection import home_folder
from ablato.store.database import Store
from ablato.tracking import is_stale
from ablato.workspace.addresses import file_key, file_of, moved
from ablato.workspace.records import placed_in, read_record
from ablato.workspace.strings import string_measured


def current_runs(path: Path) -> list[RunResult]:
    """The latest complete run of the whole prompt, if any, then the runs since."""
    with open_store() as store:
        return store.current_runs(file_key(path))


def inherit_runs(store: Store, path: Path, prompt: Prompt) -> None:
    """A prompt that was never measured here takes the runs of a file that had the same text."""
    if prompt.segments and (address := address_of(path.name)) and address.name:
        _follow_string(store, path, prompt, address.name)
    if not prompt.segments or store.latest_run_id(file_key(path)) is not None:
        return
    # One source file can hold several prompts.
    alike = [
        (source, run)
        for source, run in store.runs_of_text(prompt.safe_text)
        if [x.text for x in run.segments] == [x.text for x in prompt.segments]
    ]
    if alike:
        source, _ = min(alike, key=lambda found: is_stale(found[1], prompt))
        store.copy_runs(source, file_key(path), prompt.safe_text)


def _follow_string(store: Store, path: Path, prompt: Prompt, name: str) -> None:
    """A string in code takes the runs that were made of its text under another name."""
    runs = store.latest_runs_in(file_key(file_of(path)))
    strings = sorted(
        expressions_in(file_of(path).name, prompt.text) or (), key=lambda x: x.name != name
    )
    own = [
        key
        for key, run in runs
        if (found := string_measured(run, prompt.text, strings)) and found.name == name
    ]
    if own and file_key(path) not in own:
        store.copy_runs(own[0], file_key(path))


def follow_rename(old: Path, new: Path) -> None:
    """Of a prompt, a file or a folder."""
    with open_store() as store:
        for path in map(Path, store.measured_paths()):
            if (now := moved(path, old.resolve(), new.resolve())) != path:
                store.copy_runs(str(path), str(now))
        for path in map(Path, store.recordings.paths() if new.is_dir() else ()):
            store.recordings.rename(str(path), str(moved(path, old.resolve(), new.resolve())))


def measured_in(root: Path) -> list[Path]:
    with suppress(AblatoError), open_store() as store:
        return [path for path in map(Path, store.measured_paths()) if path.is_relative_to(root)]
    return []


def known_runs(path: Path, prompt: Prompt) -> list[RunResult]:
    """As `current_runs`, with the saved record in place of those that it knows better than.

    `prompt` is what they will be held against.
    """
    recorded, local = None, []
    with suppress(InputError):  # The quick checks report a record that cannot be read.
        recorded = read_record(path)
    # A record needs no store.
    with suppress(AblatoError) if recorded else nullcontext(), open_store() as store:
        inherit_runs(store, path, prompt)
        local = store.current_runs(file_key(path))
    if recorded is None:
        return local
    recorded = placed_in(prompt, recorded)
    # On a tie the local run wins, as it has the replies.
    local = [run for run in local if _standing(run, prompt) >= _standing(recorded, prompt)]
    is_whole = local and local[0].focus is None and not local[0].incomplete
    return local if is_whole else [recorded, *local]


def _standing(run: RunResult, prompt: Prompt) -> tuple[bool, str, int]:
    """Fresh beats stale, then the later day, then knowing more of the text."""
    day = min(run.finished_at[:10], datetime.now(UTC).date().isoformat())
    texts = {tuple(result.text.split()) for result in run.segments}
    shared = sum(tuple(segment.text.split()) in texts for segment in prompt.segments)
    return not is_stale(run, prompt), day, shared


def stored_ids(path: Path) -> tuple[int | None, ...]:
    """They change with each new run, baseline or recording."""
    key = file_key(path)
    with open_store() as store:
        return store.latest_run_id(key), store.baselines_id(key), store.recordings.id_of(key)


def logged_runs() -> list[Logged]:
    with open_store() as store:
        return store.log.entries()


def verify_log() -> Verification:
    with open_store() as store:
        return store.log.verify()


def older_than(days: int) -> Freeable:
    with open_store() as store:
        return store.older_than(days)


def free_older_than(days: int) -> Freeable:
    with open_store() as store:
        freed = store.free_older_than(days)
    if freed.recordings:
        shutil.rmtree(recorded_reports(), ignore_errors=True)
    return freed


def recorded_reports() -> Path:
    return home_folder() / "reports"


@dataclass(frozen=True)
class Baselines:
    replies: dict[str, Reply]
    """By scenario name."""
    is_current: bool
    """False once the prompt or its settings have changed."""


def stored_baselines(path: Path, prompt: Prompt) -> Baselines | None:
    with open_store() as store:
        stored = store.baselines(file_key(path))
    if stored is None:
        return None
    is_current = (
        has_setup(prompt, stored.setup)
        and stored.text.split() == with_imports(prompt, prompt.safe_text).split()
    )
    return Baselines(stored.replies, is_current)
