"""Bans on Markdown, fences, lists and emoji, and letter case."""

import re
from collections.abc import Callable
from functools import cache

from ablato.rules.kind import Kind
from ablato.rules.markup import FENCE, count_bullets, prose
from ablato.rules.patterns import lazy
from ablato.rules.values import FLAG

_MARKDOWN = lazy(
    r"^ {0,3}(?:#{1,6} |> |[-*+] +\S|\|? ?:?-{3,}+:? ?(?:\||\r?$))|`[^`\n]++`|~~[^~\n]++~~"
    r"|(?<![\w*])\*{1,3}[^\s*][^*\n]*+(?<! )\*|(?<!\w)_{1,2}[^\s_][^_\n]*+_{1,2}(?!\w)"
    r"|\[[^\[\]\n]++\]\([^()\s]++\)",
    re.MULTILINE,
)


@cache
def _emoji_search() -> Callable[[str], object]:
    import regex  # Only this package knows Unicode's emoji properties.

    # ©, ™ and plain arrows are text, unless a variation selector asks for the picture.
    return regex.compile(
        r"\p{Emoji_Presentation}|\p{Emoji}[\ufe0f\u20e3]"
        r"|(?=[\u2600-\u27bf\U0001f000-\U0001faff])\p{Emoji}"
    ).search


def _ban(name: str, what: str, shows: Callable[[str], object]) -> Kind:
    return Kind(
        name,
        "structural",
        FLAG,
        f"no {what}",
        f"have no {what}",
        lambda _, reply: not shows(reply.text),
        is_ban=True,
    )


def _letter_case(name: str, is_wrong: Callable[[str], bool]) -> Kind:
    return Kind(
        name,
        "structural",
        FLAG,
        name,
        f"be all in {name}",
        lambda _, reply: not any(map(is_wrong, prose(reply.text))),
    )


KINDS = (
    _ban("no_markdown", "Markdown", lambda text: FENCE().search(text) or _MARKDOWN().search(text)),
    _ban("no_code_fence", "code fence", lambda text: FENCE().search(text)),
    _ban("no_lists", "lists", count_bullets),
    _ban("no_emoji", "emoji", lambda text: _emoji_search()(text)),
    _letter_case("lowercase", str.isupper),
    _letter_case("uppercase", str.islower),
)
