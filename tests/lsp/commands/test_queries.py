"""The commands that only answer."""

import pytest

from tests.lsp.editor import SHOP, shop_model


def at(line, character=0):
    return {"line": line, "character": character}


async def test_needs_names_the_model_and_what_it_lacks(start_editor, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.delenv("VOYAGE_API_KEY", raising=False)
    editor = await start_editor()
    uri = await editor.open("Be kind.\n")
    assert await editor.execute("ablato.needs", uri) == {"model": None, "key": None, "extras": []}
    editor.type(uri, SHOP)
    needs = await editor.execute("ablato.needs", uri)
    assert (needs["model"], needs["key"]) == ("anthropic/claude-haiku-4-5", "ANTHROPIC_API_KEY")
    editor.type(uri, "Be kind.")
    editor.configure(model="nobody/tiny")
    needs = await editor.execute("ablato.needs", uri)
    assert (needs["model"], needs["key"]) == ("nobody/tiny", None)
    editor.type(uri, "---\nablato:\n  embeddings: voyage\n---\nBe kind.\n")
    assert (await editor.execute("ablato.needs", uri))["key"] == "VOYAGE_API_KEY"
    assert editor.errors == []


async def test_the_preview_is_what_a_run_sends_and_replies_follow_it(start_editor, provider):
    provider.answer = shop_model
    editor = await start_editor(settings={"method": "classic"})
    uri = await editor.open(SHOP)
    preview = await editor.execute("ablato.preview", uri)
    assert (len(preview), preview[0]["scenario"]) == (5, "When do you open?")
    system, user = preview[0]["messages"]
    assert (system["role"], user) == ("system", {"role": "user", "text": "When do you open?"})
    assert await editor.execute("ablato.replies", uri, at(5)) is None
    assert provider.requests == []

    await editor.execute("ablato.run", uri)
    assert system["text"] in [request.system for request in provider.requests]
    pair = await editor.execute("ablato.replies", uri, at(5, 3))
    assert pair["baseline"] == f"About {pair['scenario']} Yes."
    assert "And so on" in pair["ablation"]
    assert await editor.execute("ablato.replies", uri, at(1)) is None
    limit, _ = await editor.diagnostics(uri)
    assert limit.data == {
        "verdict": "critical",
        "status": "needed",
        "stale": False,
        "partial": False,
    }
    editor.type(uri, SHOP + "More.\n")
    await editor.diagnostics(uri, lambda found: found[0].data["stale"])
    assert editor.errors == []


@pytest.mark.parametrize(
    ("text", "error"), [("Be kind.\n", "no scenarios"), ("---\na: [\n---\nHi.\n", "Invalid YAML")]
)
async def test_a_preview_that_cannot_be_made_says_why(editor, text, error):
    assert await editor.execute("ablato.preview", await editor.open(text)) is None
    (shown,) = editor.errors
    assert error in shown


async def test_a_bad_position_is_one_message(editor):
    uri = await editor.open(SHOP)
    for rest in ([], [at(-1)], ["5"]):
        assert await editor.execute("ablato.replies", uri, *rest) is None
    assert editor.errors == ["ablato.replies takes the URI of a prompt and a position."] * 3
