"""Runs the quick checks on files and folders, with the replies that are stored for them."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ablato.audit.claude import ClaudeSettings
from ablato.errors import AblatoError, InputError
from ablato.lint import Issue, issues_of
from ablato.lint.checks import gate
from ablato.lint.issue import Companion
from ablato.present.findings import Finding, findings_of
from ablato.prompt import Prompt
from ablato.text.spans import Problem
from ablato.workspace.addresses import file_of, is_recording
from ablato.workspace.companions import companions_of
from ablato.workspace.discovery import prompt_files
from ablato.workspace.history import stored_baselines
from ablato.workspace.loading import (
    is_declared_prompt,
    listed_files,
    load_prompt,
    prompts_in,
)
from ablato.workspace.recordings import from_record, recordings_holding
from ablato.workspace.records import read_record, record_path, recorded_prompt
from ablato.workspace.repository import RepositoryFiles, project_of

UNREADABLE = "unreadable"
ORPHAN_RECORD = "orphan-record"


@dataclass(frozen=True)
class Checked:
    files: int
    findings: list[Finding]


def check_prompt(path: Path | None, prompt: Prompt) -> list[Issue]:
    """Works without a store; a run will say what is wrong with it."""
    baselines = None
    if path and prompt.traffic:
        return _check_recording(path, prompt)
    if path and prompt.settings.scenarios:
        with suppress(AblatoError):
            baselines = stored_baselines(path, prompt)
    claude, companions = None, tuple[Companion, ...]()
    if path and prompt.is_agent_file:
        claude = ClaudeSettings(RepositoryFiles(project_of(path)))
        companions = companions_of(path, prompt)
    try:
        recorded, unread = read_record(path) if path else None, []
    except InputError as error:
        recorded, unread = None, [Issue(Problem("record", "error", str(error), 0, 0))]
    return [*unread, *issues_of(prompt, baselines, recorded, claude, companions)]


def _check_recording(path: Path, prompt: Prompt) -> list[Issue]:
    """Its record alone is held against the files, so every checkout comes to the same result."""
    try:
        recorded = read_record(path)
    except InputError as error:
        return [Issue(Problem("record", "error", str(error), 0, 0))]
    found = issues_of(from_record(path, prompt, recorded), None, recorded) if recorded else []
    return [issue for issue in found if issue.problem.code in gate.CODES]


def check_paths(paths: Sequence[Path]) -> Checked:
    """Raises InputError for a named file that cannot be read. In a folder, that is a finding."""
    findings: list[Finding] = []

    def closed_folder(error: OSError) -> None:
        message = f"This folder cannot be read: {error.strerror}. Check access to it."
        findings.append(_unreadable(error.filename, message))

    files: dict[Path, None] = {}
    for path in paths:
        if path.is_dir():
            files |= dict.fromkeys(prompt_files(path, closed_folder, *listed_files(path)))
        else:
            recordings = recordings_holding(path) if path.is_file() else []
            files |= dict.fromkeys(Path(os.path.relpath(x)) for x in recordings)
            if not recordings or is_declared_prompt(path):
                files[(path.exists() and recorded_prompt(path)) or path] = None
    files = dict.fromkeys(prompt for file in files for prompt in prompts_in(file))
    for file in files:
        if file not in paths and not (os.path.lexists(file_of(file)) or is_recording(file)):
            findings.append(_orphan(file))
            continue
        try:
            prompt = load_prompt(file)
        except InputError as error:
            if file in paths:
                raise
            findings.append(_unreadable(str(file), str(error)))
        else:
            findings += findings_of(str(file_of(file)), prompt, check_prompt(file, prompt))
    # Prompts that share a scenario file share its problems.
    return Checked(len(files), list(dict.fromkeys(findings)))


def _orphan(prompt: Path) -> Finding:
    message = (
        f"{prompt.name} is gone, so this record guards nothing. "
        "Rename or move the record as the prompt was, or delete it."
    )
    return Finding(str(record_path(prompt)), 1, 1, "error", ORPHAN_RECORD, message)


def _unreadable(file: str, message: str) -> Finding:
    return Finding(file, 1, 1, "error", UNREADABLE, message)
