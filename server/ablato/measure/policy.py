"""Every tuned number that a verdict depends on, with its reason, and the calls that follow."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ablato.prompt.settings import scenario_lists
from ablato.results import Method, SegmentResult

# Error rates
FALSE_DISCOVERY_RATE = 0.05
"""Of the effects that a run confirms, at most this share is expected to be chance."""
CONFIDENCE = 0.95
"""Of each end of an interval, which makes a 90% interval; and of a search before it stops."""
BOUND_CONFIDENCE = 0.99
"""A group has three looks to pass its bound, and so a working line three chances in a hundred."""
SUSPECTING_EVIDENCE = 5.0
"""Less is not worth a trial's calls. What is passed over still has to clear the bound."""

# Effect sizes, as shares of the replies
NEGLIGIBLE = 0.10
"""Under what one scenario of eight makes up. A feature that strays no more often is steady."""
NOTABLE = 0.20
"""One reply in five: the least that 30 to 60 replies can rule out. `high` starts here."""
HALF = 0.50
"""Where "most" begins: of the replies for `critical`, of the scenarios for a wide effect."""
NEARLY_ALL = 0.75
"""Of the scenarios, for `critical`."""
ODDS_RATIOS = (5.0, 30.0, 1000.0)
"""What a trial bets on in equal parts: a shift, a strong one, and all or nothing."""

# Effect sizes of features
LONGEST_LABEL = 4
"""Words. A longer reply is a sentence, which may be reworded and mean the same."""
LONGEST_VALUE = 40
"""Characters: room for an id or a date. A longer JSON string is prose."""
SHAPE_RATIO = 1.25
"""A reader does not notice a smaller change of length or layout."""
FAR_MARGIN = 0.10
"""Distance beyond two standard deviations of the controls: about one word in ten replaced."""
DROWNING_NOISE = 0.85
"""Replies this far apart by chance share too few words to show that none has changed."""

# Budgets
CLEARING_REPLIES = 30
"""With no change in 29 replies, its rate is under `NEGLIGIBLE`."""
LEAST_REPLIES = 3
"""For each scenario: three replies that agree are the least that chance does not explain."""
REFERENCE_REPLIES = 8
"""For each scenario, with those of other segments: enough to tell steady features from others."""
TRIAL_REPLIES = 5
"""At a trial's first look: five against five can reach `CONFIRMING_EVIDENCE`."""
LOOKS = 4
"""Each has twice the replies of the last. Four can confirm a `NOTABLE` effect."""
MOST_SUSPECTS = 6
"""For each trial. More would share out its evidence, and say the same in other words."""
FRUITLESS_SEARCHES = 2
"""One may be bad luck. After two, the group's effect has no cause in a few segments."""
ONE_BY_ONE_UP_TO = 32
"""Segments. Past this, removing them in groups takes half the calls or fewer."""
TWIN_ODDS = (0.5, 0.42, 0.07, 0.01)
"""That one, two, three or four segments must go before a group's effect shows."""

FEW_SCENARIOS = scenario_lists.FEW_SCENARIOS
"""Up to this, every segment meets every scenario. More are a pool."""
SHARED_SAMPLE = 6
"""Of a pool, for all segments: enough to tell a wide effect from a narrow one."""
AIMED_INPUTS = 5
"""By each way of aiming, for a segment that nothing has called for. Most hits are in the top 3."""

CONFIRMING_EVIDENCE = MOST_SUSPECTS / FALSE_DISCOVERY_RATE
"""A trial stops here. Chance gets this far at most once in so many trials."""

CLASSIC_ACTIVE_FROM = 0.30
"""As published, like the rest of that formula in `classic`."""
LABELLED_ROWS = 96
"""Of a pool, for its accuracy: the 90% interval is then within a tenth."""
TYPICAL_DRAFTS = 5
"""For a prompt that has no scenario."""
CALLS_TO_FIND = 4 * TRIAL_REPLIES
"""About what it takes to find one segment's effect on an input of its own."""

_SPARE_CALLS = 600
"""To find and confirm one weak effect."""


@dataclass(frozen=True)
class Design:
    """What the user chose to measure, and how hard."""

    method: Method = "controlled"
    thorough: bool = False
    focus: frozenset[int] | None = None
    """The segments to measure, if not all."""
    drafts: bool = False
    affordable: int | None = None
    """How many segments the caps can pay for, if not all."""
    known: Mapping[int, SegmentResult] = field(default_factory=dict, hash=False)
    """Verdicts of an earlier run, by their segments' present positions."""
    needs_no_check: bool = False
    """The edit cannot have changed any of them."""


