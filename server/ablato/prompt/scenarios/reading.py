"""Reads scenarios from YAML, JSON, JSONL, CSV or text into the form that inline ones have."""

import csv
import json
import re
from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from ablato.prompt.scenarios.assertions import is_code, is_reference
from ablato.prompt.scenarios.columns import (
    KNOWN_COLUMNS,
    NO_COLUMN,
    column_names,
    doubt_about,
    renamed,
    unsent,
)
from ablato.prompt.scenarios.promptfoo import (
    TEST_KEYS,
    as_scenario,
    expected_rules,
    report_unsupported,
)
from ablato.prompt.settings.validation import suggestion
from ablato.prompt.types import Columns
from ablato.text.conflicts import conflict_in
from ablato.text.secrets import crossed_out
from ablato.text.spans import Source, Span
from ablato.text.tables import Row, column_key, read_table
from ablato.text.yaml_document import (
    DEEPEST,
    Document,
    Path,
    as_mapping,
    depth,
    read_json,
    read_yaml,
    typed,
)

SUFFIXES = (".yaml", ".yml", ".jsonl", ".json", ".csv", ".tsv", ".txt", ".xlsx")

MODEL_WRITTEN = "model-written: "
"""Starts the name of a scenario that a model drafted, or its line in a text file."""

_NAME_LENGTH = 40
_OWN_KEYS = frozenset({"name", "user", "history", "messages", "expected", "rules"})
_STRUCTURED_KEYS = frozenset({"user", "vars", "history", "messages", "rules", "assert"})
_HEADING = re.compile(r"[^\W\d]\w*(?:[ -]\w+){0,2}")
_SPREADSHEET_FLAGS = {"TRUE": True, "FALSE": False}

_Entry = dict[str, Any]


def read_scenario_file(
    source: Source, variables: Collection[str], columns: Columns = ()
) -> tuple[Document, Path, Any]:
    """The file, the place of its scenarios in it, and those, with None for each one skipped."""
    name = source.name.lower()
    document, text = Document(source, []), _without_fence(crossed_out(source.text))
    if conflicts := conflict_in(text):
        document.problems += [replace(problem, file=source) for problem in conflicts]
        return document, (), []
    if name.endswith((".csv", ".tsv", ".xlsx")):
        try:
            _read_rows(document, text, variables, columns)
        except csv.Error as error:
            document.report((0, 0), f"This is not valid CSV ({error}). Check its quotes.")
        return document, (), document.data
    if name.endswith((".yaml", ".yml")):
        document = read_yaml(text, file=source)
    elif name.endswith(".json"):
        document = read_json(text, source)
    else:
        _read_lines(document, text, name.endswith(".jsonl"))
    path: Path = next(((key,) for key in ("tests", "scenarios") if document.at(key)), ())
    entries = document.at(*path) or []
    if path == ("tests",) and isinstance(entries, str):
        entries = [entries]
    if isinstance(entries, list):
        names = {key for entry in entries for key in as_mapping(entry)}
        is_flat = columns or not names & _STRUCTURED_KEYS
        if entries and is_flat and _is_unclear(document, sorted(names), variables, columns, (0, 0)):
            return document, path, []
        entries = [
            _own_form(
                document, _with_our_keys(entry, variables, columns), (*path, index), variables
            )
            for index, entry in enumerate(entries)
        ]
        if is_flat and not names & {"vars", "assert"}:
            _report_unsent(document, entries, variables, columns, (0, 0))
    return document, path, entries


def is_written_scenario(entry: object, variables: Collection[str]) -> bool:
    known = {*_OWN_KEYS, *TEST_KEYS, *KNOWN_COLUMNS, *variables, "vars", "tests", "scenarios"}
    keys = set(map(column_key, as_mapping(entry)))
    return isinstance(entry, str) or not keys.isdisjoint(map(column_key, known))


