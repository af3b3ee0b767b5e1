"""The commands: reads their arguments, and shows their failures."""

import asyncio
import logging
from typing import Any, get_args

from lsprotocol import types

from ablato import lsp
from ablato.app.planning.options import model_in_force
from ablato.app.report import report_html
from ablato.errors import AblatoError, InputError
from ablato.lsp import FIX, PRUNE, REPLIES, REWORD, RUN
from ablato.lsp.commands import fix, overview, prune, queries, run, scenarios
from ablato.lsp.commands.call import Call
from ablato.lsp.commands.messages import tell_with_button
from ablato.lsp.commands.reword import reword_segment
from ablato.lsp.session import Session, View
from ablato.subjects.removable import Wanted
from ablato.workspace.files import reading_buffers

logger = logging.getLogger(__name__)
_SECOND_ARGUMENTS = {
    RUN: ", and optionally a range",
    PRUNE: f", and optionally a list of any of {', '.join(get_args(Wanted))}",
    FIX: " and what its code action gives",
    REPLIES: " and a position",
    REWORD: " and a position",
}


class Commands:
    def __init__(self, session: Session) -> None:
        self._session = session

    async def perform(self, params: types.ExecuteCommandParams) -> object:
        try:
            if params.command == lsp.PROMPTS:
                return await overview.prompts(self._session)
            uri, *rest = params.arguments or [None]
            call = await self._call(params, uri, rest)
            with reading_buffers(self._session.state.buffers):
                return await self._dispatch(params.command, call, rest)
        except AblatoError as error:
            if (
                params.command == lsp.LINES
            ):  # A panel asks by itself, also of a prompt that is gone.
                return None
            tell_with_button(self._session, str(error), types.MessageType.Error, error.cure, params)
        except Exception:
            logger.exception("%s failed", params.command)
            message = "Ablato met an unexpected error. The language server's log has the details."
            self._session.tell(message, types.MessageType.Error)
        return None

    async def _call(self, params: types.ExecuteCommandParams, uri: object, rest: list[Any]) -> Call:
        """`uri` is a prompt's own address, or that of a file in which some show."""
        session = self._session
        if not isinstance(uri, str):
            raise misuse(params.command)
        file = session.documents.get(uri) or await session.document_at(uri.partition("#")[0])
        if file is None or file.is_settings:
            raise misuse(params.command)
        views = await session.views(file.uri, file)
        if name := uri.partition("#")[2]:
            views = [(x, None) for x in await file.prompts() if x.address.endswith(f"#{name}")]
        elif rest and isinstance(rest[0], dict) and rest[0].keys() & {"start", "line"}:
            place = read_position(params.command, rest[0].get("start", rest[0]))
            views = await _at(views, session.server.positions(file.text).offset(place))
        else:
            views = [view for view in views if view[1] is None] or views
        if len(views) != 1:
            many = "Put the cursor in the prompt that you mean."
            raise InputError(
                many if views else "No prompt was found here. `ablato record` finds any."
            )
        [(document, part)] = views
        if document.path is None:
            raise InputError("Save the prompt to a file first.")
        if document.is_recording and params.command in (REWORD, lsp.SUGGEST, lsp.ADD_SCENARIOS):
            raise InputError(
                "A recording takes no new inputs or wordings. Edit the app, and record it."
            )
        return Call(session, document, document.path, document.text, params, part)

    async def _dispatch(self, command: str, call: Call, arguments: list[object]) -> object:
        match command, arguments:
            case lsp.RUN, [] | [None]:
                await run.run(call, None)
            case lsp.RUN, [selection]:
                await run.run(call, read_range(command, selection))
            case lsp.SAVE, []:
                await run.run_and_save(call)
            case lsp.PRUNE, [] | [_]:
                await prune.prune_prompt(call, *read_choice(command, next(iter(arguments), None)))
            case lsp.REWORD, [position]:
                await reword_segment(call, read_position(command, position))
            case lsp.SUGGEST, []:
                await scenarios.add_suggestions(call)
            case lsp.ADD_SCENARIOS, []:
                await scenarios.add_starters(call)
            case lsp.FIX, [{"version": int(version), "segment": int(segment), "title": str(title)}]:
                await fix.fix_segment(call, version, segment, title)
            case _:
                return await self._answer(command, call, arguments)
        return None

    async def _answer(self, command: str, call: Call, arguments: list[object]) -> object:
        match command, arguments:
            case lsp.NEEDS, []:
                options = self._session.options()
                return await asyncio.to_thread(queries.needs, await call.load(), options)
            case lsp.FILES, []:
                return queries.files(await call.load())
            case lsp.PREVIEW, []:
                return await asyncio.to_thread(queries.preview, await call.load())
            case lsp.REPORT, []:
                prompt = await call.load()
                model = model_in_force(call.path, prompt, self._session.state.model)
                return await asyncio.to_thread(report_html, call.path, prompt, model)
            case lsp.REPLIES, [position]:
                analysis = await call.document.analysis()
                positions = self._session.server.positions(analysis.prompt.text_of(call.file))
                offset = positions.offset(read_position(command, position))
                return queries.replies(analysis, offset, call.file)
            case lsp.LINES, []:
                return await asyncio.to_thread(overview.lines, call, await call.document.analysis())
            case lsp.LOCATE, [str(place), str(text)]:
                return overview.locate(call, await call.document.analysis(), place, text)
            case lsp.PROMPT_AT, [] | [_]:
                return call.document.address
        raise misuse(command)


async def _at(views: list[View], offset: int) -> list[View]:
    """The one that holds this offset. Else the file's own prompts, or those that read it."""
    for document, file in views:
        prompt, (start, end) = (await document.analysis()).prompt, document.span or (0, -1)
        if start <= offset <= end or prompt.segment_at(offset, file) is not None:
            return [(document, file)]
    return [view for view in views if view[1] is None] or views


def misuse(command: str) -> InputError:
    second = _SECOND_ARGUMENTS.get(command, "")
    return InputError(f"{command} takes the URI of a prompt{second}.")


def read_position(command: str, value: object) -> types.Position:
    match value:
        case {"line": int(line), "character": int(character)} if all(
            0 <= number < 2**31 for number in (line, character)
        ):
            return types.Position(line=line, character=character)
    raise misuse(command)


def read_range(command: str, value: object) -> types.Range:
    match value:
        case {"start": start, "end": end}:
            return types.Range(start=read_position(command, start), end=read_position(command, end))
    raise misuse(command)


def read_choice(command: str, value: object) -> tuple[frozenset[Wanted], list[object]]:
    """Further kinds to remove, or else single segments."""
    match value or []:
        case {"segments": [_, *_] as segments}:
            return frozenset(), list(segments)
        case list(kinds) if all(each in get_args(Wanted) for each in kinds):
            return frozenset(kinds), []
    raise misuse(command)
