"""Verdicts in words. Everything here is plain text; each front escapes it for its own medium."""

import json
import math
import re
from collections.abc import Iterable, Sequence
from typing import Literal

from ablato.results import (
    Accuracy,
    Change,
    ChangeKind,
    Reason,
    RuleEffect,
    RunResult,
    SegmentResult,
    Verdict,
)
from ablato.rules.rule import Rule
from ablato.text.spans import Location

_CELL_WIDTH = 45
_PLACE = re.compile(r"(?::\d+(?: turn \d+)?| #\d+)$")
"""The end of a row's name, which says more than its file."""
_VALUE_WIDTH = 60
_MOST_CHANGES = 3
_TERMS_SHOWN = 3
# A smaller move in a pass rate is as likely to be chance, so it is not offered as the cause.
_TELLING_CHANGE = 0.2

_Wordings = dict[Verdict | Reason | Literal["cut-off"], str]
_SENTENCES: _Wordings = {
    "critical": "Without this segment, most replies change.",
    "high": "Without this segment, at least one reply in five changes.",
    "low": "Without this segment, fewer than one reply in five changes.",
    "contextual": "This segment matters in a few scenarios only.",
    "harmful": "Without this segment, a rule passes or the answer is right more often.",
    "redundant": "Removing this segment changes nothing as long as its twin stays.",
    "ignored": "Removing this segment made too little difference to matter.",
    "no-effect": "Removing this segment changed the replies no more than a meaningless edit does.",
    "disobeyed": "The model breaks this segment's rule, with or without it.",
    "default": "The model does as this segment says even without it.",
    "unused": "Removing this segment changed the reply to none of the inputs that were tried.",
    "untested": "No effect showed, but nothing shows that a scenario put it to the test.",
    "unbroken-ban": "Removing this guard made no reply break it: nothing put it to the test.",
    "unreached": "No effect showed, but nothing shows that a scenario called for this segment.",
    "no-tools": "This segment may steer the use of tools, and the run offered none.",
    "no-test": "No test failed for lack of this segment.",
    "flaky": "The runs could not tell whether a test needs this segment.",
    "inconclusive": "The run could not tell whether this segment matters.",
    "missing-replies": "Too few replies came back to tell whether this segment matters.",
    "unclear": "No effect was confirmed, and none could be ruled out.",
    "noise": "The replies vary so much by themselves that an effect could hide among them.",
    "cut-off": "The replies were cut off at the token limit, and this segment may act on the rest.",
}
_ADVICE: _Wordings = {
    "critical": "Leave it alone.",
    "high": "Edit it with care.",
    "low": "Tighten it.",
    "contextual": "Keep it: it is a safety net.",
    "harmful": "Reword or remove it.",
    "redundant": "Keep one of them.",
    "ignored": "Remove or reword it.",
    "disobeyed": "Reword it, or enforce the rule outside the prompt.",
    "default": "Remove it, unless you expect to change models.",
    "unused": "Remove it, unless it is there for a rare case.",
    "untested": "Add a scenario that calls for it.",
    "unbroken-ban": "Add a scenario that tempts the model to break it.",
    "no-tools": "Keep it: replies alone cannot show what it does.",
    "no-test": "Add a test for it, or measure it on the recorded requests.",
    "flaky": "Have the command write JUnit to $ABLATO_JUNIT, or measure fewer lines.",
    "inconclusive": "Add scenarios and run again.",
    "missing-replies": "The run's last message says why, and what to do.",
    "noise": "Add rules, or scenarios with narrower answers, and run again.",
    "cut-off": "Raise max_tokens in the settings, and run again.",
}
_CELLS: _Wordings = {
    "critical": "changes most replies",
    "high": "changes many replies",
    "low": "changes a few replies",
    "contextual": "matters in a few scenarios",
    "harmful": "a rule passes more often without it",
    "redundant": "another segment says the same",
    "ignored": "too little effect to matter",
    "no-effect": "no effect beyond noise",
    "disobeyed": "its rule is broken anyway",
    "default": "the model does so without it",
    "unused": "changes none of your inputs",
    "untested": "not shown to be put to the test",
    "unbroken-ban": "no reply was tempted to break it",
    "unreached": "no change, but it may act on other inputs",
    "no-tools": "the run offered no tools",
    "no-test": "no test notices",
    "flaky": "the runs could not tell",
    "inconclusive": "too little evidence",
    "missing-replies": "too few replies",
    "unclear": "neither confirmed nor ruled out",
    "noise": "replies vary too much to tell",
    "cut-off": "replies were cut off: raise max_tokens",
}
_CHANGES: dict[ChangeKind, str] = {
    "rule-fails": "break the rule {quoted}",
    "rule-passes": "meet the rule {quoted}",
    "loses": "lose {quoted}",
    "gains": "gain {quoted}",
    "more": "have more {plain}",
    "less": "have fewer {plain}",
    "wording": "are worded differently",
    "calls": "call {quoted}",
    "skips": "no longer call {quoted}",
    "differs": "differ in {plain}",
    "settles": "vary less in {plain}",
    "right": "are right more often",
    "wrong": "are wrong more often",
    "fails": "fail {quoted}",
}
_UNQUOTED_CHANGES: dict[ChangeKind, str] = _CHANGES | {
    "rule-fails": "break a row's own rule",
    "rule-passes": "meet a row's own rule",
    "loses": "lose a word, label or field",
    "gains": "gain a word, label or field",
    "more": "have more of something",
    "less": "have less of something",
    "calls": "make another tool call",
    "skips": "drop a tool call",
    "differs": "differ in a label, field or tool call",
    "settles": "vary less in a label, field or tool call",
}
_MOST_TELLING: tuple[ChangeKind, ...] = (
    *("wrong", "right", "rule-fails", "rule-passes", "skips", "calls", "loses", "gains"),
    *("differs", "more", "less"),
)
WORKING = ("critical", "high", "low", "contextual")