def from_record(record: _Entry, variables: Collection[str]) -> _Entry:
    """A scenario from a flat record, whose fields are its name, its message and its variables."""
    row = dict(zip(column_names(list(record), variables), record.values(), strict=True))
    own = [key for key in ("name", "user", "expected") if key not in variables]
    values = {key: value for key, value in row.items() if key not in own}
    given = {key: row[key] for key in own if row.get(key) not in (None, "")}
    texts = {key: x if key == "expected" else _as_given(x) for key, x in given.items()}
    return texts | ({"vars": values} if values else {})


def _as_given(value: object) -> object:
    return value if isinstance(value, str | dict) else json.dumps(value)


def _with_our_keys(entry: Any, variables: Collection[str], columns: Columns) -> Any:
    if not (columns and isinstance(entry, dict)):
        return entry
    pairs = zip(renamed(entry, variables, columns), entry.values(), strict=True)
    return from_record({key: value for key, value in pairs if key}, variables)


def _is_unclear(
    document: Document, names: list[str], variables: Collection[str], columns: Columns, span: Span
) -> bool:
    """Reports a column that is missing, or that could be mistaken for another."""
    present = sorted(filter(None, names))
    named = (name for our, name in columns if (our, name) != ("user", NO_COLUMN))
    lacking = [name for name in named if column_key(name) not in map(column_key, present)]
    message = None if "user" in dict(columns) else doubt_about(names, variables, columns)
    if lacking:
        message = f"`columns` names '{lacking[0]}', which this table lacks."
        message += f" {suggestion(lacking[0], present)}"
    if message:
        document.report(span, message)
    return bool(message)


def _report_unsent(
    document: Document, entries: list[Any], variables: Collection[str], given: Columns, span: Span
) -> None:
    """Where rows have no message, a column that is no variable may be the one that holds it."""
    rows = [entry for entry in entries if isinstance(entry, dict)]
    if "user" in dict(given) or any(row.get("user") for row in rows):
        return
    values = [as_mapping(row.get("vars")) for row in rows]
    filled = (name for row in values for name, cell in row.items() if cell not in ("", None))
    if names := unsent(dict.fromkeys(filled), variables):
        name = max(names, key=lambda name: sum(len(str(row.get(name, ""))) for row in values))
        message = (
            f"The column '{name}' would never be sent: the prompt has no such variable. If it is "
            f"the user's message, add `columns: {{user: {name}}}` to the settings. If it is the "
            f"right answer, add `columns: {{expected: {name}}}`. If the variables are all the "
            f"input, add `columns: {{user: {NO_COLUMN}}}`."
        )
        document.report(span, message)


def _note_if_heading(document: Document, row: Row) -> None:
    (first, *_), span = row
    if _HEADING.fullmatch(first):
        message = (
            f"No header was found, so '{first}' is read as a scenario. If it is the header, "
            f"add `columns: {{user: {first}}}` to the settings. If not, put `user` above it."
        )
        document.report(span, message, "table-header", "warning")


