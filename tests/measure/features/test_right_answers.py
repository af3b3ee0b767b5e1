"""Which replies are right, and when that cannot be told."""

import asyncio
import json
from types import SimpleNamespace

import pytest

from ablato.app.compare import versions_job
from ablato.app.planning.options import RunOptions
from ablato.app.run import run_job
from ablato.chat import Reply
from ablato.measure.features.right_answers import is_right, why_unscorable
from ablato.measure.subject import Input
from ablato.prompt import parse
from ablato.workspace.loading import load_prompt, settings_path

TAGS = "<label>(.*?)</label>"


@pytest.mark.parametrize(
    ("reply", "expected", "answer", "right"),
    [
        ('{"price": 3.5}', {"price": "3.50"}, None, True),
        ('{"price": 3.51}', {"price": "3.50"}, None, False),
        ('{"sizes": [1.5, 2]}', {"sizes": ["1.50", 2]}, None, True),
        ('{"ok": 1}', {"ok": True}, None, False),
        ("3.5", "3.50", None, True),
        ("7", "007", None, False),
        ("tue.", ["Tuesday", "Tue"], None, True),
        ("Monday", ["Tuesday", "Tue"], None, False),
        ('["a","b"]', ["a", "b"], None, True),
        ('["a"]', ["a", "b"], None, False),
        ('{"day": "Tue"}', {"day": ["Tuesday", "Tue"]}, None, True),
        ("So:\n<label>\nSpam\n</label>", "spam", TAGS, True),
        ("spam", "spam", TAGS, False),
        ('<label>{"a": 1}</label>', {"a": 1}, TAGS, True),
        ("It is 42 in all", "42", r"\d+", True),
        ('```json\n{"a": [{"b c": 3.5}]}\n```', "3.50", "$.a[0]['b c']", True),
        ('{"a": "spam"}', "s", "$.a[0]", False),
        ("spam", "spam", "$.label", False),
    ],
)
def test_right_answers(reply, expected, answer, right):
    assert is_right(Reply(reply), expected, answer) is right


@pytest.mark.parametrize(
    ("reply", "expected", "answer", "unscorable"),
    [
        ("<label>spam</label>", "spam", None, True),
        ('{"label": "Spam"}', "spam", None, True),
        ("It is on Tue, I think", ["Tuesday", "Tue"], None, True),
        ("Total: 3.5", "3.50", None, True),
        ('Here: {"a": 1, "b": 2}', {"a": 1}, None, True),
        ("答案是正面", "正面", None, True),
        ("<label>spam</label>", "spam", "$.label", True),
        ("<label>spam</label>", "spam", TAGS, False),
        ("not spam", "spam", None, False),
        ("spammer", "spam", None, False),
        ("3.5", "3", None, False),
        ('{"a": 2}', {"a": 1}, None, False),
    ],
)
def test_replies_that_cannot_be_marked(reply, expected, answer, unscorable):
    inputs = Input("a", "", expected=expected), Input("b", "", expected="not spam")
    note = why_unscorable(SimpleNamespace(inputs=inputs, answer=answer), [(0, Reply(reply))])
    assert ("`answer`" in (note or "")) is unscorable


@pytest.mark.parametrize("answer", ["(", "$..label", "$.items[*]", r"$(\d+)"])
def test_a_faulty_answer_setting_is_an_error(answer):
    [problem] = parse(f"---\nablato: {{answer: {json.dumps(answer)}}}\n---\nHi.").problems
    assert (problem.severity, problem.message[:11]) == ("error", "`answer` is")


@pytest.fixture
def tagging(tmp_path, provider):
    def label(system, user):
        word = "even" if int(user.split()[-1]) % 2 == 0 else "odd"
        return f"<label>{word}</label>" if "tags" in system else word

    def write(rows, more=""):
        table = "".join(f"Number {n},{'odd' if n % 2 else 'even'}\n" for n in range(rows))
        (tmp_path / "rows.csv").write_text(f"user,expected\n{table}")
        path.write_text("Put the answer inside <label> tags.\nDo your best.\n")
        settings_path(path).write_text(f"model: openai/gpt-4o-mini\nscenarios: rows.csv\n{more}")
        return path

    provider.answer, path = label, tmp_path / "a.prompt"
    return write


@pytest.mark.parametrize(
    ("rows", "method"), [(4, "controlled"), (20, "controlled"), (4, "classic")]
)
def test_the_line_that_asks_for_tags_is_never_harmful(tagging, rows, method):
    def run(path):
        options = RunOptions(drafts=False, method=method)
        return asyncio.run(run_job(path, load_prompt(path), options).run())

    unmarked = run(tagging(rows))
    assert [x.accuracy for x in unmarked.segments] == [None, None]
    assert unmarked.segments[0].verdict not in ("harmful", "ignored")
    assert sum("`answer` setting" in note for note in unmarked.notes) == 1
    tags = run(tagging(rows, f"answer: {TAGS}")).segments[0]
    assert (tags.accuracy.before, tags.accuracy.after) == (1, 0)


def test_a_version_without_the_tags_is_not_called_better(tagging):
    path = tagging(4)
    old, new = load_prompt(path), load_prompt(path, "Do your best.\n")
    difference = asyncio.run(versions_job(old, path, new, RunOptions()).run()).difference
    assert (difference.accuracy, difference.better) == (None, [])


@pytest.mark.parametrize(
    ("reply", "expected", "is_so"),
    [("1,000", "1000", True), ("3,50", "3.5", True), ("1,000", "1", False), ("1, 2", "12", False)],
)
def test_a_number_is_right_however_its_digits_are_grouped(reply, expected, is_so):
    assert is_right(Reply(reply), expected) == is_so
