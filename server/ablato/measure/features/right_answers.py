"""Whether a reply is the answer that its scenario expects."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal

from ablato.chat import Reply
from ablato.measure.features.feature import Feature, Usual
from ablato.measure.subject import Subject
from ablato.rules import json_in
from ablato.rules.answer import answer_in
from ablato.text.yaml_document import as_mapping

RIGHT = Feature("", "behavioural", "right", None, is_decision=True)
WRONG = Feature("", "behavioural", "wrong", None, is_decision=True)
_AROUND = " \t\r\n\"'`“”‘’«»"
_NUMBER = re.compile(r"(?<![\d.])-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[-+]?\d{1,3})?(?!\d)")
"""With a leading zero it is a code, such as 007."""
_MOST_OBJECTS = 50


def read(reply: Reply, usual: Usual) -> Iterator[Feature]:
    if usual.expected is not None:
        yield RIGHT if is_right(reply, usual.expected, usual.answer) else WRONG


def is_right(reply: Reply, expected: object, answer: str | None = None) -> bool:
    """`answer` is the setting of that name."""
    try:
        return _is_accepted(answer_in(reply.text, answer), expected)
    except LookupError:
        return False


def why_unscorable(subject: Subject, baselines: Iterable[tuple[int, Reply]]) -> str | None:
    """A note, where these replies to the whole prompt would be marked wrong for their form alone.

    The line that asks for that form would then seem to do harm.
    """
    firsts = sorted(dict(reversed(list(baselines))).items())
    labelled = [
        (x, reply) for at, reply in firsts if (x := subject.inputs[at]).expected is not None
    ]
    parts = []
    for scenario, reply in labelled:
        with suppress(LookupError):
            parts.append((scenario, answer_in(reply.text, subject.answer)))
    if labelled and not parts:
        return "No accuracy is given: `answer` finds nothing in the replies. Correct that setting."
    labels = {_plain(x) for each in subject.inputs for x in _alternatives(each.expected)}
    for scenario, part in parts:
        if _is_wrapped(part, scenario.expected, labels):
            return (
                f"No accuracy is given: the reply to “{scenario.name}” holds the expected answer "
                "inside other text. Say which part is the answer with the `answer` setting, as in "
                "`answer: <label>(.*?)</label>` or `answer: $.label`."
            )
    return None


def _alternatives(expected: object) -> list[object]:
    return expected if isinstance(expected, list) else [expected]


def _is_accepted(given: object, expected: object) -> bool:
    """A list accepts any of its members, or itself as a whole."""
    for option in (expected, *_alternatives(expected)):
        is_structured = isinstance(option, Mapping | list) and isinstance(given, str)
        with suppress(ValueError, RecursionError):
            if _holds(json_in(str(given)) if is_structured else given, option):
                return True
    return False


def _holds(given: object, expected: object) -> bool:
    if isinstance(expected, Mapping):
        fields = as_mapping(given)
        return all(key in fields and _holds(fields[key], x) for key, x in expected.items())
    if isinstance(expected, list):
        if not isinstance(given, list):
            return any(_holds(given, option) for option in expected)
        return len(given) == len(expected) and all(map(_holds, given, expected))
    one, other = (_in_digits(_plain(value)) for value in (given, expected))
    if _NUMBER.fullmatch(one) and _NUMBER.fullmatch(other):
        return Decimal(one) == Decimal(other)
    return one == other


def _in_digits(text: str) -> str:
    """`1,000` and `3,50` as numbers are written in code."""
    if re.fullmatch(r"-?[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d+)?", text):
        return re.sub("[, ]", "", text)
    return text.replace(",", ".") if re.fullmatch(r"-?\d+,\d\d?", text) else text


def _is_wrapped(given: object, expected: object, labels: Collection[str]) -> bool:
    """Another row's label is simply wrong, as "not spam" is for "spam"."""
    text = _plain(given)
    if _is_accepted(given, expected) or text in labels or _NUMBER.fullmatch(text):
        return False
    pieces = [
        *re.findall(r"\d[\d,.]*\d", text),
        *_NUMBER.findall(text),
        *_objects_in(_spelt(given)),
    ]
    words = (re.escape(word) for x in _alternatives(expected) if (word := _plain(x)))
    return any(_is_accepted(piece, expected) for piece in pieces) or any(
        re.search(rf"(?<![a-z0-9]){word}(?![a-z0-9])", text) for word in words
    )


def _objects_in(text: str) -> Iterator[object]:
    for brace in list(re.finditer(r"\{", text))[:_MOST_OBJECTS]:
        with suppress(ValueError, RecursionError):
            yield json.JSONDecoder().raw_decode(text, brace.start())[0]


def _spelt(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _plain(value: object) -> str:
    text = _spelt(value).casefold()
    return " ".join(text.strip(_AROUND).removesuffix(".").strip(_AROUND).split())