@dataclass(frozen=True)
class Effort:
    """What each step buys, in rounds. A round is one reply for each scenario."""

    in_groups: bool
    controls: int
    screen: int
    glance: int
    clearing: int
    bound: float
    """A change in this share of the replies must be ruled out."""

    @property
    def looks(self) -> tuple[int, ...]:
        """Rounds in hand at each look at a group. A few more mostly settle a doubt."""
        return self.clearing, self.clearing + self.glance, 2 * (self.clearing + self.glance)

    @classmethod
    def of(cls, segments: int, scenarios: int, thorough: bool, is_pool: bool = False) -> "Effort":
        """`segments` counts those that are screened: none where two versions are compared."""
        scale = 2 if thorough else 1
        clearing = max(math.ceil(CLEARING_REPLIES / scenarios), LEAST_REPLIES)
        # About half of the segments do nothing, so their replies serve as controls.
        fewest = max(math.ceil(REFERENCE_REPLIES * LEAST_REPLIES / scenarios), LEAST_REPLIES)
        controls = max(REFERENCE_REPLIES - segments // 2, fewest) - 1
        return cls(
            # In a pool, most segments wait for an input of their own, and show nothing here.
            in_groups=segments > ONE_BY_ONE_UP_TO * scale * (HALF if is_pool else 1),
            controls=scale * controls,
            screen=scale * math.ceil(LEAST_REPLIES / scenarios),
            glance=math.ceil(clearing * HALF),
            clearing=scale * clearing,
            bound=NEGLIGIBLE if thorough else NOTABLE,
        )

    @classmethod
    def after_an_edit(cls, scenarios: int, thorough: bool) -> "Effort":
        """Few segments are screened, so the controls alone must match the replies that clear."""
        effort = cls.of(0, scenarios, thorough)
        return replace(effort, controls=effort.clearing - 1)


@dataclass(frozen=True)
class CallCount:
    expected: int
    ceiling: int
    """A run is stopped here, so the figure holds whatever the replies are."""
    drafting: int = 0
    """Of those expected, the share of drafts and inversion."""


def count_calls(
    design: Design, segments: int, scenarios: int, specific: int = 0, ways_to_aim: int = 1
) -> CallCount:
    """`specific` counts the segments that only some inputs call for."""
    if design.method == "classic":
        return CallCount((segments + 1) * scenarios, (segments + 1) * scenarios)
    is_pool = scenarios > FEW_SCENARIOS
    shared = SHARED_SAMPLE if is_pool else scenarios or TYPICAL_DRAFTS
    effort = Effort.of(segments, shared, design.thorough, is_pool)
    screens = LEAST_REPLIES * math.ceil(math.sqrt(segments)) if effort.in_groups else segments
    rounds = 1 + effort.controls + screens * effort.screen + effort.clearing
    # As in the benchmarks, where each screen leads to about one trial.
    expected = rounds * shared + (1 if is_pool else 2) * TRIAL_REPLIES * (screens + 2)
    if is_pool:
        expected += 2 * (TRIAL_REPLIES * segments + AIMED_INPUTS * ways_to_aim * specific)
    ceiling = 2 * (expected + (segments + 1) * shared) + _SPARE_CALLS
    if not design.drafts:
        return CallCount(expected, ceiling)
    # A pool reaches most specific segments, and written scenarios about one each.
    unreached = specific * NOTABLE if is_pool else max(specific - scenarios, specific * NOTABLE)
    drafting = min(round(unreached * CALLS_TO_FIND), expected)
    return CallCount(expected + drafting, 2 * ceiling, drafting)


def count_carrying_calls(new: int, working: int, scenarios: int) -> int:
    """Expected, for a run that starts from the last one."""
    is_pool = scenarios > FEW_SCENARIOS
    shared = SHARED_SAMPLE if is_pool else scenarios
    effort = Effort.after_an_edit(shared, thorough=False)
    rounds = 1 + effort.controls + new * effort.screen + effort.clearing
    return rounds * shared + LEAST_REPLIES * working + CALLS_TO_FIND * new * (1 + is_pool)


def count_accuracy_calls(segments: int, labelled: int) -> int:
    rows = min(labelled, LABELLED_ROWS)
    return 2 * rows + min(rows // 4 * (segments + 1), LEAST_REPLIES * LABELLED_ROWS)


def count_comparing_calls(scenarios: int, thorough: bool = False, suspects: int = 0) -> CallCount:
    """`suspects` is the number of segments that may have to be searched for a change's cause."""
    scenarios = SHARED_SAMPLE + FEW_SCENARIOS if scenarios > FEW_SCENARIOS else scenarios
    scenarios = scenarios or TYPICAL_DRAFTS
    effort = Effort.of(0, scenarios, thorough)
    expected = (2 + effort.controls + effort.clearing) * scenarios + 4 * TRIAL_REPLIES
    return CallCount(expected, 2 * expected + _SPARE_CALLS + 4 * TRIAL_REPLIES * suspects)
