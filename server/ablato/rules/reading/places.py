"""Keeps the rules that bind the whole reply, given where in the prompt each sentence stands.

"Max 8 words" is a rule under "Style", and none under "Title". The less a sentence says of what it
is about, the more its place has to.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property, lru_cache

from ablato.rules.patterns import lazy
from ablato.rules.reading import vocabulary as known
from ablato.rules.reading.clauses import LONGEST_SENTENCE, Claim, Topic, claims_in
from ablato.rules.reading.masking import mask
from ablato.rules.reading.orders import (
    BAN,
    IF,
    MUST,
    as_plain_orders,
    bans_what_follows,
    is_ban,
)
from ablato.rules.rule import Rule
from ablato.rules.text import sentence_spans

_OF_ANY_PART = ("no_", "not_", "language", "register", "lowercase", "uppercase", "max_amount")
"""Kinds that hold for the reply if they hold for each of its parts."""
_ALSO_OF_CODE = ("not_contains", "no_lists", "lowercase", "uppercase", "max_lines", "max_chars")
_CODE_WORDS_IN_A_STYLE_GUIDE = 6
_SENTENCES_IN_VIEW = 3
_LONGEST_SINGLE_REQUEST = 8
"""In sentences."""
_IT = lazy(r"\bit\b")
_HAS_VERB = lazy(rf"\b(?:{known.REPLY_VERB}|{known.PLAIN_VERB})\b")


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence or a list item of a prompt, with what stands above it."""

    text: str
    headings: tuple[str, ...] = ()
    """Outermost first."""
    lead_ins: tuple[str, ...] = ()
    """The lines that introduce its list or label its block, outermost first."""
    runs_on: bool = False
    """Whether it is in one paragraph with the statement before it."""
    starts_line: bool = False


@dataclass(frozen=True, slots=True)
class Reading:
    rules: tuple[Rule, ...] = ()
    breaks: tuple[Rule, ...] = ()
    """The bans that no reply could keep while obeying the statement."""


_NOTHING = Reading()


class _Scope(IntEnum):
    """What a heading or a label says that the text under it is about."""

    NO_ORDERS = 0
    """Examples, choices and criteria."""
    PART = 1
    """One part of the reply, one step, or something else that the model makes."""
    UNKNOWN = 2
    REPLY = 3


_NO_ORDERS = lazy(
    r"\b(?:ex[ae]mples?|samples?|e\.g|options?|choose|pick|select|either|one of|may|might|criteria"
    r"|rubric|checklist|scores?|bad|wrong|incorrect|patterns?|mistakes|pitfalls|choisi\w+|peu[xt])\b"
    rf"|^(?:{known.READER}|[qa]|human|input)(?: \w+s\b.*| ?\(.*|$)"
)
_PART = lazy(
    rf"\b(?:{known.PART}|{known.PRODUCT}|steps?|phase|stage|mode|part|task \d|étape|summary"
    r"|résumé|\w+_\w+\(|updates)\b|^/\w"
)
_GENERAL_WORD = (
    rf"{known.GLUE}|{known.STYLE}|{known.REPLY_VERB}|{known.PLAIN_VERB}|and|et|your|these|follow"
    r"|here|do|how|general|key|core|main|hard|strict|basic|additional|notes|instructions?|system"
    r"|guidelines?|requirements?|communication|responses|writing|voice|behaviou?r|personality"
    r"|persona|principles|directives|restrictions|limitations|reminders?|context|overview|about|objectives?|mission|etiquette|conduct|interaction|conversation|chat|assistant|character|expected|brevity|conciseness|verbosity|be|strictly|adhere|below|obey|comportement|personnalité|rôle|générales?|role|identity|purpose|task|goal|user|prompt|réponses?|sortie|contraintes?|\d+"
)
_GENERAL = lazy(rf"(?:(?:{_GENERAL_WORD})(?![^\W_])[\W_]*+)++")
_CASE = lazy(rf"(?:{IF})\b(?! (?:you )?(?:\w+ing|write|create|generate)\b)")
_LABEL = lazy(r"^\W*+((?:[\w'&/#-]++ ?){1,5}?)[*_ ]*+(?::[*_]*+| [-–—]) ++(?=\S)")
_ORDER = lazy(
    rf"^(?:{known.REPLY_VERB}|{known.PLAIN_VERB}|{IF}|end|start|finish|close|sign|classify|always"
    r"|sort|termine\w*|conclu\w+)\b \w|\b(?:limit|max\w*|emojis?|langue)\b"
)
_STEM = lazy(
    rf"(?:never|{known.REPLY} (?:{MUST}|will))(?: (?:always|not|never|be|say|use|include|mention))*"
    r"(?: (?:the|these|any of the) (?:following )?(?:words|phrases))?"
)
_BANNED_WORDS = lazy(r"\b(?:words|phrases|terms|mots|expressions)\b")
_ASKS = lazy(
    rf"^\W*+(?:\d+\W++)?(?:(?:then|next|finally|first|also|please|now),? )?(?:{known.TASK_VERB}"
    rf"|output)\b(?! (?:{known.REPLY}|{known.THE_WORK}|it|sure|in|en|only)\b)"
)
_NAMES_A_PART = lazy(rf"\b(?:{known.PART}|{known.PRODUCT}|{IF})\b")
_SETS_THE_SCENE = lazy(
    rf"^\W*(?:you|tu|vous|be|sois|act|use|keep|do not|don't|never|avoid|no|{known.REPLY_VERB})\b"
    rf"|\b{known.REPLY}\b|\?$"
)
_OPENS_A_CASE = lazy(rf"^\W*(?:{IF}|after|once)\b", re.IGNORECASE | re.MULTILINE)
_ALWAYS = lazy(r"\b(?:always|never|every|all|toujours|jamais|chaque)\b")
_CODE = lazy(
    r"\b(?:code|functions?|variables?|class(?:es)?|imports?|components?|methods?|modules?"
    r"|typescript|javascript|python|naming|lint\w*|indent\w*)\b"
)