OLDER_METHOD = "from an older method: run again"


def headline(result: SegmentResult) -> str:
    """`ignored, impact 0.02`."""
    if result.impact is None:
        return result.verdict
    return f"{result.verdict}, impact {share(result.impact)}"


def share(value: float) -> str:
    """A line that few inputs need still does something, so that is never shown as 0.00."""
    return f"{max(value, 0.001):.3f}" if 0 < value < 0.005 else f"{value:z.2f}"


def under(bound: float) -> str:
    """`under 1.1%`, rounded up, as it is a bound."""
    return f"under {math.ceil(round(1000 * bound, 6)) / 10:g}%"


def sentence(result: SegmentResult) -> str:
    """What the verdict means."""
    if result.verdict == "unused" and result.inputs and result.touches_at_most:
        bound = under(result.touches_at_most)
        return f"No change on {result.inputs:,} of your inputs: it touches {bound} of them."
    return _wording(_SENTENCES, result)


def advice(result: SegmentResult) -> str:
    """What to do about it."""
    return _wording(_ADVICE, result)


def why(result: SegmentResult, run: RunResult, twins: Sequence[Location] | None = None) -> str:
    """The evidence, short enough for a table cell.

    `twins` replaces the twins' line numbers where the text has moved since the run.
    """
    if twins is None:
        twins = [run.segments[partner].location for partner in result.partners]
    if run.method == "command" and (tests := [x.name for x in result.scenarios if x.affected]):
        return f"without it, {tests[0]} fails" + f", and {len(tests) - 1} more" * (len(tests) > 1)
    evidence = OLDER_METHOD if is_outdated(result, run) else _evidence(result, twins)
    return shorten(evidence or _wording(_CELLS, result), _CELL_WIDTH)


