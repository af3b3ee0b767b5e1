"""Every check. A new one is a module with a CHECK, named here and in docs/checks.md."""

import json
import re
from dataclasses import replace

from ablato.audit.claude import ClaudeSettings
from ablato.lint.checks import (
    broken_rule,
    contradiction,
    gate,
    repeat,
    secret,
    undefined_variable,
    unenforced_rule,
    unreached_rule,
    unused_variable,
)
from ablato.lint.issue import CheckInput, Companion, Fix, Issue, KnownReplies
from ablato.prompt import Prompt
from ablato.prompt import parse as parse_unchecked
from ablato.prompt.settings.in_prompt import has_settings, with_appended
from ablato.prompt.settings.reading import CUT_TEXT
from ablato.results import RunResult
from ablato.text.secrets import masked
from ablato.text.spans import Problem

CHECKS = (
    secret.CHECK,
    gate.NEEDED_SEGMENT,
    gate.CHANGED_PARTIAL,
    gate.LOST_TWINS,
    gate.ADDED_SEGMENT,
    gate.STALE_RECORD,
    contradiction.CHECK,
    broken_rule.CHECK,
    undefined_variable.MISSING,
    undefined_variable.CHECK,
    unused_variable.CHECK,
    repeat.CHECK,
    unreached_rule.CHECK,
    unenforced_rule.CHECK,
)


def issues_of(
    prompt: Prompt,
    baselines: KnownReplies | None = None,
    recorded: RunResult | None = None,
    claude: ClaudeSettings | None = None,
    companions: tuple[Companion, ...] = (),
) -> list[Issue]:
    """The prompt's own problems, then what the checks find, less what is silenced."""
    ignored, subject = (
        prompt.settings.ignore_checks,
        CheckInput(prompt, baselines, recorded, claude, companions),
    )
    issues = [
        Issue(problem, fix=_quoting_fix(prompt, problem))
        for problem in prompt.problems
        if problem.severity == "error" or problem.code not in ignored
    ]
    issues += [
        issue for check in CHECKS if check.code not in ignored for issue in check.find(subject)
    ]
    return [
        replace(issue, problem=replace(issue.problem, message=masked(issue.problem.message)))
        for issue in {issue.problem: issue for issue in issues}.values()
    ]


def _quoting_fix(prompt: Prompt, problem: Problem) -> Fix | None:
    if problem.code != CUT_TEXT:
        return None
    text, start, end = (problem.file or prompt).text, problem.start, problem.end
    quoted = json.dumps(re.sub(r"\s*[\r\n]\s*", " ", text[start:end]), ensure_ascii=False)
    return Fix("Put the text in quotes", lambda: text[:start] + quoted + text[end:])


def parse(text: str, name: str = "prompt") -> Prompt:
    """Reads no file and never raises: what is wrong is in `problems`, quick checks included."""
    prompt = parse_unchecked(text, name)
    return replace(prompt, problems=tuple(issue.problem for issue in issues_of(prompt)))


def silencing_fix(prompt: Prompt, problem: Problem) -> Fix | None:
    """Only for settings in the prompt's own file."""
    stops_a_run = problem.severity == "error" and problem in prompt.problems
    if stops_a_run or not has_settings(prompt):
        return None
    text = with_appended(prompt, ("ablato", "ignore_checks"), [problem.code])
    return Fix(f"Ignore '{problem.code}' in this prompt", lambda: text) if text else None
