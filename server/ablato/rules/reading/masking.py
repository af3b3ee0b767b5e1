"""Hides quotations and template tags, so that their words are never read as instructions."""

import re
import unicodedata
from dataclasses import dataclass

from ablato.rules.patterns import lazy
from ablato.rules.text import QUOTATION, TEMPLATE_TAG

_FIRST_MARK = 0xF0000
_MARKS = 0xFFFE
QUOTED = r"[\U000f0000-\U000ffffd]"
"""Each quotation or tag becomes one private-use character."""

_TAG = rf"{TEMPLATE_TAG}|\$?\{{\w{{1,60}}\}}"
_HIDDEN = lazy(rf"{QUOTATION}|{_TAG}|[\ue000-\uf8ff\U000f0000-\U0010ffff]")
_UNKNOWN = lazy(rf"{_TAG}|___|\w.{{0,60}}?[\[<][\w ]{{1,40}}[\]>]")
_QUOTED = lazy(QUOTED)
_DECORATION = lazy(r"^(?:[-*+•>]|#{1,6}|\d{1,3}[.)]) |\*+|(?<!\w)_++|(?<!_)_++(?!\w)")
_EDGE = lazy(rf"^(?:(?!{QUOTED}|[<≤≥])\W)+(?:\d{{1,3}}[.)] )?")


@dataclass(frozen=True, slots=True)
class Masked:
    text: str
    hidden: tuple[str, ...]

    def restore(self, text: str) -> str:
        return _QUOTED().sub(lambda mark: self.hidden[ord(mark[0]) - _FIRST_MARK], text)

    def quotation(self, mark: str) -> str | None:
        """What a mark quotes, or None where that holds a blank that is filled in later."""
        original = self.restore(mark)
        return None if _UNKNOWN().search(original) else original[1:-1].strip() or None


def mask(sentence: str) -> Masked:
    """The sentence on one line, without bullet, emphasis or final stop."""
    hidden: list[str] = []

    def hide(match: re.Match[str]) -> str:
        hidden.append(match[0])
        return chr(_FIRST_MARK + (len(hidden) - 1) % _MARKS)

    line = " ".join(unicodedata.normalize("NFC", sentence).split())
    text = _DECORATION().sub("", _HIDDEN().sub(hide, line)).replace("’", "'")
    return Masked(_EDGE().sub("", text).rstrip(" .!;:,"), tuple(hidden))
