"""Runs from the editor, against a simulated model."""

import asyncio
import re
import sys

import pytest
from lsprotocol import types

from tests.lsp.editor import SHOP, shop_model, until

FADED = [types.DiagnosticTag.Unnecessary]
CLASSIC = {"ablato": {"method": "classic"}}


@pytest.fixture(autouse=True)
def simulated_model(provider):
    provider.answer = shop_model


def stale(found):
    return bool(found) and all("stale" in each.message for each in found)


def fresh(found):
    return bool(found) and not any("stale" in each.message for each in found)


async def test_from_opening_to_a_verdict_through_edits_and_a_restart(start_editor, provider):
    editor = await start_editor()
    uri = await editor.open(SHOP, saved="An older text, still on disk.")
    assert [hint.label for hint in await editor.hints(uri)] == ["≤ 12 words"]
    (action,) = await editor.actions(uri)
    assert (action.command, list(action.arguments)) == ("ablato.run", [uri])
    await editor.execute(action.command, *action.arguments)

    (question,) = editor.questions
    assert [button.title for button in question.actions] == ["Run", "Cancel"]
    assert "anthropic/claude-haiku-4-5" in question.message
    (progress,) = editor.client.progress_reports.values()
    assert [progress[0].kind, progress[1].kind, progress[-1].kind] == ["begin", "report", "end"]
    assert progress[0].cancellable
    assert editor.errors == []

    limit, filler = await editor.diagnostics(uri)
    assert (limit.code, limit.severity, limit.tags) == ("critical", 4, None)
    assert re.match(r"ignored, impact 0\.0\d", filler.message)
    assert (filler.code, filler.severity, list(filler.tags)) == ("ignored", 3, FADED)
    assert (filler.range.start.line, filler.range.end.character) == (6, 18)
    assert "ignored, impact 0.0" in (await editor.hover(uri, 6)).contents.value
    hover = (await editor.hover(uri, 5)).contents.value
    for part in ("Leave it alone", "100% with it, 0% without", "5 scen"):
        assert part in hover
    calls = len(provider.requests)

    editor.type(uri, SHOP.replace("Answer in", "You run a bakery.\nAnswer in"))
    moved = await editor.diagnostics(uri, stale)
    assert [(each.range.start.line, each.tags) for each in moved] == [(6, None), (7, None)]
    editor.type(uri, SHOP.replace("very best", "best"))
    (left,) = await editor.diagnostics(uri, lambda found: len(found) == 1)
    assert left.code == "critical"
    assert "Not measured" in (await editor.hover(uri, 6)).contents.value
    editor.type(uri, SHOP)
    assert await editor.diagnostics(uri, fresh) == [limit, filler]

    await editor.stop()
    restarted = await start_editor()
    assert await restarted.diagnostics(await restarted.open(SHOP)) == [limit, filler]
    assert len(provider.requests) == calls


async def test_a_range_measures_only_the_segments_it_touches(start_editor):
    editor = await start_editor(settings=CLASSIC)
    uri = await editor.open(SHOP)

    def lines(first, last):
        return {"start": {"line": first, "character": 0}, "end": {"line": last, "character": 0}}

    await editor.execute("ablato.run", uri, lines(1, 2))
    assert "no segment here" in editor.errors[0]
    await editor.execute("ablato.run", uri)
    editor.type(uri, SHOP.replace("very best", "best"))
    await editor.execute("ablato.run", uri, lines(6, 6))
    assert editor.questions[-1].message.startswith("Measure 1 segment of shop.prompt")
    await editor.diagnostics(uri, lambda found: [d.data["stale"] for d in found] == [True, False])
    assert editor.client.messages[-1].message.startswith("shop.prompt: 1 can go.")
    await editor.execute("ablato.run", uri, lines(5, 6))
    assert len(await editor.diagnostics(uri, fresh)) == 2
    assert len(editor.errors) == 1


async def test_a_run_from_the_terminal_shows_up(editor, tmp_path):
    uri = await editor.open(SHOP)
    arguments = ("run", tmp_path / "shop.prompt", "--yes", "--method", "classic")
    terminal = await asyncio.create_subprocess_exec(sys.executable, "-m", "ablato", *arguments)
    assert await terminal.wait() == 0
    assert len(await editor.diagnostics(uri, fresh)) == 2


async def test_the_run_is_of_the_named_document_as_it_was_when_asked(start_editor, provider):
    editor = await start_editor(settings=CLASSIC)
    uri = await editor.open(SHOP)
    other = await editor.open(SHOP.replace("very best", "utmost"), name="other.prompt")
    editor.click.clear()
    _, answer = editor.begin("ablato.run", uri)
    await until(lambda: editor.questions)
    editor.type(uri, SHOP.replace("Answer in at most 12 words.", "Typed.\nAnd more."))
    editor.click.set()
    await answer

    (filler,) = await editor.diagnostics(uri, stale)
    assert (filler.code, filler.range.start.line) == ("ignored", 7)
    assert not editor.client.diagnostics[other]
    assert len(provider.requests) == 2 * 5 + 5
    assert not any(re.search("utmost|Typed", request.system) for request in provider.requests)

    editor.type(uri, SHOP)
    assert "already stored" in (await editor.lens(uri)).title
    await editor.execute("ablato.run", uri)
    assert (len(editor.questions), len(provider.requests)) == (1, 15)


@pytest.mark.parametrize("button", [1, None], ids=["cancel", "dismiss"])
async def test_without_consent_nothing_is_sent(editor, provider, button):
    editor.button = button
    await editor.execute("ablato.run", await editor.open(SHOP))
    assert len(editor.questions) == 1
    assert provider.requests == []


async def test_settings_change_the_model_and_a_bad_one_stops_the_run(start_editor, provider):
    editor = await start_editor(settings=CLASSIC)
    uri = await editor.open(SHOP)
    assert "15 calls" in (await editor.lens(uri)).title

    editor.configure(maxCost="2 dollars")
    await editor.execute("ablato.run", uri)
    assert "ablato.maxCost must be a number" in editor.errors[-1]
    assert provider.requests == []

    editor.type(uri, SHOP.replace("  model: anthropic/claude-haiku-4-5\n", ""))
    editor.configure(method="classic", model="openai/some-model")
    await editor.execute("ablato.run", uri)
    assert {request.body["model"] for request in provider.requests} == {"some-model"}


async def test_each_failure_is_one_message_and_the_request_succeeds(start_editor, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    editor = await start_editor()
    uri = await editor.open(SHOP)
    assert await editor.execute("ablato.run", uri) is None
    await editor.execute("ablato.run")
    await editor.execute("ablato.run", {"uri": uri})
    no_key, *bad_arguments = editor.errors
    assert "ANTHROPIC_API_KEY" in no_key
    usage = "ablato.run takes the URI of a prompt, and optionally a range."
    assert bad_arguments == [usage] * 2
