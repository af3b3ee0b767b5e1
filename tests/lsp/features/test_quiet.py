"""A quiet editor: few words, one vocabulary, one list of what can go, and verdicts that follow."""

import json
import threading

import pytest
from lsprotocol import types

from tests.lsp.editor import SHOP, shop_model, until
from tests.support.provider import Fault

GUARDED = SHOP + "Never give medical advice.\n"


@pytest.fixture(autouse=True)
def model(provider):
    provider.answer = shop_model


async def measured(editor, text=GUARDED, name="shop.prompt"):
    uri = await editor.open(text.replace("  model:", "  drafts: false\n  model:"), name)
    await editor.execute("ablato.run", uri)
    await editor.diagnostics(uri, lambda found: any(x.data and x.data["verdict"] for x in found))
    return uri


def rename(editor, old, new):
    old.rename(new)
    files = [types.FileRename(old.as_uri(), new.as_uri())]
    editor.client.workspace_did_rename_files(types.RenameFilesParams(files))


async def test_words_stand_at_the_end_of_a_line_and_only_where_there_is_something_to_know(editor):
    uri = await measured(editor, GUARDED.replace("best.\n", "best. The door is blue.\n"))
    lines = editor.texts[uri].splitlines()
    hints = await editor.hints(uri)
    assert all(x.position.character == len(lines[x.position.line]) for x in hints)
    assert [x.label for x in hints] == [
        "≤ 12 words",
        "needed: the rule fails without it",
        "“Do your very best.” can go",
    ]
    assert "1 needed, 1 can go, 2 untested" in editor.client.messages[-1].message


async def test_the_hover_explains_impact_and_leads_to_the_conversation(editor):
    log = [
        {
            "messages": [
                {"role": "user", "content": "Hi"},
                {"role": "assistant", "content": "Hello"},
                {"role": "user", "content": f"Is loaf {n} fresh?"},
                {"role": "assistant", "content": "Yes"},
            ]
        }
        for n in range(3)
    ]
    (editor.folder / "log.jsonl").write_text("\n".join(map(json.dumps, log)))
    text = SHOP.replace(SHOP.splitlines()[3], "  scenarios: log.jsonl")
    uri = await measured(editor, text + "Reply in at most 12 words.\n")
    hover = (await editor.hover(uri, 6)).contents.value
    assert hover.startswith("**needed**: redundant, impact 0.00. Without it and its twin")
    assert "the share of replies that change without it" in hover
    assert any(
        "Structural" in x and "behavioural" in x and "semantic" in x for x in hover.splitlines()
    )
    replies = await editor.execute("ablato.replies", uri, {"line": 6, "character": 1})
    assert f"Shows on “{replies['conversation'][-1]['text']}”" in hover
    assert replies["twins"] == ["9"]


async def test_ticked_lines_of_a_closed_prompt_are_verified_and_cut(editor):
    uri = await measured(editor)
    editor.client.text_document_did_close(
        types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri))
    )
    assert [x["address"] for x in await editor.execute("ablato.prompts")] == [uri]
    found = await editor.execute("ablato.lines", uri)
    shown = [(x["status"], x["isGuard"], x["mayGo"], x["isSuggested"]) for x in found["lines"]]
    assert shown[1:] == [("can go", False, True, True), ("untested", True, True, False)]
    assert (shown[0][0], shown[0][2], found["dollarsAToken"]) == (
        "needed",
        False,
        pytest.approx(1e-6),
    )
    await editor.execute(
        "ablato.prune", uri, {"segments": [found["lines"][1] | {"text": "Other."}]}
    )
    assert "has changed" in editor.errors[-1]
    await editor.execute("ablato.prune", uri, {"segments": found["lines"][1:]})
    assert editor.texts[uri].endswith("---\nAnswer in at most 12 words.\n")


async def test_findings_and_a_rate_limit_show_while_the_run_goes_on(editor, provider):
    uri = await editor.open(GUARDED)
    provider.faults.append(Fault(429, headers={"retry-after": "0.1"}))
    released = threading.Event()

    def answer(system, user):
        if not system:  # The call for drafts, which comes after the wide effects are found.
            released.wait()
        return shop_model(system, user)

    provider.answer = answer
    _, done = editor.begin("ablato.run", uri)
    try:
        [early] = await editor.diagnostics(
            uri, lambda found: any(x.code == "needed" for x in found)
        )
    finally:
        released.set()
    await done
    assert (early.range.start.line, early.data["status"]) == (5, "needed")
    assert "rate limit" in str(editor.client.progress_reports)
    await editor.diagnostics(uri, lambda found: "needed" not in [x.code for x in found])


async def test_a_capped_run_says_that_it_is_partial_and_what_the_rest_costs(editor):
    editor.configure(maxCalls=20)
    uri = await editor.open(SHOP)
    await editor.execute("ablato.run", uri)
    message = editor.client.messages[-1].message
    assert ("partial" in message, "Left: about" in message, "$" in message) == (True, True, True)
    assert (await editor.lens(uri)).title.startswith("Go on with the partial run (")


async def test_a_command_takes_the_prompt_at_the_cursor_and_finds_a_line_after_edits(editor):
    prose = "You are the assistant of a small {} in town, and you answer all of our customers."
    code = f'A = "{prose.format("bakery")}"\nB = "{prose.format("garage")}"\n'
    uri = await editor.open(code, "bot.py")
    address = await editor.execute("ablato.promptAt", uri, {"line": 1, "character": 9})
    assert address == f"{uri}#B"
    editor.type(uri, "import os\n\n" + code)
    found = await editor.execute("ablato.locate", address, "2", prose.format("garage"))
    assert found == {"uri": uri, "line": 4}


