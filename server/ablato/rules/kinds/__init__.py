"""Every kind of rule, with its check. A new one goes in the KINDS of a module named here."""

from collections.abc import Mapping

from ablato.rules.kind import Kind
from ablato.rules.kinds import (
    amounts,
    choices,
    custom,
    formatting,
    json_replies,
    language,
    length,
    phrases,
    register,
)

_FAMILIES = (
    length,
    register,
    choices,
    phrases,
    json_replies,
    formatting,
    language,
    amounts,
    custom,
)

KINDS: Mapping[str, Kind] = {kind.name: kind for family in _FAMILIES for kind in family.KINDS}
