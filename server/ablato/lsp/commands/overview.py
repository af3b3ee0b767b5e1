"""The answers that a side bar is drawn from."""

import asyncio
from pathlib import Path
from typing import Any

from ablato.app.overview import dollars_a_token, prompts_of, rows_of
from ablato.lsp.analysis import Analysis
from ablato.lsp.commands.call import Call
from ablato.lsp.session import Session
from ablato.present import markdown, verdicts
from ablato.present.sharing import segment_texts
from ablato.text.spans import Location
from ablato.workspace.addresses import file_of, is_recording
from ablato.workspace.recordings import recordings_in


async def prompts(session: Session) -> list[dict[str, Any]]:
    """Those of the workspace, and any other that is open."""
    await session.find_recordings(recordings_in)
    found = await asyncio.to_thread(lambda: [x for root in session.roots for x in prompts_of(root)])
    files = [x for x in list(session.documents.values()) if not (x.is_settings or x.is_recording)]
    found += [
        x.path for file in files for x, part in await session.views(file.uri) if x.path and not part
    ]
    return [
        {
            "address": _address(path),
            "name": markdown.one_line(_name(path, session.roots)),
            "isRecording": is_recording(path),
        }
        for path in {x.resolve(): x for x in found}.values()
    ]


def lines(call: Call, analysis: Analysis) -> dict[str, Any]:
    tracked = list(analysis.verdicts.values())
    run = tracked[-1].run if tracked else None
    rows = [
        {
            **{"position": x.position, "text": markdown.one_line(x.text), "place": str(x.location)},
            **{"status": x.status, "verdict": x.verdict, "tokens": x.tokens, "isGuard": x.is_guard},
            **{"mayGo": x.may_go, "isSuggested": x.is_suggested},
        }
        for x in (rows_of(analysis.prompt, analysis.verdicts) if run else ())
    ]
    return {
        "lines": rows,
        "scope": run and markdown.one_line(verdicts.scope(run)),
        "isStale": any(verdict.stale for verdict in tracked),
        "isPartial": any(verdict.run.incomplete for verdict in tracked),
        "needsRecording": bool(analysis.prompt.traffic and analysis.prompt.traffic.is_outdated),
        "dollarsAToken": run and dollars_a_token(run.model, call.session.options().price),
    }


def locate(call: Call, analysis: Analysis, place: str, text: str) -> dict[str, Any] | None:
    """Where the segment that stood at `place` with this text is now. None if it is in no file."""
    prompt, (file, _, number) = analysis.prompt, place.rpartition(":")
    if not number.isdecimal() or (file and file not in prompt.sources):
        return None
    then = Location(file or None, 0, 0, int(number))
    same = [
        segment.line
        for segment, shown in zip(prompt.segments, segment_texts(prompt), strict=True)
        if segment.file == then.file and shown.split() == text.split()
    ]
    path = Path(prompt.sources[file].name).absolute() if file else file_of(call.path)
    return {
        "uri": path.as_uri(),
        "line": min(same, key=lambda x: abs(x - then.line), default=then.line),
    }


def _address(path: Path) -> str:
    name = path.name.partition("::")[2]
    return f"{file_of(path).as_uri()}#{name}" if name else path.as_uri()


def _name(path: Path, roots: list[Path]) -> str:
    return next(
        (path.relative_to(x).as_posix() for x in roots if path.is_relative_to(x)), path.name
    )
