"""Loads a prompt together with its settings file and scenario file."""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from ablato.errors import InputError
from ablato.models.providers.local.source import is_written_as_path, path_named
from ablato.prompt import Files, Prompt, parse_with_files
from ablato.prompt.formats import PATTERNS, format_of
from ablato.prompt.formats.format import matches
from ablato.prompt.formats.source_code import (
    address_of,
    expressions_in,
    likely_prompts,
    strings_named,
)
from ablato.prompt.literals.expressions import Expression
from ablato.prompt.scenarios.logs import Log
from ablato.prompt.scenarios.reading import SUFFIXES
from ablato.prompt.settings.reading import WORKSPACE_FILE
from ablato.text.spans import Problem, Source
from ablato.text.yaml_document import as_mapping, read_yaml
from ablato.workspace.addresses import SETTINGS_SUFFIX, file_of, is_recording
from ablato.workspace.boundary import check_link, refuse_private, resolved, workspace_of
from ablato.workspace.discovery import files_under
from ablato.workspace.files import read_text, source_at
from ablato.workspace.history import measured_in
from ablato.workspace.imports import imports_of
from ablato.workspace.log_files import log_at
from ablato.workspace.recordings import load_recording, recordings_holding, recordings_made_by
from ablato.workspace.spreadsheets import table_in
from ablato.workspace.strings import named_prompt, records_of, string_meant

_FROM_ENVIRONMENT = re.compile(r"\$\{env:(\w+)(?::([^}]*))?\}")
_NAMES_A_MODEL = re.compile(
    r"(?!.*(?:KEY|SECRET|TOKEN|PASSW|CREDENTIAL|ENDPOINT|URL|URI))\w*(?:DEPLOYMENT|MODEL)\w*",
    re.IGNORECASE,
)
_MOST_SEARCHED = 5000


def settings_path(path: Path) -> Path:
    return path.with_name(file_of(path).name + SETTINGS_SUFFIX)


def is_declared_prompt(path: Path) -> bool:
    """By its name, or by a settings file beside it."""
    return matches(path.absolute().as_posix(), PATTERNS) or settings_path(path).exists()


def load_prompt(path: Path, text: str | None = None) -> Prompt:
    """`text` is an editor's buffer. Faults in the other files become problems."""
    file = file_of(path)
    others = [settings_path(path), workspace_of(path.parent.resolve()) / WORKSPACE_FILE]
    files = list(map(str, others))
    if is_recording(path):
        text = ""
    elif text is None:
        files.insert(0, str(file))
        text = _read_unless_linked_out(file)
    imported, problems = imports_of(path, text, files)
    beside = shared = None
    try:
        check_link(file)  # An editor follows links without a word.
        beside, shared = (
            source_at(x, _read_unless_linked_out(x), path.parent) if x.exists() else None
            for x in others
        )
    except (InputError, OSError) as error:
        problems.append(Problem("settings", "error", str(error), 0, 0))
    key, faults = settings_key(path, text, beside)
    prompt = _parse(path, text, Files(beside, shared, imported, settings_key=key), files)
    prompt = replace(prompt, problems=(*problems, *faults, *prompt.problems))
    return load_recording(path, prompt) if is_recording(path) else prompt


def prompts_meant(path: Path) -> list[Path]:
    """A file without scenarios stands for the recorded prompts that have text in it.

    A script with no prompt of its own stands for those that were recorded from it.
    """
    is_file = path.is_file() and not is_recording(path)
    if is_file and (recordings := recordings_holding(path)):
        with suppress(InputError):
            if any(load_prompt(x).settings.scenarios for x in prompts_in(path)):
                return [named_prompt(path)]
        return [Path(os.path.relpath(x)) for x in recordings]
    if is_file and not prompts_in(path) and (recordings := recordings_made_by(path)):
        return [Path(os.path.relpath(x)) for x in recordings]
    return [path if is_recording(path) else named_prompt(path)]


