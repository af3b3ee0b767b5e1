"""Two rules that no reply can both obey leave the choice to the model.

Only a certain clash counts: between checkable rules, or between an order and its own negation.
Prose can be misread, so it is an error only between declared rules. The author must choose the fix.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain
from posixpath import normpath
from typing import Any

from ablato.lint.issue import Check, CheckInput, Issue
from ablato.lint.orders import orders_in
from ablato.prompt import Prompt, Segment
from ablato.rules import Rule
from ablato.rules.text import fold, words
from ablato.text.spans import Location, Problem

_ByKind = defaultdict[str, list[Rule]]
_Clashes = Iterator[tuple[Rule, Rule]]

_TAKES_UP = {
    "words": ("words", "chars"),
    "sentences": ("sentences", "words", "chars"),
    "bullets": ("bullets", "lines", "sentences", "words", "chars"),
    "paragraphs": ("paragraphs", "lines", "sentences", "words", "chars"),
}
"""Each of the first unit takes at least one of each of the others."""
_OPPOSITES = (("lowercase", "uppercase"), ("no_lists", "min_bullets"))
_REQUIRING = ("contains", "starts_with", "ends_with")


def _words(phrase: str) -> list[str]:
    return words(fold(phrase))


def _begin_alike(one: list[str], other: list[str]) -> bool:
    return all(a == b for a, b in zip(one, other, strict=False))


_AGREE: dict[str, Callable[[Any, Any], bool]] = {
    "language": lambda one, other: one == other,
    "register": lambda one, other: one == other,
    "starts_with": lambda one, other: _begin_alike(_words(one), _words(other)),
    "ends_with": lambda one, other: _begin_alike(_words(one)[::-1], _words(other)[::-1]),
    "one_of": lambda one, other: not {*map(fold, one)}.isdisjoint(map(fold, other)),
}


def _find(subject: CheckInput) -> Iterator[Issue]:
    reported = set()
    for issue in chain.from_iterable(
        find(subject) for find in (_between_rules, _against_bans, _between_orders, _between_files)
    ):
        if (place := (issue.problem.file, issue.problem.start)) not in reported:
            reported.add(place)
            yield issue


def _between_rules(subject: CheckInput) -> Iterator[Issue]:
    prompt = subject.prompt
    for clash in _clashes(subject.firm_rules):
        first, second = sorted(clash, key=lambda rule: (rule.file or "", rule.start))
        issue = _against(prompt, second, f"({second.label}) ", first)
        is_declared = first.source == second.source == "manual"
        yield (
            replace(issue, problem=replace(issue.problem, severity="error"))
            if is_declared
            else issue
        )


def _against_bans(subject: CheckInput) -> Iterator[Issue]:
    """An order for the very thing that a rule bans."""
    bans = {rule.key: rule for rule in subject.firm_rules}
    for segment in subject.prompt.segments:
        for ban in (bans[rule.key] for rule in segment.breaks if rule.key in bans):
            yield _against(subject.prompt, segment, "", ban)


def _against(prompt: Prompt, place: Rule | Segment, label: str, other: Rule) -> Issue:
    if not other.end:  # A rule from the settings file has no place in the prompt.
        return Issue(_problem(prompt, place, label, f"in the settings ({other.label})"))
    there = prompt.location_of(other)
    problem = _problem(prompt, place, label, f"on line {there} ({other.label})")
    return Issue(problem, ((there, "The other rule"),))


def _between_orders(subject: CheckInput) -> Iterator[Issue]:
    earlier = dict[object, Segment]()
    for order in orders_in(subject.prompt):
        for scope in (order.scope, *[None] * order.holds_everywhere):
            earlier.setdefault((scope, order.action, order.is_ban), order.segment)
            if other := earlier.get((scope, order.action, not order.is_ban)):
                problem = _problem(subject.prompt, order.segment, "", f"on line {other.location}")
                yield Issue(problem, ((other.location, "The other rule"),))


def _between_files(subject: CheckInput) -> Iterator[Issue]:
    if not subject.companions:
        return
    rules, orders = subject.firm_rules, [x for x in orders_in(subject.prompt) if x.holds_everywhere]
    own = set(map(id, rules))
    for companion in subject.companions:
        other, pairs = companion.prompt, list[tuple[Rule | Segment, Location]]()
        theirs = [rule for rule in CheckInput(other).firm_rules if rule.source == "auto"]
        for clash in chain(_clashes([*rules, *theirs]), _clashes([*theirs, *rules])):
            there, here = sorted(clash, key=lambda rule: id(rule) in own)
            if id(here) in own and id(there) not in own:
                pairs.append((here, other.location_of(there)))
        opposed = {(x.action, not x.is_ban): x for x in orders_in(other) if x.holds_everywhere}
        pairs += [
            (order.segment, found.segment.location)
            for order in orders
            if (found := opposed.get((order.action, order.is_ban)))
        ]
        for place, location in pairs:
            file = (
                normpath(f"{companion.name}/../{location.file}")
                if location.file
                else companion.name
            )
            where = f"at {file}:{location.line}, which is loaded with it"
            yield Issue(_problem(subject.prompt, place, "", where))


def _problem(prompt: Prompt, place: Rule | Segment, label: str, other: str) -> Problem:
    message = (
        f"No reply can obey both this rule {label}and the one {other}. "
        "Change one, or say when each applies."
    )
    return prompt.problem(CHECK.code, "warning", message, place)


def _clashes(listed: list[Rule]) -> _Clashes:
    rules: _ByKind = defaultdict(list)
    for rule in listed:
        rules[rule.kind].append(rule)
    return chain(_crossed_limits(rules), _rivals(rules), _banned_phrases(rules))


def _crossed_limits(rules: _ByKind) -> _Clashes:
    for unit, smaller in _TAKES_UP.items():
        if ceilings := [rule for each in smaller for rule in rules[f"max_{each}"]]:
            lowest = min(ceilings, key=lambda rule: rule.value)
            yield from (
                (lowest, rule) for rule in rules[f"min_{unit}"] if rule.value > lowest.value
            )


def _rivals(rules: _ByKind) -> _Clashes:
    for kind, opposite in _OPPOSITES:
        for first in rules[kind][:1]:
            yield from ((first, rule) for rule in rules[opposite] if rule.value)
    for first in rules["json"][:1]:
        edges = (*rules["starts_with"], *rules["ends_with"])
        yield from ((first, rule) for rule in edges if not set(rule.value) & set('{}[]`"'))
    for kind, agree in _AGREE.items():
        for first in rules[kind][:1]:
            yield from (
                (first, rule) for rule in rules[kind][1:] if not agree(first.value, rule.value)
            )


def _banned_phrases(rules: _ByKind) -> _Clashes:
    # Indexed by word, or by mark for a term with none, so that long lists stay cheap.
    required = defaultdict(list)
    for rule in {rule.key: rule for kind in _REQUIRING for rule in rules[kind]}.values():
        for piece in {*_words(rule.value), *fold(rule.value)}:
            required[piece].append(rule)
    for ban in {rule.key: rule for rule in rules["not_contains"]}.values():
        pieces = _words(ban.value) or list(fold(ban.value))
        suspects = min((required[piece] for piece in pieces), key=len, default=[])
        yield from ((ban, rule) for rule in suspects if ban.check(rule.value) is False)
    for ban in rules["no_emoji"][:1]:
        phrases = (rule for kind in _REQUIRING for rule in rules[kind])
        yield from ((ban, rule) for rule in phrases if ban.check(rule.value) is False)


CHECK = Check("contradiction", _find)
