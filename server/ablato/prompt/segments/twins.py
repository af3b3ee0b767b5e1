"""Whether one of two twins says all that the other says.

Replies show that twins share an effect. They cannot show that a twin holds nothing else, such as a
ban that no input tempted, so its words decide. In doubt, both stay.
"""

import re

from ablato.rules.reading.orders import conditions_in, is_ban
from ablato.rules.text import fold, sentence_spans

_JOINT = re.compile(r"[,;:] |\s[-–—]\s|[()—\n]|\s(?:and|but|so|then|et|mais|puis)\s", re.I)
_WORD = re.compile(r"\d+(?:[.,:]\d+)*|\w+|[^\w\s.,;:!?'’*_\"“”«»`-]")
_PARTICULAR = re.compile(r"\d|[\"“«`{<$@/]|\w [A-ZÀ-Þ]|(?i:\b(?:only|except|seul\w*|sauf)\b)")
_NEGATIONS = frozenset("never not no t don dont avoid ne n jamais pas".split())  # noqa: SIM905
_LIGHT_WORDS = frozenset(
    """a accepted all allowed also always an answer any are be can customer do each ever every for
    has have in is it item just may must of our please remember reply respond response should take
    that the to up use user we will with within you your aussi d dans de des du en est l la le les
    réponds réponse sont toujours tu un une vous""".split()  # noqa: SIM905
)


def says_all_of(keeper: str, twin: str) -> bool:
    """True if each sentence of `twin` opens one of `keeper`'s, or it is a plain order reworded."""
    kept, sentences = _sentences(keeper), _sentences(twin)
    if all(any(_opens(sentence, other) for other in kept) for sentence in sentences):
        return conditions_in(fold(keeper)) in ([], conditions_in(fold(twin)))
    if sum(map(len, sentences)) > 1 or is_ban(twin) or _PARTICULAR.search(twin):
        return False
    is_conditional = bool(conditions_in(keeper) or conditions_in(twin))
    near_copies = (_is_near_copy(clause, twin) for sentence in kept for clause in sentence)
    return not (is_conditional or any(near_copies))


def _sentences(text: str) -> list[list[str]]:
    """Each as its clauses."""
    line = " ".join(text.split())
    return [list(filter(_meaning, _JOINT.split(line[a:b]))) for a, b in sentence_spans(line)]


def _opens(clauses: list[str], others: list[str]) -> bool:
    return list(map(_meaning, clauses)) == list(map(_meaning, others[: len(clauses)]))


def _meaning(clause: str) -> frozenset[str]:
    words = (word for word in _WORD.findall(fold(clause)) if word not in _LIGHT_WORDS)
    stems = {"not" if word in _NEGATIONS else word.removesuffix("s") for word in words}
    return frozenset(stems - _LIGHT_WORDS - {""})


def _is_near_copy(one: str, other: str) -> bool:
    """Where most words are the same, those that differ were chosen to say something else."""
    first, second = _meaning(one), _meaning(other)
    starts_alike = fold(one).split()[:2] == fold(other).split()[:2]
    return starts_alike or 2 * len(first & second) > min(len(first), len(second))
