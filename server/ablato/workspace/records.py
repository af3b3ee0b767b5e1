"""The record of a run that sits beside its prompt, to be committed."""

import os
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from ablato.errors import InputError
from ablato.present.sharing import recordable
from ablato.prompt import Prompt
from ablato.prompt.body import shareable_text
from ablato.prompt.formats.source_code import address_of
from ablato.prompt.hashing import digest, imports_of
from ablato.results import RunResult
from ablato.text.lines import with_unix_endings
from ablato.text.spans import MOST_CHARACTERS
from ablato.workspace.addresses import RECORD_SUFFIX, file_of, path_of_stem, stem_of
from ablato.workspace.files import read_text, write_text
from ablato.workspace.record.reading import DamagedRecordError, NewerRecordError, recorded_run
from ablato.workspace.record.writing import as_recorded, record_text
from ablato.workspace.strings import records_of, string_meant


def record_path(path: Path) -> Path:
    """A string in code keeps the record that it has, whatever that is named."""
    default = path.with_name(stem_of(path) + RECORD_SUFFIX)
    address = address_of(path.name)
    if not (address and address.name and (records := records_of(file_of(path)))):
        return default
    try:
        text = read_text(file_of(path))
    except InputError:
        return default
    owners = {x: string_meant(file_of(path), text, name) for x, name in records.items()}
    own = [record for record, owner in owners.items() if owner and owner.name == address.name]
    if own:
        return default if default in own else own[0]
    others = (path.with_name(f"{stem_of(path)}-{number}{RECORD_SUFFIX}") for number in count(2))
    return next(x for x in chain([default], others) if not owners.get(x))


def recorded_prompt(path: Path) -> Path | None:
    """The prompt that `path` is the record of, if it is named like one."""
    name = path.name.removesuffix(RECORD_SUFFIX)
    return path_of_stem(path.with_name(name)) if name != path.name and name.strip(".") else None


def read_record(path: Path) -> RunResult | None:
    """The run saved for the prompt at `path`. It counts as stale until it is `placed_in` one."""
    try:
        return _read(record_path(path))[1]
    except DamagedRecordError as error:
        raise InputError(
            f"{record_path(path).name} is damaged: {error}. "
            f"Restore it, or save a new one with `ablato run --save {path.name}`."
        ) from error


def placed_in(prompt: Prompt, run: RunResult) -> RunResult:
    """A record holds no copy of its file. If this is the one that was measured, it gets it."""
    texts = [as_recorded(shareable_text(x)) for x in prompt.segments[: len(run.segments)]]
    if run.setup != digest(prompt) or texts != [result.text for result in run.segments]:
        return run
    segments = tuple(
        x.at(segment) for x, segment in zip(run.segments, prompt.segments, strict=False)
    )
    text, imports = prompt.safe_text, imports_of(prompt)
    return replace(run, prompt_text=text, imports=imports, setup=prompt.setup, segments=segments)


def require_replaceable(path: Path) -> None:
    """Asked before a run spends anything."""
    _replaceable(record_path(path))


def save_record(path: Path, prompt: Prompt, run: RunResult) -> bool:
    """False if the record says the same already. It then keeps its date, and is not touched."""
    file, run = record_path(path), recordable(run, prompt)
    old_text, old = _replaceable(file)
    if old and record_text(run, prompt, old.finished_at[:10]) == with_unix_endings(old_text):
        return False
    text = record_text(run, prompt, run.finished_at[:10])
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"{file} would be too large to read. Use a coarser `granularity`.")
    write_text(file, text)
    return True


def _replaceable(file: Path) -> tuple[str, RunResult | None]:
    try:
        return _read(file)
    except DamagedRecordError:
        return "", None


def _read(file: Path) -> tuple[str, RunResult | None]:
    if not os.path.lexists(file):
        return "", None
    # A cloned link could have any of the user's files read, or written over.
    if file.is_symlink() or not file.is_file():
        raise InputError(f"{file.name} is a link or a folder, not a record. Remove it.")
    try:
        text = read_text(file)
    except InputError as error:
        raise DamagedRecordError("it is too large, not text or cannot be opened") from error
    try:
        return text, recorded_run(text)
    except NewerRecordError:
        raise InputError(
            f"{file.name} was saved by a newer Ablato, in a format that this one cannot read. "
            "Upgrade Ablato."
        ) from None
