"""What the report says. How it looks and behaves is in tests/editors/test_report.py."""

import html
import re
from dataclasses import replace

import pytest

from ablato.app.report import report_html
from ablato.results import Change, ReplyPair, RuleEffect, ScenarioEffect
from ablato.store import open_store
from ablato.workspace.addresses import file_key
from ablato.workspace.loading import load_prompt
from tests.present.runs import made_up_run, twin_of
from tests.support.runs import prompt_text

FILLER = {"verdict": "ignored", "reason": "no-effect"}
OUTCOMES = {
    "Answer briefly.": "critical",
    "Do your best.": FILLER,
    "Be warm.": twin_of(3),
    "Be friendly.": twin_of(2),
    "Never apologise.": "harmful",
    "Use English.": {"verdict": "ignored", "reason": "default"},
    "Use rhymes.": {"verdict": "ignored", "reason": "disobeyed"},
    "Never swear.": {"verdict": "untested", "reason": "unbroken-ban"},
    "Mind the tone.": "inconclusive",
    "Stay safe.": FILLER,
}
TEXT = prompt_text(OUTCOMES, ["Hello"], keep=["Stay safe."])


@pytest.fixture
def report(tmp_path):
    def of(text=TEXT, outcomes=None, now=None, **changes):
        path = tmp_path / "shop.prompt"
        run = made_up_run(load_prompt(path, text), *(outcomes or OUTCOMES.values()))
        with open_store() as store:
            store.save_run(file_key(path), replace(run, **changes))
        return report_html(path, load_prompt(path, now or text))

    return of


def listed(page, action):
    items = page.partition(f'id="{action}"')[2].partition("</ul>")[0]
    return {html.unescape(text) for text in re.findall(r'class="text"[^>]*>([^<]*)', items)}


def test_each_segment_is_on_one_list(report):
    page = report()
    assert listed(page, "keep") == {"Answer briefly.", "Be warm.", "Stay safe."}
    assert listed(page, "remove") == {"Do your best.", "Be friendly."}
    assert listed(page, "watch") == set(list(OUTCOMES)[4:9])
    assert "its rule is broken anyway" in page


def test_after_an_edit_nothing_is_to_remove_and_lines_are_the_present_ones(report):
    page = report(now=TEXT.replace("Answer briefly.", "\n\nAnswer at length."))
    assert listed(page, "remove") == set()
    assert {"Answer at length.", "Do your best.", "Be warm."} < listed(page, "watch")
    assert "ignored, stale" in page
    assert ">edited<" in page
    assert 'data-line="7" data-text="Do your best.">' in page
    assert "twin of line 9" in page


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"incomplete": "The cap was reached."}, "The cap was reached."),
        ({"focus": (1, 2, 3)}, "Only a part of the prompt was measured."),
    ],
)
def test_a_partial_run_names_nothing_to_remove_and_no_twin_to_keep(report, changes, said):
    page = report(**changes)
    assert listed(page, "remove") == set()
    assert {"Do your best.", "Be warm.", "Be friendly."} < listed(page, "watch")
    assert said in page


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"noise": 0.42}, "Noise floor 0.42"),
        ({"noise": 0.9}, "can hide an effect"),
        ({"method": "classic"}, "No noise floor"),
        ({"notes": ("Only two scenarios.",)}, "Only two scenarios."),
    ],
)
def test_the_limits_of_a_run_are_stated(report, changes, said):
    assert said in report(**changes)


def test_line_endings_make_no_difference(report):
    assert report(TEXT.replace("\n", "\r\n")) == report()


def test_a_key_is_masked_wherever_it_shows(report):
    body = "Zq7Lm2" * 7
    key = f"sk-ant-api03-{body}"
    outcome = {
        "verdict": "high",
        "impact": 0.3,
        "example": ReplyPair(key, f"It is {key}.", "No idea."),
        "changes": (Change("loses", (body.lower(),)),),
        "rules": (RuleEffect("contains", key, "manual", 1.0, 0.0),),
        "scenarios": (ScenarioEffect(key, 0.3, True, {}),),
    }
    page = report(f"The key is {key} today.\n", [outcome], notes=(key,))
    assert "The key is [secret] today." in page
    assert "zq7lm2" not in page.lower()


def test_every_line_of_a_private_key_is_masked(report):
    body = "\n".join(f"{line}/Qx7+" * 8 for line in ("MII", "abc", "def"))
    text = f"```\n-----BEGIN PRIVATE KEY-----\n{body}\n-----END PRIVATE KEY-----\n```\n"
    page = report(text, ["high"])
    assert "END PRIVATE KEY" in page
    assert "/Qx7+" not in page
