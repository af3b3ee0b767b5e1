"""What can be cut in a workspace: its prompts, and the lines of each by what to do."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ablato.chat import estimate_tokens
from ablato.errors import AblatoError
from ablato.models.prices import price_of
from ablato.models.providers import resolve_model
from ablato.present.status import Status, status_of
from ablato.prompt import Prompt
from ablato.prompt.passages import wordings
from ablato.subjects.reach import is_guard
from ablato.text.secrets import masked
from ablato.text.spans import Location
from ablato.tracking import TrackedVerdict
from ablato.workspace.addresses import file_of, is_recording
from ablato.workspace.discovery import prompt_files
from ablato.workspace.history import measured_in
from ablato.workspace.loading import listed_files, prompts_in
from ablato.workspace.recordings import recordings_in

_MOST_FILES = 500


@dataclass(frozen=True)
class Row:
    position: int
    text: str
    location: Location
    status: Status
    verdict: str | None
    tokens: int
    is_guard: bool
    may_go: bool
    """Whether the user may choose it for a cut."""
    is_suggested: bool


def prompts_of(root: Path) -> list[Path]:
    """Those that a name, a settings file, a record or a run marks as one. Recordings come first."""
    files = islice(prompt_files(root, lambda _error: None, *listed_files(root)), _MOST_FILES)
    found = set[Path]()
    for file in (
        x for x in (*files, *measured_in(root)) if file_of(x).is_file() and not is_recording(x)
    ):
        with suppress(AblatoError):
            found.update(prompts_in(file))
    return [*recordings_in(root), *sorted(found)]


def rows_of(prompt: Prompt, verdicts: Mapping[int, TrackedVerdict]) -> Iterable[Row]:
    for position, (segment, text) in enumerate(zip(prompt.segments, wordings(prompt), strict=True)):
        verdict, guards = verdicts.get(position), is_guard(prompt, position)
        status = status_of(verdict) if verdict else "untested"
        may_go = bool(verdict and segment.line) and status != "needed" and not segment.kept
        is_clear = bool(verdict and not verdict.stale and (verdict.removable or status == "unused"))
        name = verdict.result.verdict if verdict else None
        yield Row(
            *(position, masked(text), segment.location, status, name, estimate_tokens(text)),
            *(guards, may_go, may_go and is_clear and not guards),
        )


def dollars_a_token(model: str | None, given: tuple[float, float] | None) -> float | None:
    """Of input, uncached. None where the price is unknown."""
    with suppress(AblatoError):
        if price := price_of(resolve_model(model or ""), given):
            return price.cost(1000, 0) / 1000
    return None
