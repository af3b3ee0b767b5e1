"""One VS Code window, as a person sees and uses it. Every selector lives here."""

import re
import time
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.editors.places import SCREENSHOTS

PATIENCE = 60  # seconds
INSTALL_PATIENCE = 600
expect.set_options(timeout=PATIENCE * 1000)

# Toasts come and go, so they are noted as they appear.
_WATCH_ERRORS = """
window.errorToasts = [];
const notedToasts = new WeakSet();
new MutationObserver(() => {
  for (const toast of document.querySelectorAll(".notification-toast:has(.codicon-error)")) {
    if (notedToasts.has(toast)) continue;
    notedToasts.add(toast);
    errorToasts.push(toast.querySelector(".notification-list-item-message").textContent);
  }
}).observe(document, { childList: true, subtree: true });
"""
# A line that was just redrawn, as for a new theme, is detached and lies at (0, 0).
_TEXT_BOX = """(line, text) => {
  if (!line.isConnected) return;
  const nodes = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  while (nodes.nextNode()) {
    const start = nodes.currentNode.data.indexOf(text);
    if (start < 0) continue;
    const range = new Range();
    range.setStart(nodes.currentNode, start);
    range.setEnd(nodes.currentNode, start + text.length);
    return range.getBoundingClientRect().toJSON();
  }
}"""


def _loosely(text):
    """The editor draws spaces as no-break spaces."""
    return re.compile(r"\s".join(map(re.escape, text.split(" "))))


class Workbench:
    def __init__(self, page, address, folder, trusted):
        self.page = page
        self.folder = folder
        self.editor = page.locator(".editor-group-container.active")
        self.faded = self.editor.locator(".squiggly-inline-unnecessary")
        self.gutter_icons = self.editor.locator(".glyph-margin-widgets [class*=TextEditorDecor]")
        self.diff = page.locator(".monaco-diff-editor")
        self.status_bar = page.locator(".statusbar")
        self.report = page.frame_locator("iframe.webview").frame_locator("#active-frame")
        self._picker = page.locator(".quick-input-widget")
        page.set_default_timeout(PATIENCE * 1000)
        page.add_init_script(_WATCH_ERRORS)
        page.goto(f"{address}/?{urlencode({'folder': folder})}")
        answer = "Yes, I trust" if trusted else "No, I don't trust"
        page.locator(".monaco-dialog-box .monaco-button", has_text=answer).click()

    def line(self, text):
        return self.editor.locator(".view-line", has_text=_loosely(text))

    def lens(self, text):
        return self.editor.locator(".codelens-decoration a", has_text=_loosely(text))

    def toast(self, text):
        return self.page.locator(".notification-toast", has_text=text)

    def button(self, label):
        return self.page.locator(".notification-toast").get_by_role(
            "button", name=label, exact=True
        )

    def title_button(self, label):
        return self.editor.locator(".editor-actions").get_by_role("button", name=label, exact=True)

    def row(self, text):
        """Of the side bar."""
        return self.page.locator(".sidebar .monaco-list-row", has_text=text)

    def problem(self, text):
        return self.page.locator(".markers-panel .monaco-list-row", has_text=text)

    def suggestion(self, text):
        return self.page.locator(".suggest-widget .monaco-list-row", has_text=text)

    def open(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        self.switch_to(name)

    def switch_to(self, name):
        self._pick("", name)
        expect(self.editor.locator(".tab.active")).to_contain_text(name)
        expect(self.editor.locator(".view-line").first).to_be_visible()

    def command(self, title):
        self._pick(">", title)

    def _pick(self, prefix, label):
        row = self._picker.locator(".monaco-list-row", has_text=label).first

        def offered():
            self.page.keyboard.press("F1")
            self._picker.locator("input[type=text]").fill(prefix + label)
            return self._appears(row)

        self.until(offered)
        row.click()

    def rename(self, name):
        """The active file. VS Code asks before an extension moves other files along."""
        self.command("File: Reveal Active File in Explorer View")
        expect(self.page.locator(".explorer-folders-view .monaco-list:focus")).to_be_visible()
        self.page.keyboard.press("F2")
        field = self.page.locator(".explorer-item input")
        field.fill(name)
        field.press("Enter")
        self.page.locator(".monaco-dialog-box .monaco-button", has_text="OK").click()

    def choose(self, label):
        self._picker.locator(".monaco-list-row", has_text=label).first.click()

    def enter(self, text):
        field = self._picker.locator("input[type=text]:visible")
        field.fill(text)
        field.press("Enter")

    def enter_secret(self, text):
        field = self._picker.locator("input[type=password]")
        field.fill(text)
        field.press("Enter")

    def click(self, word):
        self.page.mouse.click(*self._middle(word))

    def type_after(self, word, text):
        """Types at the end of the line that holds `word`."""
        self.click(word)
        self.page.keyboard.press("End")
        self.page.keyboard.type(text)

    def hover(self, word, showing):
        popup = self.page.locator(".monaco-hover:visible", has_text=showing)

        def shown():
            self.page.mouse.move(0, 0)
            self.page.mouse.move(*self._middle(word), steps=3)
            return self._appears(popup)

        self.until(shown)
        return popup

    def code_action(self, title):
        """Opens the menu at the cursor. Enter takes the first action."""
        rows = self.page.locator(".action-widget .monaco-list-row")

        def opened():  # The editor's own probing can cancel the request.
            self.page.keyboard.press("Control+.")
            return self._appears(rows.first)

        self.until(opened)
        return rows.filter(has_text=title)

    def take_action(self, title):
        # The menu ignores a click until the pointer has moved over it.
        box = self.code_action(title).bounding_box()
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(*middle, steps=3)
        self.page.mouse.click(*middle)

    def _middle(self, word):
        box = self.until(lambda: self.line(word).first.evaluate(_TEXT_BOX, word))
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def _appears(self, locator):
        try:
            expect(locator).to_be_visible(timeout=4000)
        except AssertionError:
            return False
        return True

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert time.monotonic() < deadline, "Gave up waiting."
            self.page.wait_for_timeout(50)
        return found

    def take_errors(self):
        """The error toasts since the last call."""
        return self.page.evaluate("errorToasts.splice(0)")

    def tidy(self):
        self.page.keyboard.press("Escape")
        self.command("Notifications: Clear All Notifications")
        self.command("View: Close All Editors")
        # Text that a failed test left unsaved must not block the next.
        discard = self.page.locator(".monaco-dialog-box .monaco-button", has_text="Don't Save")
        self.until(lambda: discard.count() or not self.page.locator(".tab").count())
        if discard.count():
            discard.click()

    def use_theme(self, theme):
        self.page.emulate_media(color_scheme=theme)
        marker = {"light": "vs", "dark": "vs-dark"}[theme]
        expect(self.page.locator(f".monaco-workbench.{marker}")).to_be_visible()

    def photograph(self, name):
        """For people to look at: no test reads these."""
        for theme in ("dark", "light"):
            self.use_theme(theme)
            self.page.screenshot(path=SCREENSHOTS / f"{name}-{theme}.png", animations="disabled")
