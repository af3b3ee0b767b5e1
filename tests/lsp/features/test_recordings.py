"""Verdicts of a recording, in files of any language."""

import asyncio
import sys

from tests.lsp.editor import until
from tests.recording.conftest import APP, app
from tests.support.runs import ablato_process

__all__ = ["app"]


async def test_a_recording_is_measured_from_any_of_its_files_and_goes_stale(app, start_editor):
    assert ablato_process("record", "--", sys.executable, "app.py", cwd=app).returncode == 0
    editor = await start_editor()
    tone = await editor.open("Never use emoji.\n", "tone.txt")
    while "recording" not in (lens := await editor.lens(tone)).title:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    await editor.execute(lens.command, *lens.arguments)
    [verdict] = await editor.diagnostics(tone)
    assert (verdict.code, verdict.data["stale"]) == ("critical", False)
    assert "critical" in (await editor.hover(tone, 0)).contents.value
    assert await editor.execute("ablato.replies", tone, {"line": 0, "character": 2})

    code = await editor.open(APP, "app.py")
    assert "ignored" in [x.code for x in await editor.diagnostics(code)]
    editor.type(code, APP.replace("Do your best.", "Try hard."))
    await until(lambda: editor.client.diagnostics[tone][0].data["stale"])
    assert "record it again" in (await editor.lens(tone)).title