def read_rules(statements: Sequence[Statement]) -> Iterator[Reading]:
    """What each statement of one prompt states."""
    prompt, before = _Prompt(statements), list[str]()
    titles = {statement.headings[:1] for statement in statements}
    # A heading over the whole prompt is its name, and confines nothing.
    is_named = len(titles) == 1 and all(map(_is_name, titles.pop()))
    for statement in statements:
        claims = []
        # Prompts often have one instruction a line, which then sees only the line above.
        before = (before[-1:] if statement.starts_line else before) if statement.runs_on else []
        for sentence, found, scope in _placed_claims(statement, is_named):
            if found:
                claims += [x for x in found if prompt.binds(x, scope, sentence, before)]
            before = [*before[-_SENTENCES_IN_VIEW:], sentence]
        yield _reading(claims) if claims else _NOTHING


def _reading(claims: list[Claim]) -> Reading:
    unique = {(x.rule.key, x.rule.condition, x.is_broken): x for x in claims}.values()
    return Reading(
        tuple(claim.rule for claim in unique if not claim.is_broken),
        tuple(claim.rule for claim in unique if claim.is_broken and not claim.rule.condition),
    )


class _Prompt:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self._statements = statements

    def binds(self, claim: Claim, scope: _Scope, sentence: str, before: list[str]) -> bool:
        """`before` are the last sentences before it in the same paragraph."""
        earlier = "\n".join(before)
        is_stressed = bool(_ALWAYS().search(sentence))
        if scope <= _Scope.PART:
            return False
        if scope is _Scope.UNKNOWN:
            # The title may name a case or a channel, as "Complaints" does.
            return claim.topic is Topic.REPLY and is_stressed and not self._is_about_code
        if claim.topic is Topic.REPLY:
            is_new_case = _OPENS_A_CASE().search(earlier) and not claim.rule.condition
            return is_stressed or not is_new_case
        if claim.rule.kind in _ALSO_OF_CODE and self._is_about_code:
            return False
        if claim.rule.kind.startswith(_OF_ANY_PART) and claim.topic is Topic.UNSAID:
            return True
        if claim.rule.condition or _OPENS_A_CASE().search(earlier):
            return False
        return self._is_the_whole_reply(claim, sentence, before)

    def _is_the_whole_reply(self, claim: Claim, sentence: str, before: list[str]) -> bool:
        """For a claim on the size or the form of something that is not called the reply."""
        is_stressed = bool(_ALWAYS().search(sentence))
        # A long prompt has many things that "it", or a task, may be one of.
        is_vague = claim.topic is Topic.TASK or _IT().search(sentence)
        if is_vague and len(self._statements) > _LONGEST_SINGLE_REQUEST:
            return False
        is_size = claim.rule.kind.startswith(("min_", "max_"))
        if is_size and (is_vague or not _HAS_VERB().search(sentence)) and self._wants_json:
            return False  # Beside JSON, a bare "max 60 characters" is the size of a field.
        if claim.rule.kind == "starts_with" and claim.topic is Topic.UNSAID and not is_stressed:
            return False  # 'Start with "Hello"' is mostly about the first reply alone.
        if claim.topic is Topic.TASK or claim.rule.kind in ("starts_with", "ends_with"):
            return self._tasks <= 1 or (is_stressed and claim.topic is Topic.UNSAID)
        return not before or self._leaves_the_reply_in_view(before[-1], bool(is_vague))

    def _leaves_the_reply_in_view(self, sentence: str, is_vague: bool) -> bool:
        """Whether a limit that follows it, such as "Keep it under 30 words", is on the reply."""
        if _NAMES_A_PART().search(sentence):
            return False
        if _ASKS().match(sentence):
            return self._tasks <= 1
        return not is_vague or bool(_SETS_THE_SCENE().search(sentence))

    @cached_property
    def _tasks(self) -> int:
        """How many things it asks for. With more than one, each is only a part of the reply."""
        return sum(_tasks_in(statement.text) for statement in self._statements)

    @cached_property
    def _wants_json(self) -> bool:
        return any(_asks_for_json(statement.text) for statement in self._statements)

    @cached_property
    def _is_about_code(self) -> bool:
        mentions = sum(_code_words_in(statement.text) for statement in self._statements)
        return mentions >= _CODE_WORDS_IN_A_STYLE_GUIDE


