"""Reads the table of scenarios in an Excel workbook, as CSV."""

import csv
import io
import warnings
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from ablato.errors import InputError
from ablato.prompt.scenarios.columns import KNOWN_COLUMNS
from ablato.text.spans import MOST_CHARACTERS
from ablato.text.tables import column_key
from ablato.workspace.cells import as_shown

_MOST_UNPACKED_BYTES = 20_000_000
_MOST_ROWS = 1_048_576
"""Excel's own limit."""
_MOST_CELLS = 5_000_000
_SHEET = "scenarios"


def table_in(path: Path, variables: tuple[str, ...]) -> str:
    """Raises InputError."""
    try:
        status = path.stat()
        sheets = _sheets(path, (status.st_mtime_ns, status.st_size))
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except Exception:  # On a damaged file the library raises anything.
        raise InputError(
            f"{path} cannot be read as a workbook. Save it as .xlsx with no password, or as CSV."
        ) from None
    named = [x for x in sheets if x.strip().lower() == _SHEET]
    headed = [x for x, text in sheets.items() if _has_header(text, variables)]
    chosen = named or headed or list(sheets)
    if len(chosen) > 1:
        raise InputError(
            f"{path} has several sheets that could hold the scenarios: {', '.join(chosen)}. "
            f"Name the right one '{_SHEET}'."
        )
    return sheets[chosen[0]] if chosen else ""


@lru_cache(maxsize=4)  # The editor asks after every keystroke.
def _sheets(path: Path, _stamp: object) -> dict[str, str]:
    """Those that are visible and hold something."""
    from zipfile import ZipFile

    from openpyxl import load_workbook

    with ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_BYTES:
            raise _too_large(path, f"{_MOST_UNPACKED_BYTES // 10**6} MB unpacked")
    sheets = {}
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):
        for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()  # Some programs state a wrong size.
            if sheet.sheet_state == "visible":
                sheets[sheet.title] = _as_csv(path, sheet.iter_rows())
    return {name: text for name, text in sheets.items() if text.strip()}


def _as_csv(path: Path, rows: Iterable[tuple[Any, ...]]) -> str:
    stream, cells = io.StringIO(), 0
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL, lineterminator="\n")
    for row in islice(rows, _MOST_ROWS):
        is_filled = any(cell.value is not None for cell in row)
        writer.writerow(as_shown(cell.value, cell.number_format) for cell in row if is_filled)
        cells += len(row)
        if cells > _MOST_CELLS or (is_filled and stream.tell() > MOST_CHARACTERS):
            raise _too_large(path, f"{MOST_CHARACTERS:,} characters")
    return stream.getvalue().rstrip("\n")


def _has_header(table: str, variables: tuple[str, ...]) -> bool:
    cells = (cell for row in islice(csv.reader(io.StringIO(table)), 10) for cell in row)
    return not set(map(column_key, cells)).isdisjoint(map(column_key, (*KNOWN_COLUMNS, *variables)))


def _too_large(path: Path, limit: str) -> InputError:
    return InputError(f"{path} is over the limit of {limit}. Use a part of it.")
