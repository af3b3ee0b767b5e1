"""Each rule's outcome, whether or not a line states the rule."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from ablato.chat import Reply
from ablato.measure import policy
from ablato.measure.features.feature import Feature, Usual
from ablato.measure.subject import Line, Subject
from ablato.results import ChangeKind, Reason, RuleEffect
from ablato.rules import Rule

Outcome = tuple[int, int, bool]
"""The position of a check and of an input, and whether a reply to it passed."""


@dataclass
class RuleCheck:
    """A rule of the run, once, with the inputs and lines that it belongs to."""

    rule: Rule
    is_for_all: bool = False
    inputs: set[int] = field(default_factory=set)
    stated_by: set[int] = field(default_factory=set)


def read(reply: Reply, usual: Usual) -> Iterator[Feature]:
    for position, rule in usual.rules.items():
        if (passed := rule.observe(reply)) is not None:
            outcome: ChangeKind = "rule-passes" if passed else "rule-fails"
            yield Feature(rule.label, rule.axis, outcome, None, is_decision=True, rule=position)


def collect_checks(subject: Subject) -> tuple[RuleCheck, ...]:
    checks: dict[Hashable, RuleCheck] = {}

    def check_for(rule: Rule) -> RuleCheck:
        return checks.setdefault((rule.key, rule.source, rule.condition), RuleCheck(rule))

    for rule in subject.rules:
        check_for(rule).is_for_all = True
    for index, line in enumerate(subject.lines):
        for rule in line.rules:
            check_for(rule).stated_by.add(index)
    for index, input_ in enumerate(subject.inputs):
        for rule in input_.rules:
            check_for(rule).inputs.add(index)
    return tuple(checks.values())


def rules_for(checks: Sequence[RuleCheck], input_: int) -> dict[int, Rule]:
    return {at: x.rule for at, x in enumerate(checks) if x.is_for_all or input_ in x.inputs}


def pass_rates(outcomes: Iterable[Outcome]) -> dict[int, float]:
    """By check. Each input weighs the same, however many replies it has."""
    passes = defaultdict[int, dict[int, list[bool]]](dict)
    for check, input_, passed in outcomes:
        passes[check].setdefault(input_, []).append(passed)
    return {check: fmean(map(fmean, by_input.values())) for check, by_input in passes.items()}


def rule_effects(
    checks: Sequence[RuleCheck],
    line: int,
    before: dict[int, float],
    after: dict[int, float],
    backfiring: Collection[int | None] = (),
) -> tuple[RuleEffect, ...]:
    """From pass rates with and without the line. Another input's own rule is left out."""
    return tuple(
        RuleEffect(
            check.rule.kind,
            check.rule.value,
            check.rule.source,
            before.get(position),
            after.get(position),
            stated_here=line in check.stated_by,
            backfires=position in backfiring and not check.rule.condition,
        )
        for position, check in enumerate(checks)
        if check.is_for_all or position in before
    )


def why_rules_untested(line: Line, effects: Sequence[RuleEffect]) -> Reason | None:
    """A rule that never applied was not tested, nor was a guard that no reply broke."""
    bans = [(rule.kind, rule.value) for rule in line.rules if rule.is_ban or line.is_guard]
    for effect in (effect for effect in effects if effect.stated_here):
        if effect.with_segment is None and (effect.kind, effect.value) not in bans:
            return "unreached"
        if (effect.kind, effect.value) in bans and why_ignored(line, [effect]) != "disobeyed":
            return "unbroken-ban"
    return None


def why_ignored(line: Line, effects: Sequence[RuleEffect]) -> Reason:
    binding = [(rule.kind, rule.value) for rule in line.rules if not rule.condition]
    rates = [
        effect.with_segment
        for effect in effects
        if (effect.kind, effect.value) in binding and effect.with_segment is not None
    ]
    if not rates:
        return "no-effect"
    return "disobeyed" if min(rates) < policy.HALF else "default"
