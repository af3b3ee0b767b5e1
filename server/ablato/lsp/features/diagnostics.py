"""Verdicts and the quick checks' problems, as diagnostics."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lsprotocol import types

from ablato.lint import Issue
from ablato.lsp.analysis import Analysis
from ablato.lsp.protocol.workarounds import Server
from ablato.present import markdown, verdicts
from ablato.present.status import Status, status_of
from ablato.prompt import Prompt
from ablato.prompt.types import Slot
from ablato.text.spans import Location, Severity
from ablato.text.yaml_document import as_mapping
from ablato.tracking import TrackedVerdict

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
    "hint": types.DiagnosticSeverity.Hint,
}
_SEVERITY_OF: dict[Status, Severity] = {"broken": "warning", "can go": "info"}
_FORESEEN_BY = {
    "disobeyed": ("broken-rule", "contradiction"),
    "harmful": ("broken-rule", "contradiction"),
    "unreached": ("unreached-rule",),
    "redundant": ("repeat",),
    "ignored": ("repeat",),
}
_FOUND_SO_FAR = "needed: found by the run that is under way"


@dataclass(frozen=True)
class OtherFile:
    path: Path
    text: str


@dataclass(frozen=True)
class FileRange:
    start: int
    end: int
    file: OtherFile | None = None
    """None for the prompt itself."""


@dataclass(frozen=True)
class Notice:
    place: FileRange
    severity: Severity
    code: str
    message: str
    faded: bool = False
    related: tuple[tuple[FileRange, str], ...] = ()
    data: dict[str, object] | None = None


def findings(
    analysis: Analysis, issues: Iterable[Issue] = (), found: Collection[tuple[Slot, str]] = ()
) -> list[Notice]:
    """`found` is what a run under way has shown to be needed."""
    prompt, segments = analysis.prompt, analysis.prompt.segments
    early = {at for at, x in enumerate(segments) if (x.slot, x.text) in found and x.line}
    tracked = {at: verdict for at, verdict in analysis.verdicts.items() if at not in early}
    # A fresh verdict says more than the quick checks that foresaw it.
    told = {
        (code, segments[position].file, segments[position].start)
        for position, verdict in tracked.items()
        for name in (verdict.result.verdict, verdict.result.reason or "")
        for code in _FORESEEN_BY.get(name, ()) * (not verdict.stale)
    }

    def is_news(issue: Issue) -> bool:
        problem = issue.problem
        own = (problem.file.path if problem.file else None, problem.start)
        places = (own, *((there.file, there.start) for there, _ in issue.related))
        return problem.severity == "error" or told.isdisjoint((problem.code, *x) for x in places)

    so_far = {"verdict": None, "status": "needed", "stale": False, "partial": True}
    return [
        *(_issue_finding(x, prompt) for x in filter(is_news, issues)),
        *_verdict_findings(tracked, prompt),
        *(
            Notice(
                _place(prompt, segments[at].location),
                "hint",
                "needed",
                _FOUND_SO_FAR,
                data=dict(so_far),
            )
            for at in sorted(early)
        ),
    ]


def merged(diagnostics: Iterable[types.Diagnostic]) -> list[types.Diagnostic]:
    """Of several prompts that share a file. What one of them needs is not offered for a cut."""
    distinct = {(str(x.range), x.code, x.message): x for x in diagnostics}.values()
    statuses = [(x, as_mapping(x.data).get("status")) for x in distinct]
    needed = {str(x.range) for x, status in statuses if status == "needed"}
    return [
        x
        for x, status in statuses
        if status in (None, "needed", "broken") or str(x.range) not in needed
    ]


def by_file(
    server: Server, uri: str, text: str, findings: Iterable[Notice]
) -> dict[str, list[types.Diagnostic]]:
    """By the URI that each belongs to."""
    positions = cache(server.positions)

    def locate(place: FileRange) -> types.Location:
        file = place.file
        return types.Location(
            uri=file.path.as_uri() if file else uri,
            range=positions(file.text if file else text).range(place.start, place.end),
        )

    by_uri = defaultdict(list)
    for finding in findings:
        location = locate(finding.place)
        related = [
            types.DiagnosticRelatedInformation(location=locate(place), message=message)
            for place, message in finding.related
        ]
        by_uri[location.uri].append(
            types.Diagnostic(
                range=location.range,
                message=finding.message,
                severity=_SEVERITIES[finding.severity],
                code=finding.code,
                source="ablato",
                tags=[types.DiagnosticTag.Unnecessary] if finding.faded else None,
                related_information=related or None,
                data=finding.data,
            )
        )
    return by_uri


def _issue_finding(issue: Issue, prompt: Prompt) -> Notice:
    problem = issue.problem
    file = (
        OtherFile(Path(problem.file.name).absolute(), problem.file.text) if problem.file else None
    )
    place, message = (
        FileRange(problem.start, problem.end, file),
        markdown.printable(problem.message),
    )
    related = tuple((_place(prompt, there), note) for there, note in issue.related)
    return Notice(place, problem.severity, problem.code, message, related=related)


def _place(prompt: Prompt, location: Location) -> FileRange:
    source = prompt.source_of(location.file)
    file = OtherFile(Path(source.name).absolute(), source.text) if source else None
    return FileRange(location.start, location.end, file)


def _verdict_findings(tracked: Mapping[int, TrackedVerdict], prompt: Prompt) -> Iterator[Notice]:
    places = [_place(prompt, segment.location) for segment in prompt.segments]
    for position, verdict in ((x, y) for x, y in tracked.items() if prompt.segments[x].line):
        result = verdict.result
        why = verdicts.why(result, verdict.run, verdict.twins_in(prompt))
        stale = " (stale)" if verdict.stale else ""
        yield Notice(
            places[position],
            _SEVERITY_OF.get(status := status_of(verdict), "hint"),
            result.verdict,
            markdown.one_line(f"{verdicts.headline(result)}{stale}: {why}"),
            faded=verdict.removable,
            related=tuple((places[partner], "Its twin") for partner in verdict.partners),
            data={
                "verdict": result.verdict,
                "status": status,
                "stale": verdict.stale,
                "partial": bool(verdict.run.incomplete),
            },
        )
