"""A problem with its place spelt out, as terminals and scripts want it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from posixpath import join, normpath

from ablato.lint import Issue, issues_of
from ablato.present.markdown import printable
from ablato.prompt import Prompt
from ablato.text.lines import LineIndex
from ablato.text.spans import Severity, Source

_MESSAGE_ESCAPES = {ord("%"): "%25", ord("\n"): "%0A"}
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | {ord(":"): "%3A", ord(","): "%2C"}


@dataclass(frozen=True)
class Finding:
    file: str
    line: int
    column: int
    severity: Severity
    code: str
    message: str


def findings_of(path: str, prompt: Prompt, issues: Iterable[Issue] | None = None) -> list[Finding]:
    """In the order of the text, the prompt's own first. By default, with no stored replies."""
    lines_of = cache(LineIndex)
    findings = []
    for problem in (issue.problem for issue in (issues_of(prompt) if issues is None else issues)):
        lines = lines_of(problem.file.text if problem.file else prompt.text)
        place = lines.line(problem.start), lines.column(problem.start)
        file = _shown_path(path, problem.file) if problem.file else path
        findings.append(Finding(file, *place, problem.severity, problem.code, problem.message))
    return sorted(
        findings,
        key=lambda finding: (finding.file != path, finding.file, finding.line, finding.column),
    )


def _shown_path(prompt: str, file: Source) -> str:
    """The way to it from where the user named the prompt."""
    return normpath(join(prompt.replace("\\", "/"), "..", file.path)) if file.path else file.name


def github_annotation(finding: Finding) -> str:
    """A workflow command, which no file name or message can break out of."""
    level = finding.severity if finding.severity in ("error", "warning") else "notice"
    file = printable(finding.file).translate(_PROPERTY_ESCAPES)
    message = printable(finding.message).translate(_MESSAGE_ESCAPES)
    place = f"file={file},line={finding.line},col={finding.column}"
    return f"::{level} {place},title={finding.code}::{message}"
