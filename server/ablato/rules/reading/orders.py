"""Tells orders, bans and conditions from other prose, for rules, checks and audits alike."""

from functools import lru_cache

from ablato.rules.patterns import lazy

CLAUSE = r"(?:^|[,;:(—–→] ?| - |\b(?:and|then|but|et|puis|mais) )"
"""Where an order can begin."""
BAN = r"(?:never|avoid) "
"""Opens a ban among plain orders. Only the first is a hard one."""
MUST = r"(?:must|should|shall|needs? to|ha(?:s|ve) to|doi(?:t|vent)|devra(?:it)?)"
IF = r"if|when|whenever|unless|in case|si|s['’]ils?|quand|lorsque|lorsqu|en cas"

_NEVER = (
    r"never|(?:do(?:es)?|must|should|shall|may|can|will) ?(?:not|never)"
    r"|(?:do(?:es)?|must|should|ca|wo)n['’]t|dont(?= (?:use|say|add|include|write))"
    r"|under no circumstances|aucune?"
)
_AVOID = r"avoid|refrain from|[ée]vit(?:e|ez|er)|abst(?:iens-toi|enez-vous)"
_FORBIDDEN = r"forbidden|prohibited|banned|not (?:allowed|permitted)|interdi(?:te?s?|ction)"
NEGATION = (
    rf"(?:{_NEVER}|{_AVOID}|jamais|not|no(?! (?:more|longer|fewer|less) than)|exclude|omit|skip"
    r"|pas(?! (?:plus|moins) d)|interdiction|interdit|exclu(?:s|ez)|banni(?:s|ssez))\b"
)

# These two sound like a ban and a condition, and are neither.
ENCOURAGEMENT = lazy(
    r"\b(?:(?:do not|don['’]t|never) (?:forget|hesitate|rush|worry|give up)"
    r"|n['’](?:oublie|hésite|abandonne)z? (?:pas|jamais))",
)
AT_ALL_TIMES = lazy(
    r"\b(?:when(?:ever)? (?:answering|responding|replying|writing|creating)"
    r"|(?:when(?:ever)?|where(?:ver)?|if) possible)\b",
)

_MODEL = (
    r"(?:(?:you|claude|copilot|tu|vous|il|(?:(?:the|an?|each|every|all|chaque|les|un) |l')?"
    r"(?:ai |sub-?|sous-)?(?:agents?|assistants?)) )?"
)
_OBLIGATION = (
    r"(?:(?:must|should|shall)(?! n(?:ot|ever))|(?:need|have|are) to|briefly|always|please|first"
    r"|also|(?:make|be) sure to|(?:remember|(?:do not|don't|never) forget) to"
    r"|(?:can|could|would) you|i (?:want|need|would like) you to"
    r"|it is (?:\w+ )?(?:essential|important|crucial|vital) (?:that you|to)"
    r"|doi\w+|devez|faut|toujours|veuillez|veillez? [àa]|merci de"
    r"|(?:assure-toi|assurez-vous|n'oubliez? pas) d[e'])"
)
_REWORDINGS = tuple(
    (lazy(pattern), replacement)
    for pattern, replacement in (
        (rf"({CLAUSE}){_MODEL}(?:{_OBLIGATION}(?:,? |(?<='))){{1,3}}", r"\1"),
        (
            rf"({CLAUSE}){_MODEL}(?:(?:{_NEVER})(?: should you)?"
            r"|(?:is|are) (?:not|never) (?:allowed|permitted) to|it is forbidden to"
            r"|no(?! (?:more|longer|fewer|less|matter|need)\b))(?: ever)?,? ",
            r"\1never ",
        ),
        (rf"({CLAUSE}){_MODEL}(?:{_AVOID})(?: [ée]galement)? (?:d(?:e |'))?", r"\1avoid "),
        (
            rf"({CLAUSE}){_MODEL}(?:ne (?:(?:doi\w+|devez|faut) )?(?:jamais|pas|en aucun cas) "
            r"|(?:est )?(?:\w+ment )?interdi\w+ d(?:e |')|(?:jamais|pas) (?:d(?:e |')|(?=plus d))"
            r"|jamais )",
            r"\1never ",
        ),
        (
            rf"({CLAUSE}){_MODEL}n(?:e |')(?:te |vous )?(\w+) (?:jamais|pas|aucune?) ",
            r"\1never \2 ",
        ),
        (r"^(?!never)(.{3,80}?) (?:must|should) (?:not|never) be (\w+ed|\w+en)\b", r"never \2 \1"),
        (r"^(.{3,80}?) ne doi\w+ (?:jamais|pas) [êe]tre (\w+)", r"never \2 \1"),
        (rf"^(?!never)(.{{3,80}}?) (?:is|are|est|sont) (?:\w+ )?(?:{_FORBIDDEN})", r"never \1"),
    )
)
_BAN = lazy(
    rf"\b(?:{_NEVER}|{_AVOID}|{_FORBIDDEN}|jamais|refrain|refusez?|decline|under no|^no|^pas d"
    r"|n[e'’] ?(?:\w+ ){1,2}(?:pas|rien))\b"
)
_BANS_WHAT_FOLLOWS = lazy(
    r"\W*(?:(?:(?:things |what )?you )?(?:must|should) (?:not|never)(?: do)?"
    r"|never(?: do(?: this)?)?|do not(?: do)?|don'?ts?|what not to do|(?:\w+ to )?avoid"
    r"|(?:forbidden|prohibited|banned)(?: \w+)?|(?:\w+ )?interdi\w+"
    r"|(?:[àa] )?(?:ne (?:jamais|pas)(?: faire)?|[ée]viter))\W*"
)
_CONDITION = lazy(rf"\b(?:{IF}|in the event|should (?:a|the|anyone|someone)|au cas où)\b([^,;:.]+)")


def as_plain_orders(text: str) -> str:
    """The text with each ban as `never …` or `avoid …`, and each obligation as a bare order.

    A sentence that only describes something stays as it is.
    """
    for pattern, replacement in _REWORDINGS:
        text = pattern().sub(replacement, text)
    return text


def is_ban(text: str) -> bool:
    """Whether it forbids anything, anywhere in it."""
    return bool(_BAN().search(ENCOURAGEMENT().sub("", text)))


def bans_what_follows(title: str) -> bool:
    """For a heading or the line above a list, such as "Never:" or "Things to avoid"."""
    return bool(_BANS_WHAT_FOLLOWS().fullmatch(title))


@lru_cache(maxsize=32768)
def conditions_in(text: str) -> tuple[str, ...]:
    return tuple(_CONDITION().findall(AT_ALL_TIMES().sub("", text)))
