"""What is known of one version of a document. Working it out blocks: do it off the loop."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

from ablato.app.planning.options import model_in_force
from ablato.errors import AblatoError
from ablato.lsp.watching import WatchedFiles, load_and_watch
from ablato.prompt import Files, Prompt, Scenario, Settings, parse, parse_with_files
from ablato.results import RunResult
from ablato.text.spans import Source
from ablato.tracking import TrackedVerdict, track
from ablato.workspace.addresses import is_recording
from ablato.workspace.history import known_runs
from ablato.workspace.loading import load_prompt, load_with_settings

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Analysis:
    prompt: Prompt
    verdicts: Mapping[int, TrackedVerdict] = field(default_factory=dict)
    """By position in `Prompt.segments`."""
    watched: WatchedFiles | None = None
    """None for a buffer that is no file, which has no settings file and no runs."""
    runs: Sequence[RunResult] = ()

    def scenario_named(self, name: str) -> Scenario | None:
        """One of the user's, or one that a run drafted."""
        drafts = (Scenario(*x) for run in self.runs for each in run.drafted for x in each.inputs)
        return next(
            (x for x in chain(self.prompt.settings.scenarios, drafts) if x.name == name), None
        )

    @property
    def file_uris(self) -> dict[str, str]:
        """Of the files that the prompt reads, by name."""
        return {Path(file).name: Path(file).absolute().as_uri() for file in self.prompt.files}


def analyse(
    path: Path | None, text: str, model: str | None = None, earlier: Analysis | None = None
) -> Analysis:
    """`model` serves a prompt that names none. `earlier` is given if only the text has changed."""
    if path is None:
        return Analysis(parse(text, "untitled.prompt"))
    try:
        return _analysis_of(path, text, model, earlier)
    except AblatoError:
        if not is_recording(path):
            raise
        freed, watched = load_and_watch(path, lambda: Prompt("", path.name))
        return Analysis(freed, watched=watched)


def _analysis_of(path: Path, text: str, model: str | None, earlier: Analysis | None) -> Analysis:
    if earlier and (prompt := load_prompt(path, text)).files == earlier.prompt.files:
        watched, runs = earlier.watched, earlier.runs
    else:
        prompt, watched = load_and_watch(path, lambda: load_prompt(path, text))
        runs = _known_runs(path, prompt)
    verdicts = track(runs, prompt, model_in_force(path, prompt, model)) if runs else {}
    return Analysis(prompt, verdicts, watched, runs)


def analyse_settings(path: Path | None, text: str) -> Analysis:
    """A settings file is shown as a prompt with no segments: all it has is its problems."""
    buffer = Source(str(path or "untitled"), text)
    if path is None:
        owner, watched = parse_with_files("", "untitled", Files(buffer)), None
    else:
        owner, watched = load_and_watch(path, lambda: load_with_settings(buffer))
    problems = tuple(
        replace(problem, file=None) for problem in owner.problems if problem.file == buffer
    )
    settings = Settings(ignore_checks=owner.settings.ignore_checks)
    shown = Prompt(text, buffer.name, problems=problems, settings=settings)
    return Analysis(shown, watched=watched)


def _known_runs(path: Path, prompt: Prompt) -> list[RunResult]:
    """Hints and problems work without a store; a run will say what is wrong with it."""
    try:
        return known_runs(path, prompt)
    except AblatoError as error:
        logger.warning("%s", error)
        return []
