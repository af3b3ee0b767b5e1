"""A comparison is a sweep between two versions: the variant stands for the new one."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from ablato.measure import policy
from ablato.measure.aim import Aim, in_turn
from ablato.measure.effects import Contrast
from ablato.measure.evidence import Evidence, inputs_named, pass_rates_in
from ablato.measure.features.distance import Embed, MakeSpace
from ablato.measure.features.right_answers import RIGHT, WRONG, why_unscorable
from ablato.measure.features.wording import FAR
from ablato.measure.features.words import full_text
from ablato.measure.leads import Lead, Telling, departures, is_damage
from ablato.measure.policy import Design
from ablato.measure.statistics import risk_difference
from ablato.measure.subject import WHOLE, OutOfRepliesError, Subject, Variant
from ablato.measure.sweep import Sweep, Sweeper
from ablato.results import Change, Difference, RuleDifference, ScenarioDifference, SegmentResult
from ablato.rules import Rule

_AIMED_A_LINE = 5
_MOST_AIMED = 48
_ROWS_A_LABEL = 3
_MOST_LABELS = 100
_INPUTS_FOR_DRIFT = 3
_LEAST_WHOLE_REPLIES = 24
"""No run has fewer replies to the whole prompt."""


async def compare(
    subject: Subject, edit: Variant, design: Design, make_space: MakeSpace, embed: Embed | None
) -> Difference | None:
    """`edit` holds the lines that either version lacks. None where replies are missing."""
    aim = await Aim.of(subject, embed)
    evidence, shared = Evidence(subject, make_space, aim.embed), subject.shared
    with suppress(OutOfRepliesError):
        await ask_as_written(evidence, edit)
        others = await telling_inputs(evidence, aim, edit, design)
        await evidence.fill((side, at, 1) for side in (WHOLE, edit) for at in others)
        signs = (result.sign for result in design.known.values() if result.verdict != "harmful")
        leads = (Lead.from_sign(sign, evidence) for sign in signs if sign)
        # An effect that is gone from half of the replies is lost too.
        known = [replace(lead, gap=policy.HALF) for lead in leads if lead]
        sweeper = Sweeper(evidence, edit, design.bound, is_final=True, known=known)
        found = await sweeper.sweep(shared, design.rounds(len(shared)))
        found += await sweeper.sweep(others)
        return await asyncio.to_thread(difference, evidence, edit, found, design.bound, known)
    return None


async def ask_as_written(evidence: Evidence, variant: Variant) -> None:
    """The shared inputs, of both versions, for the user to read."""
    shared = evidence.subject.shared
    await evidence.fill([(WHOLE, at, 2) for at in shared], [(WHOLE, at) for at in shared])
    await evidence.fill((), [(variant, at) for at in shared])


async def telling_inputs(evidence: Evidence, aim: Aim, lines: Variant, design: Design) -> list[int]:
    """Besides the shared ones: witnesses, those nearest to the lines, every label, and a sample."""
    subject = evidence.subject
    aimed = in_turn(ranking[:_AIMED_A_LINE] for ranking in await aim.nearest(sorted(lines)))

    def label(at: int) -> str:
        return repr(subject.inputs[at].expected)

    labelled = sorted(
        (x for x in subject.pool if subject.inputs[x].expected is not None), key=label
    )
    classes = [list(rows)[:_ROWS_A_LABEL] for _, rows in groupby(labelled, label)]
    chosen = (
        *inputs_named(evidence, design.witnesses),
        *aimed[:_MOST_AIMED],
        *aim.of_each_tool(),
        *in_turn(classes if len(classes) <= _MOST_LABELS else ()),
        *subject.pool[: policy.LEAST_RANDOM_INPUTS * design.scale],
    )
    return [at for at in dict.fromkeys(chosen) if at not in subject.shared]


def difference(
    evidence: Evidence, edit: Variant, found: Sweep, bound: float, known: Collection[Lead] = ()
) -> Difference | None:
    """`known` holds the effects that needed lines had."""
    subject, contrast = evidence.subject, Contrast.of(evidence, edit)
    if not contrast.inputs:
        return None
    is_scorable = not why_unscorable(subject, ((x.input, x.reply) for x in contrast.reference))
    confirmed = [x for x in found.changes if is_scorable or x.feature not in (RIGHT, WRONG)]
    effect, _ = contrast.figures(confirmed)
    shown_in = {lead: contrast.effect([lead]).affected for lead in confirmed}
    before, after = pass_rates_in(contrast.reference), pass_rates_in(contrast.sample)
    moved = {lead.feature.rule for lead in confirmed}
    rules = tuple(
        RuleDifference(
            x.rule.kind, x.rule.value, x.rule.label, before.get(at), after.get(at), at in moved
        )
        for at, x in enumerate(evidence.observer.checks)
        if x.is_for_all or at in before
    )
    listed = dict.fromkeys((*subject.shared, *sorted(set().union(*shown_in.values()))))
    scenarios = tuple(
        ScenarioDifference(
            subject.inputs[at].name,
            effect.by_input.get(at),
            tuple(
                dict.fromkeys(_on(at, x, contrast).change for x in confirmed if at in shown_in[x])
            ),
            *(
                full_text(x[0].reply) if (x := evidence.rows(side, [at])) else None
                for side in (WHOLE, edit)
            ),
        )
        for at in listed
    )
    is_whole = {*subject.shared} <= {*contrast.inputs} and not contrast.is_cut_off
    is_settled = is_whole and not found.doubts
    telling = Telling(evidence, range(len(subject.lines)))
    harms = (
        _harm(x, telling, x in known)
        for x in confirmed
        if not _is_as_good(x, confirmed, contrast, is_scorable)
    )
    return Difference(
        effect.impact,
        effect.interval,
        evidence.observer.noise or 0.0,
        tuple(dict.fromkeys(lead.change for lead in confirmed)),
        is_settled,
        rules,
        scenarios,
        len(contrast.sample),
        bound if is_settled and not confirmed else None,
        contrast.is_cut_off,
        contrast.accuracy if is_scorable else None,
        tuple(dict.fromkeys(filter(None, harms))),
    )


def _on(input_: int, lead: Lead, contrast: Contrast) -> Lead:
    """Of a lead with several phrases, those that this input's replies have."""
    rows = [row for side in contrast.sides[input_] for row in side]
    seen = tuple(x for x in lead.features if any(x in row.features for row in rows))
    return replace(lead, features=seen or lead.features)


