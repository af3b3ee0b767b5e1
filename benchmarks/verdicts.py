"""How often verdicts are right on the simulated model, on seeds and domains not tuned on."""

from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from typing import get_args

from ablato.app.planning.options import RunOptions
from ablato.results import RunResult
from benchmarks.measuring import measure_file
from benchmarks.scoring import Score, print_table
from benchmarks.simulation.bots import TROUBLES, Bot, make_bot
from benchmarks.simulation.domains import HELD_OUT
from benchmarks.simulation.runs import Simulated, served
from benchmarks.simulation.world import Kind, Mode, World, make_world

FIRST_SEED = 1000
_MODES: tuple[Mode, ...] = get_args(Mode)
_BOTS = 12
"""For each trouble."""
_PLANS = {
    "17 lines": (17, 18, RunOptions()),
    "120 lines": (120, 6, RunOptions()),
    "17, classic": (17, 3, RunOptions(method="classic")),
}
"""Lines, worlds in each mode, and how they are measured."""


def held_out_worlds(count: int, mode: Mode, size: int) -> list[World]:
    seeds = range(FIRST_SEED, FIRST_SEED + count)
    return [make_world(HELD_OUT[seed % len(HELD_OUT)], seed, mode, size) for seed in seeds]


def _held_out_bots(kind: Kind) -> list[Bot]:
    troubles = [each for each in TROUBLES.values() if each.kind == kind]
    return [
        make_bot(trouble, HELD_OUT[seed % len(HELD_OUT)], seed, _MODES[seed // 4 % 2])
        for place, trouble in enumerate(troubles)
        for seed in range(FIRST_SEED + place * _BOTS, FIRST_SEED + (place + 1) * _BOTS)
    ]


def _measure(world: Simulated, options: RunOptions) -> RunResult:
    with served(world) as (path, _):
        return measure_file(path, options)


def score_of(worlds: Sequence[Simulated], options: RunOptions) -> Score:
    score = Score()
    with ProcessPoolExecutor() as pool:
        for world, run in zip(worlds, pool.map(_measure, worlds, repeat(options)), strict=True):
            score.add(world.lines, run.segments, run.calls.made)
    return score


def main() -> None:
    worlds = {
        name: score_of([x for mode in _MODES for x in held_out_worlds(count, mode, size)], options)
        for name, (size, count, options) in _PLANS.items()
    }
    print_table(worlds)
    print_table({x: score_of(_held_out_bots(x), RunOptions()) for x in ("steady", "subtle")})


if __name__ == "__main__":
    main()
