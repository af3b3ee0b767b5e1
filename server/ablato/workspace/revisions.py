"""Reads a prompt as it stood in a git revision."""

import subprocess
from collections.abc import Collection
from dataclasses import dataclass, replace
from os.path import normpath
from pathlib import Path
from tempfile import TemporaryDirectory

from ablato.errors import InputError, SetupError
from ablato.prompt import Files, Prompt, parse_with_files
from ablato.prompt.scenarios.logs import Log
from ablato.prompt.settings.reading import WORKSPACE_FILE
from ablato.text.spans import MOST_CHARACTERS, Source
from ablato.workspace.addresses import file_of
from ablato.workspace.boundary import refuse_private, workspace_of
from ablato.workspace.files import read_text, source_at
from ablato.workspace.loading import load_prompt, named_source, settings_key, settings_path


def prompt_at(revision: str, path: Path, name: str) -> Prompt:
    """With that revision's partials, settings and tools, and today's scenario files."""
    address, path = path, file_of(path).resolve()
    commit = _Commit.named(revision, path.parent)
    source = commit.file(path)
    if source is None:
        raise InputError(
            f"{path.name} is no file in {revision}. Name a revision that has it, or two files."
        )
    # Its imports are those of today's files, as they stood then.
    today = load_prompt(address)
    paths = (x.file for x in today.attachments if x.file and x.slot[0] == "import")
    imports = list(filter(None, (commit.file(Path(normpath(path.parent / x))) for x in paths)))
    settings = commit.file(settings_path(path))
    shared = commit.file(workspace_of(path.parent) / WORKSPACE_FILE)

    def read_named(written: str, variables: Collection[str] | None) -> Source | Log:
        found = commit.partial(written) if variables is None else None
        # A file's format is told by the end of its name.
        return (
            replace(found, name=written) if found else named_source(path.parent, written, variables)
        )

    key, _ = settings_key(address, source.text, settings)
    files = Files(settings, shared, imports, read_named, commit.partial, key)
    return parse_with_files(source.text, name, files)


@dataclass(frozen=True)
class _Commit:
    revision: str
    hash: str
    folder: Path

    @classmethod
    def named(cls, revision: str, folder: Path) -> "_Commit":
        # From here on git sees only the hash, so nothing that was typed can pass for an option.
        if revision.startswith("-"):
            raise InputError(f"'{revision}' is no revision. Name a branch, a tag or a commit.")
        found = _git(folder, "rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")
        if not (found := found.strip()).isalnum():
            raise InputError(f"git knows no revision '{revision}'. Check it, or fetch it first.")
        return cls(revision, found.decode(), folder)

    def partial(self, written: str) -> Source | None:
        """Sought as in the working tree: beside the prompt, then in each folder above it."""
        workspace = workspace_of(self.folder)
        for parent in (self.folder, *self.folder.parents):
            path = Path(normpath(parent / written))
            if not (parent.is_relative_to(workspace) and path.is_relative_to(workspace)):
                return None
            refuse_private(path, self.folder, written)
            if source := self.file(path):
                return source
        return None

    def file(self, path: Path) -> Source | None:
        entry = _git(self.folder, "ls-tree", "--long", self.hash, "--", str(path)).split()
        if not entry or not entry[0].startswith(b"100"):  # A link or a folder has another mode.
            return None
        name = f"{path.name} in {self.revision}"
        unreadable = InputError(f"{name} is too long, or is not text. Name another revision.")
        if int(entry[3]) > 4 * MOST_CHARACTERS:
            raise unreadable
        with TemporaryDirectory() as scratch:
            copy = Path(scratch, "copy")  # So that its encoding is found as any file's is.
            copy.write_bytes(_git(self.folder, "cat-file", "blob", entry[2].decode()))
            try:
                return replace(source_at(path, read_text(copy), self.folder), name=name)
            except InputError as error:
                raise unreadable from error


def _git(folder: Path, *arguments: str) -> bytes:
    """Empty where git quietly finds nothing."""
    command = ["git", "--literal-pathspecs", "-C", str(folder), *arguments]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    except OSError as error:
        raise SetupError("--rev needs git. Install it, or compare two files.") from error
    if done.returncode and done.stderr.strip():
        said = done.stderr.decode(errors="replace").strip().splitlines()[0]
        raise InputError(f"git failed in {folder} ({said}). Fix that, or compare two files.")
    return b"" if done.returncode else done.stdout
