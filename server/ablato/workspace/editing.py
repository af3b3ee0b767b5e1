"""Takes an edit of a prompt to the files that hold its text."""

import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ablato.errors import InputError
from ablato.prompt import Prompt
from ablato.prompt.editing import Texts
from ablato.workspace.addresses import file_of
from ablato.workspace.discovery import prompt_files
from ablato.workspace.files import FileEdit, read_text, require_writable, write_text
from ablato.workspace.loading import listed_files, load_prompt, prompts_in

_MOST_PROMPTS = 2000


def file_edits(path: Path, prompt: Prompt, texts: Texts) -> list[FileEdit]:
    """One for each file that changes. That of the prompt's own file keeps its `path`."""
    return [
        FileEdit(Path(prompt.sources[file].name) if file else path, prompt.text_of(file), text)
        for file, text in texts.items()
        if text != prompt.text_of(file)
    ]


def require_all_writable(path: Path, prompt: Prompt) -> None:
    """Asked before a job spends anything."""
    for file in (file_of(path), *(Path(source.name) for source in prompt.sources.values())):
        require_writable(file)


def write_changes(edits: list[FileEdit]) -> None:
    """Changes no file unless all are as they were read."""
    for edit in edits:
        require_writable(file_of(edit.path))
        if read_text(file_of(edit.path)) != edit.before:
            raise InputError(f"{edit.path} changed meanwhile, so it was left as it is. Try again.")
    for edit in edits:
        write_text(file_of(edit.path), edit.after)


def shared_segments(path: Path, prompt: Prompt) -> dict[int, str]:
    """Those that something else uses too, by position, each with why it must therefore stay."""
    users = _other_prompts(path, prompt) if prompt.sources else {}
    found = {}
    for position, segment in enumerate(prompt.segments):
        if segment.file in users and segment.file:
            found[position] = f"{users[segment.file]} also uses {segment.file}."
        elif segment.slot[:1] == ("constant",) and _is_read_elsewhere(prompt, segment.slot[1]):
            found[position] = f"Other code also uses {segment.slot[1]}."
    return {x: f"{why} Measure that too, then edit it by hand." for x, why in found.items()}


def _other_prompts(path: Path, prompt: Prompt) -> dict[str, str]:
    """For each of its files that another prompt of the workspace reads, that prompt's name."""
    own = {Path(source.name).resolve(): file for file, source in prompt.sources.items()}
    root, listed = listed_files(path.parent)
    users: dict[str, str] = {}
    for file in islice(prompt_files(root, lambda _error: None, root, listed), _MOST_PROMPTS):
        with suppress(InputError):
            for other in prompts_in(file):
                if other.resolve() not in (path.resolve(), *own):
                    read = {Path(x.name).resolve() for x in load_prompt(other).sources.values()}
                    users |= {own[x]: other.name for x in read & own.keys()}
    return users


def _is_read_elsewhere(prompt: Prompt, code: str) -> bool:
    """Its name stands once where it is given its value, and once where this string adds it."""
    name = re.escape(code.rpartition(".")[2])
    is_exported = re.search(rf"\bexport \w+ {name}\b", prompt.text)
    return bool(is_exported) or len(re.findall(rf"(?<![\w$]){name}(?![\w$])", prompt.text)) > 2
