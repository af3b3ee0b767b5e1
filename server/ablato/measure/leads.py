"""Ways in which one set of replies seems to depart from another, and which of them are telling.

A lead is only a guess, picked from among thousands of features. A bet on fresh replies tests it.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from statistics import fmean

from ablato.measure import policy
from ablato.measure.evidence import Evidence, Row, by_input, inputs_named
from ablato.measure.features.feature import Feature
from ablato.measure.features.wording import FAR
from ablato.measure.features.words import content_words
from ablato.measure.subject import WHOLE, Line
from ablato.results import Change, Sign

_COMMON = 0.05
"""A word or an echo in more of the replies than this turns up anyway."""
_MOST_ALTERNATIVES = 6
_MOST_MANNERS = 3
_RARE = 0.1
"""A word in no larger share of the lines says what a line is about."""


@dataclass(frozen=True, slots=True)
class Lead:
    """On some inputs, replies gain one of the features, or else lose them all."""

    features: tuple[Feature, ...]
    is_gain: bool
    inputs: tuple[int, ...]
    gap: float = field(default=1.0, compare=False)
    """How much more often it showed, as a share of the replies to those inputs."""
    score: float = field(default=0.0, compare=False)
    """The gap in standard errors."""

    @property
    def feature(self) -> Feature:
        return self.features[0]

    @property
    def change(self) -> Change:
        kind = self.feature.gained if self.is_gain else self.feature.lost
        assert kind
        return Change(kind, tuple(filter(None, (feature.term for feature in self.features))))

    def shows_in(self, row: Row) -> bool:
        return self.is_gain != row.features.isdisjoint(self.features)

    def rate_in(self, rows: Iterable[Row]) -> float:
        shown = [self.shows_in(row) for row in rows if row.input in self.inputs]
        return fmean(shown) if shown else 0.0

    def as_sign(self, names: Sequence[str]) -> Sign:
        terms = tuple(feature.term for feature in self.features)
        return Sign(self.feature.gained, terms, self.is_gain, tuple(names[x] for x in self.inputs))

    @classmethod
    def from_sign(cls, sign: Sign, evidence: Evidence) -> "Lead | None":
        """An earlier run's effect, among these rows. None if they lack its inputs or features."""
        inputs = inputs_named(evidence, sign.scenarios)
        seen = {x for row in evidence.all_rows(inputs) for x in row.features}
        found = (x for x in seen if x.gained == sign.kind and x.term in sign.terms)
        features = tuple(sorted((x for x in found if sign.appears or x.lost), key=_order))
        return cls(features, sign.appears, tuple(sorted(inputs))) if features else None


def is_damage(lead: Lead, is_own: bool) -> bool:
    """More than the change of words that comes with mending a rule. `is_own` of a line's words."""
    feature = lead.feature
    if feature.is_goal:
        return feature.gained in ("rule-fails", "wrong")
    return (is_own and not lead.is_gain) or (feature.is_decision and feature.axis == "behavioural")


def departures(sample: Iterable[Row], reference: Iterable[Row]) -> list[Lead]:
    """For each input alone and for all together, the likeliest first."""
    ours, theirs = by_input(sample), by_input(reference)
    inputs = [at for at in ours if at in theirs]
    leads, pooled = [], defaultdict[Feature, list[tuple[int, float, float, float]]](list)
    for at in inputs:
        size, usual_size = len(ours[at]), len(theirs[at])
        hits, usual_hits = (
            Counter(chain.from_iterable(x.features for x in side[at])) for side in (ours, theirs)
        )
        total = size + usual_size
        for feature, count in (hits + usual_hits).items():
            if count == total:
                continue
            usual_rate = usual_hits[feature] / usual_size
            gap = hits[feature] / size - usual_rate
            surplus = gap * size * usual_size / total
            variance = size * usual_size * count * (total - count) / total**2 / (total - 1)
            pooled[feature].append((at, gap, surplus, variance))
            strays = usual_rate if gap > 0 else 1 - usual_rate
            if len(inputs) == 1 or (strays < 0.35 and abs(gap) * size >= min(size, 2) - 1e-9):
                leads.append(
                    Lead((feature,), gap > 0, (at,), abs(gap), abs(surplus) / math.sqrt(variance))
                )
    for feature, rows in pooled.items():
        if len(rows) > 1:
            where, gaps, surpluses, variances = zip(*rows, strict=True)
            score = sum(surpluses) / math.sqrt(sum(variances))
            leads.append(Lead((feature,), score > 0, where, abs(fmean(gaps)), abs(score)))
    real = (x for x in leads if x.score > 1e-6 and (x.is_gain or x.feature.lost))
    return sorted(real, key=lambda x: (-round(x.score, 6), _order(x.feature), x.inputs))


