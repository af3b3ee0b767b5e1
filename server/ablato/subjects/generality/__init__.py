"""Whether words hold for any input, by a classifier that is trained on the lines in this folder.

It sees each line twice: as words, and as kinds of word. So it learns that a word which no general
line has makes a line specific, but in the few places where any word may stand, such as the trade
of a persona. Training takes a fraction of a second, so no model is stored.
"""

import re
from collections import Counter
from functools import cache, lru_cache
from importlib.resources import files

from ablato.rules.patterns import lazy
from ablato.rules.reading.orders import AT_ALL_TIMES, ENCOURAGEMENT, NEGATION

_SURE = 0.8
"""To call a specific line general is the worse error."""
_COMMON = 8
"""A word in so many lines is a kind of its own."""
_TOKEN = re.compile(r"\[\w+\]|[^\W\d_]+|[,:]")
_EXACT = re.compile(r"[\d`\"“«{}<>=/_|@$€\[\]]|:\W*$|^\W*\w+\W*$")
"""Numbers, quotations, code and variables carry facts. A lead-in or a lone word says nothing."""
_EXPERIENCE = re.compile(r"\d+\+?(?= (?:years|ans)\W+(?:of |d['’])?exp)")
_PERSONA = lazy(
    r"^\W*(?:you(?: are|['’]re| have| specialize)|(?:i want you to )?act as|tu es|vous êtes)\b"
)
_NEGATION = lazy(rf"\b{NEGATION}")


@lru_cache(maxsize=4096)
def is_general(text: str) -> bool:
    """About effort, attitude, manner or persona, so that any input tests it."""
    plain = _EXPERIENCE.sub("", AT_ALL_TIMES().sub("", text))
    return not _EXACT.search(plain) and _classifier("lines").holds(plain)


@lru_cache(maxsize=4096)
def is_neutral(heading: str) -> bool:
    """Of a heading or a lead-in: "Refunds" narrows what stands under it, and "Tone" does not."""
    plain = _NEGATION().sub("", ENCOURAGEMENT().sub("", AT_ALL_TIMES().sub("", heading)))
    words = " ".join(re.findall(r"[^\W\d_]+", plain.replace("&", "and")))
    is_sentence = heading.rstrip().endswith((".", "!")) or len(words.split()) > 2
    return not words or _classifier("headings").holds(words) or (is_sentence and is_general(words))


class _Classifier:
    def __init__(self, general: list[str], specific: list[str]) -> None:
        from sklearn.feature_extraction import DictVectorizer
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline

        def words(lines: list[str]) -> Counter[str]:
            return Counter(x for line in lines for x in set(map(_stem, _TOKEN.findall(line))))

        self._known = {word for word in words(general) if not word.startswith("[")}
        self._common = {x for x, count in words(general + specific).items() if count >= _COMMON}
        self._model = make_pipeline(DictVectorizer(), LogisticRegression(C=10, max_iter=1000))
        labels = [True] * len(general) + [False] * len(specific)
        self._model.fit(list(map(self._features, general + specific)), labels)

    def holds(self, text: str) -> bool:
        return bool(self._model.predict_proba([self._features(text)])[0, 1] >= _SURE)

    def _features(self, text: str) -> dict[str, float]:
        stems = map(_stem, _TOKEN.findall(text))
        words = [word if word in self._known else "?" for word in stems]
        kinds = [word if word in self._common or word == "?" else "+" for word in words]
        # An unknown word means less in a persona, so that has weights of its own.
        form = "persona" if _PERSONA().search(text) else "other"
        features = {f"{form}: unknown words": words.count("?") ** 0.5}
        for view in (words, kinds):
            padded = ["^", *view, "$"]
            for size in (1, 2, 3):
                grams = (" ".join(padded[at : at + size]) for at in range(len(padded) - size + 1))
                # A long run of harmless words must not outweigh a single unknown one.
                features |= {
                    f"{form}: {x}": 1 if "?" in x else 2 / len(padded) ** 0.5 for x in grams
                }
        return features


def _stem(word: str) -> str:
    lower = word.casefold()
    return lower.removesuffix("s") if len(lower) > 3 else lower


@cache
def _classifier(kind: str) -> _Classifier:
    def lines(label: str) -> list[str]:
        text = files(__package__).joinpath(f"{label}_{kind}.txt").read_text(encoding="utf-8")
        return [line for line in text.splitlines() if not line.startswith(";")]

    return _Classifier(lines("general"), lines("specific"))
