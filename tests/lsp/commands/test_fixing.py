"""The quick fixes on a segment, against a simulated model."""

import pytest
from lsprotocol import types

from tests.lsp.editor import PRUNED, SHOP, shop_model


@pytest.fixture(autouse=True)
def simulated_model(provider):
    provider.answer = shop_model


async def measured(editor, text):
    uri = await editor.open(text)
    await editor.execute("ablato.run", uri)
    return uri


async def fixes(editor, uri, line):
    return [action.title for action in await editor.actions(uri, line, only=["quickfix"])]


async def test_an_ignored_segment_is_removed_or_kept_and_lights_no_bulb(editor, provider):
    uri = await measured(editor, SHOP)
    calls = len(provider.requests)
    assert await fixes(editor, uri, 6) == ["Remove this segment", "Keep this segment"]
    assert await editor.actions(uri, 6, trigger_kind=types.CodeActionTriggerKind.Automatic) == ()
    await editor.choose(uri, "Remove", line=6)
    assert editor.texts[uri] == PRUNED

    editor.type(uri, SHOP)
    await editor.choose(uri, "Keep", line=6)
    assert "keep:" in editor.texts[uri]
    last = editor.texts[uri].count("\n") - 1
    filler = (await editor.diagnostics(uri, lambda x: x and x[-1].range.start.line == last))[-1]
    assert (filler.tags, filler.code, filler.data["stale"]) == (None, "ignored", False)
    assert "already stored" in (await editor.lens(uri)).title
    assert (editor.errors, len(provider.requests)) == ([], calls)


async def test_an_untested_segment_gets_a_scenario_in_the_file_that_lists_them(editor, tmp_path):
    listed = tmp_path / "cases.yaml"
    listed.write_text("- When do you open?\n- Do you deliver?\n- Any cake?\n- Any rye?\n- Hi\n")
    front = "---\nablato:\n  model: anthropic/claude-haiku-4-5\n  scenarios: cases.yaml\n---\n"
    uri = await measured(editor, front + "Answer in at most 12 words.\nRefunds take 45 days.\n")
    await editor.choose(uri, "Add a scenario", line=6)
    added = editor.texts[listed.as_uri()].removeprefix(listed.read_text())
    assert added.startswith("- name: for Refunds take")
    assert editor.client.messages[-1].message == "Save cases.yaml for the change to count."


async def test_switching_off_a_rule_makes_the_settings_file(editor, tmp_path):
    uri = await editor.open("Answer in at most 12 words.\n")
    await editor.choose(uri, "Switch off the rule ≤ 12 words")
    assert "max_words: 12" in (tmp_path / "shop.prompt.ablato.yaml").read_text()
    assert await editor.hints(uri) == ()


async def test_a_fix_offered_for_an_older_text_is_refused(editor):
    uri = await editor.open(SHOP)
    (action,) = await editor.actions(uri, 5, only=["quickfix"])
    editor.type(uri, SHOP + "More.\n")
    await editor.execute(action.command.command, *action.command.arguments)
    await editor.execute("ablato.fix", uri, {"version": 2, "segment": 9, "title": action.title})
    assert ["no longer fits" in each for each in editor.errors] == [True, True]
    assert editor.edits == []
