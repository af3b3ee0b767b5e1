"""Everyday jobs in real VS Code, from start to finish, against a simulated model."""

import json

import pytest
from playwright.sync_api import expect

from tests.editors.places import SCREENSHOTS
from tests.editors.test_vscode import measure, shop
from tests.lsp.editor import shop_model
from tests.support.provider import Fault

BARE = "Answer in at most 12 words.\nDo your very best.\n"


@pytest.fixture
def own_window(shared_window, new_window, vscode_home, tmp_path):
    """For a test that changes the user's settings, which a window reads only as it opens."""
    file, windows = vscode_home / "data/User/settings.json", []
    before = file.read_text()

    def open_window(settings):
        file.write_text(json.dumps(json.loads(before) | settings))
        windows.append(new_window(tmp_path))
        return windows[0]

    yield open_window
    errors = windows[0].take_errors()
    windows[0].page.screenshot(path=SCREENSHOTS / "ends" / f"{tmp_path.name}.png")
    windows[0].page.close()
    file.write_text(before)
    assert errors == []


def test_three_steps_lead_from_a_bare_prompt_to_verdicts(own_window, model):
    vscode = own_window({})
    drafts = "1. Any hats?\n2. Any maps?\n3. Any tea?\n4. Any rye?\n5. Any cake?\n6. Any soap?"
    model.answer = lambda system, user: shop_model(system, user) if user[:3] == "Any" else drafts
    vscode.open("bare.prompt", BARE)
    vscode.lens("Run ablation").click()
    vscode.photograph("choose-model")
    vscode.choose("anthropic/")
    vscode.button("Run").click()
    expect(vscode.line("needed:")).to_be_visible()
    vscode.photograph("three-steps")

    vscode.command("Ablato: Choose Model")
    vscode.choose("googleai/")
    expect(vscode.status_bar).to_contain_text("Ablato: stale")
    vscode.photograph("other-model")


def test_the_cap_is_raised_and_the_run_goes_on(own_window, model):
    vscode = own_window({"ablato.maxCalls": 4})
    vscode.open("capped.prompt", shop("capped"))
    vscode.lens("Run ablation").click()
    vscode.button("Run").click()
    expect(vscode.toast("stopped at its cap")).to_be_visible()
    expect(vscode.status_bar).to_contain_text("Ablato: partial")
    vscode.photograph("capped")
    vscode.button("Raise the Cap and Go On").click()
    vscode.enter("500")
    vscode.button("Run").click()
    expect(vscode.faded).to_have_count(1)


def test_a_refused_key_is_set_anew_and_the_run_goes_on(own_window, model):
    vscode = own_window({})
    model.fault_for = lambda sent: None if "sk-new" in str(sent.headers) else Fault(401)
    vscode.open("refused.prompt", shop("refused"))
    vscode.lens("Run ablation").click()
    vscode.button("Run").click()
    (error,) = vscode.until(vscode.take_errors)
    assert "refused the key" in error
    vscode.photograph("refused-key")
    vscode.button("Set Key").click()
    vscode.enter_secret("sk-new")
    vscode.button("Run").click()
    expect(vscode.faded).to_have_count(1)


def test_the_gate_needs_no_terminal_and_follows_a_rename(vscode):
    measure(vscode, "gate")
    vscode.command("Ablato: Save Record")
    expect(vscode.toast("Saved gate.prompt.ablato.json")).to_be_visible()
    vscode.click("Answer")
    vscode.page.keyboard.press("Control+Shift+K")
    vscode.page.keyboard.press("Home")
    expect(vscode.status_bar).to_contain_text("Ablato: stale")
    expect(vscode.code_action("Measure, and accept the change")).to_be_visible()
    vscode.photograph("gate")
    vscode.page.keyboard.press("Enter")
    expect(vscode.faded).to_have_count(1)
    vscode.page.keyboard.press("Control+s")

    vscode.rename("till.prompt")
    vscode.until((vscode.folder / "till.prompt.ablato.json").exists)
    expect(vscode.editor.locator(".tab.active")).to_contain_text("till.prompt")
    expect(vscode.faded).to_have_count(1)
    vscode.photograph("renamed")


def test_a_run_offers_to_save_its_table_and_a_misspelt_tag_is_mended(vscode, model):
    vscode.open("foods.csv", "food\nrye\noats")
    vscode.type_after("oats", "\nplums")
    front = "---\nablato: {model: anthropic/claude-haiku-4-5, scenarios: foods.csv, drafts: false}"
    vscode.open(
        "foods.prompt", f"{front}\n---\nAnswer in 12 words. Tell me all of {{{{fod}}}} now.\n"
    )
    vscode.hover("fod", showing="Did you mean 'food'?")
    vscode.photograph("misspelt-variable")
    vscode.click("fod")
    vscode.take_action("Change to 'food'")
    vscode.page.keyboard.press("Control+s")

    vscode.command("Ablato: Run Ablation")
    expect(vscode.toast("foods.csv")).to_be_visible()
    vscode.photograph("unsaved")
    vscode.button("Save and Go On").click()
    vscode.button("Run").click()
    expect(vscode.button("Show Report")).to_be_visible()
    assert any("plums" in request.user for request in model.requests)


def test_a_text_that_yaml_cuts_is_quoted_in_its_own_file(vscode):
    (vscode.folder / "orders.yaml").write_text("- Where is order #1042?\n")
    vscode.open("orders.prompt", "---\nablato: {scenarios: orders.yaml}\n---\nUse at most 9 words.")
    expect(vscode.line("≤ 9 words")).to_be_visible()
    vscode.switch_to("orders.yaml")
    vscode.hover("order", showing="put the text in quotes")
    vscode.click("order")
    vscode.take_action("Put the text in quotes")
    vscode.page.keyboard.press("Control+s")
    saved = (vscode.folder / "orders.yaml").read_text
    vscode.until(lambda: saved() == '- "Where is order #1042?"\n')