def settings_key(path: Path, text: str, settings: Source | None) -> tuple[str, list[Problem]]:
    """What the settings call this string of a source file, and the keys that name no string."""
    address = address_of(path.name)
    if not (address and settings and expressions_in(address.file, text)):
        return "", []
    document = read_yaml(settings.text)
    meant = {x: string_meant(file_of(path), text, x) for x in as_mapping(document.at("prompts"))}
    names = ", ".join(x.name for x in likely_prompts(address.file, text))
    faults = [
        Problem(
            "settings",
            "warning",
            f"'{key}' is not the name of one string in {address.file}. Use one of: {names}.",
            *document.key_spans.get(("prompts", key), (0, 0)),
            settings,
        )
        for key, found in meant.items()
        if not found
    ]
    own = strings_named(address.name or "", [x for x in meant.values() if x])
    return next((key for key, found in meant.items() if found in own), ""), faults


def pulled_in(path: Path, prompt: Prompt) -> list[str]:
    """The files whose text goes out with the prompt, by their paths from its folder."""
    own = (file_of(path).resolve(), settings_path(path).resolve())
    files = dict.fromkeys(Path(name).resolve() for name in prompt.files)
    return [
        Path(os.path.relpath(file, path.parent.resolve())).as_posix()
        for file in files
        if file not in own and file.name != WORKSPACE_FILE and file.is_file()
    ]


def prompts_in(path: Path) -> list[Path]:
    """A file of source code stands for each of its strings that looks like a prompt."""
    address = address_of(path.name)
    if not address or not file_of(path).is_file():
        return [path]
    text = read_text(file_of(path))
    if address.name:
        found = string_meant(file_of(path), text, address.name)
        return [path.with_name(f"{address.file}::{found.name}") if found else path]
    if address.line:
        return [named_prompt(path)]
    return [path.with_name(f"{path.name}::{found.name}") for found in strings_in(path, text)]


def strings_in(file: Path, text: str) -> list[Expression]:
    """Those of a source file that look like prompts, have settings, or were measured."""
    likely, named = likely_prompts(file.name, text), dict[str, Any]()
    with suppress(InputError):
        named = as_mapping(read_yaml(_read_unless_linked_out(settings_path(file))).at("prompts"))
    measured = (
        x.name.partition("::")[2]
        for x in measured_in(file.parent.resolve())
        if x.name.startswith(f"{file.name}::") and x.parent == file.parent.resolve()
    )
    meant = (string_meant(file, text, x) for x in (*named, *records_of(file).values(), *measured))
    return sorted(
        {x.name: x for x in (*likely, *filter(None, meant))}.values(), key=lambda x: x.start
    )


def listed_files(folder: Path) -> tuple[Path, list[str]]:
    """The workspace, and the patterns under `files` in its settings."""
    root = workspace_of(folder.resolve())
    with suppress(InputError):
        listed = read_yaml(_read_unless_linked_out(root / WORKSPACE_FILE)).at("files")
        return root, list(map(str, listed if isinstance(listed, list) else ()))
    return root, []


def load_with_settings(buffer: Source) -> Prompt:
    """The prompt that an editor's settings buffer is for, or an empty one if none reads it."""
    path, text = Path(buffer.name.removesuffix(SETTINGS_SUFFIX)), ""
    if Path(buffer.name).name in (SETTINGS_SUFFIX, WORKSPACE_FILE):
        path = Path(buffer.name).with_name("prompt")  # It names no prompt, but still a folder.
    with suppress(InputError):
        text = _read_unless_linked_out(path)
    if ("ablato",) in format_of(path.name).read_header(text)[0].key_spans:
        text = ""
    return _parse(path, text, Files(buffer), [str(path)])


def model_named_by(path: Path, prompt: Prompt) -> str | None:
    """The model in a prompt's settings. A local path starts at the prompt, and may not leave."""
    written = _FROM_ENVIRONMENT.sub(_models_name, prompt.settings.model or "").strip()
    provider, _, name = written.partition("/")
    if provider != "local" or not name:
        return written or None
    beside = path.parent / name
    is_beside = is_written_as_path(name) or os.path.exists(beside)  # noqa: PTH110 (never raises)
    named = beside if is_beside and not name.startswith("~") else path_named(name)
    if named is None:
        return written
    workspace = workspace_of(path.parent.resolve())
    weights = resolved(named, written)
    parts = (resolved(path, written) for path in weights.glob("*"))
    if not weights.is_relative_to(workspace) or not all(p.is_relative_to(workspace) for p in parts):
        raise InputError(
            f"{prompt.name} names the model '{written}', which is outside the workspace. "
            "To use it, pass it as --model, or set it as the model in your editor's user settings."
        )
    return f"local/{weights}"


