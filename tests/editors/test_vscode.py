"""The built extension in real VS Code, against a simulated model."""

import itertools
import re
import threading

import pytest
from playwright.sync_api import expect

from tests.lsp.editor import SHOP, shop_model

# How long to watch for a call that must not come.
QUIET_MS = 3000


def shop(name, text=SHOP):
    """A prompt of the test's own, so that no reply to it is already stored."""
    return text.replace("?", f"? ({name})")


def measure(vscode, name):
    vscode.open(f"{name}.prompt", shop(name))
    vscode.lens("Run ablation").click()
    vscode.button("Run").click()
    expect(vscode.faded).to_have_count(1)


@pytest.fixture
def released(model):
    """After its first reply, the model answers nothing until this event is set."""
    event = threading.Event()
    calls = itertools.count()

    def answer(system, user):
        if next(calls):
            event.wait()
        return shop_model(system, user)

    model.answer = answer
    yield event
    event.set()


def test_the_first_use_installs_a_server_and_looking_calls_no_model(vscode, vscode_home, model):
    assert list(vscode_home.glob("data/User/globalStorage/ablato.ablato/servers/*/bin/ablato"))
    vscode.open("look.prompt", shop("look"))
    expect(vscode.line("≤ 12 words")).to_contain_text(re.compile(r"Answer\sin"))
    expect(vscode.lens("Run ablation")).to_contain_text("calls")
    vscode.photograph("hints")
    vscode.hover("Answer", showing="Not measured")
    vscode.photograph("hover-before")
    assert model.requests == []


def test_from_the_code_action_to_verdicts(vscode, model, released):
    vscode.open("action.prompt", shop("action"))
    expect(vscode.lens("Run ablation")).to_be_visible()
    vscode.click("very")
    expect(vscode.code_action("Run ablation")).to_be_visible()
    vscode.photograph("code-action")
    vscode.page.keyboard.press("Enter")

    expect(vscode.toast("Measure action.prompt? 2 segments and 5 scenarios on")).to_be_visible()
    vscode.photograph("consent")
    expect(vscode.button("Cancel")).to_have_count(1)
    expect(vscode.status_bar).to_contain_text("Ablato: waiting for your answer")
    assert model.requests == []
    vscode.button("Run").click()
    expect(vscode.toast(re.compile(r"\d+ of \d+")).get_by_text("Cancel")).to_be_visible()
    vscode.photograph("progress")
    released.set()

    expect(vscode.faded).to_have_count(1)
    expect(vscode.gutter_icons).to_have_count(2)
    expect(vscode.line("the rule fails without it")).to_contain_text("needed")
    expect(vscode.button("Show Report")).to_be_visible()
    expect(vscode.status_bar).to_contain_text("Ablato: measured")
    vscode.command("View: Focus Problems")
    expect(vscode.problem("ignored, impact 0.0")).to_be_visible()
    vscode.photograph("verdicts")


def test_from_a_hover_to_the_replies_side_by_side(vscode):
    measure(vscode, "hover")
    vscode.hover("very", showing="can go: ignored, impact 0.0")
    vscode.photograph("hover-ignored")
    hover = vscode.hover("Answer", showing="100% with it, 0% without")
    vscode.photograph("hover-critical")
    expect(hover.get_by_text("both replies")).to_be_in_viewport()
    hover.get_by_text("both replies").click()
    expect(vscode.diff.locator(".editor.modified")).to_contain_text(re.compile(r"And\sso\son"))
    expect(vscode.diff.locator(".editor.original")).to_contain_text("Yes.")
    expect(vscode.diff.locator(".editor.original")).not_to_contain_text(re.compile(r"And\sso"))
    expect(vscode.diff.locator(".editor.modified .view-line").nth(1)).to_be_visible()  # it wraps
    vscode.photograph("compare-replies")
    vscode.title_button("Other Scenarios").click()
    vscode.choose("Is there parking?")
    expect(vscode.diff.locator(".editor.modified")).to_contain_text(re.compile(r"About\sIs\sthere"))

    vscode.switch_to("hover.prompt")
    vscode.hover("very", showing="both replies").get_by_text("both replies").click()
    expect(vscode.diff.locator(".editor.modified")).to_contain_text("Control")
    vscode.photograph("compare-ignored")


def test_the_preview_shows_the_messages_and_sends_nothing(vscode, model):
    vscode.open("preview.prompt", shop("preview"))
    vscode.command("Ablato: Preview Messages")
    vscode.choose("Do you deliver?")
    expect(vscode.line("─ system ─")).to_be_visible()
    expect(vscode.line("Do your very best.")).to_be_visible()
    expect(vscode.line("Do you deliver?")).to_be_visible()
    vscode.photograph("preview")
    assert model.requests == []


def test_typing_makes_verdicts_stale_and_undo_makes_them_fresh(vscode, model):
    measure(vscode, "typing")
    calls = len(model.requests)
    vscode.command("View: Focus Problems")
    vscode.type_after("very", "\nSmile.")
    expect(vscode.problem("ignored, impact")).to_contain_text("stale")
    expect(vscode.faded).to_have_count(0)
    vscode.photograph("stale")
    vscode.command("File: Revert File")
    expect(vscode.faded).to_have_count(1)
    expect(vscode.problem("ignored, impact")).not_to_contain_text("stale")
    assert len(model.requests) == calls