@lru_cache(maxsize=32768)
def _placed_claims(
    statement: Statement, is_named: bool
) -> tuple[tuple[str, tuple[Claim, ...], _Scope], ...]:
    """Each sentence, with what it claims and what its place is about."""
    above = [_title(each) for each in (*statement.headings[is_named:], *statement.lead_ins)]
    condition = next(filter(_CASE().match, reversed(above)), None)
    placed = []
    for index, sentence in enumerate(_sentences(statement.text)):
        if (label := _LABEL().match(sentence)) and _is_heading(name := _title(label[1])):
            above.append(name)
            sentence = sentence[label.end() :]
        claims = claims_in(_completed(sentence, above[-1]) if above and not index else sentence)
        if condition:
            claims = tuple(
                replace(x, rule=replace(x.rule, condition=x.rule.condition or condition))
                for x in claims
            )
        placed.append((sentence, claims, _scope(above) if claims else _Scope.UNKNOWN))
    return tuple(placed)


def _is_name(heading: str) -> bool:
    return _scope_of(heading) is _Scope.UNKNOWN


def _is_heading(label: str) -> bool:
    """False where the words before a colon are part of the order, as in "Word limit: 50"."""
    return _scope_of(label) is not _Scope.REPLY and not (is_ban(label) or _ORDER().search(label))


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


@lru_cache(maxsize=4096)
def _title(line: str) -> str:
    masked = mask((_sentences(line[-LONGEST_SENTENCE:]) or [""])[-1])
    return masked.restore(masked.text)


def _completed(item: str, lead_in: str) -> str:
    """The item as a whole sentence: under "Never:", "use emoji" is "never use emoji"."""
    if re.match(BAN, as_plain_orders(mask(item).text)):
        return item
    if _STEM().fullmatch(stem := as_plain_orders(f"{lead_in} ").strip()):
        return f"{stem} {item}"
    if bans_what_follows(lead_in):
        return f"never use the words {item}" if _BANNED_WORDS().search(lead_in) else f"never {item}"
    return "" if is_ban(lead_in) and len(item.split()) <= 4 else item


def _scope(titles: list[str]) -> _Scope:
    """The innermost title decides, unless an outer one confines it."""
    scopes = [_scope_of(title) for title in titles] or [_Scope.REPLY]
    return min(scopes) if min(scopes) <= _Scope.PART else scopes[-1]


@lru_cache(maxsize=4096)
def _scope_of(title: str) -> _Scope:
    if (
        _GENERAL().fullmatch(title.replace("_", " "))
        or _STEM().fullmatch(title)
        or bans_what_follows(title)
    ):
        return _Scope.REPLY
    if _CASE().match(title):
        return _Scope.REPLY  # It is the condition of the rules under it.
    if _NO_ORDERS().search(title):
        return _Scope.NO_ORDERS
    return _Scope.PART if _PART().search(title.replace("_", " ")) else _Scope.UNKNOWN


@lru_cache(maxsize=32768)
def _tasks_in(text: str) -> int:
    return sum(bool(_ASKS().match(sentence)) for sentence in _sentences(text))


@lru_cache(maxsize=32768)
def _asks_for_json(text: str) -> bool:
    return any(x.rule.kind == "json" for each in _sentences(text) for x in claims_in(each))


@lru_cache(maxsize=32768)
def _code_words_in(text: str) -> int:
    return len(_CODE().findall(text))
