"""Each file gives the right scenarios, or a message that names the cause."""

import datetime
import json

import openpyxl
import pytest

from ablato.chat import Reply
from ablato.errors import InputError
from ablato.prompt import refuse_errors
from ablato.prompt.hashing import digest
from ablato.subjects.pool import shared_sample
from ablato.workspace.files import read_text, write_text
from ablato.workspace.loading import load_prompt


@pytest.fixture
def load(tmp_path):
    def load(name, text=None, body="Be brief.", more="", encoding="utf-8"):
        if text is not None:
            (tmp_path / name).write_bytes(text.encode(encoding))
        path = tmp_path / "a.prompt"
        path.write_text(f"---\nablato: {{scenarios: {name}, {more}}}\n---\n{body}")
        prompt = load_prompt(path)
        refuse_errors(prompt)
        return prompt

    return load


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "id,ticket,customer\n1,It broke,Sam"),
        ("a.csv", "Customer;Queue;ticket\nSam;A;It broke"),
        ("a.jsonl", '{"ticket": "It broke", "customer": "Sam"}'),
        ("a.yaml", "- {ticket: It broke, customer: Sam, expected: x}"),
    ],
)
def test_a_column_that_could_be_the_input_is_never_just_left_out(load, name, text):
    body = "Help {{customer}}."
    with pytest.raises(InputError, match="'ticket' would never be sent"):
        load(name, text, body)
    for column, user in (("ticket", "It broke"), ("none", None)):
        [row] = load(name, text, body, f"columns: {{user: {column}}}").settings.scenarios
        assert (row.user, row.vars["customer"]) == (user, "Sam")


def test_columns_about_the_row_need_no_setting(load):
    prompt = load("a.csv", "id,notes,ticket,spare\n1,An edge case,It broke,", "Sort {{ticket}}.")
    assert prompt.problems == ()


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.jsonl", '{"user": "When?", "expected": ["Tuesday", "Tue"]}', ["Tuesday", "Tue"]),
        ("a.jsonl", '{"input": "When?", "expected": ["Tuesday", "Tue"]}', ["Tuesday", "Tue"]),
        ("a.csv", 'user,expected\nWhen?,"[""Tuesday"", ""Tue""]"', ["Tuesday", "Tue"]),
        ("a.csv", "user,expected\nWhen?,[unknown]", "[unknown]"),
        ("a.json", '[{"user": "How many?", "expected": 0}]', "0"),
        ("a.json", '[{"user": "Is it?", "expected": false}]', "false"),
        ("a.yaml", "- {user: Code, expected: 007}", "007"),
    ],
)
def test_expected_answers(load, name, text, expected):
    assert load(name, text).settings.scenarios[0].expected == expected


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.15, "0%", "15%"),
        (1234.5, '"$"#,##0.00', "$1,234.50"),
        (6.5, "0.00\\ [$€-40C]", "6.50 €"),
        (123, "00000", "00123"),
        (0.1 + 0.2, "General", "0.3"),
        (123456789012345, "General", "123456789012345"),
        (datetime.date(2026, 3, 1), "d mmmm yyyy", "2026-03-01"),
        (-0.125, "0.0%", "-12.5%"),
        (-3, "#,##0.00;[Red]\\(#,##0.00\\)", "(3.00)"),
        (2.5, '0" kg"', "3 kg"),
        (1250000, "0.00E+00", "1250000"),
        (datetime.date(2026, 3, 1), "mm-dd-yy", "2026-03-01"),
        (datetime.time(7, 30), "h:mm", "7:30"),
        (datetime.time(19, 30), "h:mm AM/PM", "7:30 PM"),
        (datetime.time(9, 30), "hh:mm", "09:30"),
        (datetime.timedelta(hours=30), "[h]:mm", "30:00"),
    ],
)
def test_a_cell_reads_as_it_shows(load, tmp_path, value, number_format, shown):
    book = openpyxl.Workbook()
    book.active.append(["user", "expected"])
    book.active.append(["What is it?", value])
    book.active["B2"].number_format = number_format
    book.save(tmp_path / "a.xlsx")
    assert load("a.xlsx").settings.scenarios[0].expected == shown


