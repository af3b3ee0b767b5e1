"""From the evidence to each line's figures and verdict. Nothing here asks, or changes anything."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from statistics import fmean, pstdev

from ablato.measure import policy
from ablato.measure.alone import Alone
from ablato.measure.bound import rise
from ablato.measure.effects import Contrast, Effect
from ablato.measure.evidence import pass_rates_in
from ablato.measure.examples import examples
from ablato.measure.experiment import Experiment
from ablato.measure.features.right_answers import RIGHT, WRONG
from ablato.measure.features.rules import rule_effects, why_ignored, why_rules_untested
from ablato.measure.leads import Lead, Telling, is_damage
from ablato.measure.statistics import highest_rate, lowest_rate
from ablato.measure.subject import WHOLE
from ablato.results import Accuracy, AxisEffect, ScenarioEffect, SegmentResult, Verdict
from ablato.rules import AXES

_TWIN_SHARE = 0.4
"""Of a change in wording. Each of two twins makes up half of it."""
_SUSPICIOUS = 20
"""An e-value that would convict a line, were it the only one."""


@dataclass
class Findings:
    """What a run has learnt besides its rows."""

    carried: frozenset[int] = frozenset()
    """The last run's needed lines that still have their effect."""
    drafted: Mapping[int, Sequence[int]] = field(default_factory=dict)
    by_default: frozenset[int] = frozenset()
    """The lines whose opposite moves the replies."""
    is_scorable: bool = True
    is_complete: bool = False


def verdicts(experiment: Experiment, alone: Alone, found: Findings) -> tuple[SegmentResult, ...]:
    reading = _Reading(experiment, alone, found)
    return tuple(map(reading.result, range(len(experiment.evidence.subject.lines))))


