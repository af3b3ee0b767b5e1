"""The user's editor settings, which play the part of the flags of `ablato run`."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple, get_args

from ablato.app.planning.options import RunOptions, read_price
from ablato.errors import InputError
from ablato.lsp import SETTINGS_SECTION
from ablato.results import Method


class _Setting(NamedTuple):
    field: str
    expected: str
    accepts: Callable[[Any], bool]


def _is_count(value: Any) -> bool:
    return type(value) is int and value >= 1


def _is_amount(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value < math.inf


_SETTINGS = {
    "model": _Setting("default_model", "a model's name", lambda value: isinstance(value, str)),
    "method": _Setting("method", "controlled or classic", lambda value: value in get_args(Method)),
    "thorough": _Setting("thorough", "true or false", lambda value: isinstance(value, bool)),
    "maxCalls": _Setting("max_calls", "a whole number, 1 or more", _is_count),
    "maxCost": _Setting("max_cost", "a number of dollars, 0 or more", _is_amount),
    "price": _Setting("price", 'text like "3,15"', lambda value: isinstance(value, str)),
    "concurrency": _Setting("concurrency", "a whole number, 1 or more", _is_count),
}


def read_options(section: Any) -> RunOptions:
    """Unknown keys are left alone: clients keep settings of their own in the same section."""
    # Lua has one empty table, which Neovim sends as a list.
    if section is None or section == []:
        return RunOptions(origin="editor")
    if not isinstance(section, dict):
        raise InputError(f"The setting {SETTINGS_SECTION} must be a table of settings.")
    fields = {}
    for key, setting in _SETTINGS.items():
        value = section.get(key)
        if value is None or value == "":
            continue
        if not setting.accepts(value):
            name = f"{SETTINGS_SECTION}.{key}"
            raise InputError(f"The setting {name} must be {setting.expected}, not {value!r}.")
        fields[setting.field] = value
    if price := fields.get("price"):
        fields["price"] = read_price(price)
    return RunOptions(**fields, origin="editor")


def checks_on_save(section: Any) -> bool:
    """Only a plain `true` turns it on, since it spends money."""
    return isinstance(section, dict) and section.get("checkOnSave") is True


def shows_verdicts(section: Any) -> bool:
    return not (isinstance(section, dict) and section.get("showVerdicts") is False)
