"""The gate, without a terminal."""

import pytest

from tests.lsp.editor import SHOP, shop_model

LIMIT = "Answer in at most 12 words.\n"


async def saved(editor, provider, text):
    provider.answer = shop_model
    uri = await editor.open(text)
    await editor.execute("ablato.save", uri)
    assert editor.client.messages[-1].message.startswith("Saved shop.prompt.ablato.json.")
    return uri


async def place_of_the_error(editor, uri):
    found = await editor.diagnostics(uri, lambda x: "needed-segment" in [each.code for each in x])
    start = next(each for each in found if each.code == "needed-segment").range.start
    return start.line, start.character


@pytest.mark.parametrize(
    ("text", "line", "instead"),
    [
        (SHOP, LIMIT, ""),
        (SHOP.replace(LIMIT, "") + f"\n# Rules\n- {LIMIT}- Smile.\n", f"- {LIMIT}", ""),
        (SHOP.replace(LIMIT, "") + LIMIT, LIMIT, ""),
    ],
    ids=["first", "item", "last"],
)
async def test_a_needed_line_is_put_back_as_it_was(editor, provider, text, line, instead):
    uri = await saved(editor, provider, text)
    editor.type(uri, text.replace(line, instead))
    await editor.choose(uri, "Put the line back", *await place_of_the_error(editor, uri))
    assert editor.texts[uri] == text


async def test_a_change_is_measured_and_accepted(editor, provider, tmp_path):
    uri = await saved(editor, provider, SHOP)
    editor.type(uri, SHOP.replace(LIMIT, "Keep to 12 words.\n"))
    await editor.choose(uri, "Measure, and accept", *await place_of_the_error(editor, uri))
    await editor.diagnostics(uri, lambda found: [x.code for x in found] == ["critical", "ignored"])
    assert "Keep to 12 words." in (tmp_path / "shop.prompt.ablato.json").read_text()
