"""Audits a folder: its agents' instructions, their verdicts, and the mechanisms beside them."""

import posixpath
import re
from pathlib import Path

from ablato.audit.assessment import Audit, assess
from ablato.audit.parts import FilePlace
from ablato.audit.repository import read_repository
from ablato.errors import AblatoError, InputError
from ablato.prompt import Prompt
from ablato.prompt.formats import format_of
from ablato.tracking import track
from ablato.workspace.discovery import files_under
from ablato.workspace.history import known_runs
from ablato.workspace.loading import load_prompt
from ablato.workspace.repository import RepositoryFiles

_RULE_FILE = re.compile(r"(^|/)\.(windsurfrules|clinerules(/.+\.md)?|\w+/rules/.+\.md)$")
_IMPORT = re.compile(r"(?<!\S)@([\w./-]{1,200}\.md)\b")


def audit_folder(folder: Path) -> Audit:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name the root of a repository.")
    files = RepositoryFiles(folder)
    instructions = _instructions(files)
    ignored = {name: _ignored(files, name, prompt) for name, prompt in instructions.items()}
    assessments = assess(read_repository(files, instructions), ignored)
    return Audit(tuple(instructions), tuple(assessments), tuple(sorted(files.problems.items())))


def _instructions(files: RepositoryFiles) -> dict[str, Prompt]:
    """With those that they import, as `@docs/rules.md` does. A file and its links count once."""

    def name_of(path: Path | str) -> str:
        return Path(path).relative_to(files.root).as_posix()

    def closed_folder(error: OSError) -> None:
        files.report(
            FilePlace(name_of(error.filename), 1), f"{error.strerror}. Check access to it."
        )

    paths = sorted(files_under(files.root, closed_folder), key=Path.is_symlink)
    names = [x for x in map(name_of, paths) if format_of(x).is_for_agent or _RULE_FILE.search(x)]
    prompts, seen = {}, set()
    for name in names:  # Grows as imports are found.
        path = files.root / name
        if (text := files.text(name)) is not None and path.resolve() not in seen:
            seen.add(path.resolve())
            prompts[name] = load_prompt(path, text).own
            imports = (posixpath.join(posixpath.dirname(name), x) for x in _IMPORT.findall(text))
            names += map(posixpath.normpath, imports)
    return prompts


def _ignored(files: RepositoryFiles, name: str, prompt: Prompt) -> set[int]:
    try:
        verdicts = track(known_runs(files.root / name, prompt), prompt)
    except AblatoError as error:
        files.report(FilePlace(name, 1), f"Its verdicts were not read. {error}")
        return set()
    return {
        position for position, verdict in verdicts.items() if verdict.result.verdict == "ignored"
    }
