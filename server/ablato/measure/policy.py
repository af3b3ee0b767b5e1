"""The tuned numbers that several steps share, each with its reason, and what the user chose."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from ablato.results import Drafted, Method, SegmentResult, Sign

# Error rates
FALSE_DISCOVERY_RATE = 0.05
"""Of the lines that a run finds to work, at most this share is expected to be chance."""
FALSE_ALARM_RATE = 0.005
"""For each sweep of a comparison, which has no blame after it to weed out chance."""
CONFIDENCE = 0.95
"""Of each end of an interval, which makes a 90% interval."""
BOUND_CONFIDENCE = 0.99
"""A bound gets several looks, and a working line a chance to slip through at each."""

# Effect sizes, as shares of the replies
NEGLIGIBLE = 0.10
"""Under what one scenario of eight makes up."""
NOTABLE = 0.20
"""One reply in five: the least that 30 to 60 replies can rule out. `high` starts here."""
HALF = 0.50
"""Where "most" begins: of the replies for `critical`, of the scenarios for a wide effect."""
NEARLY_ALL = 0.75
"""Of the scenarios, for `critical`."""

# Effect sizes of features
LONGEST_LABEL = 4
"""Words. A longer reply is a sentence, which may be reworded and mean the same."""
LONGEST_VALUE = 40
"""Characters: room for an id or a date. A longer JSON string is prose."""
SHAPE_RATIO = 1.25
"""A reader does not notice a smaller change of length or layout."""
FAR_MARGIN = 0.10
"""Distance beyond two standard deviations of the noise: about one word in ten replaced."""
DROWNING_NOISE = 0.85
"""Replies this far apart by chance share too few words to show that none has changed."""
CLASSIC_ACTIVE_FROM = 0.30
"""As published, like the rest of that formula in `classic`."""

# Inputs
SHARED_SAMPLE = 6
"""Of a pool: enough to tell a wide effect from a narrow one."""
TYPICAL_DRAFTS = 5
"""For a prompt that has no scenario."""
DRAFTED_WORDINGS = 3
"""For `reword`."""
RANDOM_INPUTS = 300
"""Of a pool, for a run. No change on so many bounds a line's reach at 1%."""
LEAST_RANDOM_INPUTS = 100
"""For `unused`, and for a comparison: 3%."""

_CLEARING_REPLIES = 30
"""With no change in 29 replies, its rate is under `NEGLIGIBLE`."""
_LEAST_ROUNDS = 3
"""Three replies that agree are the least that chance does not explain."""


@dataclass(frozen=True)
class Design:
    """What the user chose to measure, and how hard."""

    method: Method = "controlled"
    thorough: bool = False
    focus: frozenset[int] | None = None
    """The lines to measure, if not all."""
    drafts: bool = False
    known: Mapping[int, SegmentResult] = field(default_factory=dict, hash=False)
    """Results of an earlier run, by their lines' present positions."""
    lost_signs: tuple[Sign, ...] = ()
    """Those of its needed lines that are no longer known. A new line may have taken one over."""
    drafted: tuple[Drafted, ...] = field(default=(), hash=False)
    witnesses: tuple[str, ...] = ()
    """The names of the inputs that showed a line's effect in an earlier run."""

    @property
    def scale(self) -> int:
        return 2 if self.thorough else 1

    @property
    def bound(self) -> float:
        """A change in this share of the replies must be ruled out."""
        return NOTABLE / self.scale

    def rounds(self, inputs: int) -> int:
        """Replies to each shared input that it takes to clear a variant."""
        replies = _CLEARING_REPLIES * (0.8 if self.known else 1)
        return self.scale * max(math.ceil(replies / max(inputs, 1)), _LEAST_ROUNDS)
