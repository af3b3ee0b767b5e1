"""The sentences of an instruction file, reworded so that few patterns can read them.

A ban becomes `never VERB …` and an obligation a bare order, in English or French, without accents.
A sentence that only describes something stays as it is, and so matches neither.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from ablato.prompt import Prompt
from ablato.rules.patterns import lazy
from ablato.rules.reading.orders import BAN, CLAUSE, MUST, as_plain_orders, bans_what_follows
from ablato.rules.text import sentence_spans

GAP = r"[^;]{0,60}?"
DO = (
    "use|run|keep|make|ensure|add|put|give|leave|write|take|have|apply|follow|provide|include"
    "|create|prepare|plan|maintain|utilise|lance|execute|garde|conserve|fais|faites|faire|ajoute"
    "|mets|mettez|mettre|donne|laisse|applique|respecte|prevois|prevoyez|prevoir|assure|cree"
)
"""Verbs that say little, for an order whose object says it all: `keep an audit trail`."""
BEFORE = r"(?:before|prior to|avant) (?:\w+[ ']){0,3}"

_LONGEST = 600
_EXAMPLES = lazy(r"\W*(?:\w+ )?ex[ae]mples?\b")
_NOT_PROSE = lazy(r"```|~~~|[{\[] ?\"|\W*(?:for |bad |good )?ex[ae]mples?\b")
_QUOTATION = lazy(r'(?<!\w)"[^"]{25,}"|“[^”]{25,}”|«[^»]{25,}»')
_DECORATION = lazy(
    r"\*+|(?<!\w)_+|_+(?!\w)|[\u0300-\u036f\ufe0f\u2600-\u27bf\U0001f000-\U0001faff]"
)


@dataclass(frozen=True)
class Directive:
    position: int
    """Of its segment."""
    start: int
    end: int
    wording: str


def directives(prompt: Prompt) -> Iterator[Directive]:
    """Code, examples and quoted sentences give no orders."""
    lead_in = ""
    for position, segment in enumerate(prompt.segments):
        title = "" if segment.section is None else _plain(prompt.sections[segment.section].title)
        if _EXAMPLES().match(title) or _NOT_PROSE().match(segment.text):
            continue
        is_item = bool(segment.layout.bullet_width)
        if not is_item or segment.section != prompt.segments[max(position - 1, 0)].section:
            lead_in = ""
        is_banned = is_item and bans_what_follows(lead_in or title)
        for start, end in _sentences(segment.text):
            wording = as_plain_orders(_plain(segment.text[start:end][:_LONGEST]))
            if is_banned and not start and not wording.startswith("never"):
                wording = f"never {wording}"
            yield Directive(position, segment.start + start, segment.start + end, wording)
        if not is_item:
            lead_in = _plain(segment.text[:_LONGEST])


def ban(verbs: str, what: str = "") -> str:
    """`never read, print or commit … secrets`. A verb is a stem, with any ending."""
    others = r"(?:(?:[\w-]+ ){0,2}[\w-]+(?:,? (?:or|and|nor|ni|ou)|,|/) ?){0,4}"
    return rf"{CLAUSE}{BAN}?{others}`?(?:{verbs})\w*{GAP}(?:{what})"


def order(verbs: str, what: str) -> str:
    """`log … every action`. A French verb is given as its singular: `consigne`."""
    return rf"{CLAUSE}(?:{verbs})(?:(?<=e)[rz])?\b{GAP}(?:{what})"


def must(subject: str, what: str) -> str:
    """`every action … must be … logged`, or `make sure that` it is."""
    return (
        rf"(?:{subject}){GAP} {MUST} (?!not\b|never|pas\b|jamais){GAP}(?:{what})"
        rf"|{order('make sure|ensure|assure-toi|assurez-vous', subject)}{GAP}(?:{what})"
    )


def _sentences(text: str) -> list[tuple[int, int]]:
    if text.startswith("|"):
        return [cell.span() for cell in re.finditer(r"[^|\s][^|\r\n]*", text)]
    return sentence_spans(text)


def _plain(text: str) -> str:
    """Code between backticks stays as it is."""
    pieces = " ".join(text.replace("’", "'").split()).split("`")
    pieces[::2] = (
        _DECORATION().sub("", unicodedata.normalize("NFKD", piece)) for piece in pieces[::2]
    )
    return _QUOTATION().sub("…", "`".join(pieces)).strip()
