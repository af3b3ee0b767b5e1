"""A segment's opposite. If that moves the replies and its removal does not, the model reads the
segment and would do as it says anyway. No guard is ever turned round."""

import re

_OPPOSITES = {"always": "never", "must": "must not", "should": "should not"}
_TURNING_WORD = re.compile(rf"\b(?:{'|'.join(_OPPOSITES)})\b(?! always)", re.IGNORECASE)
_LONGEST = 600


def opposite_of(text: str) -> str | None:
    word = _TURNING_WORD.search(text)
    if not word or len(text) > _LONGEST or "{" in text:
        return None
    opposite = _OPPOSITES[word[0].lower()]
    opposite = opposite.capitalize() if word[0][0].isupper() else opposite
    return text[: word.start()] + opposite + text[word.end() :]
