"""What was paid for outlasts a rename, a cap and a cancel, and says when it no longer holds."""

import pytest
from lsprotocol import types

from tests.lsp.editor import SHOP, shop_model, until

CASES = "model: anthropic/claude-haiku-4-5\ndrafts: false\nscenarios:\n- Hats?\n- Maps?\n- Tea?\n"
BARE = "Answer in at most 12 words.\nDo your very best.\n"
FRESH, STALE = ([("critical", stale), ("ignored", stale)] for stale in (False, True))


@pytest.fixture(autouse=True)
def simulated_model(provider):
    provider.answer = shop_model


async def shows(editor, uri, verdicts):
    def found(diagnostics):
        return [(each.code, each.data["stale"]) for each in diagnostics if each.data]

    return await editor.diagnostics(uri, lambda diagnostics: found(diagnostics) == verdicts)


async def measured(editor, text=SHOP):
    uri = await editor.open(text)
    await editor.execute("ablato.run", uri)
    await shows(editor, uri, FRESH)
    return uri


async def test_a_copy_has_the_verdicts_and_keeps_them_through_an_edit(editor, tmp_path):
    await measured(editor)
    (tmp_path / "moved").mkdir()
    copy = await editor.open(SHOP, name="moved/other.prompt")
    await shows(editor, copy, FRESH)
    assert "already stored" in (await editor.lens(copy)).title

    editor.type(copy, SHOP + "Smile.\n")
    editor.configure(maxCalls=500)  # Has the store read again.
    await shows(editor, copy, STALE)


async def test_a_rename_takes_the_settings_the_record_and_stale_verdicts(editor, tmp_path):
    (tmp_path / "shop.prompt.ablato.yaml").write_text(CASES)
    uri = await measured(editor, BARE)
    await editor.execute("ablato.save", uri)
    new = (tmp_path / "till.prompt").as_uri()
    params = types.RenameFilesParams([types.FileRename(old_uri=uri, new_uri=new)])

    edit = await editor.client.workspace_will_rename_files_async(params)
    assert [(each.old_uri, each.new_uri) for each in edit.document_changes] == [
        (uri + ending, new + ending) for ending in (".ablato.yaml", ".ablato.json")
    ]
    (tmp_path / "till.prompt.ablato.yaml").write_text(CASES)
    edit = await editor.client.workspace_will_rename_files_async(params)
    assert [each.new_uri for each in edit.document_changes] == [new + ".ablato.json"]

    editor.client.workspace_did_rename_files(params)
    await shows(editor, await editor.open(BARE + "Smile.\n", name="till.prompt"), STALE)


async def test_a_capped_run_leaves_the_verdicts_and_offers_to_raise_the_cap(start_editor):
    editor = await start_editor(offers=True)
    uri = await measured(editor)
    editor.type(uri, SHOP + "Smile.\n")
    editor.configure(maxCalls=3)
    await editor.execute("ablato.run", uri)

    await shows(editor, uri, [*STALE, ("inconclusive", False)])
    done, capped = editor.offers
    assert (done.offer, len(done.message) < 280) == ("report", True)
    assert (capped.offer, capped.command, capped.arguments) == ("calls", "ablato.run", [uri])
    editor.type(uri, SHOP)
    await shows(editor, uri, FRESH)


async def test_cancel_says_what_was_spent_and_kept(editor, provider):
    uri = await measured(editor)
    editor.type(uri, SHOP + "Smile.\n")
    before, provider.delay = len(provider.requests), 0.2
    request, answer = editor.begin("ablato.run", uri)
    await until(lambda: len(provider.requests) > before + 8)
    editor.cancel(request)
    await answer

    told = editor.client.messages[-1].message
    assert told.startswith("Cancelled after ")
    assert "after 0 calls" not in told
    assert "$0.01" in told
    await shows(editor, uri, STALE)


async def test_another_model_makes_the_verdicts_stale(editor):
    editor.configure(model="anthropic/claude-haiku-4-5")
    uri = await measured(editor, SHOP.replace("  model: anthropic/claude-haiku-4-5\n", ""))
    editor.configure(model="openai/gpt-4o")
    assert not any(each.tags for each in await shows(editor, uri, STALE))
    assert "Stale." in await editor.execute("ablato.report", uri)
    editor.configure(model="anthropic/claude-haiku-4-5")
    await shows(editor, uri, FRESH)


async def test_unsaved_scenarios_count_and_a_placeholder_is_not_sent(editor, provider):
    settings = await editor.open(CASES, name="shop.prompt.ablato.yaml")
    uri = await measured(editor, BARE)
    editor.type(settings, CASES + "- Gloves?\n- {name: later, user: TODO}\n")
    await shows(editor, uri, STALE)
    (warning,) = await editor.diagnostics(settings)
    assert (warning.code, warning.range.start.line) == ("unwritten-scenario", 7)

    await editor.execute("ablato.run", uri)
    await shows(editor, uri, FRESH)
    assert {request.user for request in provider.requests} == {"Hats?", "Maps?", "Tea?", "Gloves?"}
