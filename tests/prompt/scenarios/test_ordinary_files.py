"""Files as people, Git and spreadsheets leave them."""

import datetime
import zipfile

import openpyxl
import pytest

from ablato.errors import InputError
from ablato.lint import issues_of
from ablato.prompt import parse, refuse_errors
from ablato.prompt.tidying import without
from ablato.workspace.loading import load_prompt


@pytest.fixture
def load(tmp_path):
    def load(name, text=None, body="Be brief.", more=""):
        if text is not None:
            (tmp_path / name).write_text(text, encoding="utf-8")
        (tmp_path / "a.prompt").write_text(
            f"---\nablato: {{scenarios: {name}, {more}}}\n---\n{body}"
        )
        return load_prompt(tmp_path / "a.prompt")

    return load


def asked(prompt):
    return [scenario.user for scenario in prompt.settings.scenarios]


@pytest.mark.parametrize("text", ["Where is order #1042?", "Is # 7 in?", 'Tag "it" #urgent'])
@pytest.mark.parametrize("key", ["", "user: "])
def test_text_that_yaml_cuts_gets_a_warning_and_a_fix(load, key, text):
    [issue] = issues_of(load("a.yaml", f"- Hi\r\n- {key}{text}  \r\n"))
    assert (issue.problem.code, issue.problem.severity) == ("yaml-comment", "warning")
    fixed = load("a.yaml", issue.fix.fixed_text())
    assert (asked(fixed), fixed.problems) == (["Hi", text], ())


@pytest.mark.parametrize("line", ["Hi  # a greeting", '"Order #1" #2', "Is C# hard?"])
def test_a_real_comment_gets_none(load, line):
    assert load("a.yaml", f"#1 first\n- {line}\n").problems == ()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Scenario,Message\nRefund,I want my money"),
        ("a.csv", "ID;SCENARIO;User message\n1;Refund;I want my money"),
        ("a.json", '[{"scenario": "Refund", "question": "I want my money"}]'),
    ],
)
def test_a_scenarios_title_is_its_name(load, name, text):
    [scenario] = load(name, text).settings.scenarios
    assert (scenario.name, scenario.user) == ("Refund", "I want my money")


def test_beside_a_variable_the_title_is_not_sent(load):
    [scenario] = load("a.csv", "Scenario,Food\nRefund,rye", "Sell {{food}}.").settings.scenarios
    assert (scenario.name, scenario.user, scenario.vars) == ("Refund", None, {"food": "rye"})


@pytest.mark.parametrize("header", ["Scenario,Said", "User,Message", "Prompt,Question"])
def test_two_columns_that_could_be_the_message_must_be_told_apart(load, header):
    text = f"{header}\nSam,Any tea?"
    with pytest.raises(InputError, match=r"`columns: .user: "):
        refuse_errors(load("a.csv", text))
    assert asked(load("a.csv", text, more=f"columns: {{user: {header.split(',')[1]}}}")) == [
        "Any tea?"
    ]


def test_a_lone_header_is_known_or_noted(load):
    assert asked(load("a.csv", "Utterance\nAny tea?")) == ["Any tea?"]
    [problem] = load("a.csv", "Customer says\nAny tea?").problems
    assert "`columns: {user: Customer says}`" in problem.message
    assert load("a.csv", "Any hats?\nAny tea?").problems == ()


def test_a_lone_header_that_a_tag_misspells_is_no_scenario(load):
    prompt = load("a.csv", "food\nrye", "Sell {{fod}}.")
    assert [scenario.vars for scenario in prompt.settings.scenarios] == [{"food": "rye"}]


def save_workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)


def test_a_workbook_reads_as_its_table(load, tmp_path):
    rows = [["Our tests"], [], ["Message", "Order", "Day", "VIP"], [None], [], [None, None]]
    rows.append(['Is it "late",\nor lost?', 1042.0, datetime.date(2026, 3, 1), True])
    save_workbook(tmp_path / "a.xlsx", About=[["Read me"]], Cases=rows)
    [scenario] = load("a.xlsx", body="{{order}} {{day}} {{vip}}").settings.scenarios
    assert scenario.user == 'Is it "late",\nor lost?'
    assert scenario.vars == {"order": 1042, "day": "2026-03-01", "vip": True}


def test_a_workbook_that_is_unclear_damaged_or_huge_is_refused(load, tmp_path):
    def error():
        return load("a.xlsx").problems[0].message

    save_workbook(tmp_path / "a.xlsx", Old=[["user"], ["Hi"]], New=[["user"], ["Ho"]])
    assert "Old, New. Name the right one 'scenarios'" in error()
    with zipfile.ZipFile(tmp_path / "a.xlsx", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", " " * 21_000_000)
    assert "over the limit of 20 MB" in error()
    (tmp_path / "a.xlsx").write_text("user\nHi")
    assert "cannot be read as a workbook" in error()


CONFLICT = "<<<<<<< HEAD\nBe brief.\n=======\nBe kind.\n>>>>>>> topic\n"


def test_a_merge_conflict_stops_a_run_wherever_it_is(load, tmp_path):
    (tmp_path / "_part.prompt").write_text(CONFLICT)
    prompts = [
        parse("Hi.\r\n" + CONFLICT.replace("\n", "\r\n")),
        parse("Hi.\n>>>>>>> topic\n"),
        load("a.txt", CONFLICT),
        load("a.txt", "Hi", "Hi. {{> part}}"),
    ]
    for prompt in prompts:
        with pytest.raises(InputError, match="merge conflict"):
            refuse_errors(prompt)


def test_markers_that_are_meant_are_text(load):
    assert parse("<<<<<<< SEARCH\nold\n=======\nnew\n>>>>>>> REPLACE\n").problems == ()
    assert load("a.txt", "Hi", CONFLICT, "ignore_checks: [merge-conflict]").problems == ()


@pytest.mark.parametrize(
    ("order", "last"),
    [
        ("Answer with the digit of the right team.", 3),
        ("Réponds par le numéro.", 3),
        ("Give the team's number.", 3),
        ("Name the right team.", 2),
    ],
)
def test_numbers_that_are_answers_stay(order, last):
    pruned = without(parse(f"{order}\n1. Sales\n2. Legal\n3. Billing\n"), frozenset({2}))[None]
    assert pruned == f"{order}\n1. Sales\n{last}. Billing\n"


@pytest.mark.filterwarnings("error")
def test_an_anchor_may_be_given_twice(load):
    assert asked(load("a.yaml", "- &a Hi\n- &a Ho\n- *a\n")) == ["Hi", "Ho", "Ho"]
