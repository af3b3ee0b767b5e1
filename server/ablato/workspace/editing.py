"""Takes an edit of a prompt to the files that hold its text."""

import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from ablato.errors import InputError
from ablato.prompt import Prompt
from ablato.prompt.editing import Texts
from ablato.prompt.formats.source_code import address_of
from ablato.prompt.types import Slot
from ablato.workspace.addresses import file_of
from ablato.workspace.boundary import workspace_of
from ablato.workspace.discovery import prompt_files
from ablato.workspace.files import FileEdit, read_text, require_writable, write_text
from ablato.workspace.loading import listed_files, load_prompt, prompts_in
from ablato.workspace.recordings import recordings_in
from ablato.workspace.searching import workspace_texts

_MOST_PROMPTS = 2000
_BY_HAND = "If neither needs it, remove it by hand."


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
    if prompt.traffic:
        return _in_other_recordings(path, prompt)
    users = _other_prompts(path, prompt) if prompt.sources else {}
    mentions = _mentions(path, prompt)
    found = {}
    for position, segment in enumerate(prompt.segments):
        if user := users.get(segment.file or "") or mentions.get(segment.slot):
            name = segment.file or segment.slot[1]
            found[position] = f"{user} also uses {name}. {_BY_HAND}"
    return found


def _in_other_recordings(path: Path, prompt: Prompt) -> dict[int, str]:
    others = (x for x in recordings_in(workspace_of(path.parent.resolve())) if x != path.resolve())
    users = {
        (other.sources[x.file].name, x.start): other.name
        for other in map(load_prompt, others)
        for x in other.segments
        if x.file
    }
    return {
        position: f"{user} also sends it. {_BY_HAND}"
        for position, x in enumerate(prompt.segments)
        if x.file and (user := users.get((prompt.sources[x.file].name, x.start)))
    }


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


def _mentions(path: Path, prompt: Prompt) -> dict[Slot, str]:
    """For each of its constants and partials, any other file that names it, prompt or not."""
    patterns, users = dict[Slot, str](), dict[Slot, str]()
    for slot in (passage.slot for passage in prompt.attachments):
        if slot[0] == "partial":
            name = re.escape(slot[1].rpartition("/")[2])
            patterns[slot] = rf"\{{(?:\{{~?#?>|%[-+]?\s*include)[^{{}}]*?(?<![\w-]){name}(?![\w-])"
        elif slot[0] == "constant":
            name = rf"(?<![\w$]){re.escape(slot[1].rpartition('.')[2])}(?![\w$])"
            patterns[slot] = rf"(?s)\A(?=.*\b{re.escape(file_of(path).stem)}\b).*{name}"
            # It stands once where it is given its value, and once where this string adds it.
            if len(re.findall(name, prompt.text)) > 2:
                users[slot] = "Other code"
    own = {x.resolve() for x in (file_of(path), *map(Path, prompt.files))}
    root = workspace_of(path.parent.resolve())
    words = (re.findall(r"\w+", slot[1], re.ASCII)[-1:] for slot in patterns)
    names = re.compile("|".join(map("".join, words)).encode())
    for file, text in workspace_texts(root, names.search) if patterns else ():
        users |= {
            slot: file.name
            for slot, pattern in patterns.items()
            if (slot[0] == "partial" or address_of(file.name))
            and file not in own
            and re.search(pattern, text)
        }
    return users
