"""Which string of a source file a name stands for.

Settings, records and runs keep the name that a string had when they were made. Where that name no
longer points at exactly one string, the string is found by the text that was measured.
"""

import glob
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ablato.errors import AblatoError, InputError
from ablato.prompt.formats.source_code import (
    address_of,
    expressions_in,
    likely_prompts,
    strings_named,
)
from ablato.prompt.literals.expressions import Expression
from ablato.results import RunResult
from ablato.store import open_store
from ablato.text.lines import LineIndex
from ablato.workspace.addresses import RECORD_SUFFIX, file_key, file_of
from ablato.workspace.files import read_text
from ablato.workspace.record.reading import DamagedRecordError, NewerRecordError, recorded_run


def named_prompt(path: Path) -> Path:
    """As the user wrote it, but with a string in source code under its full name."""
    if not (address := address_of(path.name)):
        return path
    file = file_of(path)
    text = read_text(file)
    everything = expressions_in(file.name, text)
    if address.name:
        exact = [x for x in everything or () if x.name == address.name]
        found = exact or list(filter(None, [string_meant(file, text, address.name)]))
    elif address.line and everything is not None:
        lines = LineIndex(text)
        found = [x for x in everything if lines.line(x.start) <= address.line <= lines.line(x.end)]
        if not found:
            raise InputError(f"{file.name} has no string on line {address.line}. Check it.")
        found = [max(found, key=lambda x: (x.is_readable, x.end - x.start))]
    else:
        found = likely_prompts(file.name, text)
    if len(found) == 1:
        return path.with_name(f"{file.name}::{found[0].name}")
    return path if address.name else file


def string_meant(file: Path, text: str, name: str) -> Expression | None:
    """By a name that was written down earlier, in a record's file name or in the settings."""
    everything = expressions_in(file.name, text) or []
    named = strings_named(name, everything)
    numbered = {x.name.partition("-")[0] for x in everything if "-" in x.name}
    if len(named) == 1 and named[0].name.partition("-")[0] not in numbered:
        return named[0]
    run = _measured_as(file, name)
    return (run and string_measured(run, text, [*named, *everything])) or (
        named[0] if len(named) == 1 else None
    )


def string_measured(run: RunResult, text: str, strings: Sequence[Expression]) -> Expression | None:
    """The one that holds most of the run's text. Of equals, the first."""
    measured = [" ".join(result.text.split()) for result in run.segments]

    def held(string: Expression) -> int:
        typed = " ".join(text[string.start : string.end].split())
        return sum(len(segment) for segment in measured if segment in typed)

    best = max((x for x in strings if x.is_readable), key=held, default=None)
    return best if best and held(best) else None


def records_of(file: Path) -> dict[Path, str]:
    """The records beside a source file, each with the name that it gives its string."""
    found = sorted(file.parent.glob(f"{glob.escape(file.name)}.*{RECORD_SUFFIX}"))
    return {x: x.name[len(file.name) + 1 : -len(RECORD_SUFFIX)] for x in found}


def _measured_as(file: Path, name: str) -> RunResult | None:
    record = file.with_name(f"{file.name}.{name}{RECORD_SUFFIX}")
    with suppress(AblatoError, DamagedRecordError, NewerRecordError, OSError):
        if record.is_file() and not record.is_symlink():
            return recorded_run(read_text(record))
        with open_store() as store:
            return next(iter(store.current_runs(f"{file_key(file)}::{name}")), None)
    return None