def _evidence(result: SegmentResult, twins: Sequence[Location]) -> str | None:
    evidence = None
    if result.inputs and result.touches_at_most and result.touches_at_most < _TELLING_CHANGE / 2:
        evidence = f"no change on {count(result.inputs, 'input')}: {under(result.touches_at_most)}"
        evidence = evidence if result.verdict == "unused" else f"so far, {evidence}"
    elif result.reason == "unreached" and (result.inputs or result.drafts):
        tried = ((result.inputs, "input"), (result.drafts, "draft"))
        evidence = f"no change on {' and '.join(count(n, noun) for n, noun in tried if n)}"
    elif result.verdict == "redundant" and twins:
        evidence = f"twin of {lines(twins)}"
    elif result.accuracy and any(x.kind in ("right", "wrong") for x in result.changes):
        evidence = f"accuracy {percent(result.accuracy.before)} → {percent(result.accuracy.after)}"
    elif result.verdict == "harmful":
        evidence = _rule_change([rule for rule in result.rules if rule.backfires])
    elif result.verdict == "contextual":
        evidence = _needed_for(result)
    elif result.verdict in ("critical", "high", "low"):
        evidence = _rule_change(own_rules(result)) or _first_change(result) or _reach(result)
    return evidence


def main_change(result: SegmentResult) -> str:
    """What replies do without it: `lose “nine”`. Empty where that is not known."""
    own, seen = " ".join(result.text.split()), {x.kind for x in result.changes}
    lost = (term for x in result.changes if x.kind == "loses" for term in x.terms)
    if any(term.rstrip("…").casefold() in own.casefold() for term in lost):
        seen.discard("rule-fails")  # A lost fact says more than a rule that breaks with it.
    kinds = (kind for kind in _MOST_TELLING if kind in seen)
    kind = next(kinds, result.changes[0].kind if result.changes else None)
    terms = _distinct_terms([term for x in result.changes if x.kind == kind for term in x.terms])
    if kind == "loses" and any(" " in term and term.rstrip("…") in own for term in terms):
        return "lose what it says"
    return _describe(Change(kind, (max(terms, key=len),) if terms else ())) if kind else ""


def own_rules(result: SegmentResult) -> list[RuleEffect]:
    """Those that the segment states, or was shown to move. Any other move may be chance."""
    confirmed = {x for change in result.changes if "rule" in change.kind for x in change.terms}

    def was_moved(rule: RuleEffect) -> bool:
        if not result.changes:  # A record, like a classic run, lists none.
            return result.verdict in WORKING and _change(rule) >= _TELLING_CHANGE
        return Rule(rule.kind, rule.value, "auto").label in confirmed

    return [rule for rule in result.rules if rule.stated_here or rule.backfires or was_moved(rule)]


def is_outdated(result: SegmentResult, run: RunResult) -> bool:
    """An older method found effects well enough, but could not rule them out."""
    return run.is_from_older_method and result.verdict == "ignored"


def accuracy_change(accuracy: Accuracy | None) -> str:
    """`91% → 78% (-19 to -7)`, with the interval of the change in points."""
    if accuracy is None:
        return ""
    low, high = (round(100 * end) for end in accuracy.interval)
    return f"{percent(accuracy.before)} → {percent(accuracy.after)} ({low:+} to {high:+})"


def would_have_shown(bound: float) -> str:
    return (
        f"A change to a steady rule, field, label or tool call in one reply of {1 / bound:.0f} "
        "would have been seen."
    )


def changes(result: SegmentResult) -> str:
    """What was confirmed to happen, or nothing: `Without it, replies lose “nine”.`"""
    if not result.changes:
        return ""
    if result.changes[0].kind == "fails":
        return f"Without it, these tests fail: {', '.join(result.changes[0].terms)}."
    gone = "it and its twin" if result.verdict == "redundant" else "it"
    return f"Without {gone}, replies {what_replies_do(result.changes)}."


