"""Rules that the user writes in the settings."""

from difflib import get_close_matches

from ablato.errors import InputError
from ablato.rules.kinds import KINDS
from ablato.rules.rule import Rule


def manual_rule(kind: str, value: object) -> Rule:
    """The rule for one `kind: value` setting. Raises InputError if it cannot be checked."""
    if kind not in KINDS:
        close = get_close_matches(kind.lower(), KINDS, n=1)
        cure = f"Did you mean `{close[0]}`?" if close else f"Use one of: {', '.join(KINDS)}."
        raise InputError(f"Unknown rule `{kind}`. {cure}")
    value_type = KINDS[kind].value_type
    try:
        return Rule(kind, value_type.coerce(value), "manual")
    except ValueError as error:
        reason = f" This one is not valid: {error}." if error.args else ""
        raise InputError(f"The rule `{kind}` takes {value_type.expected}.{reason}") from None
