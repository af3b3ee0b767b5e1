"""Gathers the partials and includes that a template names, and those that they name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ablato.errors import InputError
from ablato.prompt.templates.template import Dialect, Tag
from ablato.text.lines import with_unix_endings
from ablato.text.spans import Problem, Severity, Source

ReadPartial = Callable[[str], Source | None]
"""Finds a file by its relative path, or gives None. Raises InputError if it may not be read."""

_MAX_DEPTH = 20
_MAX_SIZE = 2_000_000
_USE_SIZE = 200


@dataclass(frozen=True, slots=True)
class _Expansion:
    variables: tuple[str, ...] = ()
    size: int = 0


@dataclass(slots=True)
class Partials:
    dialect: Dialect
    read: ReadPartial | None
    texts: dict[str, str] = field(default_factory=dict)
    files: dict[str, Source] = field(default_factory=dict)
    missing: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    _known: dict[str, _Expansion] = field(default_factory=dict)

    def gather(self, tags: Sequence[Tag]) -> tuple[str, ...]:
        """Reads what the tags name. Returns the variables of the whole, in order of first use."""
        return self._expand(tags, None, ()).variables

    def _expand(
        self, tags: Sequence[Tag], file: Source | None, trail: tuple[str, ...]
    ) -> _Expansion:
        variables: dict[str, None] = {}
        size = 0
        for tag in tags:
            variables |= dict.fromkeys(tag.variables)
            if tag.partial is None:
                continue
            inner = self._partial(tag.partial, tag, file, trail)
            if tag.binds is not None:
                variables |= dict.fromkeys(v for v in inner.variables if v not in tag.binds)
            size += inner.size
            if size > _MAX_SIZE:
                self._report(tag, file, "The partials expand to too much text. Use fewer.")
                return _Expansion(tuple(variables))
        return _Expansion(tuple(variables), size)

    def _partial(
        self, name: str, tag: Tag, file: Source | None, trail: tuple[str, ...]
    ) -> _Expansion:
        if name in trail or len(trail) > _MAX_DEPTH:
            fault = "include each other" if name in trail else "are nested too deeply"
            chain = " > ".join((*trail, name))
            self._report(tag, file, f"Partials {fault}: {chain}. Remove one of these tags.")
            return _Expansion()
        if name not in self._known:
            self._known[name] = _Expansion()
            if source := self._source(name, tag, file):
                self.files[name] = source
                self.texts[name] = with_unix_endings(source.text)
                scan = self.dialect.scan(source.text, 0)
                for problem in scan.problems:
                    self._report(problem, source, problem.message, problem.severity)
                inner = self._expand(scan.tags, source, (*trail, name))
                size = inner.size + len(source.text) + _USE_SIZE
                self._known[name] = _Expansion(inner.variables, size)
        return self._known[name]

    def _source(self, name: str, tag: Tag, file: Source | None) -> Source | None:
        path = self.dialect.partial_path(name)
        try:
            source = self.read(path) if self.read else None
        except InputError as error:
            self._report(tag, file, str(error))
            return None
        if source is None and not tag.optional:
            self.missing.append(path)
            if self.read:
                # No error: an application may define the partial in its code.
                self._report(tag, file, missing_message(path), "warning")
        return source

    def _report(
        self, place: Tag | Problem, file: Source | None, message: str, severity: Severity = "error"
    ) -> None:
        self.problems.append(Problem("template", severity, message, place.start, place.end, file))


def missing_message(path: str) -> str:
    return f"A run needs '{path}'. Put it beside the prompt, or in a workspace folder above it."
