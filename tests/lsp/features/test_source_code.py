from lsprotocol import types

from tests.lsp.editor import SHOP, shop_model

CODE = '''import os

SYSTEM = """You are the assistant of a small bakery in town.
Answer in at most 12 words.
Do your very best.
"""
QUERY = "SELECT name FROM cakes WHERE price < 3 AND stock > 0 ORDER BY name LIMIT 10"
'''
SETTINGS = "model: anthropic/claude-haiku-4-5\ndrafts: false\nscenarios: [Hats?, Maps?, Tea?]"


async def test_a_string_goes_from_its_lens_to_pruned(editor, provider):
    provider.answer = shop_model
    (editor.folder / "bot.py.ablato.yaml").write_text(SETTINGS)
    uri = await editor.open(CODE, "bot.py")
    assert [(x.position.line, x.label) for x in await editor.hints(uri)] == [(3, "≤ 12 words")]
    params = types.CodeLensParams(types.TextDocumentIdentifier(uri))
    [lens] = await editor.client.text_document_code_lens_async(params)
    assert lens.range.start.line == 2
    await editor.execute(lens.command.command, *lens.command.arguments)
    assert [x.range.start.line for x in await editor.diagnostics(uri)] == [2, 3, 4]
    assert "ignored" in (await editor.hover(uri, 4)).contents.value
    assert not await editor.actions(uri, 6)
    await editor.choose(uri, "Prune 1 faded", 4)
    assert editor.texts[uri] == CODE.replace("Do your very best.\n", "")


async def test_ordinary_code_gets_nothing(editor):
    uri = await editor.open('def prompt(:\n    return "Use at most 3 words."', "a.py")
    params = types.CodeLensParams(types.TextDocumentIdentifier(uri))
    assert not await editor.client.text_document_code_lens_async(params)
    assert not await editor.hints(uri)
    assert not editor.client.diagnostics[uri]


async def test_an_imported_lines_verdict_shows_in_its_own_file(editor, provider):
    provider.answer = shop_model
    (editor.folder / "CLAUDE.md.ablato.yaml").write_text(SETTINGS)
    (imported := editor.folder / "AGENTS.md").write_text("# Rules\nAnswer in at most 12 words.\n")
    uri = await editor.open("@AGENTS.md\n", "CLAUDE.md")
    await editor.execute("ablato.run", uri)
    [verdict] = await editor.diagnostics(imported.as_uri())
    assert (verdict.range.start.line, verdict.code) == (1, "critical")


async def test_a_tools_sentence_has_its_verdict_in_its_own_file(editor, provider, tmp_path):
    provider.answer_to = lambda sent: shop_model(str(sent.body), sent.user)
    tools = tmp_path / "tools.json"
    tools.write_text('[{"name": "find",\n "description": "Answer in at most 12 words."}]')
    text = SHOP.replace("  model:", "  tools: tools.json\n  model:")
    uri = await editor.open(text.replace("Answer in at most 12 words.\n", ""))
    await editor.execute("ablato.run", uri)
    (shown,) = await editor.diagnostics(tools.as_uri())
    assert (shown.code, shown.range.start.line, shown.range.start.character) == ("critical", 1, 17)
    assert "critical" in (await editor.hover(tools.as_uri(), 1, 20)).contents.value
    assert [hint.position.line for hint in await editor.hints(tools.as_uri())] == [1]