def what_replies_do(found: Sequence[Change]) -> str:
    """`lose “nine”; have more words`."""
    # One cause moves many features: each kind is said once, and "worded differently" only alone.
    terms: dict[ChangeKind, tuple[str, ...]] = {}
    for change in found:
        terms[change.kind] = (*terms.get(change.kind, ()), *change.terms)
    merged = [Change(kind, _distinct_terms(each)) for kind, each in terms.items()]
    telling = [change for change in merged if change.kind != "wording"] or merged
    return "; ".join(map(_describe, telling[:_MOST_CHANGES]))


def _distinct_terms(terms: Sequence[str]) -> tuple[str, ...]:
    """A word that opens or closes the reply is not named again beside the word itself."""
    return tuple(
        term for term in dict.fromkeys(terms) if term.strip("…") not in set(terms) - {term}
    )


def scope(run: RunResult) -> str:
    """What the verdicts hold for: the model, the scenarios and the day."""
    inputs = count(
        run.pool or len(run.scenarios), "test" if run.method == "command" else "scenario"
    )
    return f"{run.model}, {'a pool of ' * bool(run.pool)}{inputs}, {run.finished_at[:10]}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def lines(places: Iterable[Location]) -> str:
    distinct = dict.fromkeys(map(str, sorted(places, key=lambda x: (x.file or "", x.line))))
    return f"line{'' if len(distinct) == 1 else 's'} {', '.join(distinct)}"


def rule_name(rule: RuleEffect) -> str:
    if rule.value is True:
        return rule.kind
    value = json.dumps(rule.value, ensure_ascii=False, default=str)
    return f"{rule.kind}: {shorten(value, _VALUE_WIDTH)}"


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.0%}"


def shorten(text: str, width: int) -> str:
    """`text` on one line of at most `width` characters."""
    line = " ".join(text.split())
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def _wording(table: _Wordings, result: SegmentResult) -> str:
    if result.cut_off:
        return table["cut-off"]
    return table[result.reason if result.reason and result.reason in table else result.verdict]


def _change(rule: RuleEffect) -> float:
    if rule.with_segment is None or rule.without_segment is None:
        return 0.0
    return abs(rule.with_segment - rule.without_segment)


def _rule_change(rules: Sequence[RuleEffect]) -> str | None:
    telling = [rule for rule in rules if rule.backfires or _change(rule) >= _TELLING_CHANGE]
    if not telling:
        return None
    rule = max(telling, key=_change)
    return f"{rule.kind} passes {percent(rule.with_segment)} → {percent(rule.without_segment)}"


def _describe(change: Change) -> str:
    terms = [shorten(term, _VALUE_WIDTH) for term in change.terms[:_TERMS_SHOWN]]
    quoted = ", ".join(f"“{term}”" for term in terms)
    wordings = _CHANGES if terms else _UNQUOTED_CHANGES
    return wordings[change.kind].format(plain=", ".join(terms), quoted=quoted)


def _first_change(result: SegmentResult) -> str | None:
    telling = [change for change in result.changes if change.kind != "wording"]
    return f"without it, replies {_describe(telling[0])}" if telling else None


def _needed_for(result: SegmentResult) -> str | None:
    affected = [scenario for scenario in result.scenarios if scenario.affected]
    if not affected:
        return None
    strongest = max(affected, key=lambda scenario: scenario.impact or 0.0)
    others = f" and {len(affected) - 1} more" if len(affected) > 1 else ""
    room = _CELL_WIDTH - len(f"needed for “”{others}")
    name = strongest.name
    if len(name) > room and (place := _PLACE.search(name)):
        name = f"{shorten(name[: place.start()], max(room - len(place[0]), 2))}{place[0]}"
    return f"needed for “{shorten(name, room)}”{others}"


def _reach(result: SegmentResult) -> str | None:
    affected = sum(scenario.affected for scenario in result.scenarios)
    if not affected:
        return None
    return f"changes replies in {affected} of {len(result.scenarios)} scenarios"
