"""Values that name a file: promptfoo's `file://notes.txt` and Prompty's `${file:notes.txt}`."""

import re
from typing import Any

from ablato.errors import InputError
from ablato.prompt.scenarios.assertions import is_code
from ablato.prompt.templates.partials import ReadPartial
from ablato.text.lines import with_unix_endings
from ablato.text.yaml_document import read_json, read_yaml

_REFERENCE = re.compile(r"file://(?P<url>.+)|\$\{file:(?P<path>[^}]+)\}")


def file_named(value: object) -> str | None:
    found = _REFERENCE.fullmatch(value.strip()) if isinstance(value, str) else None
    return found["url"] or found["path"] if found else None


def with_files(value: Any, read: ReadPartial) -> Any:
    """With each file's content in place of its name. Raises InputError."""
    if isinstance(value, dict):
        return {key: with_files(member, read) for key, member in value.items()}
    found = _REFERENCE.fullmatch(value.strip()) if isinstance(value, str) else None
    if not found:
        return value
    name = found["url"] or found["path"]
    if is_code(value):
        raise InputError(f"'{name}' is code or media, which is never loaded. Write the text here.")
    if (source := read(name)) is None:
        raise InputError(f"'{name}' does not exist. Put it beside the prompt.")
    if found["path"] and name.endswith((".json", ".yaml", ".yml")):
        document = (
            read_json(source.text, source) if name.endswith(".json") else read_yaml(source.text)
        )
        if document.problems:
            raise InputError(f"{name}: {document.problems[0].message}")
        return document.data
    return with_unix_endings(source.text).strip()
