"""Removes together all that showed no effect alone, until a group is found that can go."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ablato.measure import policy
from ablato.measure.asking import both, together
from ablato.measure.bound import Contrast
from ablato.measure.detect import GroupTrial, IsOwn, Lineup, Suspect, Trial, distinct
from ablato.measure.features.observer import Sample, by_scenario
from ablato.measure.features.wording import FAR
from ablato.measure.features.words import content_words
from ablato.measure.inputs.general import is_general
from ablato.measure.policy import Effort
from ablato.measure.removable import twin_to_keep
from ablato.measure.sampling import NOTHING, SCREEN, Removal, Sampler
from ablato.measure.search import Odds, search

Lack = Literal["missing-replies", "cut-off"]


@dataclass(frozen=True)
class Outcome:
    """Of removing a group."""

    removal: Removal
    contrast: Contrast
    confirmed: Sequence[Suspect] = ()
    doubtful: Sequence[Suspect] = ()
    """Neither confirmed nor ruled out."""
    lack: Lack | None = None

    @property
    def is_clear(self) -> bool:
        return not (self.confirmed or self.doubtful or self.lack)


@dataclass
class Experiment:
    """What has been gathered so far."""

    sampler: Sampler
    effort: Effort
    screens: dict[Removal, Sample] = field(default_factory=dict)
    trials: list[Trial] = field(default_factory=list)
    """Of single segments, and of sets of twins."""
    blamed: set[int] = field(default_factory=set)
    """For a group's effect, without proof. They stay, so that the rest can be cleared."""
    carried: set[int] = field(default_factory=set)
    """They stay on the word of an earlier run."""

    def confirmed(self, removal: Removal) -> list[Suspect]:
        """Decisions come first, as they say the most."""
        trials = (trial for trial in self.trials if trial.removal == removal and trial.is_confirmed)
        found = (suspect for trial in trials for suspect in trial.standing)
        return sorted(found, key=lambda suspect: not suspect.feature.is_decision)

    @property
    def staying(self) -> set[int]:
        """Segments that work alone, or may."""
        alone = (
            trial.removal for trial in self.trials if len(trial.removal) == 1 and trial.standing
        )
        return self.blamed.union(self.carried, *alone)

    @property
    def twins(self) -> list[Removal]:
        found = {
            trial.removal for trial in self.trials if len(trial.removal) > 1 and trial.is_confirmed
        }
        least = (removal for removal in found if not any(other < removal for other in found))
        return sorted(
            (removal for removal in least if removal.isdisjoint(self.staying)), key=sorted
        )

    def leftovers(self, segments: Removal) -> Removal:
        """All that might go at once: of each set of twins, one stays."""
        rest = segments - self.staying
        for twins in self.twins:
            if twins <= rest:
                rest -= {twin_to_keep(twins, self.sampler.asker.prompt)}
        return rest

    def reference(self, removal: Removal = NOTHING) -> Sample:
        """Removing a segment that does nothing is as good as a control, and is paid for."""
        tried = self.staying.union(
            *(trial.removal for trial in self.trials if len(trial.removal) == 1)
        )
        quiet = (
            replies
            for each, replies in self.screens.items()
            if each != removal and not each & tried
        )
        return distinct([*self.sampler.controls, *(reply for screen in quiet for reply in screen)])

    def own_features(self, removal: Removal) -> IsOwn:
        checks = self.sampler.checks
        rules = {position for position, check in enumerate(checks) if check.stated_by & removal}
        # A word of a rule comes and goes with that rule.
        words = content_words(" ".join(self.sampler.edited_texts(removal)))
        words -= content_words(" ".join(str(check.rule.value) for check in checks))
        return lambda feature, gained: (
            feature.rule in rules or (feature.term in words and not gained)
        )

    async def draw_screen(self, removal: Removal) -> Sample:
        return await self.sampler.draw(removal, SCREEN, self.sampler.rounds(self.effort.screen))


async def catch_glaring(experiment: Experiment, group: Removal) -> None:
    """A head start on `clear_leftovers`, while the trials of other segments are still out."""
    if group and (outcome := await _glance(experiment, group, "group 0")):
        await _try_accused(experiment, await _accuse(experiment, outcome, "first search"))


async def clear_leftovers(experiment: Experiment, segments: Removal) -> Outcome | None:
    """Takes culprits out of the leftovers until the rest can go. None if none is left."""
    outcome, fruitless = None, 0
    texts = [segment.text for segment in experiment.sampler.asker.prompt.segments]
    for attempt in range(len(segments) + 1):
        group = experiment.leftovers(segments)
        if is_last := fruitless == policy.FRUITLESS_SEARCHES:
            # No other line could be called ignored in any case.
            group = frozenset(index for index in group if is_general(texts[index]))
        if not group:
            break
        series = f"group {attempt}"
        outcome = await _glance(experiment, group, series) or await examine(
            experiment, group, series
        )
        if is_last or not (outcome.confirmed or outcome.doubtful):
            break
        accused = await _accuse(experiment, outcome, f"search {attempt}")
        await _try_accused(experiment, accused)
        fruitless += not any(trial.is_confirmed for trial in accused)
    return outcome


