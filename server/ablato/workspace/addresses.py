"""The path of a prompt may name a string in a file of source code: `bot.py::SYSTEM`.

A recorded prompt is named after the file that holds most of its text: `app.go@recording`.
"""

import re
from pathlib import Path

from ablato.prompt.formats.source_code import address_of

SETTINGS_SUFFIX = ".ablato.yaml"
RECORD_SUFFIX = ".ablato.json"
RECORDING = "@recording"
_RECORDING = re.compile(rf"(.+){RECORDING}(?:-\d+)?")


def is_recording(path: Path) -> bool:
    return bool(_RECORDING.fullmatch(path.name))


def file_of(path: Path) -> Path:
    if found := _RECORDING.fullmatch(path.name):
        return path.with_name(found[1])
    address = address_of(path.name)
    return path.with_name(address.file) if address else path


def file_key(path: Path) -> str:
    """One name for a prompt in the store, however the terminal or the editor reached it."""
    return str(path.resolve())


def stem_of(path: Path) -> str:
    """For the files that stand beside it, whose names can hold no colon."""
    return path.name.replace("::", ".")


def path_of_stem(path: Path) -> Path:
    parts = path.name.split(".")
    for count in range(2, len(parts) * (not path.exists())):
        if address_of(file := ".".join(parts[:count])):
            return path.with_name(f"{file}::{'.'.join(parts[count:])}")
    return path


def moved(path: Path, old: Path, new: Path) -> Path:
    """The name of a prompt after a file or a folder was renamed."""
    if file_of(path) == old:
        return new.with_name(new.name + path.name.removeprefix(old.name))
    return new / path.relative_to(old) if path.is_relative_to(old) else path
