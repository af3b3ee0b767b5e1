"""The report in a real Chromium."""

import random
import shutil
from dataclasses import replace
from typing import get_args

import pytest
from playwright.sync_api import expect, sync_playwright

from ablato.app.report import write_report
from ablato.results import AxisEffect, ReplyPair, RuleEffect, ScenarioEffect, Verdict
from ablato.store import open_store
from ablato.workspace.addresses import file_key
from ablato.workspace.loading import load_prompt
from tests.editors.places import SCREENSHOTS
from tests.present.runs import made_up_run

MARKUP = "<script>document.title='ran'</script><img src=x.png>"
VERDICTS = get_args(Verdict)
EDITOR = "window.posted = []; window.acquireVsCodeApi = () => ({postMessage: m => posted.push(m)})"
# The brightness of the page, and the least WCAG contrast of a verdict's label.
COLOURS = """() => {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
  const luminance = colour => {
    canvas.fillStyle = colour;
    canvas.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(x => (x / 255) ** 2.2);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const contrasts = [...document.querySelectorAll(".tally .badge")].map(badge => {
    const style = getComputedStyle(badge);
    const ratio = luminance(style.color) / luminance(style.backgroundColor);
    return Math.max(ratio, 1 / ratio);
  });
  return [luminance(getComputedStyle(document.body).backgroundColor), Math.min(...contrasts)];
}"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "Install Chromium: these tests drive the `chromium` on the PATH."
    flags = ("--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND")
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. Fails the test on any other request, or any complaint of the browser's."""
    page, requests, complaints = browser.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error.message))
    output = tmp_path / "report.html"

    def opened(
        segments=10, scenarios=3, words="Mention the offer", width=1280, in_editor=False, pool=False
    ):
        path = tmp_path / "shop.prompt"
        path.write_text("".join(f"{words} number {n + 1}.\n" for n in range(segments)))
        prompt, names = load_prompt(path), [f"{words}, case {n}?" for n in range(scenarios)]
        inputs = [[*names, *[f"Rare question {n}?"] * pool] for n in range(segments)]
        run = made_up_run(prompt, *(outcome(n, x, words) for n, x in enumerate(inputs)))
        with open_store() as store:
            store.save_run(file_key(path), replace(run, scenarios=names, noise=0.4, notes=(words,)))
        if in_editor:
            page.add_init_script(EDITOR)
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(write_report(path, prompt, output).as_uri())
        return page

    yield opened
    page.close()
    assert (requests, complaints) == ([output.as_uri()], [])


def outcome(position, scenarios, words):
    verdict, dice = VERDICTS[position % len(VERDICTS)], random.Random(position)
    impact = dice.random() * (0.9 if verdict in VERDICTS[:5] else 0.04)
    return {
        "verdict": verdict,
        "reason": "no-effect" if verdict == "ignored" else None,
        "impact": impact,
        "interval": (impact * 0.8, impact + 0.05),
        "axes": {"semantic": AxisEffect(impact, 0.5)},
        "rules": (RuleEffect("contains", words, "manual", 1.0, 0.5),),
        "scenarios": tuple(
            ScenarioEffect(name, own := dice.random() * impact, own > 0.2, {}) for name in scenarios
        ),
        "example": ReplyPair(scenarios[0], f"{words} with {position}", f"{words} without"),
    }


def test_a_segment_opens_its_evidence_with_the_replies_side_by_side(show):
    page = show()
    drawer = page.locator("#drawer")
    for position in (0, 4):
        page.locator("#prompt .marked").nth(position).click()
        expect(drawer.locator(".reply").first).to_have_text(f"Mention the offer with {position}")
    for said in ("Structural", "Behavioural", "Semantic", 'contains: "Mention the offer"'):
        expect(drawer).to_contain_text(said)
    left, right = (each.bounding_box() for each in drawer.locator(".reply").all())
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] < right["x"]
    page.keyboard.press("Escape")
    expect(drawer).to_be_hidden()


def test_a_bar_is_as_long_as_its_impact(show):
    for row in show().locator(".bars > div:not(.axis)").all():
        scale, bar, band = (
            row.locator(x).bounding_box()["width"] for x in ("svg", ".bar", ".band")
        )
        assert bar / scale == pytest.approx(float(row.locator("b").inner_text()), abs=0.01)
        assert band / scale == pytest.approx(0.1, abs=0.01)


def test_markup_stays_text(show):
    page = show(words=MARKUP)
    page.locator("#keep .text").first.click()
    for place in (".note", "#prompt .listing", ".grid thead", "#drawer h4", "#drawer .reply"):
        expect(page.locator(place).first).to_contain_text(MARKUP)
    assert (page.locator("script").count(), page.locator("img").count()) == (1, 0)
    assert page.title() == "shop.prompt · Ablato report"


def test_in_an_editor_a_click_posts_its_line(show):
    page = show(in_editor=True)
    page.locator("#line-2 .line").click()
    page.locator("#segment-6 > summary").click()
    expect(page.locator("#segment-6 .reply").first).to_be_visible()
    page.locator("#line-5 .marked").click()
    posted = [(x["place"], x["text"]) for x in page.evaluate("posted")]
    assert posted == [(str(n), f"Mention the offer number {n}.") for n in (2, 7, 5)]


@pytest.mark.parametrize(
    ("system", "editor", "is_dark"),
    [
        ("light", "", False),
        ("dark", "", True),
        ("light", "vscode-dark", True),
        ("dark", "vscode-light", False),
        ("light", "vscode-high-contrast", True),
        ("dark", "vscode-high-contrast vscode-high-contrast-light", False),
    ],
)
def test_it_follows_the_theme_and_names_each_verdict_legibly(show, system, editor, is_dark):
    page = show()
    page.emulate_media(color_scheme=system)
    page.evaluate("name => document.body.className = name", editor)
    brightness, contrast = page.evaluate(COLOURS)
    assert (brightness < 0.5) == is_dark
    assert contrast >= 4.5
    expect(page.locator(".listing .badge")).to_have_text(list(VERDICTS))


@pytest.mark.parametrize("width", [1280, 360])
def test_a_large_report_stays_usable(show, width):
    page = show(segments=200, scenarios=20, width=width)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    expect(page.locator(".grid td")).to_have_count(200 * 20)

    page.get_by_role("link", name="Scenarios").click()
    page.locator(".grid").evaluate("grid => grid.scrollTo(grid.scrollWidth, grid.scrollHeight)")
    for corner in (".grid td", ".grid thead th", ".grid tbody th"):
        expect(page.locator(corner).last).to_be_in_viewport(ratio=0.9)
    page.screenshot(path=SCREENSHOTS / f"report-grid-{width}.png")
    page.locator(".grid .text").last.click()
    expect(page.locator("#drawer .quoted")).to_have_text("Mention the offer number 200.")
    page.get_by_role("button", name="Close").click()
    expect(page.locator("#drawer")).to_be_hidden()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_inputs_of_a_pool_stand_under_their_segments_in_a_narrow_panel(show, theme):
    page = show(segments=120, width=360, pool=True)
    page.emulate_media(color_scheme=theme)
    expect(page.locator(".grid td")).to_have_count(120 * 3)
    expect(page.locator(".grid th p").first).to_contain_text("Needed for “Rare question")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("link", name="Scenarios").click()
    page.screenshot(path=SCREENSHOTS / f"report-pool-{theme}.png")
