"""Finds the lines that a team's own tests depend on, in few runs, though tests fail by chance.

Each run cuts many lines. A test is taken to fail nearly always when a line that it needs is cut,
and otherwise at a rate of its own. The likeliest set of such lines is weighed against its
neighbours, and the next run is chosen so that each test is about as likely to fail as to pass.
"""

import math
import random
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ablato.measure.subject import WHOLE, OutOfRepliesError, Variant
from ablato.results import Change, ScenarioEffect, SegmentResult

Outcomes = Mapping[str, bool]
"""Whether each test passed. One that did not run is missing."""
Run = Callable[[Variant], Awaitable[Outcomes]]
"""Raises OutOfRepliesError where no more can be made."""

MOST_RUNS = 40
_CAUSES_A_TEST = 0.5
"""Expected beforehand."""
_FAILS_WITHOUT, _FAILS_BY_CHANCE = (6.0, 0.5), (0.7, 6.0)
"""Beta priors, as failures and passes."""
_SURE, _DOUBTFUL, _SETTLED = 0.998, 0.1, 0.01
_CLEARING_RUNS = 3
"""A line must be cut in so many runs that a test passes before that test is said to miss it."""
_RISK_A_RUN = 0.7


@dataclass
class _Test:
    """Sets of runs are bits."""

    failed: int = 0
    passed: int = 0
    chances: list[float] = field(default_factory=list)
    """That it needs each line."""


@dataclass
class _Trials:
    cuts: list[int]
    """For each line, the runs without it."""
    tests: dict[str, _Test] = field(default_factory=dict)
    runs: int = 0

    def add(self, variant: Variant, outcomes: Outcomes) -> None:
        bit, self.runs = 1 << self.runs, self.runs + 1
        for line in variant:
            self.cuts[line] |= bit
        for name, has_passed in outcomes.items():
            test = self.tests.setdefault(name, _Test())
            test.passed |= bit * has_passed
            test.failed |= bit * (not has_passed)
        known: dict[tuple[int, int], list[float]] = {}  # Most tests of a large suite never fail.
        for test in self.tests.values():
            key = test.failed, test.passed
            test.chances = known[key] = known.get(key) or _chances(test, self.cuts)

    def needing(self, line: int) -> list[str]:
        """A test must also have passed again with the line back, or it may simply have broken."""
        cut = self.cuts[line]
        return [
            name
            for name, test in self.tests.items()
            if test.chances[line] >= _SURE
            and (test.passed & ~cut).bit_length()
            > ((first := test.failed & cut) & -first).bit_length()
        ]

    def is_cleared(self, line: int, doubt: float) -> bool:
        return all(
            test.chances[line] < doubt
            and (test.passed & self.cuts[line]).bit_count() >= _CLEARING_RUNS
            for test in self.tests.values()
        )


async def measure_by_tests(
    run: Run, unedited: Sequence[Outcomes], lines: int, focus: Variant | None
) -> list[SegmentResult]:
    """`unedited` are the runs so far. The results have no text and no place."""
    trials, dice = _Trials([0] * lines), random.Random(lines)
    for outcomes in unedited:
        trials.add(WHOLE, outcomes)
    known = set(trials.tests)
    while trials.runs < MOST_RUNS:
        unknown = [x for x in sorted(focus or range(lines)) if not trials.needing(x)]
        if all(trials.is_cleared(line, _SETTLED) for line in unknown):
            break
        variant = _next_variant(trials, unknown, dice)
        try:
            trials.add(variant, {x: y for x, y in (await run(variant)).items() if x in known})
        except OutOfRepliesError:
            break
    return [_result(trials, line) for line in range(lines)]