async def shows_nothing(experiment: Experiment, group: Removal) -> bool:
    """A cheap check on a group that an earlier run cleared: no suspect is worth a trial."""
    contrast = await _draw(experiment, group, "group 0", experiment.effort.glance)
    suspects = await asyncio.to_thread(_pick, experiment, group, contrast)
    return not (_lack(experiment, contrast) or any(x.is_worth_a_trial for x in suspects))


async def _glance(experiment: Experiment, group: Removal, series: str) -> Outcome | None:
    """A glaring effect needs few replies, and no trial before the search."""
    contrast = await _draw(experiment, group, series, experiment.effort.glance)
    suspects = await asyncio.to_thread(_pick, experiment, group, contrast)
    glaring = list(filter(_is_glaring, suspects))
    return Outcome(group, contrast, glaring) if glaring else None


async def examine(
    experiment: Experiment,
    group: Removal,
    series: str,
    matters: Callable[[Suspect], bool] | None = None,
) -> Outcome:
    """Draws more until a change that matters has shown, or all such are ruled out.

    With `matters`, every change is confirmed here. Without it, any change will do and needs less
    evidence, since its culprit gets a trial of its own.
    """
    sampler, effort = experiment.sampler, experiment.effort
    goal = policy.CONFIRMING_EVIDENCE if matters else 1 / policy.FALSE_DISCOVERY_RATE
    confirmed: list[Suspect] = []
    counts = matters or (lambda _suspect: True)
    for look, rounds in enumerate(effort.looks):
        contrast, suspects = await _look(experiment, group, series, rounds)
        if not matters and (glaring := list(filter(_is_glaring, suspects))):
            return Outcome(group, contrast, glaring)
        if look:
            suspects = [suspect for suspect in suspects if suspect.is_worth_a_trial]
        trials = [GroupTrial(group, [suspect], f"{series} trial {look}") for suspect in suspects]
        await together(trial.run(sampler, goal) for trial in trials)
        confirmed += [
            suspect for trial in trials if trial.is_confirmed for suspect in trial.standing
        ]
        doubtful = [
            suspect for trial in trials if not trial.is_confirmed for suspect in trial.standing
        ]
        contrast = replace(contrast, sample=distinct(sampler.all_drawn(group), contrast.reference))
        outcome = Outcome(group, contrast, confirmed, doubtful, _lack(experiment, contrast))
        if outcome.lack or any(map(counts, [*confirmed, *doubtful])):
            return outcome
        whole = Contrast(_whole(contrast.sample), _whole(contrast.reference), contrast.alike)
        if _is_too_few(experiment, whole):
            outcome = replace(outcome, lack="missing-replies")
            continue
        unbounded = await asyncio.to_thread(_unbounded, whole, effort.bound)
        # A trial that ends early has refuted nothing, but more replies can.
        if rounds == effort.looks[-1]:
            suspects = [suspect for suspect in suspects if suspect.is_beyond_doubt]
        unbounded += [
            suspect for suspect in suspects if suspect.is_worth_a_trial and suspect not in confirmed
        ]
        outcome = replace(outcome, contrast=whole, doubtful=list(filter(counts, unbounded)))
        if not outcome.doubtful:
            break
    return outcome


async def _draw(experiment: Experiment, group: Removal, series: str, rounds: int) -> Contrast:
    sampler, reference = experiment.sampler, experiment.reference(group)
    # A feature may look steady by chance, and only more controls can show that.
    lacking = rounds - experiment.effort.clearing
    sample, more = await both(
        sampler.draw(group, series, sampler.rounds(rounds), additions=2),
        sampler.draw(NOTHING, "more", sampler.rounds(lacking), additions=2),
    )
    return Contrast(distinct(sample, reference), [*reference, *more])


def _pick(experiment: Experiment, group: Removal, contrast: Contrast) -> list[Suspect]:
    lineup, is_own = Lineup([*contrast.reference, *contrast.sample]), experiment.own_features(group)
    return lineup.suspects(
        contrast.sample, is_own, lineup.scores(contrast.sample, is_own, len(group))
    )


