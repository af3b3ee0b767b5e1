"""A workspace's recorded prompts: from the store, or else from the records that are committed."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import count
from pathlib import Path

from ablato.errors import AblatoError, InputError
from ablato.prompt import Prompt, Scenario, Segment
from ablato.prompt.recordings.placing import PlacedPassage, passage_of, scenario_of, with_recording
from ablato.prompt.recordings.types import Written
from ablato.prompt.types import Passage, Traffic
from ablato.results import RunResult
from ablato.store import open_store
from ablato.store.connection import home_folder
from ablato.text.spans import Source
from ablato.text.yaml_scalars import Scalar
from ablato.workspace.addresses import RECORDING, file_key, is_recording
from ablato.workspace.boundary import check_link, refuse_private, resolved, workspace_of
from ablato.workspace.files import read_text, source_at
from ablato.workspace.records import read_record, recorded_prompt
from ablato.workspace.searching import workspace_files


def load_recording(path: Path, bare: Prompt) -> Prompt:
    """`bare` has only its settings. A record that is fresh beats a recording that is not."""
    recording = number = saved = None
    with suppress(InputError):  # The quick checks report a record that cannot be read.
        saved = read_record(path)
    # A record needs no store.
    with suppress(AblatoError) if saved else nullcontext(), open_store() as store:
        recording = store.recordings.get(file_key(path))
        number = store.recordings.id_of(file_key(path))
    from_saved = saved and from_record(path, bare, saved)
    if recording is None:
        if from_saved:
            return from_saved
        raise InputError(f"Nothing is recorded as {path.name}. Run: ablato record -- COMMAND")
    scenarios = _scenarios(home_folder(), file_key(path), number)
    settings = replace(bare.settings, model=recording.model, scenarios=scenarios, drafts=False)
    passages = [passage_of(text, settings.keep) for text in recording.texts]
    prompt = _placed(path, replace(bare, settings=settings), recording.traffic, passages)
    is_outdated = prompt.traffic and prompt.traffic.changed
    return (
        from_saved
        if is_outdated and saved and from_saved and saved.setup == from_saved.setup
        else prompt
    )


def from_record(path: Path, bare: Prompt, run: RunResult) -> Prompt:
    """It has no requests, but is enough to show the verdicts and to guard them."""
    passages: list[PlacedPassage] = [
        (
            Passage(
                Scalar(x.text, 0, len(x.text)),
                x.slot,
                segments=(Segment(x.text, 0, len(x.text), slot=x.slot),),
            ),
            [Written(x.file, x.line, x.text) if x.file else None],
        )
        for x in run.segments
    ]
    settings = replace(bare.settings, model=run.model, scenarios=(), drafts=False)
    return _placed(path, replace(bare.own, settings=settings), Traffic(), passages)


def recordings_in(root: Path) -> list[Path]:
    committed = (recorded_prompt(x) for x in workspace_files(root) if RECORDING in x.name)
    return sorted({*stored_in(root), *(x for x in committed if x and is_recording(x))})


def stored_in(root: Path) -> list[Path]:
    with suppress(AblatoError), open_store() as store:
        return [x for x in map(Path, store.recordings.paths()) if x.is_relative_to(root)]
    return []


def announce(root: Path) -> None:
    """An editor reads this list, to know where its server has something to show."""
    file = home_folder() / "recorded.txt"
    with suppress(OSError, UnicodeError), file.open("a+", encoding="utf-8") as listing:
        listing.seek(0)
        listing.write(f"{root}\n" * (f"{root}\n" not in listing.readlines()))


def recordings_holding(file: Path) -> list[Path]:
    """Those that have text in this file."""
    file = file.resolve()
    return [
        path
        for path in recordings_in(workspace_of(file.parent))
        if any((path.parent / x).resolve() == file for x in {x.file for x in _written_in(path)})
    ]


def recordings_made_by(script: Path) -> list[Path]:
    """Those whose command names this file."""
    key, paths = file_key(script), stored_in(workspace_of(script.resolve().parent))
    with suppress(AblatoError), open_store() as store:
        recordings = {path: store.recordings.get(file_key(path)) for path in paths}
        return [path for path, x in recordings.items() if x and key in x.scripts]
    return []


def name_for(
    home: Path, texts: set[str], known: Mapping[Path, Prompt], taken: Collection[Path]
) -> Path:
    """That of the known recording which these sentences are a version of, else a new one."""

    def likeness(path: Path) -> float:
        prompt = known[path]
        own = {segment.text for segment in prompt.segments if segment.file}
        is_edited = prompt.traffic and prompt.traffic.changed
        return len(texts & own) / max(len(own), 0 if is_edited else len(texts), 1)

    def is_free(path: Path) -> bool:
        """Also where nothing of the earlier one is in any file."""
        return path not in taken and not (
            path in known and any(x.file for x in known[path].segments)
        )

    best = max(sorted(known.keys() - set(taken)), key=likeness, default=None)
    if best and likeness(best) > 1 / 2:
        return best
    return next(
        filter(
            is_free, (home.with_name(home.name + RECORDING + f"-{n}" * (n > 1)) for n in count(1))
        )
    )


def _written_in(path: Path) -> Iterator[Written]:
    with suppress(AblatoError):
        with open_store() as store:
            recording = store.recordings.get(file_key(path))
        if recording:
            yield from (x for text in recording.texts for _, x in text.sentences if x)
        elif run := read_record(path):
            yield from (Written(x.file, x.line, x.text) for x in run.segments if x.file)


def _placed(path: Path, bare: Prompt, traffic: Traffic, passages: list[PlacedPassage]) -> Prompt:
    files = dict.fromkeys(x.file for _, places in passages for x in places if x)
    sources = {file: _source(path.parent, file) for file in files}
    prompt = replace(bare, files=(*bare.files, *(source.name for source in sources.values())))
    return with_recording(prompt, traffic, passages, sources)


def _source(folder: Path, written: str) -> Source:
    """Empty for a file that is gone. A record may name any, so none outside is read."""
    with suppress(InputError):
        file = resolved(folder / written, written)
        if file.is_relative_to(root := workspace_of(folder.resolve())):
            check_link(folder / written)
            refuse_private(file, root, written)
            return replace(source_at(file, read_text(file), folder), path=written)
    return Source(str(folder / written), "", written)


@lru_cache(maxsize=8)  # The editor asks after every keystroke.
def _scenarios(_home: Path, key: str, _number: object) -> tuple[Scenario, ...]:
    with open_store() as store:
        return tuple(
            map(scenario_of, sorted(store.recordings.requests(key), key=lambda x: x.number))
        )
