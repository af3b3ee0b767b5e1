"""Which commands to offer, as a lens or as code actions. Only those with something to do."""

import asyncio
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from ablato.app.suggest import has_targets
from ablato.errors import AblatoError
from ablato.lint import Fix, silencing_fix
from ablato.lint.checks import gate
from ablato.lsp import ADD_SCENARIOS, FIX, PRUNE, REWORD, RUN, SAVE, SUGGEST
from ablato.lsp.analysis import Analysis
from ablato.lsp.commands.fix import fixes_for
from ablato.lsp.documents import OpenDocument
from ablato.lsp.session import Session
from ablato.present import markdown, plans
from ablato.present.verdicts import count
from ablato.subjects.removable import lack_of_evidence, tier_of
from ablato.text.replacements import replacements
from ablato.text.spans import Problem
from ablato.tracking import is_stale

_MOST_ISSUES = 10
"""Each fix costs a pass over the text, and a selection may hold thousands."""


async def code_lenses(
    session: Session, document: OpenDocument, file: str | None
) -> list[types.CodeLens]:
    """Above the prompt, or above the first of a recording's segments in this `file`."""
    command, prompt = await next_step(session, document), (await document.analysis()).prompt
    starts = [x.start for x in prompt.segments if x.file == file] if file else document.span
    start = min(starts or [0])
    top = session.server.positions(prompt.text_of(file)[:start]).position(start)
    return [types.CodeLens(range=types.Range(top, top), command=command)] if command else []


async def code_actions(
    session: Session, document: OpenDocument, params: types.CodeActionParams
) -> list[types.Command | types.CodeAction]:
    start, end = session.server.positions(document.text).offsets(params.range)
    is_elsewhere = document.span and (end < document.span[0] or start > document.span[1])
    if is_elsewhere:
        return []
    context = params.context
    # Answering the editor's own probing would put a light bulb on every line.
    is_asked = context.trigger_kind != types.CodeActionTriggerKind.Automatic
    actions: list[types.Command | types.CodeAction] = []
    if not context.only or types.CodeActionKind.QuickFix in context.only:
        actions += await _check_fixes(session, document, params.range)
        if is_asked and not document.is_settings:
            actions += await segment_actions(session, document, params.range)
    # These are no fixes, and must never be among the actions taken on save.
    if is_asked and not (context.only or document.is_settings):
        actions += await prompt_actions(session, document)
    return actions


async def fixes_in_other_file(
    session: Session, params: types.CodeActionParams
) -> list[types.CodeAction]:
    """For a file that is no prompt, but that an open one reads."""
    uri, actions = params.text_document.uri, dict[Problem, types.CodeAction]()
    for document in [x for file in list(session.documents.values()) for x in await file.prompts()]:
        for issue in (await document.checked())[1]:
            problem, fix = issue.problem, issue.fix
            if not (
                fix and problem.file and Path(problem.file.name) == Path(to_fs_path(uri) or "")
            ):
                continue
            positions = session.server.positions(problem.file.text)
            start, end = positions.offsets(params.range)
            is_touched = problem.start <= end and start <= problem.end
            if is_touched and len(actions) < _MOST_ISSUES and (text := fix.fixed_text()):
                edits = positions.edits(replacements(problem.file.text, text))
                actions[problem] = _quick_fix(fix.title, uri, edits)
    return list(actions.values())


def _quick_fix(title: str, uri: str, edits: list[types.TextEdit]) -> types.CodeAction:
    edit = types.WorkspaceEdit(changes={uri: edits})
    return types.CodeAction(title=title, kind=types.CodeActionKind.QuickFix, edit=edit)


async def next_step(session: Session, document: OpenDocument) -> types.Command | None:
    analysis = await document.analysis()
    prompt, runs = (
        analysis.prompt,
        [x for x in analysis.runs if x.method != "command" and not is_stale(x, analysis.prompt)],
    )
    if document.path is None or not prompt.segments:
        return None
    # Whatever stops a run is left for the run to explain.
    title = "Run ablation" + " on the recording" * bool(prompt.traffic)
    errors = [problem for problem in prompt.problems if problem.severity == "error"]
    if errors and errors[0].file:
        title += f" (first mend {markdown.one_line(Path(errors[0].file.name).name)})"
    elif prompt.traffic and prompt.traffic.is_outdated:
        title += " (record it again first)"
    elif not errors:
        if not (prompt.settings.scenarios or prompt.settings.drafts):
            return _command("Add scenarios", ADD_SCENARIOS, document.address)
        with suppress(AblatoError):
            estimate = await document.estimate(document.path, session.options())
            title = "Go on with the partial run" if runs and runs[-1].incomplete else title
            title += "" if prompt.settings.scenarios else " on drafted inputs"
            title += f" ({plans.describe(estimate)})"
    return _command(title, RUN, document.address)


