"""The command behind the quick fixes on one segment."""

import asyncio
from pathlib import Path

from lsprotocol import types

from ablato.app.fix import SegmentFix, segment_fixes
from ablato.errors import InputError
from ablato.lsp.analysis import Analysis, analyse
from ablato.lsp.commands import edits
from ablato.lsp.commands.call import Call


def fixes_for(path: Path, analysis: Analysis, position: int) -> list[SegmentFix]:
    return segment_fixes(path, analysis.prompt, position, analysis.verdicts.get(position))


async def fix_segment(call: Call, version: int, position: int, title: str) -> None:
    is_current = version == call.document.version
    analysis = await asyncio.to_thread(analyse, call.path, call.text, call.session.state.model)
    if is_current and position in range(len(analysis.prompt.segments)):
        for fix in await asyncio.to_thread(fixes_for, call.path, analysis, position):
            if fix.title == title:
                await edits.apply(call, [await asyncio.to_thread(fix.edit)], title)
                if fix.warning:
                    call.session.tell(fix.warning, types.MessageType.Warning)
                return
    raise InputError(f"That fix no longer fits {call.path.name}. Ask for the fixes again.")