def alternatives(
    leads: Sequence[Lead], sample: Sequence[Row], reference: Sequence[Row]
) -> Iterator[Lead]:
    """A manner shows in one of several phrases. Each is too rare to tell, but not all together."""
    inputs = tuple(by_input(sample))
    for is_gain, having, lacking in ((False, reference, sample), (True, sample, reference)):
        wide = (x.feature for x in leads if x.is_gain == is_gain and len(x.inputs) > 1)
        phrases: dict[frozenset[int], Feature] = {}
        for feature in wide:
            is_phrase = feature.gained == "gains" and any(map(str.isalnum, feature.term))
            if is_phrase and not any(feature in row.features for row in lacking):
                rows = frozenset(at for at, row in enumerate(having) if feature in row.features)
                phrases.setdefault(rows, feature)
        for _ in range(_MOST_MANNERS):
            chosen = _one_to_a_reply(list(phrases))
            features = tuple(phrases.pop(rows) for rows in chosen)
            covered = len(frozenset().union(*chosen)) / max(len(having), 1)
            if len(chosen) > 1 and covered >= policy.HALF:
                share = covered * len(having) / (len(having) + len(lacking))
                error = math.sqrt(share * (1 - share) * (1 / len(having) + 1 / len(lacking)))
                # Each phrase was picked for being absent, so the score is marked down for each.
                yield Lead(features, is_gain, inputs, covered, covered / error - 0.4 * len(chosen))


def _one_to_a_reply(options: Sequence[frozenset[int]]) -> list[frozenset[int]]:
    """The phrases of one manner take turns, while those of two meet in the same replies."""
    chosen, covered = list[frozenset[int]](), frozenset[int]()
    while options and len(chosen) < _MOST_ALTERNATIVES:
        gains = [len(rows - covered) - 3 * len(rows & covered) for rows in options]
        if max(gains) < 2:
            break
        chosen.append(options[gains.index(max(gains))])
        covered |= chosen[-1]
    return chosen


class Telling:
    """Long replies differ anyway. A single pair can tell only by a steady decision, by a dropped
    line's own words or echo, or by lying unusually far apart."""

    def __init__(self, evidence: Evidence, lines: Collection[int]) -> None:
        subject = self._subject = evidence.subject
        self.owners = defaultdict[str, list[int]](list)
        for position in lines:
            for term in own_terms(subject.lines[position]):
                self.owners[term].append(position)
        self._checks = evidence.observer.checks
        self._lines = frozenset(lines)
        shared = by_input(evidence.rows(WHOLE, subject.shared)).values()
        varying = Counter(chain.from_iterable(map(_varying, shared)))
        self._noisy = {x for x, count in varying.items() if 3 * count > len(shared) and count > 1}
        self._evidence = evidence
        self._common: dict[bool, set[Feature]] = {}

    def __call__(self, lead: Lead) -> bool:
        is_steady = lead.feature not in self._noisy or len(lead.inputs) > 1
        return (is_steady and (lead.feature.is_decision or lead.feature == FAR)) or bool(
            self.lines_of(lead)
        )

    def lines_of(self, lead: Lead) -> list[int]:
        """Those that state the lead's rule, or whose uncommon words it is about."""
        feature = lead.feature
        if feature.rule is not None:
            return sorted(self._checks[feature.rule].stated_by & self._lines)
        if feature.gained != "gains" or feature.term not in self.owners:
            return []
        if lead.is_gain and " " in feature.term:
            return []  # Without a line, replies have no reason to echo it.
        if len(lead.inputs) == 1:
            said = content_words(self._subject.inputs[lead.inputs[0]].text)
            if feature.term in said or feature in self._common_in(whole=lead.is_gain):
                return []
        return self.owners[feature.term]

    def lines_near(self, lead: Lead) -> list[int]:
        """Those that share the most rare words with a witness."""
        said = content_words(self._subject.inputs[lead.inputs[0]].text)
        owners = (self.owners.get(word, ()) for word in said if len(lead.inputs) == 1)
        rare = (lines for lines in owners if len(lines) <= 2 + _RARE * len(self._lines))
        counts = Counter(chain.from_iterable(rare))
        return [line for line, count in counts.items() if count == max(counts.values())]

    def _common_in(self, whole: bool) -> set[Feature]:
        """Among the whole prompt's replies, or among those that lack most of the lines."""
        if whole not in self._common:
            rows = [
                x
                for x in self._evidence.all_rows()
                if (
                    x.variant == WHOLE
                    if whole
                    else 2 * len(x.variant & self._lines) > len(self._lines)
                )
            ]
            groups = by_input(rows).values()
            counts = Counter(chain.from_iterable(group[-1].features for group in groups))
            self._common[whole] = {x for x, n in counts.items() if n > 1 + _COMMON * len(groups)}
        return self._common[whole]


def own_terms(line: Line) -> frozenset[str]:
    """Its echo and its words, but for those that it bans."""
    banned = content_words(" ".join(str(rule.value) for rule in line.rules if rule.is_ban))
    return content_words(line.wording) - banned | {line.wording}


def _varying(rows: Sequence[Row]) -> frozenset[Feature]:
    features = [row.features for row in rows]
    return frozenset.union(*features) - frozenset.intersection(*features)


def _order(feature: Feature) -> tuple[object, ...]:
    """What says most comes first. Sets have no order that lasts from one process to the next."""
    rule = -1 if feature.rule is None else feature.rule
    return (
        not feature.is_goal,
        not feature.is_decision,
        feature.term,
        feature.gained,
        feature.axis,
        rule,
    )
