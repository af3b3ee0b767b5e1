"""One test for each fault of pygls that `ablato.lsp.workarounds` cures."""

import asyncio
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types

from ablato.lsp.protocol.positions import Positions
from ablato.lsp.protocol.workarounds import on_own_loop
from tests.lsp.editor import PATIENCE, SHOP, shop_model, until

ONE_AT_A_TIME = {"ablato": {"method": "classic", "concurrency": 1}}


@settings(derandomize=True, deadline=None)
@given(
    st.text("aé🥖\n\r\x0b\x0c\x1c\x85\u2028\u2029", max_size=20),
    st.sampled_from(["utf-8", "utf-16", "utf-32"]),
)
def test_positions_round_trip_and_only_real_line_breaks_count(text, encoding):
    positions = Positions(text, encoding)
    for offset in range(len(text) + 1):
        if text[:offset].endswith("\r") and text[offset:].startswith("\n"):
            continue
        position = positions.position(offset)
        assert position.line == text[:offset].replace("\r\n", "\n").replace("\r", "\n").count("\n")
        assert positions.offset(position) == offset


def test_a_position_past_the_end_is_the_end():
    positions = Positions("ab\r\ncd", "utf-16")
    assert positions.offset(types.Position(line=0, character=99)) == 2
    assert positions.offset(types.Position(line=9, character=0)) == 6


async def test_blocking_work_leaves_the_loop_free_and_has_stopped_when_cancel_returns():
    blocked, release, stopped = threading.Event(), threading.Event(), threading.Event()

    async def work():
        blocked.set()
        try:
            assert release.wait(PATIENCE)
            await asyncio.Event().wait()
        finally:
            stopped.set()

    caller = asyncio.create_task(on_own_loop(work))
    await until(blocked.is_set)
    assert not stopped.is_set()
    caller.cancel()
    release.set()
    with pytest.raises(asyncio.CancelledError):
        await caller
    assert stopped.is_set()


async def begin_a_stuck_run(start_editor, provider):
    provider.answer, provider.delay = shop_model, PATIENCE * 2
    editor = await start_editor(settings=ONE_AT_A_TIME)
    uri = await editor.open(SHOP)
    request, answer = editor.begin("ablato.run", uri)
    await until(lambda: provider.requests)
    return editor, uri, request, answer


@pytest.mark.parametrize("way", ["request", "progress"])
async def test_cancel_stops_the_calls_and_the_request_is_answered(start_editor, provider, way):
    editor, uri, request, answer = await begin_a_stuck_run(start_editor, provider)
    assert await editor.hover(uri, 5) is not None
    await editor.execute("ablato.run", uri)
    assert "already being measured" in editor.errors[0]

    ((token, progress),) = editor.client.progress_reports.items()
    if way == "request":
        editor.cancel(request)
    else:
        params = types.WorkDoneProgressCancelParams(token=token)
        editor.client.window_work_done_progress_cancel(params)
    assert await answer is None
    assert progress[-1].kind == "end"
    assert len(provider.requests) == 1

    # A run that had lived on would block this one, or add calls of its own.
    provider.delay = 0
    await editor.execute("ablato.run", uri)
    assert len(await editor.diagnostics(uri)) == 2
    assert len(provider.requests) == 1 + 15
    assert len(editor.errors) == 1


async def test_a_click_after_cancel_does_nothing(editor, provider, capfd):
    uri = await editor.open(SHOP)
    editor.click.clear()
    request, answer = editor.begin("ablato.run", uri)
    await until(lambda: editor.questions)
    editor.cancel(request)
    assert await answer is None
    editor.click.set()
    assert await editor.hover(uri, 5) is not None
    await editor.stop()
    assert (provider.requests, editor.client.messages) == ([], [])
    assert "pygls" not in capfd.readouterr().err


async def test_shutdown_during_a_run_ends_the_process(start_editor, provider):
    editor, _, _, answer = await begin_a_stuck_run(start_editor, provider)
    await editor.stop()
    await asyncio.gather(answer, return_exceptions=True)
    assert (editor.process.returncode, len(provider.requests)) == (0, 1)


async def test_losing_the_editor_during_a_run_ends_the_process(start_editor, provider):
    editor, _, _, answer = await begin_a_stuck_run(start_editor, provider)
    editor.process.stdin.close()
    await until(lambda: editor.process.returncode is not None)
    await asyncio.gather(answer, return_exceptions=True)
    assert len(provider.requests) == 1


UNRULY_SERVER = """
import asyncio, os, threading
from ablato.lsp.server import create_server
from ablato.lsp.features import hover

server = create_server()
hover.hover_at = lambda *_: 1 / 0

@server.command("misbehave")
async def misbehave(params):
    print("Content-Length: 5\\r\\n\\r\\nstray", flush=True)
    os.write(1, b"Content-Length: 6\\r\\n\\r\\nnative")
    asyncio.get_running_loop().run_in_executor(None, threading.Event().wait)

server.run_on_stdio()
"""


async def test_prints_exceptions_and_a_stuck_thread_do_no_harm(start_editor):
    editor = await start_editor(arguments=("-c", UNRULY_SERVER))
    uri = await editor.open(SHOP)
    await editor.execute("misbehave")
    assert await editor.hover(uri, 5) is None
    assert len(await editor.hints(uri)) == 1
    await editor.stop()
    assert (editor.client.error, editor.client.messages) == (None, [])
    assert editor.process.returncode == 0
