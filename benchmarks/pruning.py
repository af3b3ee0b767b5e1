"""What pruning cuts and what it loses, on the simulated model's held-out worlds."""

from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from statistics import fmean
from typing import get_args

from ablato.app.planning.options import RunOptions
from benchmarks.measuring import measure_file, prune_file
from benchmarks.simulation.runs import served
from benchmarks.simulation.world import WORKING, Mode, World
from benchmarks.verdicts import held_out_worlds

_PLANS = ((17, 6), (120, 2))


def _prune(world: World) -> tuple[str, int]:
    """The shorter text, and the calls that verifying it took."""
    with served(world) as (path, _):
        measure_file(path, RunOptions())
        pruning = prune_file(path)
    return pruning.texts[None], pruning.usage.calls.made


def outcomes(world: World, text: str) -> dict[str, list[bool]]:
    """A twin is lost only when the other goes too."""
    left = [line for line in world.lines if line.text in text.splitlines()]
    effects = {line.effect for line in left}

    def cut(*kinds: str) -> list[bool]:
        return [line not in left for line in world.lines if line.kind in kinds]

    return {
        "Plain filler cut": cut("filler"),
        "Runs that leave exactly one twin": [cut("twin").count(False) == 1],
        "Working lines lost": [x.effect not in effects for x in world.lines if x.kind in WORKING],
        "Unreached facts and bans cut": cut("unreached"),
        "Harmful, disobeyed and default lines cut": cut("harmful", "disobeyed", "default"),
    }


def main() -> None:
    with ProcessPoolExecutor() as pool:
        for size, count in _PLANS:
            rows: dict[str, list[str]] = defaultdict(list)
            for mode in get_args(Mode):
                worlds = held_out_worlds(count, mode, size)
                texts, calls = zip(*pool.map(_prune, worlds), strict=True)
                found = list(map(outcomes, worlds, texts))
                for name in found[0]:
                    answers = [answer for each in found for answer in each[name]]
                    rows[name].append(f"{fmean(answers):.1%} ({sum(answers)}/{len(answers)})")
                rows["Calls to verify, mean"].append(f"{fmean(calls):.0f}")
            print(f"\nSimulated: {count} worlds of {size} lines and 8 scenarios in each mode.")
            print(f"\n| Figure | {' | '.join(get_args(Mode))} |\n|---|--:|--:|")
            for name, cells in rows.items():
                print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