def _models_name(reference: re.Match[str]) -> str:
    """A variable may give only this, and only if its own name says that it does."""
    variable, default = reference[1], reference[2]
    if not _NAMES_A_MODEL.fullmatch(variable):
        raise InputError(f"The model is named by {variable}, which is never read. Pass --model.")
    if not (name := os.environ.get(variable, "").strip() or default):
        raise InputError(
            f"The model is named by {variable}, which is not set. Set it, or pass --model."
        )
    return name


def _read_unless_linked_out(path: Path) -> str:
    check_link(path)
    return read_text(path)


def _parse(path: Path, text: str, given: Files, files: list[str]) -> Prompt:
    sought: list[str] = []

    def read_named(written: str, variables: Collection[str] | None) -> Source | Log:
        sought.append(str(path.parent / written))
        return named_source(path.parent, written, variables)

    def read_partial(written: str) -> Source | None:
        return _partial_file(path.parent, written, sought)

    prompt = parse_with_files(
        text, _name(path), replace(given, read_named=read_named, read_partial=read_partial)
    )
    return replace(prompt, files=(*files, *sought))


def named_source(folder: Path, written: str, variables: Collection[str] | None) -> Source | Log:
    """A file that the settings name. With `variables`, it holds scenarios."""
    file = _named_file(folder, written)
    if variables is not None and file.suffix.lower() == ".xlsx":
        return Source(str(file), table_in(file, tuple(variables)))
    may_be_log = variables is not None and file.suffix.lower() in (".json", ".jsonl")
    log = log_at(file, variables or ()) if may_be_log else None
    return log or source_at(file, read_text(file), folder)


def _name(path: Path) -> str:
    """The file's name, with the folders from `.claude` on, which make it an agent's file."""
    parts = path.absolute().parts
    return "/".join(parts[parts.index(".claude") :]) if ".claude" in parts[-4:-1] else path.name


def _named_file(folder: Path, written: str) -> Path:
    path = resolved(folder / written, written)
    # The file's lines are sent to a model, so a cloned prompt must not reach private files.
    workspace = workspace_of(folder.resolve())
    if not path.is_relative_to(workspace):
        raise InputError(f"'{written}' is outside the workspace. Move it into {workspace}.")
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(
            f"'{written}' is not a scenario file or a tools file ({', '.join(SUFFIXES)}). "
            "To write them in place, start each line with '- '."
        )
    refuse_private(path, folder.resolve(), written)
    return path


def _partial_file(folder: Path, written: str, sought: list[str]) -> Source | None:
    """Looks beside the prompt, then in each folder above it up to the workspace's root."""
    folder = folder.resolve()
    workspace = workspace_of(folder)
    for parent in (path for path in (folder, *folder.parents) if path.is_relative_to(workspace)):
        try:
            path = (parent / written).resolve()
            is_inside = path.is_relative_to(workspace)
            exists = is_inside and path.is_file()
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"'{written}' is not a usable path. Check it.") from error
        if not is_inside:
            if parent != folder and ".." in Path(written).parts:
                break
            raise InputError(f"'{written}' is outside the workspace. Move it into {workspace}.")
        refuse_private(path, folder, written)
        sought.append(str(path))
        if exists:
            return source_at(path, read_text(path), folder)
    if written.startswith("_") and written.endswith(".prompt"):
        # Genkit knows a partial by its name alone, wherever it lies in the folder of prompts.
        named = (x for x in folder.parents if x.name == "prompts" and x.is_relative_to(workspace))
        files = islice(files_under(next(named, folder), lambda _error: None), _MOST_SEARCHED)
        for path in (file for file in files if file.name == written):
            refuse_private(path, folder, written)
            sought.append(str(path))
            return source_at(path, _read_unless_linked_out(path), folder)
    return None
