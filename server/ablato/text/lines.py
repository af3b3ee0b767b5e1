"""Lines as editors count them: only LF, CRLF and CR end one."""

import re
from bisect import bisect_right

BOM = "\ufeff"
LINE_BREAK = re.compile(r"\r\n|\n|\r")


class LineIndex:
    """Turns offsets into 1-based lines and columns."""

    def __init__(self, text: str) -> None:
        self._starts = [0, *(match.end() for match in LINE_BREAK.finditer(text))]

    def line(self, offset: int) -> int:
        return bisect_right(self._starts, offset)

    def column(self, offset: int) -> int:
        return offset - self._starts[self.line(offset) - 1] + 1


def line_ending(text: str) -> str:
    """The line ending that an edit of this text should use."""
    match = LINE_BREAK.search(text)
    return match[0] if match else "\n"


def with_unix_endings(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def skip_back(text: str, offset: int, chars: str = " \t") -> int:
    while offset > 0 and text[offset - 1] in chars:
        offset -= 1
    return offset


def skip_forward(text: str, offset: int, chars: str = " \t") -> int:
    while offset < len(text) and text[offset] in chars:
        offset += 1
    return offset


def starts_line(text: str, offset: int) -> bool:
    """Whether only indentation stands before the offset on its line."""
    offset = skip_back(text, offset)
    return offset == 0 or text[offset - 1] in "\r\n" + BOM


def ends_line(text: str, offset: int) -> bool:
    offset = skip_forward(text, offset)
    return offset == len(text) or text[offset] in "\r\n"


def has_blank_line(text: str, start: int, end: int) -> bool:
    """Of the gap between two pieces of text."""
    return end - start > 1 and with_unix_endings(text[start:end]).count("\n") > 1