async def _look(
    experiment: Experiment, group: Removal, series: str, rounds: int
) -> tuple[Contrast, list[Suspect]]:
    contrast = await _draw(experiment, group, series, rounds)
    suspects = await asyncio.to_thread(_pick, experiment, group, contrast)
    if contrast.extra_distance < policy.FAR_MARGIN / 2 or any(map(_is_glaring, suspects)):
        return contrast, suspects
    # A large edit may reword replies whatever it says. Decisions get no such allowance.
    wanted = experiment.sampler.rounds(experiment.effort.clearing)
    alike = await experiment.sampler.draw_alike(group, "padded", wanted)
    contrast = replace(contrast, alike=alike)
    if Contrast(alike, contrast.reference).extra_distance < policy.FAR_MARGIN / 2:
        return contrast, suspects
    sure = [suspect for suspect in suspects if suspect.feature.is_decision or suspect.is_own]
    worthy = [suspect for suspect in sure if suspect.is_worth_a_trial]
    others = await asyncio.to_thread(_pick, experiment, group, Contrast(contrast.sample, alike))
    return contrast, worthy or others


def _is_glaring(suspect: Suspect) -> bool:
    """Beyond doubt, and not what the mere size of an edit brings about."""
    feature = suspect.feature
    is_specific = feature.is_decision or suspect.is_own
    is_wide_loss = len(suspect.scenarios) > 1 and not suspect.gained and feature != FAR
    return (is_specific or is_wide_loss) and suspect.is_beyond_doubt


def _whole(replies: Sample) -> Sample:
    return [reply for reply in replies if not reply.reply.truncated]


def _lack(experiment: Experiment, contrast: Contrast) -> Lack | None:
    """What more replies would not mend."""
    if len(contrast.scenarios) < len(experiment.sampler.asker.scenarios):
        return "missing-replies"
    groups = by_scenario([*contrast.sample, *contrast.reference]).values()
    return (
        "cut-off"
        if any(len(_whole(group)) < policy.HALF * len(group) for group in groups)
        else None
    )


def _is_too_few(experiment: Experiment, contrast: Contrast) -> bool:
    sizes = [len(replies) for replies in by_scenario(contrast.sample).values()]
    return (
        len(contrast.scenarios) < len(experiment.sampler.asker.scenarios)
        or min(sizes) < policy.LEAST_REPLIES
        or sum(sizes) < policy.CLEARING_REPLIES
    )


def _unbounded(contrast: Contrast, bound: float) -> list[Suspect]:
    effects = sorted(contrast.unconfirmed().items(), key=lambda each: -each[1].impact)
    return [
        suspect
        for suspect, effect in effects
        if effect.impact >= policy.NEGLIGIBLE
        or (suspect.feature.is_decision and effect.at_most >= bound)
    ]


async def _accuse(experiment: Experiment, outcome: Outcome, series: str) -> list[Trial]:
    """One cause moves many features. Each rule may have its own; of the rest, each place."""
    suspects = sorted(outcome.confirmed or outcome.doubtful, key=lambda suspect: -suspect.score)
    firsts = {
        suspect.scenarios[0] if len(suspect.scenarios) == 1 else None: suspect
        for suspect in reversed(suspects)
    }
    leads = [suspect for suspect in suspects if suspect.feature.rule is not None] or [
        *firsts.values()
    ]
    found = await together(
        _search(experiment, outcome, suspect, f"{series}.{number}")
        for number, suspect in enumerate(leads)
    )
    accused: dict[Removal, list[Suspect]] = {}
    for lead, (culprits, is_sure) in zip(leads, found, strict=True):
        if len(culprits) == 1 or (culprits and is_sure):
            accused.setdefault(culprits, []).append(lead)
        else:
            experiment.blamed |= culprits  # The set may hold a bystander, who is no twin.
    return [
        Trial(removal, each, f"{series} trial", is_patient=(removal, True) in found)
        for removal, each in accused.items()
    ]


async def _search(
    experiment: Experiment, outcome: Outcome, suspect: Suspect, series: str
) -> tuple[Removal, bool]:
    def odds() -> Odds:
        group = outcome.removal
        owns = {index: experiment.own_features(frozenset({index})) for index in group}
        owners = {index for index in group if owns[index](suspect.feature, suspect.gained)}
        # As likely as not, the cause is a member whose own rule or word it is.
        weights = {
            index: 1 + (len(group) / len(owners) if index in owners else 0) for index in group
        }
        found = Odds(suspect, outcome.contrast, weights)
        for removal, sample in experiment.screens.items():
            found.learn(removal, sample)
        return found

    return await search(experiment.sampler, await asyncio.to_thread(odds), series)


async def _try_accused(experiment: Experiment, accused: list[Trial]) -> None:
    await together(trial.run(experiment.sampler) for trial in accused)
    experiment.trials += accused
    experiment.blamed.update(*(trial.removal for trial in accused if not trial.is_confirmed))
