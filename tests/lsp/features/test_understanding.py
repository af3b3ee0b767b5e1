"""A verdict or a finding, at a glance."""

from tests.lsp.editor import SHOP, shop_model
from tests.support.provider import Fault
from tests.support.runs import wording


async def test_each_line_says_its_verdict_until_that_is_turned_off(editor, provider):
    provider.answer = shop_model
    uri = await editor.open(SHOP)
    await editor.execute("ablato.run", uri)

    rule, needed, ignored = await editor.hints(uri)
    assert needed.label == "needed: the rule fails without it"
    assert (ignored.label, ignored.position.line) == ("can go", 6)
    assert "max_words" not in (await editor.hover(uri, 6)).contents.value
    editor.configure(showVerdicts=False)
    assert list(await editor.hints(uri)) == [rule]


async def test_an_ignored_line_is_compared_beside_a_control(editor, provider):
    provider.answer = lambda system, user: (
        wording(system, user) + " On." * 20 * ("12" not in system)
    )
    uri = await editor.open(SHOP)
    await editor.execute("ablato.run", uri)

    needed, ignored = [
        await editor.execute("ablato.replies", uri, {"line": line, "character": 1})
        for line in (5, 6)
    ]
    assert ("On." in needed["ablation"], "On." in needed["baseline"]) == (True, False)
    assert needed["control"] is None
    assert ignored["control"].startswith(ignored["scenario"].rstrip("?"))
    assert len({each["scenario"] for each in (ignored, *ignored["others"])}) == 5


async def test_a_misspelt_variable_is_marked_once_on_its_tag_and_mended(editor, tmp_path):
    (tmp_path / "cases.csv").write_text("food\nrye\noats\ncake\n")
    text = "---\nablato: {scenarios: cases.csv}\n---\nTell me all about {{fod}} today.\n"
    uri = await editor.open(text)

    (found,) = [each for listed in editor.client.diagnostics.values() for each in listed]
    assert (found.range.start.line, found.range.start.character) == (3, 20)
    await editor.choose(uri, "Change to 'food'", line=3, character=21)
    assert editor.texts[uri] == text.replace("fod", "food")


async def test_a_refused_key_comes_with_its_cure(start_editor, provider):
    provider.fault_for = lambda request: Fault(401)
    editor = await start_editor(offers=True)
    await editor.execute("ablato.run", await editor.open(SHOP))
    (offer,) = editor.offers
    assert (offer.offer, "ANTHROPIC_API_KEY" in offer.message, editor.errors) == ("key", True, [])
