"""Which e-values to believe, and intervals for shares."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaincinv  # scipy.stats takes a second to import

from ablato.measure import policy

Floats = NDArray[np.float64]


def discoveries(evidence: Sequence[float]) -> list[bool]:
    """e-BH, which keeps the false-discovery rate under any dependence (Wang and Ramdas, 2022)."""
    needed = len(evidence) / policy.FALSE_DISCOVERY_RATE
    ranked = enumerate(sorted(evidence, reverse=True), 1)
    least = min((each for rank, each in ranked if rank * each >= needed), default=math.inf)
    return [each >= least for each in evidence]


def highest_rate(rate: float, size: float, confidence: float = policy.CONFIDENCE) -> float:
    """The upper end of the exact (Clopper-Pearson) interval of a rate in so many trials."""
    if rate >= 1 or not size:
        return 1.0
    return float(betaincinv(rate * size + 1, (1 - rate) * size, confidence))


def lowest_rate(rate: float, size: float, confidence: float = policy.CONFIDENCE) -> float:
    return 1 - highest_rate(1 - rate, size, confidence)


def risk_difference(
    rate: float, size: float, usual: float, usual_size: float, confidence: float = policy.CONFIDENCE
) -> tuple[float, float, float]:
    """A rate's rise over the usual one, and the ends of its interval, by Newcombe's rule."""
    rise = max(rate - usual, 0.0)
    below = (
        rate - lowest_rate(rate, size, confidence),
        highest_rate(usual, usual_size, confidence) - usual,
    )
    above = (
        highest_rate(rate, size, confidence) - rate,
        usual - lowest_rate(usual, usual_size, confidence),
    )
    return rise, max(rise - math.hypot(*below), 0.0), min(rise + math.hypot(*above), 1.0)


def change_interval(gain: float, loss: float, size: float) -> tuple[float, float]:
    """Of `gain - loss`, which are shares of `size` paired replies."""

    def room(rising: float, falling: float) -> float:
        return math.hypot(highest_rate(rising, size) - rising, falling - lowest_rate(falling, size))

    return max(gain - loss - room(loss, gain), -1.0), min(gain - loss + room(gain, loss), 1.0)
