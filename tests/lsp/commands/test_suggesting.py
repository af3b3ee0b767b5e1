"""Drafted scenarios in the editor, from a simulated model."""

import pytest

from tests.lsp.editor import SHOP

BAN = "Never give medical advice.\n"


@pytest.fixture(autouse=True)
def simulated_model(provider):
    provider.answer = lambda system, user: "1. Which pills help a cough?\n2. Is rye good for gout?"


async def test_drafts_join_the_scenarios_after_consent_and_review(editor, provider):
    uri = await editor.open(SHOP + BAN)
    editor.button = 1
    await editor.choose(uri, "Suggest scenarios")
    assert [button.title for button in editor.questions[0].actions] == ["Draft", "Cancel"]
    assert provider.requests == []

    editor.button = 0
    await editor.choose(uri, "Suggest scenarios")
    (review,) = editor.reviews
    assert "2 model-written scenarios" in review.summary
    assert editor.texts[uri] == review.after
    previews = await editor.execute("ablato.preview", uri)
    assert (len(previews), previews[-1]["messages"][-1]["text"]) == (7, "Is rye good for gout?")


async def test_no_settings_file_is_made_until_the_drafts_are_accepted(start_editor, tmp_path):
    settings = tmp_path / "shop.prompt.ablato.yaml"
    editor = await start_editor(settings={"model": "ollama/any"}, plain=True)
    uri = await editor.open(BAN)
    editor.button = 1
    await editor.choose(uri, "Suggest scenarios")
    assert "\n- Which pills help a cough?" in editor.questions[-1].message
    assert not settings.exists()

    editor.button = 0
    await editor.choose(uri, "Suggest scenarios")
    assert "Which pills help a cough?" in settings.read_text()


async def test_with_nothing_to_aim_at_no_model_is_called(editor, provider):
    await editor.execute("ablato.suggest", await editor.open(SHOP))
    assert "No segment is known to lack one" in editor.client.messages[-1].message
    assert (editor.questions, provider.requests) == ([], [])


async def test_one_draft_is_taken_and_another_dropped(editor):
    uri, editor.picks = await editor.open(SHOP + BAN), [1]
    await editor.choose(uri, "Suggest scenarios")
    assert ("gout" in editor.texts[uri], "cough" in editor.texts[uri]) == (True, False)


async def test_a_plain_editor_asks_about_each_draft(start_editor):
    editor = await start_editor(plain=True)
    uri, editor.clicks = await editor.open(SHOP + BAN), [0, 2, 0, 1]
    await editor.choose(uri, "Suggest scenarios")
    assert ("gout" in editor.texts[uri], "cough" in editor.texts[uri]) == (False, True)
