"""How a sentence names what it demands. To teach the reader a new way, add a row to WORDINGS.

A wording says nothing of whether the demand binds the reply: `clauses` and `places` judge that.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ablato.rules.kinds import KINDS
from ablato.rules.kinds.amounts import AMOUNT, amounts_in
from ablato.rules.kinds.language import LANGUAGE_NAMES
from ablato.rules.patterns import lazy
from ablato.rules.reading.masking import QUOTED, Masked
from ablato.rules.reading.quantity import NUMBER, quantity, read_bounds, read_number
from ablato.rules.reading.vocabulary import PART, READER, REPLY, THE_WORK, WORK
from ablato.rules.text import fold
from ablato.rules.values import as_number

Stated = tuple[tuple[str, Any], ...]
"""Rules, each as the name of its kind and its value."""

_LARGEST_EXACT_SIZE = 50
"""Nobody who asks for "a 500-word essay" means exactly 500."""


@dataclass(frozen=True, slots=True)
class Demand:
    wanted: Stated = ()
    """The rules that an order for it states."""
    banned: Stated = ()
    """The rules that a ban on it states."""
    broken: Stated = ()
    """The bans that an order for it goes against."""
    is_piece: bool = False
    """Whether it names a piece of writing as well, as "a 25-word summary" does."""


Read = Callable[[re.Match[str], Masked], Demand | None]


def _always(demand: Demand) -> Read:
    return lambda _match, _sentence: demand


_UNITS = {
    "words": r"words?|mots?",
    "sentences": r"sentences?|phrases?",
    "lines": r"lines?|lignes?",
    "chars": r"char(?:acter)?s?|caractères?",
    "paragraphs": r"paragraphe?s?",
    "bullets": r"bullets?(?:[ -]points?)?|bulleted (?:points|items)|list items?|puces?"
    r"|points? (?:listés?|de liste|à puces?)",
}
_ADJECTIVE = (
    r"(?:(?:very )?short|brief|single|concise|clear|simple|plain|complete|full|friendly|markdown"
    r"|distinct|separate|punchy|detailed|petite?s?|seule?|courte?s?|brèves?|simples?|claire?s?"
    r"|distincte?s?|concise?s?)"
)
_UNIT = "|".join(f"(?P<{name}>{spellings})" for name, spellings in _UNITS.items())
_COUNT = quantity(rf"(?:{_ADJECTIVE},? ){{0,2}}(?P<unit>{_UNIT})(?: {_ADJECTIVE}\b)?")


def _limits(match: re.Match[str], is_ban: bool, is_exact: bool) -> Stated:
    unit = next(name for name in _UNITS if match[name])
    least, most = read_bounds(match, is_ban, is_exact)
    # "One or two sentences" sets no minimum worth a hint.
    limits = {f"min_{unit}": None if least == 1 and match["low"] else least, f"max_{unit}": most}
    return tuple((kind, limit) for kind, limit in limits.items() if limit and kind in KINDS)


def _count(match: re.Match[str], _: Masked) -> Demand | None:
    count = read_number(match["count"])
    if count > 1 and not (match["bullets"] or match["unit"].lower().endswith("s")):
        return None  # In "8 word bullets" it is the size of each.
    # "In 3 paragraphs" and "in one sentence" give a layout; "in 30 words" gives an allowance.
    is_layout = count > 1 and (match["paragraphs"] or match["bullets"])
    is_layout = is_layout and not match.string.endswith(" to ", 0, match.start())
    is_one = count == 1 and not re.search(r"short|brief|concise|courte?|brève", match[0], re.I)
    return Demand(_limits(match, False, bool(is_layout or is_one)), _limits(match, True, False))


def _size(match: re.Match[str], _: Masked) -> Demand | None:
    if re.search(rf"\b(?:{PART})\b", match[0], re.IGNORECASE):
        return None
    limits = _limits(match, False, True)
    if len(limits) > 1 and not match["low"] and limits[0][1] > _LARGEST_EXACT_SIZE:
        limits = ()
    is_sentence = match["piece"].lower() == "sentence"
    return Demand(
        limits + (("min_sentences", 1), ("max_sentences", 1)) * is_sentence, is_piece=True
    )


def _named_limit(match: re.Match[str], _: Masked) -> Demand:
    unit = next(name for name in _UNITS if match[name])
    return Demand(((f"max_{unit}", read_number(match["count"]) or 1),))


_TERM_NOUN = (
    r"(?:(?:key ?)?words?|phrases?|terms?|expressions?|mots?(?:[- ]clés?)?|termes?|formules?)"
)
_THESE = (
    r"(?:(?:(?:any|all) of )?(?:the|these|this|le|la|les|ces?|cette|des?) |l')?"
    r"(?:(?:following|exact|filler) ){0,2}"
)
_NAMING = (
    rf"{_THESE}(?:{_TERM_NOUN}|sentence|line|text|disclaimer|(?<=la )mention|question|string"
    rf"|hashtag)"
    r"(?: suivante?s?| exacte?s?){0,2} ?:? "
)
_JOINT = r"(?:,? (?:and|n?or|et|ou|ni) |, | ?[/|] ?)"
_QUOTATIONS = rf"\[?{QUOTED}(?:(?:{_JOINT}|,| ){QUOTED})*+\]?"
_BARE_WORDS = rf"#?\w[\w'-]*+(?:{_JOINT}\w[\w'-]*+(?=$|,| (?:and|n?or|et|ou|ni|in|dans)\b))*+"
_SAY = (
    r"(?:say|state|mention|contain|utter)(?:s|ing)?|includ(?:e|es|ing)|incorporate|di(?:s|tes|re)"
    r"|(?:mentionn|int[éè]gr|incorpor|ins[éè]r)e[rz]?|inclu(?:s|e|ez|re)|introdui(?:s|sez|re)"
)
_OF_REPLY = rf"(?:toujours )?(?:(?:{REPLY}|{THE_WORK}|it) )?"
_HOLDS = lazy(r"mention|inclu|contain")
_USE = rf"(?P<verb>{_SAY}|use|utilise[rz]?|emplo(?:ie|yez))"
_CHOICE = lazy(r"\b(?:or|ou)\b|/")


def _listed(text: str, sentence: Masked) -> list[str]:
    """Empty if one of them is not known until the prompt is filled in."""
    if not (marks := re.findall(QUOTED, text)):
        return re.split(_JOINT, text, flags=re.IGNORECASE)
    terms = [sentence.quotation(mark) or "" for mark in marks]
    # American usage puts the sentence's own comma or full stop inside the quotes.
    return [re.sub(r"(?<=\w) ?(?:\.\.\.|[,.…])$", "", term) for term in terms] if all(terms) else []


def _terms(match: re.Match[str], sentence: Masked) -> Demand | None:
    terms, groups = _listed(match["terms"], sentence), match.groupdict()
    if "`" in sentence.restore(match["terms"]) and not groups.get("naming"):
        return None  # "Never use `eval`" is about code.
    # 'Say "done"' is one step of a dialogue, and of "a or b" neither is required.
    verb = groups.get("verb")
    is_required = verb and (groups.get("naming") or _HOLDS().match(verb))
    is_required = is_required and not _CHOICE().search(match["terms"])
    # A list within one pair of quotes names topics, not words to repeat.
    is_required = is_required and all(term.count(",") < 3 for term in terms)
    return Demand(
        tuple(("contains", term) for term in terms if is_required),
        tuple(("not_contains", term) for term in terms),
    )


def _edge(match: re.Match[str], sentence: Masked) -> Demand | None:
    phrase = (
        sentence.quotation(match["phrase"]) if match["phrase"] else match["bare"] or match["mark"]
    )
    if not match["start"]:
        return _ending(phrase)
    opening = (phrase or "").removesuffix("...").removesuffix("…").strip()
    return Demand((("starts_with", opening),)) if fold(opening) else None


def _ending(phrase: str | None) -> Demand | None:
    return Demand((("ends_with", phrase),)) if phrase and fold(phrase) else None


def _options(match: re.Match[str], sentence: Masked) -> Demand | None:
    options = _listed(match["options"], sentence)
    is_closed = match.groupdict().get("closed") or _CHOICE().search(match["options"])
    is_format = re.search(r"\b(?:JSON|YAML|XML|HTML|CSV|PDF|SQL)\b", match["options"])
    return Demand((("one_of", options),)) if is_closed and options[1:] and not is_format else None


_CODES = {fold(name): code for code, names in LANGUAGE_NAMES.items() for name in names}
_VARIETY = (
    r"(?:plain|simple|clear|formal|correct|natural|fluent|standard|professional|british|american"
    r"|us|uk|mandarin|brazilian|canadian|simplified|traditional|language|langue|courant|soutenu"
    r"|clair|académique|concis|professionnel)"
)
_LANGUAGE = "|".join(name for names in LANGUAGE_NAMES.values() for name in names)


def _language(match: re.Match[str], _: Masked) -> Demand | None:
    code = _CODES.get(fold(match["name"]))
    return None if match["rival"] or not code else Demand((("language", code),))


def _register(match: re.Match[str], sentence: Masked) -> Demand | None:
    name = fold(sentence.restore(match["name"])).strip("\"'`.")
    if name in ("tu", "vous") or name.startswith(("tuto", "vouvo")):
        own, other = ("tu", "vous") if name.startswith("tu") else ("vous", "tu")
        return Demand((("register", own),), (("register", other),))
    return None


def _cap(match: re.Match[str], _: Masked) -> Demand | None:
    # In "no fee over $50", the sum is where something starts.
    if re.search(
        r"\b(?:fee|charge|shipping|delivery|order|frais|livraison|commande)", match[0], re.I
    ):
        return None
    cap = (("max_amount", as_number(max(amounts_in(match["amount"]), default=0))),)
    return Demand(banned=cap) if match.groupdict().get("above") else Demand(cap)


_THINGS = {
    ("no_code_fence", True): r"(?:markdown |fenced )?code[ -]?(?:fenc(?:es?|ing)|blocks?)"
    r"|(?:markdown )?fences|triple[- ]backticks|```\w*(?: \w+)?(?: container| indicators?)?"
    r"|(?:blocs?|balises) de code",
    ("no_markdown", True): r"(?:mise en forme |formatage |syntaxe )?markdown"
    r"(?: format(?:ting)?| syntax)?",
    ("no_lists", True): r"(?:bullet(?:ed)? |numbered )lists?|lists|bullet(?: point)?s"
    r"|listes?(?: [àa] puces)?|puces",
    ("no_emoji", True): r"[ée]mojis?|émoticônes?",
    ("not_contains", "—"): r"em[- ]?dash(?:es)?|tirets? (?:cadratins?|longs?)",
    ("not_contains", "–"): r"en[- ]dash(?:es)?",
    ("not_contains", "!"): r"exclamation (?:marks?|points?)|points? d'exclamation",
    ("not_contains", "?"): r"question marks?|points? d'interrogation",
    ("not_contains", ";"): r"semi-?colons?|points?-virgules?",
    ("not_contains", ","): r"commas?|virgules?",
    ("not_contains", "*"): r"asterisks?|astérisques?",
    ("not_contains", "`"): r"back-?ticks?",
}
"""What can be banned by name, under the rule that bans it."""

_START = r"(?:start|begin|beginning|open|prefix)s?|(?:commenc|d[ée]but)e[srz]?"
_END = (
    r"(?:end|close|conclude)s?|finish|sign off|(?:termin|clôtur)e[srz]?|fini(?:s|ssez|r)"
    r"|conclu(?:s|ez|re)"
)
_EDGE = rf"(?:(?P<start>{_START})|{_END}) {_OF_REPLY}(?:with|by saying|par|avec)"
_OFFER = r"(?:recommend|suggest|offer|(?:propos|recommand|conseill|sugg[èée]r)e[srz]?)"
_GOODS = r"(?:[\w'-]+ ){0,5}?"
_LETTERS = r"(?:all[- ]|(?:lettres?|caractères) (?:en )?)?"
_LOWER, _UPPER = (("lowercase", True),), (("uppercase", True),)

WORDINGS: tuple[tuple[str, Read], ...] = (
    (
        rf"{_EDGE}(?: exactly)? ?:? (?:(?:{_NAMING})?(?P<phrase>{QUOTED})"
        r"|(?:the|this) exact \w+: (?P<bare>.+)|(?P<mark>[\[\]{}]))",
        _edge,
    ),
    *(
        (rf"{_EDGE} (?:an?|une?|some|at least one) (?:{names})", _always(Demand(broken=(ban,))))
        for ban, names in _THINGS.items()
        if ban[0] == "no_emoji"
    ),
    (
        rf"(?:(?:{_SAY}|use|using|utilise[rz]?) {_THESE}(?:\w+ )?(?:{_TERM_NOUN}|fillers?|jargon)"
        r"|(?:say|mention) \w+),?"
        rf" (?:like|such as|comme|tel(?:le)?s que):? (?P<terms>{_QUOTATIONS})",
        _terms,
    ),
    (rf"(?:{_USE} )?(?P<naming>{_NAMING})(?P<terms>{_QUOTATIONS})", _terms),
    (
        rf"(?:{_USE} )?(?P<naming>(?:the|these|les?|ces) (?:following )?"
        rf"(?:(?:key)?words?|hashtag|mots?)(?: ?:)? )(?!count|limit)(?P<terms>{_BARE_WORDS})",
        _terms,
    ),
    (
        rf"(?:the (?:very )?last (?:sentence|words?|line) of {REPLY} (?:must|should) be"
        rf"|at the end of {REPLY},? (?:add|write|say|put)):? (?P<phrase>{QUOTED})",
        lambda match, sentence: _ending(sentence.quotation(match["phrase"])),
    ),
    (rf"(?P<verb>{_SAY}|(?<=never )us(?:e|ing)):? (?P<terms>{_QUOTATIONS})", _terms),
    (
        r"(?P<closed>(?:exactly )?one of(?: these| the following)?|l'une? de ces)"
        r"(?: words?| labels?| options?| answers?| categories| values?| mots?| valeurs?)? ?:? "
        rf"(?P<options>{_QUOTATIONS}|(?<=: ){_BARE_WORDS}$)",
        _options,
    ),
    (
        rf"(?:either )?(?P<options>{QUOTED}(?:,? {QUOTED})*+,? o[ru] {QUOTED}"
        r"|yes or no|true or false|oui ou non|vrai ou faux|\d(?:, \d){0,9} or \d$"
        r"|(?<=as )\w+(?:, \w+){0,9},? or (?!not)\w+$"
        r"|(?-i:[A-Z_]{2,20}(?:, [A-Z_]{2,20}){0,9},? o[ru] [A-Z_]{2,20}(?! [A-Z])))",
        _options,
    ),
    (
        rf"an? (?:{_ADJECTIVE},? )?{_COUNT}(?<!s),? (?:[\w-]+ ){{0,2}}?"
        rf"(?P<piece>sentence|paragraph|{WORK}(?! sentence))",
        _size,
    ),
    (rf"(?:{_UNIT}) (?:limit|maximum) ?(?::|is|of) (?P<count>{NUMBER})$", _named_limit),
    (
        rf"a (?:bullet(?:ed)?|numbered) list of (?:at most|up to|no more than) (?P<count>{NUMBER})"
        r"(?! words)(?: [a-z]+){1,3}",
        lambda match, _: Demand((("max_bullets", read_number(match["count"]) or 1),)),
    ),
    (rf"(?<![\d-] ){_COUNT}", _count),
    (
        rf"(?:{_OFFER} |(?<=never use )){_GOODS}(?P<above>over|above|more than|plus de"
        rf"|au-dessus de)"
        rf" (?P<amount>{AMOUNT})(?: off)?",
        _cap,
    ),
    (
        rf"(?:{_OFFER} {_GOODS}(?:under|below|less than|up to|moins de|jusqu'à)"
        rf"|(?:budget|price|prix) max\w*|max\w* (?:budget|price)) ?:? (?P<amount>{AMOUNT})",
        _cap,
    ),
    (
        r"(?:(?:valid|raw|pure|strict|well-formed|objet|tableau|format),? ){0,3}(?<!\.)json"
        r"(?:[ -](?:object|array|format(?:ted)?|block|string|list|document|valide|strict)){0,2}",
        _always(Demand((("json", True),))),
    ),
    (
        r"plain[- ]?text|texte brut",
        _always(Demand((("no_markdown", True),))),
    ),
    (
        rf"(?:all (?:of )?(?:the )?letters (?:are|must be|should be) )?{_LETTERS}"
        r"(?:lower[- ]?cased?|(?<!une )minuscules?)(?P<letters> letters?)?",
        lambda match, _: Demand(_LOWER, _UPPER if match["letters"] else ()),
    ),
    (
        rf"(?P<all>all[- ])?{_LETTERS}(?:upper[- ]?case|capital(?:s|ized)?|caps"
        rf"|majuscules?)(?: letters?)?",
        lambda match, _: Demand(_UPPER, () if match["all"] or "caps" in fold(match[0]) else _LOWER),
    ),
    *((names, _always(Demand(banned=(ban,), broken=(ban,)))) for ban, names in _THINGS.items()),
    (
        rf"(?:(?<=\b[ie]n )|(?<=speak )|(?<=use )|(?<=using )|(?<=only )|(?<=language: )|(?<=: )"
        rf"|(?<=\bto )|(?<=into )|^)"
        rf"(?:the )?(?:{_VARIETY},? ){{0,2}}(?P<name>{_LANGUAGE})e?(?: {_VARIETY}){{0,3}}"
        rf"(?P<rival>{_JOINT}(?:then |puis )?(?:[ie]n )?(?:{_VARIETY} )?(?:{_LANGUAGE}))?",
        _language,
    ),
    (
        rf"(?:me )?(?P<name>(?:tuto|vouvo)(?:ie[sz]?|ye[rz]|yant|iement))(?:-l(?:es?|a))?"
        rf"(?: toujours| \w+ment)?(?: (?:avec )?{READER})?"
        rf"(?: (?:(?:dans|de) (?:{REPLY}|{THE_WORK})|(?:pour|en) (?:t'|vous )adress).*)?",
        _register,
    ),
    (
        rf"(?:address {READER} (?:as|with|using)|use|utilisez? le) (?P<name>{QUOTED}|tu|vous)",
        _register,
    ),
)
"""Tried in this order. What one has read is hidden from the rest."""