def _next_variant(trials: _Trials, unknown: list[int], dice: random.Random) -> Variant:
    """Suspects first, then the lines that were cut least. At most about half of the prompt goes."""
    tests = list({id(test.chances): test.chances for test in trials.tests.values()}.values())
    suspicion = {line: max(chances[line] for chances in tests) for line in unknown}

    def urgency(line: int) -> float:
        doubts = sum(not trials.is_cleared(line, doubt) for doubt in (_SETTLED, _DOUBTFUL))
        return dice.random() * (1 + 3 * suspicion[line] + doubts**2)

    # Where every test keeps failing, more lines are needed than the chances know of yet.
    last_pass = max(test.passed.bit_length() for test in trials.tests.values())
    room = max(len(trials.cuts) // 2 ** (1 + (trials.runs - last_pass) // 2), 1)
    risks, cut = [0.0] * len(tests), set[int]()
    for line in sorted(unknown, key=urgency, reverse=True):
        more = [risk + chances[line] for risk, chances in zip(risks, tests, strict=True)]
        fits = all(
            new <= _RISK_A_RUN or old < _DOUBTFUL * 2 or new - old < _SETTLED / 10
            for old, new in zip(risks, more, strict=True)
        )
        if fits and len(cut) < room and dice.random() < 0.85:
            risks = more
            cut.add(line)
    return frozenset(cut)


def _chances(test: _Test, cuts: list[int]) -> list[float]:
    cost = math.log(_CAUSES_A_TEST / max(len(cuts), 2))

    def score(causes: frozenset[int]) -> float:
        lacking = 0
        for line in causes:
            lacking |= cuts[line]
        return (
            cost * len(causes)
            + _evidence(test.failed & lacking, test.passed & lacking, _FAILS_WITHOUT)
            + _evidence(test.failed & ~lacking, test.passed & ~lacking, _FAILS_BY_CHANCE)
        )

    best = frozenset[int]()
    while True:
        scores = {causes: score(causes) for causes in _neighbours(best, len(cuts))}
        if scores[top := max(scores, key=scores.__getitem__)] <= scores[best]:
            break
        best = top
    # Each line that could be added is a question of its own, not a rival of the others.
    odds = {causes: math.exp(value - scores[best]) for causes, value in scores.items()}
    chances = [(x := odds.get(best | {line}, 0.0)) / (1 + x) for line in range(len(cuts))]
    for cause in best:
        rivals = {x: odds[best - {cause} | {x}] for x in range(len(cuts)) if x not in best}
        total = 1 + odds[best - {cause}] + sum(rivals.values())
        chances[cause] = 1 / total
        for line, weight in rivals.items():
            chances[line] = min(chances[line] + weight / total, 1 / 2)
    return chances


def _neighbours(causes: frozenset[int], lines: int) -> Iterator[frozenset[int]]:
    """Itself, and with one line more, less or exchanged."""
    for kept in (causes, *(causes - {line} for line in causes)):
        yield kept
        yield from (kept | {line} for line in range(lines))


def _evidence(failed: int, passed: int, prior: tuple[float, float]) -> float:
    def log_beta(a: float, b: float) -> float:
        return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)

    return log_beta(prior[0] + failed.bit_count(), prior[1] + passed.bit_count()) - log_beta(*prior)


def _result(trials: _Trials, line: int) -> SegmentResult:
    cut = trials.cuts[line]
    if not (names := trials.needing(line)):
        if trials.is_cleared(line, _DOUBTFUL):
            return SegmentResult("", 0, 0, "untested", "no-test", replies=cut.bit_count())
        return SegmentResult("", 0, 0, "inconclusive", "flaky")
    counts = {
        name: ((test.failed & cut).bit_count(), ((test.failed | test.passed) & cut).bit_count())
        for name in names
        for test in [trials.tests[name]]
    }
    effects = tuple(
        ScenarioEffect(x, fails / runs, True, {}) for x, (fails, runs) in counts.items()
    )
    fails, runs = counts[names[0]]
    return SegmentResult(
        *("", 0, 0, "critical"),
        impact=fails / runs,
        scenarios=effects,
        changes=(Change("fails", tuple(names)),),
        replies=runs,
    )
