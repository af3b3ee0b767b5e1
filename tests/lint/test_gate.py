import textwrap

import pytest

from ablato.lint import issues_of
from ablato.prompt import parse
from ablato.results import Calls, RunResult, SegmentResult

BODY = """\
You work for the shop that everybody knows as
Acme Books. Do your best.

- Answer in French
- Never mention the café next door. Be kind about it.

Refunds take 45 days, counted from the day on which the parcel reaches us.
"""


def with_settings(body, settings):
    return f"---\nablato: {{{settings}}}\n---\n{body}"


def gate(before, after, verdict_of=lambda text: "high", twins=()):
    segments = tuple(
        SegmentResult(
            each.text,
            each.start,
            each.end,
            "redundant" if index in twins else verdict_of(each.text),
            partners=tuple(set(twins) - {index}) if index in twins else (),
        ).at(each)
        for index, each in enumerate(parse(before, "a.prompt").segments)
    )
    run = RunResult(before, "", "a/b", "controlled", "tfidf", (), segments, Calls(), None, "")
    problems = (each.problem for each in issues_of(parse(after, "a.prompt"), recorded=run))
    return [each for each in problems if each.code in ("needed-segment", "lost-twins")]


@pytest.mark.parametrize("then", ["sentence", "paragraph", "section"])
@pytest.mark.parametrize("now", ["sentence", "paragraph", "section"])
@pytest.mark.parametrize(
    "edited",
    [
        BODY,
        BODY.replace("\n", "\r\n"),
        BODY.replace("é", "e\u0301"),
        BODY.replace("- ", "* "),
        BODY.replace("- A", "1. A").replace("- N", "2. N"),
        BODY.replace("- ", ""),
        BODY.replace("as\nAcme", "as Acme"),
        BODY.replace("Refunds", "- Refunds"),
        BODY.replace("Do your best.", "Be quick. Do your best."),
        "\n\n".join(reversed(BODY.split("\n\n"))),
        "\n".join(textwrap.fill(line, 20, subsequent_indent="  ") for line in BODY.splitlines()),
    ],
)
def test_layout_is_not_wording(edited, then, now):
    before = with_settings(BODY, f"granularity: {then}")
    assert gate(before, with_settings(edited, f"granularity: {now}")) == []


@pytest.mark.parametrize("now", ["sentence", "section"])
@pytest.mark.parametrize(
    ("old", "new", "quoted"),
    [
        ("45", "30", "Refunds take 45 days"),
        ("- Answer in French\n", "", "Answer in French"),
        ("in French", "in French unless asked", "Answer in French"),
        ("in French", "in French\n  unless asked", "Answer in French"),
        ("Answer in", "Never Answer in", "Answer in French"),
        ("Never", "NEVER", "Never mention"),
        (" Be kind about it.", "", "Never mention"),
        ("Do your best.", "{{! Do your best. }}", "Do your best."),
    ],
)
def test_a_removal_or_rewording_is_one_error(old, new, quoted, now):
    edited = with_settings(BODY.replace(old, new), f"granularity: {now}, keep: [Answer in French]")
    (problem,) = gate(BODY, edited)
    assert (problem.code, problem.severity) == ("needed-segment", "error")
    assert problem.message.startswith(f"“{quoted}")
    assert "ablato run --save" in problem.message


@pytest.mark.parametrize(
    ("verdict", "errors"),
    {"critical": 1, "high": 1, "contextual": 1, "low": 0, "ignored": 0, "untested": 0}.items(),
)
def test_only_needed_verdicts_are_guarded(verdict, errors):
    assert len(gate("Be brief.\n", "", lambda text: verdict)) == errors


def test_the_error_sits_on_the_new_wording_or_where_the_text_stood():
    edited = BODY.replace("45", "30")
    (reworded,) = gate(BODY, edited)
    assert edited[reworded.start : reworded.end].startswith("Refunds take 30")
    edited = BODY.replace("- Answer in French\n", "")
    (removed,) = gate(BODY, edited)
    assert removed.start == removed.end == edited.index("Never")


def test_one_copy_does_not_stand_for_two():
    twice = "# Hats\nBe brief.\n\n# Maps\nBe brief.\n"
    assert len(gate(twice, "# Hats\nBe brief.\n")) == 1


def test_twins_may_go_but_not_all():
    lines = ["Be brief.\n", "Keep it short.\n", "Use few words.\n", "Say hello.\n"]
    assert gate("".join(lines), "".join(lines[2:]), twins=(0, 1, 2)) == []
    (problem,) = gate("".join(lines), lines[3], twins=(0, 1, 2))
    assert (problem.code, problem.severity) == ("lost-twins", "warning")


@pytest.mark.parametrize(
    ("old", "new"), [("hf_hub_download", "hf_delete_repo"), ("ASIA-PACIFIC-1", "ASIA-SOUTHEAST-2")]
)
def test_a_word_that_only_starts_like_a_key_is_wording(old, new):
    assert len(gate(f"Always use {old} first.\n", f"Always use {new} first.\n")) == 1
