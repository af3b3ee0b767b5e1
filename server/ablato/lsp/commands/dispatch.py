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
from ablato.lsp.commands import fix, prune, queries, run, scenarios
from ablato.lsp.commands.call import Call
from ablato.lsp.commands.messages import tell_with_button
from ablato.lsp.commands.reword import reword_segment
from ablato.lsp.session import Session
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
            uri, *rest = params.arguments or [None]
            call = await self._call(params, uri, rest)
            with reading_buffers(self._session.state.buffers):
                return await self._dispatch(params.command, call, rest)
        except AblatoError as error:
            tell_with_button(self._session, str(error), types.MessageType.Error, error.cure, params)
        except Exception:
            logger.exception("%s failed", params.command)
            message = "Ablato met an unexpected error. The language server's log has the details."
            self._session.tell(message, types.MessageType.Error)
        return None

    async def _call(self, params: types.ExecuteCommandParams, uri: object, rest: list[Any]) -> Call:
        documents = self._session.documents
        file = (
            documents.get(uri) or documents.get(uri.rpartition("#")[0])
            if isinstance(uri, str)
            else None
        )
        if file is None or file.is_settings:
            raise misuse(params.command)
        prompts = await file.prompts()
        chosen = [prompt for prompt in prompts if prompt.address == uri] or prompts
        if len(chosen) > 1 and rest and isinstance(rest[0], dict):
            place = read_position(params.command, rest[0].get("start", rest[0]))
            offset = self._session.server.positions(file.text).offset(place)
            chosen = [x for x in chosen if x.span and x.span[0] <= offset <= x.span[1]]
        if len(chosen) != 1:
            raise InputError("Use the lens above the string that you mean.")
        [document] = chosen
        if document.path is None:
            raise InputError("Save the prompt to a file first.")
        return Call(self._session, document, document.path, document.text, params)

    async def _dispatch(self, command: str, call: Call, arguments: list[object]) -> object:
        match command, arguments:
            case lsp.RUN, [] | [None]:
                await run.run(call, None)
            case lsp.RUN, [selection]:
                await run.run(call, read_range(command, selection))
            case lsp.SAVE, []:
                await run.run_and_save(call)
            case lsp.PRUNE, [] | [None]:
                await prune.prune_prompt(call, frozenset())
            case lsp.PRUNE, [also]:
                await prune.prune_prompt(call, read_wanted(command, also))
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
                positions = self._session.server.positions(call.text)
                offset = positions.offset(read_position(command, position))
                return queries.replies(await call.document.analysis(), offset)
        raise misuse(command)


def misuse(command: str) -> InputError:
    second = _SECOND_ARGUMENTS.get(command, "")
    return InputError(f"{command} takes the URI of an open prompt{second}.")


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


def read_wanted(command: str, value: object) -> frozenset[Wanted]:
    if isinstance(value, list) and all(each in get_args(Wanted) for each in value):
        return frozenset(value)
    raise misuse(command)
