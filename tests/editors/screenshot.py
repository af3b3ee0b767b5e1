"""Makes docs/images/editor.png from a real run of the demo prompt on the embedded model."""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.editors.code_server import fresh_vscode
from tests.editors.places import REPOSITORY
from tests.editors.workbench import INSTALL_PATIENCE

PROMPT = REPOSITORY / "examples/bakery.prompt"
IMAGE = REPOSITORY / "docs/images/editor.png"
MOST_BYTES = 200_000
WIDTH, MARGIN = 1200, 56
SETTINGS = {"breadcrumbs.enabled": False}


def photograph_a_run(vscode):
    patience = INSTALL_PATIENCE * 1000
    vscode.open(PROMPT.name, PROMPT.read_text(encoding="utf-8"))
    vscode.button("Install").click()
    vscode.lens("Run ablation").click(timeout=patience)
    expect(vscode.toast("the engine that runs models")).to_be_visible()
    vscode.photograph("install-local")
    vscode.button("Install").click()
    vscode.button("What Can Go").click(timeout=patience)
    expect(vscode.row("can go").first).to_be_visible()
    vscode.photograph("bakery")

    vscode.command("Notifications: Clear All Notifications")
    # A hover may fill a quarter of the editor's height, so in a tall window it is not cut.
    vscode.page.set_viewport_size({"width": WIDTH, "height": 1800})
    vscode.use_theme("dark")
    vscode.hover("opens", showing="both replies")
    assert vscode.take_errors() == []
    top, last = vscode.editor.bounding_box()["y"], vscode.line("one short").bounding_box()
    frame = {"x": 0, "y": top, "width": WIDTH, "height": last["y"] + MARGIN - top}
    return vscode.page.screenshot(clip=frame, animations="disabled")


def main():
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        (home / "prompts").mkdir()
        with fresh_vscode(home, {}, SETTINGS, scale=1.25) as window:
            image = photograph_a_run(window(home / "prompts"))
    assert len(image) < MOST_BYTES, f"The image has {len(image):,} bytes."
    IMAGE.write_bytes(image)


if __name__ == "__main__":
    main()
