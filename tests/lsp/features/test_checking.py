"""Quick checks in the editor, and the check on save against a simulated model."""

from lsprotocol import types

from tests.audit.repositories import deny, write
from tests.lsp.editor import SHOP, shop_model, until

ON_SAVE = {"ablato": {"checkOnSave": True}}


def save(editor, uri):
    document = types.TextDocumentIdentifier(uri=uri)
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(text_document=document))


async def test_a_contradiction_leads_to_the_other_rule(editor):
    uri = await editor.open("Answer in French.\nAnswer in English.\n")
    (found,) = await editor.diagnostics(uri)
    assert (found.code, found.severity, found.range.start.line) == ("contradiction", 2, 1)
    assert [each.location.range.start.line for each in found.related_information] == [0]


async def test_a_repeat_has_a_quick_fix(editor):
    uri = await editor.open("Greet the guest warmly.\r\nGreet the guest warmly.\r\nBe kind.\r\n")
    (found,) = await editor.diagnostics(uri)
    params = types.CodeActionParams(
        text_document=types.TextDocumentIdentifier(uri=uri),
        range=found.range,
        context=types.CodeActionContext(diagnostics=[found], only=["quickfix"]),
    )
    (action,) = await editor.client.text_document_code_action_async(params)
    (edit,) = action.edit.changes[uri]
    assert (str(edit.range), edit.new_text) == ("1:0-2:0", "")


async def test_saving_asks_for_baselines_only_once_turned_on(editor, provider):
    provider.answer = shop_model
    uri = await editor.open(SHOP + 'Never say "yes".\n')
    save(editor, uri)
    await editor.lens(uri)
    assert provider.requests == []

    editor.configure(checkOnSave=True)
    save(editor, uri)
    (broken,) = await editor.diagnostics(uri)
    assert (broken.code, broken.range.start.line) == ("broken-rule", 7)
    assert "predate" not in broken.message

    editor.type(uri, SHOP + 'Never say "rye".\n')
    (typed,) = await editor.diagnostics(uri, lambda found: found and "rye" in found[0].message)
    assert "1 of 5" in typed.message
    assert "predate" in typed.message
    assert len(provider.requests) == 5


async def test_an_error_on_save_is_shown_once(start_editor, provider):
    editor = await start_editor(settings=ON_SAVE)
    bare = await editor.open("Be kind.\n", name="bare.prompt")
    first = await editor.open(SHOP.replace("anthropic/", "nowhere/"))
    second = await editor.open(SHOP.replace("anthropic/", "elsewhere/"), name="b.prompt")
    save(editor, bare)
    save(editor, first)
    await until(lambda: editor.errors)
    save(editor, first)
    await editor.lens(first)
    save(editor, second)
    await until(lambda: "elsewhere" in editor.errors[-1])
    assert len(editor.errors) == 2
    assert provider.requests == []


async def test_a_save_sends_no_pasted_key(start_editor, provider):
    provider.answer = shop_model
    editor = await start_editor(settings=ON_SAVE)
    leaking = await editor.open(SHOP + "Use sk-ant-" + "a1B2" * 10, name="leak.prompt")
    clean = await editor.open(SHOP + 'Never say "yes".\n')
    save(editor, leaking)
    save(editor, clean)
    await editor.diagnostics(clean)
    assert ["a1B2" in each.system for each in provider.requests] == [False] * 5


async def test_a_hard_rule_has_a_hint_until_a_permission_enforces_it(editor, tmp_path):
    uri = await editor.open("Never read .env.\n", name="CLAUDE.md")
    (hint,) = await editor.diagnostics(uri)
    assert (hint.code, hint.severity) == ("unenforced-rule", types.DiagnosticSeverity.Hint)
    assert '"Read(./.env)"' in hint.message

    write(tmp_path, deny("Read(./.env)"))
    await editor.diagnostics(uri, lambda found: not found)


async def test_text_that_yaml_cuts_is_quoted_in_the_settings_file(editor):
    uri = await editor.open("scenarios:\n- Where is order #1042?\n", "shop.prompt.ablato.yaml")
    await editor.choose(uri, "Put the text in quotes", line=1, character=4)
    assert editor.texts[uri] == 'scenarios:\n- "Where is order #1042?"\n'