async def prompt_actions(session: Session, document: OpenDocument) -> list[types.Command]:
    first = await next_step(session, document)
    if first is None:
        return []
    analysis = await document.analysis()
    actions = [first, *_prunings(analysis, document.address)]
    has_scenarios = bool(analysis.prompt.settings.scenarios)
    if first.command == RUN and not has_scenarios:
        actions.append(_command("Add scenarios", ADD_SCENARIOS, document.address))
    if not has_scenarios or has_targets(analysis.prompt, analysis.verdicts):
        actions.append(_command("Suggest scenarios…", SUGGEST, document.address))
    return actions


async def segment_actions(
    session: Session, document: OpenDocument, selection: types.Range
) -> list[types.CodeAction]:
    """Each is a command: its edit may be in another file, and is worked out only if chosen."""
    version, analysis = document.version, await document.analysis()
    positions = session.server.positions(analysis.prompt.text)
    touched = analysis.prompt.segments_touched(*positions.offsets(selection))
    if document.path is None or len(touched) != 1:
        return []
    (position,) = touched
    actions = []
    for fix in await asyncio.to_thread(fixes_for, document.path, analysis, position):
        title = markdown.one_line(fix.title)
        choice = {"version": version, "segment": position, "title": fix.title}
        command = _command(title, FIX, document.address, choice)
        actions.append(
            types.CodeAction(title=title, kind=types.CodeActionKind.QuickFix, command=command)
        )
    if (verdict := analysis.verdicts.get(position)) and verdict.invites_rewording:
        title, start = "Try other wordings…", analysis.prompt.segments[position].start
        command = _command(title, REWORD, document.address, positions.position(start))
        actions.append(types.CodeAction(title, types.CodeActionKind.QuickFix, command=command))
    return actions


def _prunings(analysis: Analysis, uri: str) -> list[types.Command]:
    faded = sum(verdict.removable for verdict in analysis.verdicts.values())
    wanted = Counter(
        tier_of(verdict.result, analysis.prompt, position)
        for position, verdict in analysis.verdicts.items()
        if not (
            verdict.stale
            or lack_of_evidence(verdict.run)
            or analysis.prompt.segments[position].kept
        )
    )
    plain = [_command(f"Prune {count(faded, 'faded segment')}…", PRUNE, uri)] if faded else []
    return plain + [
        _command(f"Prune, and remove {count(number, f'{kind} segment')}…", PRUNE, uri, [kind])
        for kind, number in wanted.items()
        if kind not in (None, "guard")
    ]


def _command(title: str, name: str, *arguments: object) -> types.Command:
    return types.Command(title=title, command=name, arguments=list(arguments))


async def _check_fixes(
    session: Session, document: OpenDocument, selection: types.Range
) -> list[types.CodeAction]:
    """The fixes of the quick checks, as the smallest edits that make each."""
    analysis, issues = await document.checked()
    prompt, positions = analysis.prompt, session.server.positions(analysis.prompt.text)
    start, end = positions.offsets(selection)
    touched = [
        issue
        for issue in issues
        if issue.problem.file is None and issue.problem.start <= end and start <= issue.problem.end
    ][:_MOST_ISSUES]

    def worked_out(fixes: Iterable[Fix | None]) -> list[types.CodeAction]:
        texts = dict.fromkeys((fix.title, fix.fixed_text()) for fix in fixes if fix)
        return [
            _quick_fix(title, document.uri, positions.edits(replacements(prompt.text, text)))
            for title, text in texts
            if text is not None
        ]

    actions = await asyncio.to_thread(worked_out, (issue.fix for issue in touched))
    if any(issue.problem.code in gate.CODES for issue in touched):
        command = _command("Measure, and accept the change", SAVE, document.address)
        accept = types.CodeAction(command.title, types.CodeActionKind.QuickFix, command=command)
        actions.append(accept)
    silencing = (silencing_fix(prompt, issue.problem) for issue in touched)
    return actions + await asyncio.to_thread(worked_out, silencing)
