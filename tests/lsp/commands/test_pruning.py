"""Pruning from the editor, against a simulated model."""

import pytest
from lsprotocol import types

from tests.lsp.editor import FILLED, PRUNED, SHOP, shop_model, until


@pytest.fixture(autouse=True)
def simulated_model(provider):
    provider.answer = shop_model


async def titles(editor, uri):
    return [action.title.split(" (")[0] for action in await editor.actions(uri)]


async def test_the_action_shows_a_diff_then_makes_one_edit(editor, tmp_path):
    uri = await editor.open(FILLED)
    assert await titles(editor, uri) == ["Run ablation"]
    await editor.execute("ablato.run", uri)
    assert await titles(editor, uri) == ["Run ablation", "Prune 3 faded segments…"]
    await editor.choose(uri, "Prune")

    assert [button.title for button in editor.questions[-1].actions] == ["Prune", "Cancel"]
    (review,) = editor.reviews
    assert (review.before, review.after) == (FILLED, PRUNED)
    assert "3 of 4 segments can go" in review.summary
    (edit,) = editor.edits
    (change,) = edit.document_changes
    assert change.text_document.version == 1
    assert [(each.range.start.line, each.new_text) for each in change.edits] == [(6, "")]
    assert editor.texts[uri] == PRUNED
    assert (tmp_path / "shop.prompt").read_text() == FILLED
    assert editor.errors == []


async def test_a_plain_editor_is_asked_with_a_list_and_keeps_its_line_endings(start_editor):
    editor = await start_editor(plain=True)
    uri = await editor.open(FILLED.replace("\n", "\r\n"))
    await editor.execute("ablato.prune", uri)
    consent, review = editor.questions
    assert consent.message.count("Measuring, then verifying")
    assert [button.title for button in review.actions] == ["Apply", "Cancel"]
    assert "\n- Do your very best.\n- Take a deep breath.\n" in review.message
    assert list(editor.edits[0].changes) == [uri]
    assert editor.texts[uri] == PRUNED.replace("\n", "\r\n")


async def test_nothing_changes_if_declined_or_typed_over(editor, provider):
    uri = await editor.open(SHOP)
    editor.button = 1
    await editor.execute("ablato.prune", uri)
    assert provider.requests == []

    editor.button = 0
    await editor.execute("ablato.prune", uri)
    calls = len(provider.requests)
    editor.type(uri, SHOP)
    editor.button = 1
    await editor.execute("ablato.prune", uri)
    assert (len(editor.reviews), editor.errors) == (2, [])

    editor.button = 0
    editor.click.clear()
    _, answer = editor.begin("ablato.prune", uri)
    await until(lambda: len(editor.reviews) == 3)
    editor.type(uri, "Typed.\n" + SHOP)
    editor.click.set()
    await answer
    assert editor.errors == ["shop.prompt changed meanwhile, so it was left as it is. Try again."]
    assert (len(editor.edits), len(provider.requests)) == (1, calls)


async def test_cancel_withdraws_a_review(editor):
    uri = await editor.open(SHOP)
    await editor.execute("ablato.prune", uri)
    editor.type(uri, SHOP)
    editor.click.clear()
    request, answer = editor.begin("ablato.prune", uri)
    await until(lambda: len(editor.reviews) == 2)
    editor.cancel(request)
    await answer
    editor.click.set()
    await editor.lens(uri)
    assert (editor.texts[uri], editor.errors) == (SHOP, [])


async def test_a_disobeyed_segment_goes_only_by_name(editor):
    uri = await editor.open(PRUNED + "Answer in JSON.\n")
    await editor.execute("ablato.prune", uri)
    assert "Nothing to remove" in editor.client.messages[-1].message
    await editor.execute("ablato.prune", uri, ["critical"])
    assert "unused, harmful, disobeyed, default" in editor.errors[0]
    assert editor.edits == []
    await editor.choose(uri, "Prune, and remove 1 disobeyed segment")
    assert editor.texts[uri] == PRUNED


async def test_a_prune_that_meets_the_cap_proposes_nothing(start_editor, provider):
    editor = await start_editor(settings={"maxCalls": 8})
    await editor.execute("ablato.prune", await editor.open(SHOP))
    assert editor.client.messages[-1].type == types.MessageType.Warning
    assert (editor.reviews, editor.edits) == ([], [])
    assert 0 < len(provider.requests) <= 8


async def test_a_file_has_one_job_at_a_time_and_cancel_ends_it(editor, provider):
    provider.delay = 600
    uri = await editor.open(SHOP)
    request, answer = editor.begin("ablato.prune", uri)
    await until(lambda: provider.requests)
    for command in ("ablato.run", "ablato.suggest"):
        await editor.execute(command, uri)
    assert ["already being measured" in each for each in editor.errors] == [True, True]
    editor.cancel(request)
    assert await answer is None
    assert editor.edits == []