def _harm(lead: Lead, telling: Telling, was_needed: bool) -> str | None:
    """In words that repeat nothing of a reply. Rules and accuracy are told by their rates."""
    feature, kind = lead.feature, lead.change.kind
    if feature.rule is not None or kind in ("right", "settles"):
        return None
    if kind == "wrong":
        return "an answer that was right"
    if feature.is_decision:
        is_call = (
            kind in ("calls", "skips")
            or " they call" in feature.term
            or " they give" in feature.term
        )
        return (
            "a tool call" if is_call else "a field" if feature.axis == "structural" else "a label"
        )
    is_number = kind == "loses" and feature.term[:1].isdigit()
    if is_number or is_damage(lead, bool(telling.lines_of(lead))):
        return "a fact"
    return "the effect of a needed line" if was_needed else None


def _is_as_good(
    lead: Lead, confirmed: Iterable[Lead], contrast: Contrast, is_scorable: bool
) -> bool:
    """Whether `expected`, or a rule that now passes, speaks for the changed replies."""
    changed = [row for row in contrast.sample if row.input in lead.inputs and lead.shows_in(row)]

    def mostly(shown: Iterable[bool]) -> bool:
        return sum(shown) >= policy.NEARLY_ALL * len(changed)

    mending = (x for x in confirmed if x.change.kind == "rule-passes")
    return (is_scorable and mostly(RIGHT in row.features for row in changed)) or any(
        x.feature.axis == lead.feature.axis
        and set(x.inputs) & set(lead.inputs)
        and mostly(map(x.shows_in, changed))
        for x in mending
    )


async def drift(subject: Subject, draws: int, make_space: MakeSpace) -> tuple[list[Change], int]:
    """How stored replies depart from fresh ones, and on how many inputs both were there.

    The old model cannot be asked again, so a change counts only where most inputs show it.
    """
    evidence, stored, inputs = Evidence(subject, make_space), frozenset({0}), subject.shared
    with suppress(OutOfRepliesError):
        await evidence.fill((WHOLE, at, draws) for at in inputs)
    compared = [at for at in inputs if len(evidence.rows(WHOLE, [at])) == draws]
    await evidence.fill((stored, at, 1) for at in compared)
    leads = departures(evidence.rows(stored, compared), evidence.rows(WHOLE, compared))
    least = min(len(compared), _INPUTS_FOR_DRIFT)
    clear = (x for x in leads if x.gap * len(x.inputs) >= least)
    return [x.change for x in clear if x.feature.is_decision or x.feature == FAR], len(compared)


def rule_moves(
    first: Sequence[SegmentResult], second: Sequence[SegmentResult]
) -> tuple[RuleDifference, ...]:
    """Each rule's pass rate with the whole prompt, in two runs on different models."""
    one, other = (
        {Rule(x.kind, x.value, "manual").label: x for result in side for x in result.rules}
        for side in (_widest_last(first), _widest_last(second))
    )
    moves = []
    for label in (label for label in one if label in other):
        rates, size = (one[label].with_segment, other[label].with_segment), _LEAST_WHOLE_REPLIES
        low, high = sorted(rate or 0.0 for rate in rates)
        changed = None not in rates and risk_difference(high, size, low, size)[1] > 0
        moves.append(RuleDifference(one[label].kind, one[label].value, label, *rates, changed))
    return tuple(moves)


def _widest_last(results: Sequence[SegmentResult]) -> list[SegmentResult]:
    """A narrow line's rates are those of its own few inputs."""
    return sorted(results, key=lambda x: sum(y.impact is not None for y in x.scenarios))
