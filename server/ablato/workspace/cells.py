"""A spreadsheet's cell as it shows: `15%`, not 0.15."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal

_SECTION = re.compile(r'((?:"[^"]*"|\\.|[^;])*)(?:;|$)')
_DECORATION = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')
_DIGITS = re.compile(r"(?P<whole>[#0?]+(?:,[#0?]+)*)(?:\.(?P<decimals>[#0?]+))?")
_OTHER_NOTATION = re.compile(r"[#0?]\s*[eE/,](?![#0?]{2}0)|[#0?][^#0?.,]+[#0?]|\[[<>=]")
"""Exponents, fractions, scaling, and digits in groups."""


def as_shown(value: object, number_format: str) -> str:
    """Dates are in ISO form, since most of their formats show otherwise on each computer."""
    if value is None or isinstance(value, str):
        return (value or "").replace("_x000D_", "")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(Decimal(f"{value:.15g}"), number_format)  # Excel keeps 15 digits.
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        value = f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    if isinstance(value, time):
        return _time(value, number_format.lower())
    has_seconds = "s" in number_format or type(value) is date
    return str(value) if has_seconds else str(value).removesuffix(":00")


def _time(value: time, number_format: str) -> str:
    is_twelve = "am/pm" in number_format
    hour = (value.hour % 12 or 12) if is_twelve else value.hour
    shown = f"{hour:0{1 + ('hh' in number_format)}}:{value:%M}" + f":{value:%S}" * (
        "s" in number_format
    )
    return shown + (" PM" if value.hour >= 12 else " AM") * is_twelve


def _number(value: Decimal, number_format: str) -> str:
    sections = _SECTION.findall(number_format)[:-1]
    index = {-1: 1, 0: 2, 1: 0}[int(value.compare(0))]
    section = sections[index] if index < len(sections) else sections[0]
    bare = _DECORATION.sub(lambda found: "\0" * len(found[0]), section)
    digits = _DIGITS.search(bare)
    if not digits or _OTHER_NOTATION.search(bare):
        return f"{value:f}"
    decimals = digits["decimals"] or ""
    size = abs(value) * 100 ** bare.count("%")
    size = size.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP)
    whole, _, fraction = f"{size:{',' * (',' in digits['whole'])}f}".partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    number = whole.zfill(digits["whole"].count("0")) + f".{fraction}" * bool(fraction)
    before, after = (
        _DECORATION.sub(lambda found: "".join(filter(None, found.groups())), part)
        for part in (section[: digits.start()], section[digits.end() :])
    )
    sign = "-" * (value < 0 and len(sections) == 1)
    return f"{sign}{before}{number}{after}".strip()
