"""Verdicts and the quick checks' problems, as diagnostics."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lsprotocol import types

from ablato.lint import Issue
from ablato.lsp.analysis import Analysis
from ablato.lsp.protocol.workarounds import Server
from ablato.present import markdown, verdicts
from ablato.prompt import Prompt
from ablato.results import SegmentResult
from ablato.text.spans import Location, Severity
from ablato.tracking import TrackedVerdict

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "info": types.DiagnosticSeverity.Information,
    "hint": types.DiagnosticSeverity.Hint,
}
_FORESEEN_BY = {"disobeyed": "broken-rule", "unreached": "unreached-rule"}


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


def findings(analysis: Analysis, issues: Iterable[Issue] = ()) -> list[Notice]:
    segments = analysis.prompt.segments
    # A fresh verdict says more than the quick check that foresaw it.
    told = {
        (_FORESEEN_BY.get(verdict.result.reason or ""), segments[position].start)
        for position, verdict in analysis.verdicts.items()
        if not verdict.stale
    }
    news = (issue for issue in issues if (issue.problem.code, issue.problem.start) not in told)
    return [
        *(_issue_finding(x, analysis.prompt) for x in news),
        *_verdict_findings(analysis.verdicts, analysis.prompt),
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
            _severity(result),
            result.verdict,
            markdown.one_line(f"{verdicts.headline(result)}{stale}: {why}"),
            faded=verdict.removable,
            related=tuple((places[partner], "Its twin") for partner in verdict.partners),
            data={"verdict": result.verdict, "stale": verdict.stale},
        )


def _severity(result: SegmentResult) -> Severity:
    if result.verdict == "harmful" or result.reason == "disobeyed":
        return "warning"
    return "info" if result.verdict in ("ignored", "redundant") else "hint"
