"""The gate on places and partials, and the fix that only inserts."""

import json
from dataclasses import replace

import pytest

from ablato.lint import issues_of
from ablato.prompt.hashing import scenarios_hash
from ablato.results import Calls, RunResult, SegmentResult
from ablato.workspace.loading import load_prompt
from ablato.workspace.record.reading import recorded_run
from ablato.workspace.record.writing import record_text

SHOP = """\
You work for Acme Books.

## Steps
1. Greet the reader.
2. Ask for the order number.
3. Look the order up.

## Refunds
- Refunds take 45 days.

## Style
**Be brief. Never guess.**
Answer in French.
"""
BODY_KEYS = ("dialect", "partials", "opens", "before", "after", "unquoted", "slot", "file")


@pytest.fixture
def issues(tmp_path):
    def found(before, after, name="a.prompt", has_body=True, between=lambda: None):
        path = tmp_path / name
        file = tmp_path / name.partition("::")[0]
        file.write_bytes(before.encode())
        prompt = load_prompt(path)
        segments = tuple(
            SegmentResult(x.text, x.start, x.end, "high").at(x) for x in prompt.segments
        )
        if not has_body:
            prompt, segments = prompt.own, segments[: len(prompt.own.segments)]
        run = RunResult(before, "", "a/b", "controlled", "tfidf", ("a",), segments, Calls(), 0, "")
        record = json.loads(
            record_text(replace(run, scenarios_hash=scenarios_hash(prompt)), prompt, "2026-01-01")
        )
        for fields in () if has_body else (record, *record["segments"]):
            for key in BODY_KEYS:
                fields.pop(key, None)
        between()
        file.write_bytes(after.encode())
        every = issues_of(load_prompt(path), recorded=recorded_run(json.dumps(record)))
        return [issue for issue in every if issue.problem.severity == "error"]

    return found


@pytest.mark.parametrize("has_body", [True, False], ids=["new record", "old record"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("2. Ask for the order number.\n3.", "2."),
        ("2. Ask for the order number.\n", ""),
        (
            "1. Greet the reader.\n2. Ask for the order number.\n3.",
            "1. Ask for the order number.\n2.",
        ),
        ("3. Look the order up.\n", ""),
        ("- Refunds take 45 days.\n", ""),
        ("Answer in French.\n", ""),
        ("You work for Acme Books.\n\n", ""),
    ],
)
def test_a_removal_is_undone_exactly(issues, old, new, ending, has_body):
    before, after = (x.replace("\n", ending) for x in (SHOP, SHOP.replace(old, new)))
    (issue,) = issues(before, after, has_body=has_body)
    fixed = issue.fix.fixed_text()
    assert fixed == before


def test_a_heading_that_went_with_the_line_comes_back(issues):
    (issue,) = issues(SHOP, SHOP.replace("## Refunds\n- Refunds take 45 days.\n\n", ""))
    assert issue.fix.fixed_text() == SHOP


def test_shared_emphasis_is_left_well_formed(issues):
    (issue,) = issues(SHOP, SHOP.replace("Be brief. ", ""))
    assert issue.fix.fixed_text().split() == SHOP.replace("brief. ", "brief.** **").split()


@pytest.mark.parametrize("has_body", [True, False])
def test_a_similar_line_elsewhere_is_never_overwritten(issues, has_body):
    added = "Exchanges take 45 days.\n"
    after = SHOP.replace("- Refunds take 45 days.\n", "") + added
    (issue,) = issues(SHOP, after, has_body=has_body)
    assert issue.fix.fixed_text() == (SHOP + added if has_body else None)


def test_a_line_goes_back_into_a_string_of_code(issues):
    before = 'SYSTEM = f"""You work for {shop}.\nSay {hello!r} to them first.\nBe brief."""\n'
    (issue,) = issues(
        before, before.replace("Say {hello!r} to them first.\n", ""), name="bot.py::SYSTEM"
    )
    assert issue.fix.fixed_text() == before


@pytest.mark.parametrize("has_body", [True, False], ids=["new record", "old record"])
@pytest.mark.parametrize(
    "after",
    [
        SHOP.replace("Answer in French.", "{{#if vip}}\nAnswer in French.\n{{/if}}"),
        SHOP.replace("Answer in French.", "{{#if vip}}Answer in French.{{/if}}"),
        SHOP.replace("Answer in French.", "\n## Obsolete\nAnswer in French."),
        SHOP.replace("Answer in French.", "\nOn Sundays:\nAnswer in French."),
    ],
)
def test_a_needed_line_in_another_place_is_an_error(issues, after, has_body):
    (issue,) = issues(SHOP, after, has_body=has_body)
    assert issue.problem.message.startswith("“Answer in French.” now stands under")


@pytest.mark.parametrize("has_body", [True, False], ids=["new record", "old record"])
def test_an_emptied_partial_is_an_error(issues, tmp_path, has_body):
    partial, text = tmp_path / "_tone.prompt", "Be brief.\n{{> tone}}\n"
    partial.write_text("Never joke.\n")
    (issue,) = issues(text, text, has_body=has_body, between=lambda: partial.write_text(""))
    assert issue.problem.code == ("needed-segment" if has_body else "changed-partial")
