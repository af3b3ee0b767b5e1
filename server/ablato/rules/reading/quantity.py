"""Numbers, and the words that make a limit of them."""

import re

from ablato.rules.patterns import lazy

_ENGLISH = "one two three four five six seven eight nine ten eleven twelve"
_FRENCH = "un deux trois quatre cinq six sept huit neuf dix onze douze"
_NUMBERS = {
    **{word: n for row in (_ENGLISH, _FRENCH) for n, word in enumerate(row.split(), 1)},
    **{"a single": 1, "une": 1, "fifteen": 15, "quinze": 15, "twenty": 20, "vingt": 20},
    **{"thirty": 30, "trente": 30, "forty": 40, "quarante": 40, "fifty": 50, "cinquante": 50},
    **{"a hundred": 100, "one hundred": 100, "cent": 100},
    **{"thirteen": 13, "fourteen": 14, "sixteen": 16, "treize": 13, "quatorze": 14, "seize": 16},
    **{
        "a pair of": 2,
        "single": 1,
        "a single,": 1,
        "the single": 1,
        "un seul": 1,
        "une seule": 1,
        "a dozen": 12,
    },
    **{"sixty": 60, "soixante": 60, "eighty": 80, "two hundred": 200, "deux cents": 200},
}
NUMBER = rf"(?:\d{{1,3}}(?:[, ]\d{{3}}){{1,2}}|\d{{1,9}}|{'|'.join(_NUMBERS)})"

_BEFORE = {
    "most": r"<=|≤|at most|(?:no|not) (?:more|longer) than|up to|within|(?:a )?max(?:imum"
    r"|\.)?(?: of)?"
    r"|au plus|pas plus d[e']|(?:au |un )?maximum(?: de)?|jusqu'à|(?:not |no )exceeding"
    r"|ne dépassant pas",
    "least": r">=|≥|at least|(?:no|not) (?:fewer|less) than|(?:a )?min(?:imum)?(?: of)?"
    r"|au moins|pas moins d[e']|(?:au |un )?minimum(?: de)?",
    "under": r"<|under|below|(?:fewer|less|shorter) than|moins d[e']|inférieure? à"
    r"|sous(?: la barre des| les)",
    "over": r"(?:go(?:ing)? )?(?:over|beyond|above)|(?:more|longer) than|exceed(?:s|ing)?"
    r"|plus d[e']|(?:dépass|exc[éè]d)e[rz]?",
    "exactly": r"exactly|precisely|exactement|précisément",
}
_AFTER = {
    "most": r"or (?:less|fewer|shorter|under)|tops|at (?:the (?:very )?)?most|(?:au "
    r"|grand )?max(?:imum|i)?"
    r"|(?:tout )?au plus|ou moins",
    "least": r"or (?:more|longer)|at least|(?:au )?min(?:imum)?|au moins|ou plus",
    "exactly": r"exactly|exactement|pile|ni plus ni moins",
}
_NEGATED = {"over": "most", "under": "least"}
_SEPARATOR = lazy(r"[, ]")


def quantity(unit: str) -> str:
    """The pattern of a count of `unit`, whose matches `read_bounds` understands."""
    before = "|".join(f"(?P<{name}>{source})" for name, source in _BEFORE.items())
    after = "|".join(f"(?P<{name}_after>{source})" for name, source in _AFTER.items())
    inside = r"(?P<least_inside>\+| or more)|(?P<most_inside> or (?:less|fewer))"
    return (
        rf"(?:a total of )?(?:(?:{before}) ?:? ?)?(?:a total of )?"
        rf"(?:(?:between |entre |from )?(?P<low>{NUMBER})(?: ?[-–] ?| (?:to|or|and|[àa]|ou|et) ))?"
        rf"(?P<count>{NUMBER})(?:{inside})?[ -]{unit}(?:,? (?:{after})(?! {NUMBER}\b))?"
    )


def read_bounds(
    match: re.Match[str], negated: bool, bare_is_exact: bool = False
) -> tuple[int | None, int | None]:
    """The least and the most allowed, both inclusive."""
    count = read_number(match["count"])
    groups = match.groupdict()
    places = ("", "_inside", "_after")
    bound = next((name for name in _BEFORE if any(groups.get(name + at) for at in places)), None)
    if negated:
        bound = _NEGATED.get(bound or "")
        if not bound:
            return None, None
    if match["low"]:
        low = read_number(match["low"])
        if low >= count or bound in ("least", "over"):
            return None, None
        return (None if bound in ("most", "under") else low), count
    return {
        None: (count if bare_is_exact else None, count),
        "most": (None, count),
        "under": (None, count - 1),
        "least": (count, None),
        "over": (count + 1, None),
        "exactly": (count, count),
    }[bound]


def read_number(text: str) -> int:
    digits = _SEPARATOR().sub("", text)
    if digits.isdecimal():
        return int(digits)
    # Matched as the pattern matched it: `lower` disagrees with it on letters such as "İ".
    return next(n for word, n in _NUMBERS.items() if re.fullmatch(word, text, re.IGNORECASE))
