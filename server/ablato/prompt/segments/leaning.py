"""A sentence that opens with "Also" or "Otherwise" leans on the one before it."""

import re

from ablato.prompt.types import Prompt, Segment

_LEANING = re.compile(
    r"\W*(?:also|and|but|or|so|then|yet|however|otherwise|instead|besides|moreover|furthermore"
    r"|additionally|likewise|similarly|therefore|thus|hence|still|again|except|after that"
    r"|in addition|in (?:that|this|such|those) (?:an? )?cases?|if (?:so|not)"
    r"|for (?:example|instance)"
    r"|that (?:is|said|means|includes)|this|these|those|it|they|such|the same|do (?:so|this|that)"
    r"|aussi|et|mais|ou|donc|puis|ensuite|sinon|cependant|toutefois|de (?:plus|même)|en outre"
    r"|dans ce cas|par exemple|ceci|cela)\b",
    re.IGNORECASE,
)


def leans(segment: Segment) -> bool:
    return bool(_LEANING.match(segment.text))


def left_leaning(prompt: Prompt, removed: frozenset[int]) -> list[int]:
    """The segments that stay, and lean on one that goes."""
    followers = sorted({index + 1 for index in removed} - removed - {len(prompt.segments)})
    segments = prompt.segments
    return [x for x in followers if leans(segments[x]) and segments[x].slot == segments[x - 1].slot]
