"""The side bar, recording, and files of any name, in real VS Code against a simulated model."""

import re
import shlex
import sys

from playwright.sync_api import expect

from tests.editors.test_vscode import released, shop
from tests.lsp.editor import FILLED

__all__ = ["released"]

SETTINGS = "model: anthropic/claude-haiku-4-5\ndrafts: false\nscenarios: [Hats?, Maps?, Tea?]"
BARE = "Answer in at most 12 words.\nDo your very best.\n"
APP = """\
import json, os, urllib.request
system = open("rules.go").read().split("`")[1]
for question in ("Any pens?", "Any ink?", "Any glue?"):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": question}]
    body = json.dumps({"model": "gpt-5.5", "messages": messages}).encode()
    urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body)
"""


def run(vscode):
    vscode.lens("Run ablation").first.click()
    vscode.button("Run").click()


def test_lines_are_ticked_in_the_panel_and_cut_after_a_diff(vscode):
    vscode.open("panel.prompt", shop("panel", FILLED) + "\n## Care\nNever give medical advice.\n")
    run(vscode)
    vscode.button("What Can Go").click()
    expect(vscode.row("3 can go")).to_contain_text("/1k calls")
    expect(vscode.row("Cut 3 lines")).to_contain_text("saves")
    vscode.row("1 untested").click()
    expect(vscode.row("guard: Never give").get_by_role("checkbox")).not_to_be_checked()
    vscode.row("Think it over.").get_by_role("checkbox").click()
    vscode.photograph("panel")
    vscode.row("Cut 2 lines").click()
    vscode.button("Prune").click()
    vscode.title_button("Apply").click()
    expect(vscode.toast("One undo restores it")).to_be_visible()
    expect(vscode.line("Think it over.")).to_be_visible()
    expect(vscode.line("very best")).to_have_count(0)
    vscode.command("File: Revert File")
    vscode.command("View: Show Explorer")


def test_an_app_is_recorded_in_a_terminal_and_measured_in_a_file_of_go(vscode):
    (vscode.folder / "app.py").write_text(APP)
    vscode.open("rules.go", f"package shop\n\nconst rules = `{BARE.replace('Answer', 'Speak')}`\n")
    vscode.command("Ablato: Record App")
    vscode.enter(f"{shlex.quote(sys.executable)} app.py")
    run(vscode)
    expect(vscode.line("very best")).to_contain_text(re.compile(r"can\sgo"))
    vscode.hover("Speak", showing="both replies")
    vscode.photograph("recording")
    vscode.type_after("very", " Smile.")
    expect(vscode.status_bar).to_contain_text("Ablato: stale")
    vscode.command("File: Revert File")
    vscode.command("View: Toggle Panel Visibility")


def test_any_text_is_a_prompt_with_settings_beside_it_or_when_asked(vscode):
    (vscode.folder / "notes.txt.ablato.yaml").write_text(SETTINGS)
    vscode.open("notes.txt", BARE)
    expect(vscode.lens("Run ablation")).to_be_visible()
    vscode.open(
        "other.md", f"---\nablato:\n  {SETTINGS.replace(chr(10), chr(10) + '  ')}\n---\n{BARE}"
    )
    vscode.command("Ablato: Measure This File")
    vscode.button("Run").click()
    expect(vscode.faded).to_have_count(1)


def test_of_two_strings_the_cursor_chooses_and_the_report_leads_to_the_same_buffer(vscode):
    (vscode.folder / "two.py.ablato.yaml").write_text(SETTINGS)
    pieces = ("You are the clerk of a {}.", "Answer in at most 12 words.", "Do your very best.")
    strings = (
        "".join(f'    "{x.format(name)}\\n"\n' for x in pieces) for name in ("mill", "forge")
    )
    vscode.open("two.py", "A = (\n{})\nB = (\n{})\n".format(*strings))
    expect(vscode.lens("Run ablation")).to_have_count(2)
    vscode.click("forge")
    vscode.command("Ablato: Run Ablation")
    expect(vscode.toast("Measure two.py::B?")).to_be_visible()
    vscode.button("Run").click()
    vscode.button("Show Report").click()
    segment = vscode.report.locator("a[data-text]", has_text="very best").first
    expect(segment).to_be_visible()
    vscode.command("View: Focus First Editor Group")
    vscode.page.keyboard.press("Control+Home")
    vscode.page.keyboard.type("\n\n")
    segment.click()
    expect(vscode.status_bar).to_contain_text("Ln 11, Col 1")
    expect(vscode.page.locator(".tab", has_text=re.compile("^two.py"))).to_have_count(1)
    vscode.command("File: Revert File")


def test_go_on_works_after_the_tab_is_closed(vscode, model, released):
    vscode.open("closed.prompt", shop("closed"))
    run(vscode)
    vscode.until(lambda: len(model.requests) > 1)
    vscode.toast("Ablating closed.prompt").get_by_text("Cancel", exact=True).click()
    released.set()
    expect(vscode.button("Go On")).to_be_visible()
    vscode.command("View: Close All Editors")
    vscode.button("Go On").click()
    vscode.button("Run").click()
    expect(vscode.toast("1 needed, 1 can go")).to_be_visible()


def test_a_record_is_saved_only_after_its_prompt(vscode):
    vscode.open("unsaved.prompt", shop("unsaved"))
    vscode.type_after("very", " Smile.")
    vscode.command("Ablato: Save Record")
    vscode.button("Save and Go On").click()
    vscode.button("Run").click()
    expect(vscode.toast("Saved unsaved.prompt.ablato.json")).to_be_visible()
    assert "Smile." in (vscode.folder / "unsaved.prompt").read_text()
