"""Holds verdicts against what was planted."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ablato.results import SegmentResult
from benchmarks.simulation.world import Kind, Line

_DELETABLE = ("ignored", "unused", "untested")
NEEDED = ("critical", "high", "low", "contextual", "harmful", "redundant")
_STEADY: tuple[Kind, ...] = ("global", "contextual", "harmful", "twin", "steady", "format")
_INERT: tuple[Kind, ...] = ("filler", "disobeyed", "default", "unreached")

STEADY_MISSED = "Working lines called ignored or untested"
SUBTLE_MISSED = "Subtle lines called ignored or untested"
FILLER_IGNORED = "Filler called ignored"
INERT_WORKING = "Inert lines called working"
_FIGURES: dict[str, tuple[tuple[Kind, ...], tuple[str, ...]]] = {
    STEADY_MISSED: (_STEADY, _DELETABLE),
    SUBTLE_MISSED: (("subtle",), _DELETABLE),
    FILLER_IGNORED: (("filler",), ("ignored",)),
    INERT_WORKING: (_INERT, NEEDED),
    "Hard lines called working": (("steady", "subtle"), NEEDED),
    "Format lines called high or critical": (("format",), ("critical", "high")),
    "Global lines given their own verdict": (("global",), ("critical", "high", "low")),
    "Contextual lines given their own verdict": (("contextual",), ("contextual",)),
    "Harmful lines given their own verdict": (("harmful",), ("harmful",)),
    "Twins given their own verdict": (("twin",), ("redundant",)),
    "Unreached lines called untested": (("unreached",), ("untested",)),
}


@dataclass
class Score:
    results: list[tuple[Line, SegmentResult]] = field(default_factory=list)
    call_ratios: list[float] = field(default_factory=list)
    """For each run, its calls over those of `classic`."""

    def add(self, lines: list[Line], results: Iterable[SegmentResult], calls: int) -> None:
        results = list(results)
        self.results += zip(lines, results, strict=True)
        scenarios = max(len(each.scenarios) for each in results)
        self.call_ratios.append(calls / ((len(lines) + 1) * scenarios))

    def figures(self) -> dict[str, tuple[int, int]]:
        """Each as so many lines of so many."""
        answers = {
            name: [
                result.verdict in verdicts for line, result in self.results if line.kind in kinds
            ]
            for name, (kinds, verdicts) in _FIGURES.items()
        }
        intervals = [(line, *x.interval) for line, x in self.results if x.interval]
        answers["Intervals that hold a working line's true impact"] = [
            low <= line.impact <= high for line, low, high in intervals if line.impact
        ]
        answers["Intervals that hold zero, for inert lines"] = [
            low == 0 for line, low, _ in intervals if line.kind in _INERT
        ]
        answers["Intervals of zero width"] = [low == high for _, low, high in intervals]
        return {name: (sum(each), len(each)) for name, each in answers.items()}


def print_table(columns: dict[str, Score]) -> None:
    print(f"\n| Figure | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    figures = [score.figures() for score in columns.values()]
    for name in figures[0]:
        counts = [each[name] for each in figures]
        if any(total for _, total in counts):
            cells = (f"{hits / n:.1%} ({hits}/{n})" if n else "" for hits, n in counts)
            print(f"| {name} | {' | '.join(cells)} |")
    ratios = (score.call_ratios for score in columns.values())
    cells = (f"{sum(each) / len(each):.2f}× ({max(each):.2f}×)" for each in ratios)
    print(f"| Calls against classic, mean (most) | {' | '.join(cells)} |", flush=True)