async def test_verdicts_follow_a_folder_after_an_edit(editor):
    (editor.folder / "old").mkdir()
    uri = await measured(editor, name="old/shop.prompt")
    rename(editor, editor.folder / "old", editor.folder / "new")
    moved = await editor.open(editor.texts[uri] + "Smile.\n", "new/shop.prompt")
    assert "critical" in [x.code for x in await editor.diagnostics(moved)]


async def test_verdicts_follow_a_file_that_is_renamed_during_its_run(editor, provider):
    uri, released = await editor.open(SHOP), threading.Event()
    provider.answer = lambda *sent: released.wait() and shop_model(*sent)
    _, done = editor.begin("ablato.run", uri)
    await until(lambda: provider.requests)
    rename(editor, editor.folder / "shop.prompt", editor.folder / "till.prompt")
    moved = await editor.open(SHOP + "Smile.\n", "till.prompt")
    released.set()
    await done
    assert "critical" in [x.code for x in await editor.diagnostics(moved)]


async def test_scenarios_stand_beside_a_log_and_each_names_its_line(editor, provider):
    (editor.folder / "log.jsonl").write_text('{"messages": [{"role": "user", "content": "Hi"}]}')
    uri = await editor.open(GUARDED.replace(SHOP.splitlines()[3], "  scenarios: log.jsonl"))
    provider.answer = lambda *_: "1. Which pills help a cough?"
    await editor.execute("ablato.suggest", uri)
    assert list(editor.reviews[0].items) == ["Line 8: Which pills help a cough?"]
    assert "more_scenarios:" in editor.texts[uri]
    assert "tests “Never give medical advice.”" in editor.texts[uri]
    previews = await editor.execute("ablato.preview", uri)
    assert [x["messages"][-1]["text"] for x in previews] == ["Hi", "Which pills help a cough?"]


async def test_a_record_of_unsaved_text_says_so(editor):
    uri = await editor.open(SHOP, saved=SHOP + "Smile.\n")
    await editor.execute("ablato.save", uri)
    assert "First save shop.prompt" in editor.client.messages[-1].message


async def test_the_chosen_model_serves_only_prompts_that_name_none(editor):
    editor.configure(model="openai/gpt-5.5")
    own, bare = await editor.open(SHOP), await editor.open("Be brief.", "bare.prompt")
    models = [(await editor.execute("ablato.needs", x))["model"] for x in (own, bare)]
    assert models == ["anthropic/claude-haiku-4-5", "openai/gpt-5.5"]


@pytest.mark.parametrize(
    "front",
    [
        "model: a/b",
        "input: {schema: {customer: string}}",
        "ablato: {scenarios: [{vars: {customer: Ana}}]}",
        "input: {schema: {customer: string}}\nablato: {scenarios: [Hi]}",
        "input: {schema: {customer: string}}\nablato: {scenarios: [{vars: {customer: Ana}}]}",
    ],
)
async def test_a_misspelt_variable_is_named_once_with_a_fix(editor, front):
    body = "Greet {{customer}} warmly.\nThank {{customer}} too.\nWave {{custmer}} off.\n"
    uri = await editor.open(f"---\n{front}\n---\n{body}")
    [named] = [x for x in await editor.diagnostics(uri) if "custmer" in x.message]
    await editor.choose(uri, "Change to 'customer'", named.range.start.line, 9)
    assert "custmer" not in editor.texts[uri]


@pytest.mark.parametrize(
    "line", ["Answer in at most 12 words.", "Always answer in at least 40 words."]
)
async def test_a_repeated_or_harmful_line_is_listed_once(editor, provider, line):
    provider.answer = lambda system, user: shop_model("" if "40 words" in system else system, user)
    uri = await measured(editor, SHOP.replace("Do your very best.", line))
    listed = [
        x for x in await editor.diagnostics(uri) if x.severity != types.DiagnosticSeverity.Hint
    ]
    assert len(listed) == 1, [x.message for x in await editor.diagnostics(uri)]
    assert not {"repeat", "contradiction"} & {x.code for x in listed}


async def test_a_cut_across_files_is_one_edit(editor):
    (editor.folder / "_tone.prompt").write_text("Take a deep breath.\nThe door is blue.\n")
    uri = await measured(editor, SHOP + "{{> tone}}\n")
    await editor.execute("ablato.prune", uri)
    [edit] = editor.edits
    assert len(edit.document_changes) == 2


async def test_a_measured_string_stays_a_prompt_however_short_it_gets(editor):
    (editor.folder / "bot.py.ablato.yaml").write_text(
        "model: ollama/a\nscenarios: [Hi]\ndrafts: false"
    )
    long = "You are the assistant of a small bakery in town. Answer in at most 12 words."
    uri = await editor.open(f'A = "{long}"\n', "bot.py")
    await editor.execute("ablato.run", uri)
    editor.type(uri, 'A = "Answer in at most 12 words."\n')
    assert (await editor.execute("ablato.lines", f"{uri}#A"))["isStale"]
    assert (await editor.execute("ablato.lines", f"{uri}#GONE"), editor.errors) == (None, [])
