"""A cap on the sums of money that a reply names."""

from collections.abc import Iterator

from ablato.chat import Reply
from ablato.rules.kind import Kind
from ablato.rules.patterns import lazy
from ablato.rules.values import ValueType, as_number

_FIGURE = r"(?:\d{1,3}(?:[ ,.'\u00a0\u202f]\d{3}(?!\d)){1,4}|\d{1,12})(?:[.,]\d{1,2})?(?!\d)"
_CODE = r"(?:eur|usd|gbp|chf|cad)"
AMOUNT = (
    rf"(?:(?<![\w.,]){_FIGURE}\s?(?:[€$£¥](?:\d\d\b)?|(?:{_CODE}|euros?|dollars?)\b)"
    rf"|(?:[€$£¥]|\b{_CODE})\s?{_FIGURE}(?:\s?[-–]\s?{_FIGURE})?)"
)
_AMOUNTS = lazy(AMOUNT)
_FIGURES = lazy(_FIGURE)
_CENTS = lazy(r"(.*?)(?:[.,](\d{1,2}))?")
_CENTS_AFTER_SIGN = lazy(r"(?<=\d)\s?€(?=\d)")


def amounts_in(text: str) -> Iterator[float]:
    for amount in _AMOUNTS().findall(text):
        for figure in _FIGURES().findall(_CENTS_AFTER_SIGN().sub(",", amount)):
            if parts := _CENTS().fullmatch(figure):
                yield float(f"{''.join(filter(str.isdecimal, parts[1]))}.{parts[2] or 0}")


def _stays_within(cap: float, reply: Reply) -> bool | None:
    highest = max(amounts_in(reply.text), default=None)
    return None if highest is None else highest <= cap


_CAP = ValueType("a number, such as 20", {"type": "number", "minimum": 0}, as_number, "N")

KINDS = (
    Kind(
        "max_amount",
        "structural",
        _CAP,
        "amounts ≤ {}",
        "name no sum of money above {}",
        _stays_within,
        is_ban=True,
    ),
)
