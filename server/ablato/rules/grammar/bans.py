"""The one grammar of bans and conditions, in English and French, for rules, reach and audits."""

from ablato.rules.patterns import lazy

NEVER = (
    r"never|(?:do|must|should|shall|may|can) ?(?:not|never)|(?:do|must|should|ca)n['’]t|dont(?= "
    r"(?:use|say|add|include|write))"
    r"|under no circumstances|jamais|aucune?"
)
"""Before a verb, makes a ban of it."""
AVOID = r"avoid|refrain from|[ée]vit(?:e|ez|er)|abst(?:iens-toi|enez-vous)"
FORBIDDEN = r"forbidden|prohibited|not allowed|interdi(?:te?s?|ction)"
NEGATION = (
    rf"(?:{NEVER}|{AVOID}|will ?not|won't|not|no(?! (?:more|longer|fewer|less) than)|exclude|omit"
    rf"|skip"
    r"|pas(?! (?:plus|moins) d)|interdiction|interdit|exclu(?:s|ez)|banni(?:s|ssez))\b"
)

IF = r"if|when|whenever|unless|in case|si|s['’]ils?|quand|lorsque|lorsqu|en cas"
"""Opens a condition wherever it stands."""
CONDITION = (
    rf"(?:{IF}|except|until|while|once|as long as|where|for|sauf|une fois|à moins|tant que|pour)\b"
)
"""May open one."""

# These two sound like a ban and a condition, and are neither.
ENCOURAGEMENT = lazy(
    r"\b(?:(?:do not|don['’]t|never) (?:forget|hesitate|rush|worry|give up)"
    r"|n['’](?:oublie|hésite|abandonne)z? (?:pas|jamais))",
)
AT_ALL_TIMES = lazy(
    r"\b(?:when(?:ever)? (?:answering|responding|replying|writing|creating)"
    r"|(?:when(?:ever)?|where(?:ver)?|if) possible)\b",
)


_BAN = lazy(
    rf"\b(?:{NEVER}|{AVOID}|{FORBIDDEN}|refrain|refusez?|decline|under no|^no|^pas d"
    r"|n[e'’] ?(?:\w+ ){1,2}(?:pas|rien))\b"
)
_CONDITIONAL = lazy(
    rf"\b(?:{IF}|in the event|should (?:a|the|anyone|someone)|au cas où)\b([^,;:.]+)"
)


def is_ban(text: str) -> bool:
    return bool(_BAN().search(ENCOURAGEMENT().sub("", text)))


def conditions_in(text: str) -> list[str]:
    return _CONDITIONAL().findall(AT_ALL_TIMES().sub("", text))
