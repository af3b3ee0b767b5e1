"""The constants that a string takes in from its own file, as in `SYSTEM = BASE + "..."`."""

import re
from collections.abc import Iterator, Sequence

from ablato.prompt.literals.expressions import Expression
from ablato.prompt.literals.literal import StringLiteral, read_literal
from ablato.prompt.literals.pieces import CLOSE, OPEN

_NAME = re.compile(rf"{OPEN}\s*((?:(?:self|cls|this)\.)?[\w$.]+)\s*{CLOSE}")
_MOST_CONSTANTS = 100


def constants_in(literals: Sequence[StringLiteral]) -> Iterator[tuple[str, StringLiteral]]:
    """Each by the code that stands for it, with those that they take in themselves."""
    pending, seen = list(literals), {literal.start for literal in literals}
    while pending and len(seen) < _MOST_CONSTANTS:
        literal = pending.pop(0)
        for code in _NAME.findall(literal.text):
            found = _definition(code, literal)
            inner = found and read_literal(literal.source, found, literal.language)
            if inner and inner.start not in seen:
                seen.add(inner.start)
                pending.append(inner)
                yield code, inner


def _definition(code: str, user: StringLiteral) -> Expression | None:
    """In the nearest scope. None unless that is the only value which the name is ever given."""
    name = re.sub(r"^(?:self|cls|this)\.", "", code)
    variables = {x.name: x for x in user.language.expressions(user.source) or () if x.is_constant}
    scopes = user.expression.name.split(".")[:-1]
    nearest_first = (".".join((*scopes[:depth], name)) for depth in range(len(scopes), -1, -1))
    return next((variables[x] for x in nearest_first if x in variables), None)
