"""Rule extraction and checks against labelled data: `python -m benchmarks.rules CORPUS`.

A quarter of each set is held out, by a hash of its text. The rest is there to study.
"""

import argparse
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ablato
from ablato.rules import Rule

Row = dict[str, Any]

_FLAGS = {"lowercase": "lowercase", "capital": "uppercase", "json_format": "json"}
_LOOSE_LABELS = ("number_words", "number_sentences")


@dataclass(frozen=True)
class Outcome:
    figure: str
    text: str
    counts: bool
    """Whether the case adds to its figure."""
    detail: str
    is_fault: bool = False
    """Whether a higher figure is a worse one."""


def read_rows(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]


def _part(text: str) -> str:
    digest = hashlib.sha256(text.encode()).digest()
    return "held-out" if digest[0] % 2 and digest[1] % 2 else "study"


def _counterpart(label: str, given: Row) -> list[Rule]:
    """The rules that say what an IFEval label says; none for a label that has no counterpart."""
    count = next((value for name, value in given.items() if name.startswith("num_")), 0)
    if label in _LOOSE_LABELS:
        unit = label.removeprefix("number_")
        if given["relation"] in ("at least", "au moins"):
            return [Rule(f"min_{unit}", count, "manual")]
        return [Rule(f"max_{unit}", count - 1, "manual")]
    pairs: dict[str, list[tuple[str, Any]]] = {
        "number_bullet_lists": [("min_bullets", count), ("max_bullets", count)],
        "number_paragraphs": [("min_paragraphs", count), ("max_paragraphs", count)],
        "existence": [("contains", word) for word in given.get("keywords", ())],
        "forbidden_words": [("not_contains", word) for word in given.get("forbidden_words", ())],
        "no_comma": [("not_contains", ",")],
        "end_checker": [("ends_with", given.get("end_phrase", "").strip())],
        "response_language": [("language", given.get("language"))],
        "informal_address": [("register", "tu")],
    }
    flags = [(kind, True) for suffix, kind in _FLAGS.items() if label.endswith(suffix)]
    return [Rule(kind, value, "manual") for kind, value in pairs.get(label, flags)]


def _labels(row: Row) -> Iterator[tuple[int, str, list[Rule]]]:
    for index, name in enumerate(row["instruction_id_list"]):
        label = name.rpartition(":")[2]
        if rules := _counterpart(label, row["kwargs"][index]):
            yield index, label, rules


def _extracted(text: str) -> list[Rule]:
    return [rule for rule in ablato.parse(text).rules if not rule.condition]


def _is_among(wanted: Rule, found: list[Rule], slack: int = 0) -> bool:
    return any(
        abs(rule.value - wanted.value) <= slack if slack else rule.key == wanted.key
        for rule in found
        if rule.kind == wanted.kind
    )


def _show(rules: list[Rule]) -> str:
    return str([(rule.kind, rule.value) for rule in rules])


def _ifeval(row: Row, language: str) -> Iterator[Outcome]:
    text = row["prompt"]
    found = _extracted(text)
    for index, label, rules in _labels(row):
        is_right = all(_is_among(rule, found, int(label in _LOOSE_LABELS)) for rule in rules)
        detail = f"wanted {_show(rules)}, found {_show(found)}"
        yield Outcome(f"Labels extracted, {language}", text, is_right, detail)
        if label == "number_paragraphs":  # IFEval counts paragraphs by a divider of its own.
            continue
        for model, reply in row["replies"].items():
            verdicts = next(value for value in reply.values() if isinstance(value, list))
            passed = all(rule.check(reply["text"]) is not False for rule in rules)
            detail = f"{model} on {_show(rules)}: published {verdicts[index]}"
            yield Outcome(f"Verdicts agreed, {language}", text, passed == verdicts[index], detail)


def sentence_outcomes(row: Row) -> Iterator[Outcome]:
    text = row["text"]
    found = _extracted(text)
    if not row["rules"]:
        yield Outcome("Look-alikes that give a rule", text, bool(found), _show(found), True)
    else:
        kinds = {label["kind"] for label in row["rules"]}
        extra = [rule for rule in found if rule.kind not in kinds]
        yield Outcome("Rule sentences with one too many", text, bool(extra), _show(extra), True)
    for label in row["rules"]:
        wanted = Rule(label["kind"], label["value"], "manual")
        detail = f"wanted {_show([wanted])}, found {_show(found)}"
        yield Outcome("Sentence rules extracted", text, _is_among(wanted, found), detail)


def measure(corpus: Path) -> Iterator[Outcome]:
    for language in ("en", "fr"):
        for row in read_rows(corpus / "rules" / f"ifeval-{language}.jsonl"):
            yield from _ifeval(row, language)
    for row in read_rows(corpus / "rules" / "sentences.jsonl"):
        yield from sentence_outcomes(row)


def share(outcomes: list[Outcome]) -> str:
    count = sum(outcome.counts for outcome in outcomes)
    return f"{count}/{len(outcomes)} ({count / len(outcomes):.1%})" if outcomes else "none"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--misses", choices=("study", "held-out"), help="list one part's misses")
    arguments = parser.parse_args()
    outcomes = list(measure(arguments.corpus))
    for each in outcomes:
        if each.counts == each.is_fault and _part(each.text) == arguments.misses:
            print(f"{each.figure}: {each.text!r}\n    {each.detail}")
    print("| Figure | Studied | Held out | All |\n|---|---|---|---|")
    for figure in sorted({each.figure for each in outcomes}):
        cases = [each for each in outcomes if each.figure == figure]
        parts = [[c for c in cases if _part(c.text) == part] for part in ("study", "held-out")]
        print(f"| {figure} | {' | '.join(map(share, (*parts, cases)))} |")


if __name__ == "__main__":
    main()
