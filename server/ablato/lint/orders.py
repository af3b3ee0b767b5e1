"""Reads a sentence as an order or a ban, so that one can be held against the other."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ablato.lint.instructions import CASE, Scope, instructions
from ablato.prompt import Prompt, Segment
from ablato.rules.reading.orders import BAN, as_plain_orders
from ablato.rules.text import words

_FIRM = re.compile(r"\b(?:must|should|always|toujours|dois|devez|faut)\b")
_EMPTY_WORDS = frozenset(
    {
        "the",
        "a",
        "an",
        "any",
        "your",
        "ever",
        "always",
        "please",
        "you",
        "toujours",
        "pas",
        "jamais",
    }
    | {"le", "la", "les", "un", "une", "de", "des", "du", "ton", "ta", "tes", "votre", "vos"}
)
_EVERY_TIME = re.compile(
    r",? (?:at all times|under any circumstances|in (?:every|any) (?:answer|reply))$"
)
_OF_ONE_CASE = re.compile(
    r"example|exemple|sample|\b(?:bad|good|wrong|step|phase|mode|if|when)\b", re.I
)


class Order(NamedTuple):
    segment: Segment
    scope: Scope
    action: tuple[str, ...]
    """The words of what is to be done, or not."""
    is_ban: bool
    holds_everywhere: bool


def orders_in(prompt: Prompt) -> Iterator[Order]:
    for index, scope, wording in instructions(prompt):
        segment, plain = prompt.segments[index], re.sub(r"^important: |[*_]", "", wording)
        if wording.endswith("?"):
            continue
        order = as_plain_orders(plain)
        is_ban = bool(re.match(BAN, order))
        said = words(_EVERY_TIME.sub("", re.sub(f"^{BAN}", "", order).rstrip(".! ")))
        verb, *rest = [word for word in said if word not in _EMPTY_WORDS] or [""]
        own = "" if segment.section is None else prompt.sections[segment.section].title
        title = "".join(segment.context[-1:]) if segment.slot else own
        is_firm = is_ban or bool(_FIRM.search(plain))
        is_general = scope.is_general and not (CASE.match(title) or _OF_ONE_CASE.search(title))
        if verb:
            action = (re.sub(r"(?:ing|e)$", "", verb), *rest)
            yield Order(segment, scope, action, is_ban, is_firm and is_general)