def test_one_segment_is_measured_alone(vscode, model):
    vscode.open("one.prompt", shop("one").replace("Answer", "Reply"))
    expect(vscode.lens("Run ablation")).to_be_visible()
    vscode.click("very")
    vscode.command("Ablato: Re-measure Segment")
    vscode.button("Run").click()
    expect(vscode.toast("1 can go")).to_be_visible()
    expect(vscode.gutter_icons).to_have_count(1)
    vscode.photograph("one-segment")
    assert any("very best" not in request.system for request in model.requests)
    assert all("12 words" in request.system for request in model.requests)


def test_settings_are_completed_and_a_misspelt_one_is_caught_on_save(vscode, model):
    vscode.open("settings.prompt", shop("settings"))
    expect(vscode.lens("Run ablation")).to_be_visible()
    vscode.type_after("haiku", "\nmax_t")
    vscode.page.keyboard.press("Control+Space")
    expect(vscode.suggestion("max_tokens")).to_be_visible()
    vscode.photograph("completion")
    vscode.page.keyboard.press("Escape")
    vscode.page.keyboard.type("okns: 5")
    vscode.page.keyboard.press("Control+s")
    vscode.command("View: Focus Problems")
    expect(vscode.problem("max_tokns")).to_contain_text("max_tokens")
    vscode.photograph("misspelt-setting")
    assert "\n  max_tokns: 5\n" in (vscode.folder / "settings.prompt").read_text()
    assert model.requests == []


def test_a_run_with_a_bad_setting_is_refused_in_one_error_toast(vscode, model):
    vscode.open("bad.prompt", shop("bad").replace("  model:", "  max_tokns: 5\n  model:"))
    vscode.lens("Run ablation").click()
    (error,) = vscode.until(vscode.take_errors)
    vscode.photograph("refused")
    assert "max_tokns" in error
    assert model.requests == []


def test_after_cancel_the_model_gets_no_new_call(vscode, model, released):
    vscode.open("cancel.prompt", shop("cancel"))
    vscode.lens("Run ablation").click()
    vscode.button("Run").click()
    vscode.until(lambda: len(model.requests) > 1)
    expect(vscode.status_bar).to_contain_text("Ablato: running")
    vscode.toast("Ablating cancel.prompt").get_by_text("Cancel", exact=True).click()
    expect(vscode.status_bar).not_to_contain_text("Ablato: running")
    vscode.page.wait_for_timeout(QUIET_MS)  # for calls that were already on their way
    calls = len(model.requests)

    released.set()  # a run that was still alive would now go on
    vscode.page.wait_for_timeout(QUIET_MS)
    assert len(model.requests) == calls
    expect(vscode.gutter_icons).to_have_count(0)
    expect(vscode.toast("Cancelled after 1 call")).to_be_visible()
    vscode.photograph("cancelled")

    vscode.lens("Run ablation").click()
    vscode.button("Run").click()
    expect(vscode.faded).to_have_count(1)


def test_a_key_reaches_the_provider_and_no_file(vscode, vscode_home, model):
    key = "sk-typed-into-the-editor"
    vscode.open("key.prompt", shop("key").replace("anthropic/claude-haiku-4-5", "openai/gpt-4o"))
    vscode.command("Ablato: Set Key")
    vscode.choose("OPENAI_API_KEY")
    vscode.photograph("set-key")
    vscode.enter_secret(key)
    expect(vscode.toast("OpenAI key is stored")).to_be_visible()
    vscode.command("Ablato: Run Ablation")
    vscode.button("Run").click()
    expect(vscode.faded).to_have_count(1)

    assert {request.headers["authorization"] for request in model.requests} == {f"Bearer {key}"}
    written = [*vscode.folder.rglob("*"), *vscode_home.rglob("*.json"), *vscode_home.rglob("*.log")]
    assert not [path for path in written if path.is_file() and key.encode() in path.read_bytes()]


def test_an_untrusted_folder_sends_nothing(shared_window, new_window, model, tmp_path):
    vscode = new_window(tmp_path, trusted=False)
    vscode.open("stranger.prompt", shop("stranger"))
    expect(vscode.line("≤ 12 words")).to_be_visible()
    expect(vscode.status_bar).to_contain_text("Ablato: restricted")
    for command in ("Prune", "Suggest Scenarios", "Run Ablation"):
        vscode.command("Notifications: Clear All Notifications")
        vscode.command(f"Ablato: {command}")
        expect(vscode.toast(re.compile("trust", re.IGNORECASE))).to_be_visible()
    vscode.page.wait_for_timeout(QUIET_MS)
    vscode.photograph("untrusted")
    expect(vscode.button("Run")).to_have_count(0)
    assert model.requests == []
    assert vscode.take_errors() == []
    vscode.page.close()
