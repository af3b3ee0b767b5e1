"""How large is an effect? Each figure is a share of the replies, and each input weighs the same."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from ablato.measure import policy
from ablato.measure.bound import changed_decisions, rise, steady_decisions
from ablato.measure.evidence import Evidence, Row, by_input
from ablato.measure.features.right_answers import RIGHT, WRONG
from ablato.measure.features.wording import FAR
from ablato.measure.leads import Lead
from ablato.measure.statistics import change_interval
from ablato.measure.subject import WHOLE, Variant
from ablato.results import Accuracy
from ablato.rules import AXES, Axis


@dataclass(frozen=True)
class Effect:
    impact: float
    interval: tuple[float, float]
    by_input: dict[int, float]

    @property
    def affected(self) -> set[int]:
        return {at for at, share in self.by_input.items() if share >= policy.NEGLIGIBLE}


class Contrast:
    """Replies to a variant, beside the whole prompt's replies to the same inputs."""

    def __init__(self, sample: Iterable[Row], reference: Iterable[Row]) -> None:
        ours, theirs = by_input(sample), by_input(reference)
        self.inputs = tuple(sorted(ours.keys() & theirs.keys()))
        self.sides = {at: (ours[at], theirs[at]) for at in self.inputs}
        self.sample = [row for at in self.inputs for row in ours[at]]
        self.reference = [row for at in self.inputs for row in theirs[at]]

    @classmethod
    def of(cls, evidence: Evidence, variant: Variant) -> "Contrast":
        return cls(evidence.rows(variant), evidence.rows(WHOLE))

    @property
    def extra_distance(self) -> float:
        """How much further from the baselines the sample lies than the reference does."""
        gaps = [
            fmean(row.distance for row in ours) - fmean(row.distance for row in theirs)
            for ours, theirs in self.sides.values()
        ]
        return fmean(gaps) if gaps else 0.0

    @property
    def is_cut_off(self) -> bool:
        """An input's replies mostly end at the limit, so a change to their ends could not show."""
        groups = ([*ours, *theirs] for ours, theirs in self.sides.values())
        return any(fmean(row.reply.truncated for row in rows) > policy.HALF for rows in groups)

    @property
    def accuracy(self) -> Accuracy | None:
        """Over the inputs that expect an answer."""
        labelled = [x for x in self.sides.values() if {RIGHT, WRONG} & x[1][0].features]
        if not labelled:
            return None
        rates = [[fmean(RIGHT in row.features for row in side) for side in x] for x in labelled]
        gain = fmean(max(after - before, 0.0) for after, before in rates)
        loss = fmean(max(before - after, 0.0) for after, before in rates)
        size = min(sum(len(sides[side]) for sides in labelled) for side in (0, 1))
        after, before = map(fmean, zip(*rates, strict=True))
        return Accuracy(before, after, change_interval(gain, loss, size))

    def rises(self, lead: Lead) -> dict[int, float]:
        """How much more often it shows on each of its inputs."""
        sides = ((at, *self.sides[at]) for at in lead.inputs if at in self.sides)
        return {at: max(lead.rate_in(x) - lead.rate_in(y), 0.0) for at, x, y in sides}

    def widened(self, lead: Lead) -> Lead:
        """To the other inputs where it shows. A weak one may have missed the rest by chance."""
        everywhere = replace(lead, inputs=self.inputs)
        steady = [at for at in self.inputs if everywhere.rate_in(self.sides[at][1]) < policy.HALF]
        shown = [at for at, size in self.rises(everywhere).items() if size and at in steady]
        wider = replace(lead, inputs=tuple(sorted({*lead.inputs, *shown})))
        is_weak = (
            len(wider.inputs) > 1 and fmean([*self.rises(wider).values()] or [1]) < policy.HALF
        )
        return replace(lead, inputs=tuple(sorted({*wider.inputs, *steady}))) if is_weak else wider

    def effect(self, leads: Sequence[Lead]) -> Effect:
        """Each input counts once, for the lead that moves most of all that cover it."""
        shares, totals = dict[int, float](), [0.0, 0.0, 0.0]
        for lead in sorted(leads, key=lambda lead: -sum(self.rises(lead).values())):
            rest = replace(lead, inputs=tuple(at for at in lead.inputs if at not in shares))
            if found := self.rises(rest):
                figures = rise(rest, self.sample, self.reference)
                weight = len(found) / len(self.inputs)
                totals = [x + weight * y for x, y in zip(totals, figures, strict=True)]
                shares |= found
        impact, low, high = (min(round(total, 9), 1.0) for total in totals)
        return Effect(impact, (low, high), dict.fromkeys(self.inputs, 0.0) | shares)

    def figures(self, confirmed: Sequence[Lead]) -> tuple[Effect, dict[Axis, Effect]]:
        """Overall, and on each axis that has a decision or a confirmed change."""
        changed = changed_decisions(self.sample, self.reference)
        steady = steady_decisions(changed, self.sample, self.reference)
        others = {lead: self.effect([lead]) for lead in steady}
        # Any reply could have turned into a refusal, a label or a tool call.
        unseen = self.effect([Lead((), True, self.inputs)])
        overall = self.effect(confirmed) if confirmed else _largest([*others.values(), unseen])
        far = Lead((FAR,), True, self.inputs)
        others[far] = self.effect([far])
        decided = {x.axis for row in self.reference for x in row.features if x.is_decision}
        axes: dict[Axis, Effect] = {}
        for axis in AXES:
            if found := [lead for lead in confirmed if lead.feature.axis == axis]:
                axes[axis] = self.effect(found)
            elif effects := [x for lead, x in others.items() if lead.feature.axis == axis]:
                axes[axis] = _largest(effects)
            elif axis in decided:
                axes[axis] = unseen
        return overall, axes


def _largest(effects: Sequence[Effect]) -> Effect:
    """None was confirmed, and any may be the largest in truth: the interval spans them all."""
    largest = max(effects, key=lambda effect: effect.impact)
    return replace(largest, interval=(0.0, max(effect.interval[1] for effect in effects)))
