"""An open prompt or settings file: its text, and what has been worked out from it so far."""

import asyncio
import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from ablato.app.check import check_prompt
from ablato.app.planning.options import RunOptions
from ablato.app.planning.runs import estimate_run
from ablato.lint import Issue
from ablato.lsp.analysis import Analysis, analyse, analyse_settings
from ablato.lsp.watching import WatchedFiles
from ablato.prompt.compliance import Compliances, logged_compliance
from ablato.prompt.formats.source_code import address_of
from ablato.prompt.literals.expressions import Expression
from ablato.prompt.settings.reading import WORKSPACE_FILE
from ablato.prompt.types import Slot
from ablato.results import Estimate
from ablato.text.spans import Span
from ablato.workspace.addresses import SETTINGS_SUFFIX, is_recording
from ablato.workspace.files import reading_buffers
from ablato.workspace.loading import is_declared_prompt, strings_in

T = TypeVar("T")


class _Latest(Generic[T]):
    """The result of some blocking work, redone off the loop when its key changes.

    One thread at most, however fast the user types: a caller that gives up leaves it running.
    """

    def __init__(self) -> None:
        self._key: Hashable = None
        self._work: asyncio.Task[T] | None = None

    async def get(self, key: Hashable, work: Callable[[], T]) -> T:
        while self._work and not self._work.done() and self._key != key:
            await asyncio.wait([self._work])
        if self._work is None or self._key != key:
            self._key, self._work = key, asyncio.create_task(asyncio.to_thread(work))
        return await asyncio.shield(self._work)


@dataclass
class EditorState:
    """What the editor has, beyond a document itself, that its analysis rests on."""

    model: str | None = None
    buffers: dict[Path, str] = field(default_factory=dict)
    """The text of each open file, saved or not, by its resolved path."""
    parts: set[Path] = field(default_factory=set)
    """Files that a prompt was seen to read, such as its tools. They are no prompts themselves."""


class OpenDocument:
    def __init__(
        self, uri: str, path: Path | None, text: str, version: int, state: EditorState
    ) -> None:
        self._state = state
        self.uri = uri
        self.path = path
        self.is_settings = uri.endswith((SETTINGS_SUFFIX, f"/{WORKSPACE_FILE}"))
        self.is_recording = path is not None and is_recording(path)
        self.is_code = path is not None and address_of(path.name) is not None
        self.file = self
        """The buffer that it is in, for a string in source code."""
        self.span: Span | None = None
        """Of that string."""
        self._strings: dict[str, OpenDocument] = {}
        self._found: _Latest[list[Expression]] = _Latest()
        self.text = text
        self.version = version
        self._watched: WatchedFiles | None = None
        self._generation = 0
        self._last: Analysis | None = None
        """None once something outside the buffer has changed."""
        self._analysis: _Latest[Analysis] = _Latest()
        self._issues: _Latest[list[Issue]] = _Latest()
        self._estimate: _Latest[Estimate] = _Latest()
        self._compliance: _Latest[Compliances] = _Latest()
        self.logged: Compliances = {}
        """As of the last pause in typing, so that hints never wait for the log."""
        self.found: set[tuple[Slot, str]] = set()
        """The segments that the run under way has found to be needed."""

    @property
    def address(self) -> str:
        """What a command names it by."""
        return (
            f"{self.uri}#{self.path.name.partition('::')[2]}"
            if self.span and self.path
            else self.uri
        )

    @property
    def _is_only_a_part(self) -> bool:
        path = self.path
        if not path or self.is_settings or Path(os.path.realpath(path)) not in self._state.parts:
            return False
        return not is_declared_prompt(path)

    async def prompts(self) -> list["OpenDocument"]:
        """Itself, or for source code each string that looks like a prompt or has settings."""
        if not (self.is_code and self.path):
            return [] if self._is_only_a_part else [self]
        path, text, version = self.path, self.text, self.version
        found = await self._found.get((text, self._generation), lambda: strings_in(path, text))
        strings = {}
        for expression in found:
            named = path.with_name(f"{path.name}::{expression.name}")
            string = self._strings.get(expression.name) or OpenDocument(
                self.uri, named, text, version, self._state
            )
            string.file, string.text, string.version = self, text, version
            string.span = expression.start, expression.end
            strings[expression.name] = string
        self._strings = strings
        return list(strings.values())

    def invalidate(self) -> None:
        """Something outside the buffer has changed."""
        for string in self._strings.values():
            string.invalidate()
        self._generation += 1
        self._last = None

    def rests_on(self, file: Path) -> bool:
        read = self._watched.stamps if self._watched else ()
        return any(x.name == file.name for x in read) or any(
            string.rests_on(file) for string in self._strings.values()
        )

    async def is_outdated(self) -> bool:
        """Whether a new run, record or change to the settings has turned up since the analysis."""
        if any([await string.is_outdated() for string in list(self._strings.values())]):
            return True
        known = self._last.watched if self._last else None
        return known is not None and await asyncio.to_thread(known.have_changed)

    async def analysis(self) -> Analysis:
        """Of the text at the time of the call, which is what a request's positions refer to."""
        text, generation = self.text, self._generation
        work = partial(analyse, self.path, text, self._state.model, self._last)
        if self.is_settings:
            work = partial(analyse_settings, self.path, text)
        with reading_buffers(self._state.buffers):
            analysis = await self._analysis.get((text, generation), work)
        if generation == self._generation:
            self._watched, self._last = analysis.watched, analysis
        return analysis

    async def checked(self) -> tuple[Analysis, list[Issue]]:
        """The quick checks come after the analysis, so that hints never wait for them."""
        key = (self.text, self._generation)
        analysis = await self.analysis()
        issues = await self._issues.get(key, lambda: check_prompt(self.path, analysis.prompt))
        return analysis, issues

    async def check_log(self) -> bool:
        """Brings `logged` up to date, and says whether it changed."""
        key = (self.text, self._generation)
        prompt = (await self.analysis()).prompt
        logged = await self._compliance.get(key, lambda: logged_compliance(prompt))
        has_changed, self.logged = logged != self.logged, logged
        return has_changed

    async def estimate(self, path: Path, options: RunOptions) -> Estimate:
        key = (self.text, self._generation, options)
        prompt = (await self.analysis()).prompt
        return await self._estimate.get(key, lambda: estimate_run(path, prompt, options))
