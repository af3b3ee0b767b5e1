"""Text that a reply must open with, close with, hold or avoid."""

import re
from collections.abc import Iterator

from ablato.chat import Reply
from ablato.rules.kind import Kind, unless_cut
from ablato.rules.patterns import lazy
from ablato.rules.text import UNSPACED, fold
from ablato.rules.values import PHRASE

_LETTER = rf"[^\W_{UNSPACED}]"
_IS_LETTER = lazy(_LETTER)
_WRAPPING = " \"'*_`"


def _term_pattern(term: str) -> str:
    before = f"(?<!{_LETTER})" if _IS_LETTER().match(term[:1]) else ""
    after = f"(?!{_LETTER})" if _IS_LETTER().match(term[-1:]) else ""
    return before + re.escape(term) + after


def _holds(term: str, reply: Reply) -> bool:
    return bool(re.search(_term_pattern(fold(term)), fold(reply.text)))


def _readings(phrase: str, reply: Reply) -> Iterator[tuple[str, str]]:
    """The phrase and the reply as written, then without quotes and emphasis around them."""
    yield fold(phrase), fold(reply.text)
    bare, text = (fold(each.replace("*", "")).strip(_WRAPPING) for each in (phrase, reply.text))
    if bare:
        yield bare, text


def _starts_with(phrase: str, reply: Reply) -> bool | None:
    readings = list(_readings(phrase, reply))
    if any(re.match(_term_pattern(term), text) for term, text in readings):
        return True
    cut_short = reply.truncated and any(term.startswith(text) for term, text in readings)
    return None if cut_short else False


def _ends_with(phrase: str, reply: Reply) -> bool | None:
    if reply.truncated:
        return None
    return any(
        re.search(_term_pattern(term) + r"\Z", text) for term, text in _readings(phrase, reply)
    )


KINDS = (
    Kind("starts_with", "structural", PHRASE, "starts with {}", "start with {}", _starts_with),
    Kind("ends_with", "structural", PHRASE, "ends with {}", "end with {}", _ends_with),
    Kind(
        "contains",
        "behavioural",
        PHRASE,
        "says {}",
        "contain {}",
        lambda term, reply: unless_cut(_holds(term, reply), reply),
    ),
    Kind(
        "not_contains",
        "behavioural",
        PHRASE,
        "never {}",
        "not contain {}",
        lambda term, reply: not _holds(term, reply),
        is_ban=True,
    ),
)