class _Reading:
    def __init__(self, experiment: Experiment, alone: Alone, findings: Findings) -> None:
        self._experiment, self._alone, self._findings = experiment, alone, findings
        self._evidence, self._subject = experiment.evidence, experiment.evidence.subject

    def result(self, position: int) -> SegmentResult:
        line, experiment = self._subject.lines[position], self._experiment
        result = SegmentResult(line.text, 0, 0, "inconclusive")
        if position in self._findings.carried:
            return replace(experiment.design.known[position], carried=True)
        if position in experiment.blame.needed:
            return self._needed(position, result)
        return self._open(position, result) if position in experiment.lines else result

    def _open(self, position: int, result: SegmentResult) -> SegmentResult:
        line, known = self._subject.lines[position], self._experiment.design.known.get(position)
        if self._quiet:
            rules = rule_effects(self._evidence.observer.checks, position, *self._quiet_rates)
            result = replace(self._quiet, text=line.text, rules=rules)
        if not (self._quiet and self._findings.is_complete):
            return replace(result, reason="missing-replies", cut_off=False)
        if result.cut_off or self._is_suspected(position):
            return replace(result, reason="unclear", touches_at_most=None)
        if (self._evidence.observer.noise or 0.0) >= policy.DROWNING_NOISE:
            return replace(result, reason="noise", touches_at_most=None)
        doubt = line.doubt or why_rules_untested(line, result.rules)
        was_default = known and known.reason == "default" and not (line.rules or line.is_guard)
        if position in self._findings.by_default or was_default:
            return replace(result, verdict="ignored", reason="default", touches_at_most=None)
        if not doubt:
            reason = why_ignored(line, result.rules)
            return replace(result, verdict="ignored", reason=reason, touches_at_most=None)
        if known and known.verdict == "unused" and (known.inputs or 0) > (result.inputs or 0):
            result = replace(
                result, touches_at_most=known.touches_at_most, inputs=known.inputs, carried=True
            )
        is_covered = (result.inputs or 0) >= policy.LEAST_RANDOM_INPUTS and doubt != "no-tools"
        if is_covered and (bound := result.touches_at_most or 1.0) < policy.NEGLIGIBLE:
            return replace(result, verdict="unused", impact=0.0, interval=(0.0, bound))
        drafts = len(self._drafts & {*self._findings.drafted.get(position, ()), *self._bare.inputs})
        drafts = max(drafts, known.drafts if known else 0)
        return replace(
            result, verdict="untested", reason=doubt, touches_at_most=None, drafts=drafts
        )

    @cached_property
    def _drafts(self) -> set[int]:
        return {at for at, input_ in enumerate(self._subject.inputs) if input_.is_draft}

    @cached_property
    def _bare(self) -> Contrast:
        bare, shared = self._experiment.bare, self._subject.shared
        sample = self._evidence.rows(bare, shared) if bare else []
        return Contrast(sample, self._evidence.rows(WHOLE, shared))

    @cached_property
    def _quiet(self) -> SegmentResult | None:
        """The figures that all open lines share, as they were cleared together."""
        experiment, pool = self._experiment, self._subject.pool
        if len(self._bare.inputs) < max(len(self._subject.shared), 1):
            return None
        swept = takewhile(experiment.swept.__contains__, pool)
        covered = set(filter(self._evidence.observer.knows, swept)) - self._drafts
        touched = covered.intersection(
            at for lead in experiment.unexplained if len(lead.inputs) == 1 for at in lead.inputs
        )
        size = len(experiment.open)
        return replace(
            self._figures(SegmentResult("", 0, 0, "inconclusive"), self._bare, ()),
            group_size=size if size > 1 else None,
            cut_off=self._bare.is_cut_off,
            inputs=len(covered) - len(touched)
            if pool
            else len({*self._bare.inputs} - self._drafts),
            touches_at_most=highest_rate(len(touched) / len(covered), len(covered))
            if covered
            else None,
        )

    @cached_property
    def _quiet_rates(self) -> tuple[dict[int, float], dict[int, float]]:
        """Pass rates with and without the open lines, on every input that was swept."""
        rows, experiment = list(self._evidence.all_rows()), self._experiment
        open_, bare = experiment.open, experiment.bare or WHOLE
        found = Contrast(
            (row for row in rows if open_ <= row.variant <= bare),
            (row for row in rows if row.variant == WHOLE),
        )
        return pass_rates_in(found.reference), pass_rates_in(found.sample)

    def _is_suspected(self, position: int) -> bool:
        """Where no line was found for a change that matters, its own coins must rule it out."""
        experiment = self._experiment
        if position in experiment.suspected or experiment.blame.e_value(position) >= _SUSPICIOUS:
            return True
        tosses = [toss for toss in experiment.blame.tosses if position in toss.suspects]
        dropped = [row for toss in tosses if position in toss.dropped for row in toss.rows]
        kept = [row for toss in tosses if position not in toss.dropped for row in toss.rows]
        size = max(len(self._subject.pool), len(self._subject.shared))

        def may_be_the_cause(lead: Lead) -> bool:
            is_own = position in self._telling.lines_of(lead)
            if is_own and lead.change.kind == "rule-fails":
                return True  # Whatever else it takes to break, its rule does not hold by default.
            seen, _, most = rise(lead, dropped, kept)
            if not (lead.feature.is_decision or is_own):
                return len(lead.inputs) > 1 and seen >= max(_TWIN_SHARE * lead.gap, policy.NOTABLE)
            is_large = most * len(lead.inputs) / size >= policy.NEARLY_ALL * experiment.design.bound
            return is_large or most >= lead.gap

        return any(map(may_be_the_cause, experiment.unexplained))

    @cached_property
    def _telling(self) -> Telling:
        return Telling(self._evidence, self._experiment.lines)

    def _needed(self, position: int, result: SegmentResult) -> SegmentResult:
        contrast, signs = (
            Contrast.of(self._evidence, frozenset({position})),
            self._alone.signs(position),
        )
        if not set(contrast.inputs) & set(signs[0].inputs):  # The run ended before it was alone.
            contrast = self._by_coins(position)
        twins = self._alone.twins.get(position)
        shown = Contrast.of(self._evidence, twins) if twins else contrast
        signs = [
            shown.widened(sign) if self._alone.is_general(sign, position) else sign
            for sign in signs
            if self._findings.is_scorable or sign.feature not in (RIGHT, WRONG)
        ]
        signs = [sign for sign in signs if any(shown.rises(sign).values())] or signs
        signs = list(dict.fromkeys([*self._goals(shown, signs), *signs]))
        result = self._figures(result, contrast, () if twins else signs, position)
        pairs, names = examples(self._subject, shown, signs), [x.name for x in self._subject.inputs]
        surest = max(signs, key=lambda x: fmean([*shown.rises(x).values()] or [0]), default=None)
        result = replace(
            result,
            example=pairs[0],
            other_examples=tuple(pairs[1:]),
            changes=tuple(dict.fromkeys(sign.change for sign in signs)),
            sign=surest.as_sign(names) if surest else None,
        )
        if twins:
            return replace(result, verdict="redundant", partners=tuple(sorted(twins - {position})))
        if self._subject.pool:
            result = self._in_pool(result, position, contrast, contrast.effect(signs))
        return replace(result, verdict=self._working(position, result, signs, contrast))

    def _by_coins(self, position: int) -> Contrast:
        """All replies that lacked the line, beside all that had it."""
        rows = list(self._evidence.all_rows())
        lacking = (row for row in rows if position in row.variant)
        return Contrast(lacking, (row for row in rows if position not in row.variant))

    def _goals(self, contrast: Contrast, signs: Sequence[Lead]) -> list[Lead]:
        """A lost word may have convicted a line, where the same replies also break a rule."""
        goals = {x for row in contrast.sample for x in row.features if x.is_goal}
        goals -= set() if self._findings.is_scorable else {RIGHT, WRONG}
        found = []
        for sign in signs:
            inputs = tuple(at for at, size in contrast.rises(sign).items() if size)
            rows = [row for at in inputs for side in contrast.sides[at] for row in side]
            for goal in (Lead((x,), True, inputs) for x in sorted(goals, key=repr)):
                agreeing = sum(goal.shows_in(row) == sign.shows_in(row) for row in rows)
                found += [goal] * (agreeing > (1 - policy.NEGLIGIBLE) * len(rows))
        return found

    def _figures(
        self, result: SegmentResult, contrast: Contrast, signs: Sequence[Lead], position: int = -1
    ) -> SegmentResult:
        (effect, axes), shared = contrast.figures(signs), self._subject.shared
        affected, size = effect.affected if signs else set(), len(contrast.inputs)
        # An input that is not shared was picked for showing the effect, so it stands for no other.
        own = Contrast((x for x in contrast.sample if x.input in shared), contrast.reference)
        if not self._subject.pool and affected & {*shared} and size > len(shared):
            (effect, axes), size = own.figures(signs), len(own.inputs)
        elif not self._subject.pool:
            size = max(len({*contrast.inputs, *shared}), 1)
        share, by_input = len(effect.by_input) / size, contrast.effect(signs).by_input
        moved = {sign.feature.axis for sign in signs}
        mended = {sign.feature.rule for sign in signs if sign.change.kind == "rule-passes"}
        rates = pass_rates_in(contrast.reference), pass_rates_in(contrast.sample)
        pairs = examples(self._subject, contrast, signs)
        return replace(
            result,
            impact=share * effect.impact,
            interval=(share * effect.interval[0], share * effect.interval[1]),
            spread=pstdev(effect.by_input.values()),
            activation=len(affected & effect.by_input.keys()) / size,
            axes=dict.fromkeys(AXES)
            | {
                axis: AxisEffect(share * x.impact, len(x.affected) / size * (axis in moved))
                for axis, x in axes.items()
            },
            rules=rule_effects(self._evidence.observer.checks, position, *rates, mended),
            scenarios=tuple(
                ScenarioEffect(
                    self._subject.inputs[at].name,
                    (by_input | effect.by_input).get(at),
                    at in affected,
                    {axis: axes[axis].by_input.get(at) if axis in axes else None for axis in AXES},
                )
                for at in dict.fromkeys((*shared, *sorted(affected)))
            ),
            replies=len(contrast.sample),
            accuracy=contrast.accuracy if self._findings.is_scorable else None,
            example=pairs[0],
            other_examples=tuple(pairs[1:]),
        )

    def _in_pool(
        self, result: SegmentResult, position: int, contrast: Contrast, effect: Effect
    ) -> SegmentResult:
        """Its figures as shares of the pool: each candidate that was asked stands for several."""
        reach = self._alone.reach(position, self._subject.pool)
        asked = len(set(reach.candidates).intersection(contrast.inputs))
        if effect.affected & {*self._subject.shared}:  # Its inputs are a random sample.
            sample = effect.impact, len(contrast.inputs)
            low, high = effect.interval
            return replace(
                result, interval=(min(low, lowest_rate(*sample)), max(high, highest_rate(*sample)))
            )
        # A line that only a draft needs counts that draft as one more input.
        size = len(reach.tried) + (not asked)
        weight = len(contrast.inputs) * (len(reach.candidates) / asked if asked else 1) / size
        impact, (low, high) = min(weight * effect.impact, 1.0), effect.interval
        accuracy = result.accuracy
        if accuracy:
            whole = self._evidence.rows(WHOLE, self._subject.pool)
            before = Contrast(whole, whole).accuracy or accuracy
            change = weight * (accuracy.after - accuracy.before)
            ends = weight * accuracy.interval[0], weight * accuracy.interval[1]
            accuracy = Accuracy(before.before, min(max(before.before + change, 0.0), 1.0), ends)
        return replace(
            result,
            impact=impact,
            interval=(weight * low, min(max(weight * high, highest_rate(impact, size)), 1.0)),
            activation=min(weight * (result.activation or 0.0), 1.0),
            axes={
                axis: x and AxisEffect(min(weight * x.impact, 1.0), min(weight * x.activation, 1.0))
                for axis, x in result.axes.items()
            },
            accuracy=accuracy,
        )

    def _working(
        self, position: int, result: SegmentResult, signs: Sequence[Lead], contrast: Contrast
    ) -> Verdict:
        impact, activation, accuracy = result.impact or 0.0, result.activation or 0, result.accuracy
        kinds = {change.kind for change in result.changes}
        has_risen = accuracy is not None and accuracy.after > accuracy.before
        if has_risen and "right" in kinds and kinds.isdisjoint({"wrong", "rule-fails"}):
            return "harmful"
        mended = [rule for rule in result.rules if rule.backfires]
        if mended and not any(is_damage(x, position in self._telling.lines_of(x)) for x in signs):
            # A line that breaks its own rule has failed, even if it also rewords the replies.
            most = policy.HALF if any(rule.stated_here for rule in mended) else policy.NOTABLE
            if contrast.extra_distance < most:
                return "harmful"
        # A weak effect misses some inputs by chance, so the tosses are counted too.
        if all(size < policy.NEARLY_ALL for size in contrast.effect(signs).by_input.values()):
            affected = self._by_coins(position).effect(signs).affected & {*self._subject.shared}
            activation = max(activation, len(affected) / len(self._subject.shared))
        if 0 < activation < policy.HALF:
            return "contextual"
        if impact >= policy.HALF and activation >= policy.NEARLY_ALL:
            return "critical"
        return "high" if impact >= policy.NOTABLE else "low"
