"""Reads one sentence, clause by clause, for the rules that it states and what they are about."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache, lru_cache

from ablato.rules.patterns import lazy
from ablato.rules.reading import vocabulary as known
from ablato.rules.reading.masking import QUOTED, Masked, mask
from ablato.rules.reading.orders import BAN, IF, MUST, as_plain_orders
from ablato.rules.reading.simplifying import simplified
from ablato.rules.reading.wordings import WORDINGS, Demand
from ablato.rules.rule import Rule

LONGEST_SENTENCE = 700
_MOST_STEPS = 1

# Each stands in the text for what was read there. Masking has hidden any that the user typed.
_REPLY, _WORK, _FIRST_DEMAND = "\ue000", "\ue001", 0xE100
_DEMAND = "[\ue100-\uf8ff]"
_READ = "[\ue000-\uf8ff]"


class Topic(IntEnum):
    """What a clause is about, from the least sure to the surest."""

    TASK = 1
    """The thing that it asks for: "Summarize the text in 50 words"."""
    UNSAID = 2
    """It does not say: "Keep it under 50 words"."""
    REPLY = 3
    """The reply, by name: "Answer in 50 words"."""


@dataclass(frozen=True, slots=True)
class Claim:
    rule: Rule
    topic: Topic
    is_broken: bool = False
    """True if the sentence orders the very thing that `rule` bans."""


@dataclass(frozen=True, slots=True)
class _Clause:
    joiner: str
    text: str
    """Without its "never"."""
    is_ban: bool


def _words(*sources: str) -> str:
    return rf"(?<![\w-])(?:{'|'.join(sources)})(?![\w-])"


_VERBS = known.REPLY_VERB, known.TASK_VERB, known.PLAIN_VERB
_VERB = lazy(_words(*_VERBS, known.BANNED_VERB))
_IN_AN_ORDER = lazy(_words(*_VERBS, known.GLUE, known.STYLE) + f"|{_READ}")
_IN_A_BAN = lazy(
    _words(known.REPLY_VERB, known.PLAIN_VERB, known.BANNED_VERB, known.GLUE) + f"|{_READ}"
)
_NAMES_REPLY = lazy(rf"{_REPLY}|^(?:(?:you|will|only|just|tu|vous) )*{_words(known.REPLY_VERB)}")
_PREDICATE = lazy(_words(MUST, known.PLAIN_VERB))
_BANS_A_LIST = lazy(_words(known.REPLY_VERB, known.PLAIN_VERB, known.BANNED_VERB))
_TASK = lazy(
    rf"(?:(?:you|will|only|just) )*{_words(known.TASK_VERB, known.REPLY_VERB)}(?: me| us)?(.*)"
)
_HAS_OBJECT = lazy(rf"{_words(known.TASK_VERB)} (?!(?:only |uniquement )?(?:[ie]n |{_DEMAND}))")
_PIECE = lazy(rf"{_words(known.TASK_VERB, 'output', 'return')} $")
_ANY_TASK = lazy(rf"(?!keep|use|put)[a-z]+( (?:{known.READER}|this \w+|the \w+) in )")
_COMMISSION = lazy(rf" (?:an?|une?) (?:(?!of |in |for |de )\S+ ){{0,4}}?{known.WORK}")
_PART_OR_PRODUCT = lazy(_words(known.PART, known.PRODUCT))
_PART = lazy(_words(known.PART))
_MANNER = lazy(
    r" (?:(?:entirely|only|written|wrapped) )?(?:(?P<how>in|into|to|as|using|within|en|au"
    r"|sous forme de)"
    r"|with|of|that (?:has|is|includes|contains)|having|avec|d[e']|contenant) ?(?:(?:an?|une?"
    r"|valid|single|only) )*$"
)
_LONG_OBJECT = lazy(
    r"\d|(?: \S+){6}|\b(?:bullets|sentences|points|questions)\b| (?:to|for|that|which|written"
    r"|pour|qui"
    r"|écrite?)\b"
)
_MAY_GO_ON = ("min_", "max_", "json", "language")
"""Kinds that an elaboration leaves as they are: "3 bullets about bread"."""
_ELABORATION = lazy(
    r" (?:about|that|which|where|\w{3,}ing|separated|based|like|sur|qui|\w{3,}ant|séparés?|selon"
    r"|with (?!a\b)|as (?:defined|shown|follows|described)|in the following|in (?:this|markdown)"
    r"|of (?!\d)|for (?:a|the) |on |avec |en \w+ant)"
)
_EACH = lazy(r"\b(?:each|every|chaque) \w")
_CHOOSES = lazy(
    rf"(?!.*\b(?:includ|contain))(?:.*\b(?:only|just|exactly|sort|classif|categori|label"
    rf"|uniquement)"
    rf"|{_REPLY}|(?:answer|repl|respond|r[ée]pond))"
)
"""The options are the whole reply. "Output A or B" may ask for one line of it."""
_STATEMENT = lazy(
    rf"(?:the|les?|la) (?:\w+ )?(?:answer|reply|response|output|réponse|{known.WORK})"
    rf"(?!.*\b(?:{MUST}|will|only))|(?:this|here|there|below|above|voici) (?:is|are|un)"
    r"|it (?:uses|includes|contains|has)|the json|that it "
)
_FIRM_FRAGMENT = lazy(
    r"\b(?:only|max\w*|min\w*|most|least|under|than|or (?:less|fewer)|limit|tops|uniquement|moins"
    r"|plus|obligatoire|tuto\w+|vouvo\w+|address|" + "start|begin|open|prefix|end|close|conclude"
    r"|finish|sign|commenc\w+|début\w+|termin\w+|clôtur\w+|fini\w+|conclu\w+|mention\w*|inclu\w+"
    r"|int[éè]gr\w+|incorpor\w+|introdui\w+|recomm\w+|sugg\w+|offer|propos\w+|use|utilise\w*)\b"
)
_SETTING = lazy(
    r"(?:in|on|at|for|to|since|under|during|after|before|once|while|where|otherwise|instead|dans|sur|pour"
    r"|après"
    r"|avant|sinon|\w{3,}ing)\b"
)
_PREPOSITION = lazy(r"\b(?:in|inside|within|for|on|to|from|at|around|dans|pour|sur)\b")
_JOINER = lazy(
    r" ?((?:[,;:()—–]| - )? ?(?<!\w)(?:and then|and|but|n?or|then|who|so|without|et|mais|ou|ni"
    r"|puis|sans|ainsi que|que(?= never))(?!\w)|[,;:()—–]| - ) ?"
)
_ENDS_A_BAN = lazy(r"\b(?:only|just)\b")
_THEN = ("then", "and then", "puis")
_LEADING_CONDITION = lazy(rf"((?:{IF})\b[^,:]*)(?:,| ?:| then| alors) (?:then |alors )?(.*)")
_TRAILING_CONDITION = lazy(rf"(.*?),? \(?((?:{IF}|except|sauf|à moins)\b[^()]*)\)?")
_IF = lazy(r"\b(?:if|unless|except|sauf)\b")
_ACTIVITY = lazy(r"\w+ (?:you (?:are )?)?(?:\w+ing|write|create|generate|make|use)\b")


@lru_cache(maxsize=32768)
def claims_in(sentence: str) -> tuple[Claim, ...]:
    masked = mask(sentence)
    if len(masked.text) > LONGEST_SENTENCE or not _any_wording().search(masked.text):
        return ()
    text = masked.text
    if re.match(r"(?:can|could|would) you", text, re.IGNORECASE):
        text = text.removesuffix("?").rstrip()
    elif text.endswith("?") and " exact " not in text:
        return ()
    text, condition = simplified(text), None
    if found := _LEADING_CONDITION().fullmatch(text):
        condition, text = found.groups()
    elif found := _TRAILING_CONDITION().fullmatch(text):
        text, condition = found.groups()
        if text.endswith((" but", " mais")):
            return ()  # The condition belongs to the exception that follows.
    if _IF().search(text) or (condition and _ACTIVITY().match(condition)):
        return ()  # "When writing titles" names a part, not a case.
    claims = _Sentence(re.sub(rf"\b{BAN}", "never ", as_plain_orders(text)), masked).claims()
    if condition:
        stated = masked.restore(condition)
        return tuple(
            replace(claim, rule=replace(claim.rule, condition=stated))
            for claim in claims
            if claim.topic is not Topic.TASK and claim.rule.kind != "one_of"
        )
    return tuple(claims)


@cache
def _wordings() -> list[re.Pattern[str]]:
    return [re.compile(rf"(?<![\w-])(?:{source})(?![\w-])", re.I) for source, _ in WORDINGS]


_any_wording = lazy(
    rf"{QUOTED}|\d|```|word|sentence|line|char|paragra|bullet|list|mot|phrase|ligne|puce|json|text"
    r"|case|cap|scule|moji|motic|markdown|code|fence|tick|dash|tiret|mark|point|colon|comma|virgule"
    r"|ast[eé]ri|tuto|vou|\b(?:[ie]n|to|into|speak|use|with|only|or|ou|tu|one of)\b|langu|hashtag"
)
_THE_REPLY = lazy(_words(known.REPLY))
_THE_WORK = lazy(_words(known.THE_WORK))


class _Sentence:
    def __init__(self, text: str, masked: Masked) -> None:
        self.is_order = not _STATEMENT().match(text)
        self.is_firm = bool(_FIRM_FRAGMENT().search(text))
        self.demands: dict[str, Demand] = {}
        for pattern, (_, read) in zip(_wordings(), WORDINGS, strict=True):
            for match in reversed(list(pattern.finditer(text))):
                if demand := read(match, masked):
                    mark = chr(_FIRST_DEMAND + len(self.demands))
                    self.demands[mark] = demand
                    names_reply = f"{_REPLY} " * bool(_THE_REPLY().search(match[0]))
                    text = text[: match.start()] + names_reply + mark + text[match.end() :]
        self.clauses = _clauses(
            _THE_WORK().sub(_WORK, _THE_REPLY().sub(_REPLY, text)), self.demands
        )

    def claims(self) -> Iterator[Claim]:
        if not self.is_order or not self.demands or not self.clauses:
            return
        opening = self.clauses[0]
        if _SETTING().match(opening.text) and not _is_plain(opening.text, opening):
            return  # "For titles, use no emoji."
        topic: Topic | None = Topic.UNSAID
        subject = {_REPLY: Topic.REPLY, _WORK: Topic.TASK}.get(opening.text[0])
        has_verb = self.is_firm
        for index, clause in enumerate(self.clauses):
            has_verb = has_verb or clause.is_ban or bool(_VERB().search(clause.text))
            resumes = subject and (clause.is_ban or _PREDICATE().match(clause.text))
            topic = _topic(clause, subject if resumes else topic)
            # In a long chain of things to do, each is only one step.
            steps = sum(not (x.is_ban or _is_plain(x.text, x)) for x in self.clauses[:index])
            if topic and has_verb and (steps <= _MOST_STEPS or resumes or clause.is_ban):
                yield from self._claims_of(index, topic)
            if not _is_plain(clause.text, clause):
                topic = _topic_after(clause, topic)

    def _claims_of(self, index: int, topic: Topic) -> Iterator[Claim]:
        clause, later = self.clauses[index], self.clauses[index + 1 :]
        for found in re.finditer(_DEMAND, clause.text):
            demand = self.demands[found[0]]
            if not clause.is_ban:
                # In "10 bullets (16 words at most)", the second is the size of each.
                if clause.joiner != "(" or not re.search(_DEMAND, self.clauses[index - 1].text):
                    yield from _ordered(demand, found, topic, clause, later)
            elif _is_plain(clause.text, clause) and not _narrows_ban(later):
                yield from (Claim(Rule(*each, "auto"), topic) for each in demand.banned)


def _ordered(
    demand: Demand, found: re.Match[str], topic: Topic, clause: _Clause, later: list[_Clause]
) -> Iterator[Claim]:
    """What an order claims of the demand that was `found` in it."""
    before, after = clause.text[: found.start()], clause.text[found.end() :]
    if _is_plain(before, clause):
        if _is_plain(after, clause) or after.startswith(" with "):
            yield from (Claim(Rule(*each, "auto"), topic, is_broken=True) for each in demand.broken)
    else:
        # After "and", it is one of several things to do.
        if clause.joiner or not _is_manner_of_task(before, demand):
            return
        topic = Topic.TASK
    for kind, value in demand.wanted:
        if not _is_plain(after, clause):
            if not (kind.startswith(_MAY_GO_ON) and _ELABORATION().match(after)):
                continue
            if kind.startswith(("min_", "max_")) and _EACH().search(after):
                continue
            topic = topic if kind == "json" or topic is Topic.REPLY else Topic.TASK
        if kind.startswith(("min_", "max_")) and _PIECE().match(before):
            # "Give 3 bullets" may be all that is asked. "Give 3 bullets on rye" asks for a piece.
            is_bare = not later and _is_plain(after, clause) and not demand.is_piece
            topic = topic if is_bare else Topic.TASK
        is_whole = kind != "one_of" or _CHOOSES().match(before)
        if is_whole and not _is_outgrown(kind, clause, later):
            yield Claim(Rule(kind, value, "auto"), topic)


def _clauses(text: str, demands: dict[str, Demand]) -> list[_Clause]:
    """A ban runs on through its list: "never lie, use emoji or swear"."""
    parts = ["", *_JOINER().split(text)]
    pairs = [
        (j.strip(" ,").lower() or j.strip(), t)
        for j, t in zip(parts[::2], parts[1::2], strict=True)
    ]
    clauses: list[_Clause] = []
    for index, (joiner, words) in enumerate(pairs):
        joiner = joiner.lstrip(";:()—–- ") or joiner
        is_ban = words.lower().startswith("never ")
        if joiner in ("without", "sans"):
            is_ban = not (clauses and clauses[-1].is_ban)
            words = words if is_ban else "unless so"  # "Never reply without emoji" bans none.
        if not is_ban and clauses and clauses[-1].is_ban:
            ends_in_or = any(each in ("or", "nor", "ou", "ni") for each, _ in pairs[index:])
            is_item = not _VERB().search(words) and not _ENDS_A_BAN().search(words)
            is_item = is_item and not any(_is_wish(demands[x]) for x in words if x in demands)
            in_list = joiner in (",", "and", "or", "nor", "et", "ou", "ni", "ainsi que")
            is_ban = in_list and (is_item or (ends_in_or and joiner not in ("and", "et")))
            joiner = "list" if is_ban else joiner
        if words:
            clauses.append(_Clause(joiner, re.sub(r"(?i)^never ", "", words), is_ban))
    return clauses


def _is_wish(demand: Demand) -> bool:
    """In "no emoji, under 30 words", the second is no part of the ban."""
    is_count = any(kind.startswith(("min_", "max_")) for kind, _ in demand.wanted)
    return is_count or not (demand.banned or demand.broken)


def _is_plain(text: str, clause: _Clause) -> bool:
    """Whether every word is accounted for."""
    rest = (_IN_A_BAN if clause.is_ban else _IN_AN_ORDER)().sub("", text)
    return not re.search(rf"[\w=/]|{QUOTED}", rest)


def _topic(clause: _Clause, earlier: Topic | None) -> Topic | None:
    """A clause that does not name the reply is about the same as the one before it."""
    if clause.joiner in ("or", "ou") or (clause.joiner in _THEN and not clause.is_ban):
        return None  # One of several choices, or of several steps.
    if _NAMES_REPLY().search(clause.text):
        return Topic.REPLY
    if earlier is None and clause.joiner in ("list", "so") and _VERB().match(clause.text):
        return Topic.UNSAID
    is_task = _WORK in clause.text or (not clause.is_ban and _HAS_OBJECT().match(clause.text))
    return Topic.TASK if earlier and is_task else earlier


def _topic_after(clause: _Clause, topic: Topic | None) -> Topic | None:
    """What is left of the topic after a clause with unknown words in it."""
    if topic is None or (not clause.is_ban and _is_about_a_part(clause.text)):
        return None
    if clause.is_ban:
        is_list = _BANS_A_LIST().match(clause.text) and " of the " not in clause.text
        return topic if clause.joiner == "list" or is_list else None
    if _REPLY in clause.text:
        return topic
    return Topic.TASK if topic is Topic.TASK or _TASK().match(clause.text) else None


def _is_about_a_part(text: str) -> bool:
    """ "Add a title" is. "Write a tale with a title" is about the tale."""
    task = _TASK().match(text)
    if task and _COMMISSION().match(task[1]):
        return False
    return bool((_PART if _NAMES_REPLY().match(text) else _PART_OR_PRODUCT)().search(text))


def _is_manner_of_task(before: str, demand: Demand) -> bool:
    """Whether the demand says how to do the task, as after "Summarize the text in"."""
    kinds = {kind for kind, _ in demand.wanted}
    is_count = any(kind.startswith("max_") for kind in kinds)
    task = _TASK().match(before) or (_ANY_TASK().match(before) if is_count else None)
    if not task or _PART().search(task[1]):
        return False
    if "contains" in kinds:
        return bool(_COMMISSION().match(task[1])) and before.endswith((" that ", " qui "))
    if not (manner := _MANNER().search(before)):
        return False
    thing = before[task.start(1) : manner.start()]
    is_unclear = _LONG_OBJECT().search(thing) or _PART_OR_PRODUCT().search(thing)
    return bool(_COMMISSION().match(thing) or (manner["how"] and not is_unclear))


def _narrows_ban(later: list[_Clause]) -> bool:
    """As in "no emoji or jargon in titles", or "never say this without checking"."""
    for clause in later:
        if clause.joiner != "list":
            return clause.joiner in ("without", "sans")
        if not _is_plain(clause.text, clause) and _PREPOSITION().search(clause.text):
            return not _VERB().match(clause.text)
    return False


def _is_outgrown(kind: str, clause: _Clause, later: list[_Clause]) -> bool:
    """Whether the sentence goes on to offer a choice, or to ask for more than the rule allows."""
    rest = [each for each in later if not each.is_ban]
    if any(each.joiner in ("or", "ou") for each in later[:1]):
        return True
    if kind.endswith("_with") and later and re.fullmatch(QUOTED, later[0].text):
        return True  # 'Start with "Hi", "Hello", etc.'
    if kind.endswith("case") and any(_PART_OR_PRODUCT().search(each.text) for each in rest):
        return True  # "Use lowercase, singular table names."
    if kind.startswith(("no", "min_bullets", "min_paragraphs")) or kind in (
        "language",
        "register",
        "contains",
        "starts_with",
    ):
        return False
    additions = list(_THEN)
    is_layout = kind in ("max_bullets", "max_paragraphs")
    if kind == "one_of" or not (kind == "json" or is_layout or _REPLY in clause.text):
        additions += ["and", "et"]
    return any(
        (each.joiner in additions and (each.joiner in _THEN or not _is_plain(each.text, each)))
        or (
            re.match(r"(?i)followed by|suivie? d|each\b|plus\b", each.text) is not None
            and not is_layout
        )
        for each in rest
    )