@pytest.mark.parametrize(
    ("message", "encoding"),
    [
        ("Gdzie jest moja przesyłka?", "cp1250"),
        ("Kde je můj balíček? Chci vrátit zboží.", "cp1250"),
        ("Где моя посылка?", "cp1251"),
        ("Où est ma commande ? Je veux être remboursé.", "cp1252"),
        ("Siparişim nerede? Kargo çok geç kaldı.", "cp1254"),
    ],
)
def test_a_code_page_is_read_and_written_back(load, tmp_path, message, encoding):
    text, path = f"user\r\n{message}\r\n", tmp_path / "a.csv"
    assert load("a.csv", text, encoding=encoding).settings.scenarios[0].user == message
    write_text(path, read_text(path) + message)
    assert path.read_bytes() == (text + message).encode(encoding)


def test_too_few_letters_to_tell_the_code_page_are_refused(load):
    text = "user\n" + "Where is my parcel?\nI want my money back\n" * 9 + "Michał\n"
    with pytest.raises(InputError, match=r"could be in cp125. or in cp125."):
        load("a.csv", text, encoding="cp1250")


def test_a_file_that_would_change_in_more_than_its_text_is_not_written(tmp_path):
    path, data = tmp_path / "a.txt", "\ufeffBe brief.".encode("utf-16-be")
    path.write_bytes(data)
    with pytest.raises(InputError, match="Save it as UTF-8"):
        write_text(path, read_text(path) + " Be kind.")
    assert path.read_bytes() == data


def test_plain_ascii_is_written_back_as_utf_8(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("Be brief and kind to all of our customers. " * 3 + "\x1b[0m")
    write_text(path, "Café")
    assert path.read_bytes() == "Café".encode()


@pytest.mark.parametrize("damage", ['{"messages": [}', '{"messages": []}}', "]", "][", "oops"])
@pytest.mark.parametrize("form", ["[\n{}\n]", '{{"data": [\n{}\n], "page": 1}}', "\n{}"])
def test_a_broken_json_log_names_the_line(load, form, damage):
    lines = [json.dumps({"messages": [{"role": "user", "content": f"Q{n}"}]}) for n in range(100)]
    assert len(load("a.json", form.format(",\n".join(lines))).settings.scenarios) == 100
    lines[2] = damage
    with pytest.raises(InputError, match=r"a\.json:4: This is not valid JSON"):
        load("a.json", form.format(",\n".join(lines)))


@pytest.mark.parametrize("terms", ['"6,50 euros","free"', '"6,50 euros" , free,'])
def test_a_quoted_comma_stays_in_its_term(load, terms):
    tests = [{"vars": {"q": "Price?"}, "assert": [{"type": "contains-any", "value": terms}]}]
    [rule] = load("a.json", json.dumps(tests)).settings.scenarios[0].rules
    replies = ("It is 6,50 euros.", "It is free.", "It is 6 or 50 euros.")
    assert [rule.observe(Reply(text)) for text in replies] == [True, True, False]


@pytest.mark.parametrize("count", [2, 40])
@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("a.csv", "timestamp,message,response\n", "2026-01-01,I live at {} Elm St,Noted"),
        ("a.csv", "timestamp,name,message\n", "2026-01-01,Ann Lee,I live at {} Elm St"),
        ("a.tsv", "message\n", "I live at {} Elm St"),
        ("a.jsonl", "", '{{"timestamp": 1, "message": "I live at {} Elm St", "response": "Ok"}}'),
    ],
)
def test_rows_are_named_by_their_place(load, name, header, row, count):
    prompt = load(name, header + "\n".join(map(row.format, range(count))))
    assert [x.name for x in prompt.settings.scenarios] == [f"{name} #{n + 1}" for n in range(count)]


def test_a_text_file_names_by_text_until_it_is_a_pool(load):
    assert load("a.txt", "Hi\n" * 12).settings.scenarios[0].name == "Hi"
    assert load("a.txt", "Hi\n" * 13).settings.scenarios[0].name == "a.txt #1"


def test_hashes_and_samples_do_not_rest_on_a_rows_place(load):
    messages = [f"Question {n}" for n in range(30)]
    table, inline = load("a.csv", "\n".join(["user", *messages])), load(json.dumps(messages))
    assert (table.setup, digest(table)) == (inline.setup, digest(inline))
    assert [x.user for x in shared_sample(table)] == [x.user for x in shared_sample(inline)]