def short_name(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _NAME_LENGTH else text[: _NAME_LENGTH - 1].rstrip() + "…"


def _without_fence(text: str) -> str:
    """Blanks the code fence around a file that was pasted from a chat. No offset moves."""
    opening, body = re.match(r"\s*```\w*(?=[\r\n])", text), text.rstrip()
    if not opening or body.count("```") != 2 or not body.endswith("\n```"):
        return text
    return re.sub(r"\S", " ", opening[0]) + body[opening.end() : -len("```")]


def _own_form(document: Document, entry: Any, path: Path, variables: Collection[str]) -> Any:
    in_config = path[0] == "tests"
    if is_reference(entry) or (in_config and isinstance(entry, str) and " " not in entry):
        cure = "Name that file in `scenarios`, or copy its tests here."
        report_unsupported(document, document.span(path), "A file of further tests", cure)
        return None
    if not isinstance(entry, dict):
        return entry
    keys = entry.keys()
    if "vars" not in keys and not keys & {"history", "messages", "rules", "assert"}:
        others = set(map(column_key, keys - {"user", "name", "expected"}))
        columns = {*map(column_key, variables), *(() if "user" in keys else KNOWN_COLUMNS)}
        if others & columns or (others and {"user", "expected"} <= keys):
            return from_record(entry, variables)
    if keys & _OWN_KEYS or not (in_config or keys & {"vars", *TEST_KEYS}):
        return entry
    scenario = as_scenario(document, entry, path)
    if scenario and not variables:
        # The prompt is then the system message, and a variable holds the user's.
        return from_record(scenario.pop("vars"), variables) | scenario
    return scenario


def _read_lines(document: Document, text: str, is_json: bool) -> None:
    for line in re.finditer(r"[^\s\ufeff][^\r\n]*", text):
        try:
            entry = json.loads(line[0]) if is_json else _text_entry(line[0].rstrip())
        except (ValueError, RecursionError):
            document.report(line.span(), "This line is not JSON. Write one scenario on each line.")
            continue
        if depth(entry) > DEEPEST:
            document.report(line.span(), f"This line nests over {DEEPEST} levels. Flatten it.")
        else:
            _add(document, entry, line.span())


def _text_entry(line: str) -> str | _Entry:
    user = line.removeprefix(MODEL_WRITTEN)
    return line if user == line else {"name": MODEL_WRITTEN + short_name(user), "user": user}


def _add(document: Document, entry: object, span: Span) -> None:
    document.spans[len(document.data),] = span
    document.data.append(entry)


def table_of(
    document: Document, text: str, variables: Collection[str], columns: Columns
) -> list[Row]:
    # A header that nearly names a variable is a header still. The tag is then what is reported.
    first = re.findall(r"(?:^|[,;\t])\W*(\w+)\"?(?=[,;\t]|$)", "".join(text[:200].splitlines()[:1]))
    near = (word for word in first if get_close_matches(word.lower(), variables, cutoff=0.8))
    return read_table(document, text, {*KNOWN_COLUMNS, *variables, *near, *dict(columns).values()})


def _read_rows(document: Document, text: str, variables: Collection[str], given: Columns) -> None:
    table = table_of(document, text, variables, given)
    if not table:
        return
    (header, header_span), *rows = table
    if _is_unclear(document, header, variables, given, header_span):
        return
    if header_span[0] == header_span[1] and rows:
        _note_if_heading(document, rows[0])
    columns = column_names(renamed(header, variables, given), variables)
    if twice := [name for name in ("user", *variables) if columns.count(name) > 1]:
        document.report(header_span, f"Two columns are named '{twice[0]}'. Rename one.")
        return
    for column in ("__prefix", "__suffix"):
        if column in columns:
            cure = "Put its text in the prompt."
            report_unsupported(document, header_span, f"The column `{column}`", cure)
    for cells, span in rows:
        if len(cells) > len(columns):
            document.report(span, "This row has more cells than the header. Quote its text.")
        elif cells != header:
            row = dict(zip(columns, cells + [""] * len(columns), strict=False))
            _add(document, _row_scenario(document, row, variables, span), span)
    _report_unsent(document, document.data, variables, given, header_span)


def _row_scenario(
    document: Document, row: dict[str, str], variables: Collection[str], span: Span
) -> _Entry | None:
    record = {key: cell for key, cell in row.items() if key and not key.startswith("__")}
    if any(map(is_code, record.values())):
        report_unsupported(document, span, "A row that loads a file", "Write the text here.")
        return None
    entry = from_record(record, variables)
    values = entry.pop("vars", {})
    if any(values.values()) or (values and "user" in entry):
        entry["vars"] = {key: _cell_value(cell) for key, cell in values.items()}
    if name := row.get("__description"):
        entry["name"] = name
    checks = [cell for key, cell in row.items() if cell and key.startswith("__expected")]
    rules = [rule for cell in checks for rule in expected_rules(document, cell, record, span)]
    return entry | {"rules": rules}


def _cell_value(cell: str) -> object:
    return _SPREADSHEET_FLAGS.get(cell, cell and typed(cell))
