"""Whether a French reply says tu or vous."""

from ablato.chat import Reply
from ablato.rules.kind import Kind
from ablato.rules.markup import prose
from ablato.rules.patterns import lazy
from ablato.rules.text import fold
from ablato.rules.values import ValueType, as_text

_OTHER = {"tu": "vous", "vous": "tu"}
_PLACEHOLDER = lazy(r"\[[^\[\]\n]{1,60}\](?!\()")
"""A blank to fill in, such as "[Votre nom]", speaks to nobody."""
_MARKS = {
    # "Ton" is also the noun "tone", after an article.
    "tu": lazy(r"\b(?:tu|toi|te|ta|tes|(?<!\ble )(?<!\bun )(?<!\bce )(?<!\bdu )ton)\b|\bt'(?=\w)"),
    "vous": lazy(r"\b(?:(?<!rendez-)vous|votre|vos|vôtres?|veuillez|hésitez)\b"),
}


def _keeps_to(register: str, reply: Reply) -> bool | None:
    text = _PLACEHOLDER().sub(" ", fold(prose(reply.text)))
    own, other = (len(_MARKS[name]().findall(text)) for name in (register, _OTHER[register]))
    # Vous is also the plural of tu, as in "toi et ta sœur, vous…".
    if other and (register == "vous" or other >= own):
        return False
    return True if own else None


def _as_register(value: object) -> str:
    register = fold(as_text(value))
    if register not in _OTHER:
        raise ValueError
    return register


_REGISTER = ValueType("tu or vous", {"enum": list(_OTHER)}, _as_register, "tu, or vous")

KINDS = (Kind("register", "behavioural", _REGISTER, "says {}", "call the reader {}", _keeps_to),)
