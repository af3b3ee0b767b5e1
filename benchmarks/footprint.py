"""Wall time, calls in flight and memory of `ablato run`, against the simulated model."""

import random
from dataclasses import replace

from benchmarks.simulation.bots import prose
from benchmarks.simulation.runs import run_command, served
from benchmarks.simulation.world import Line
from benchmarks.verdicts import held_out_worlds

_SECONDS_A_CALL = 1.0


def _in_flight(size: int, concurrency: int) -> None:
    """Over the whole life of the process, start-up included."""
    for world in held_out_worlds(3, "sampled", size):
        with served(world) as (path, provider):
            provider.delay = _SECONDS_A_CALL
            run = run_command(path, f"--concurrency={concurrency}")
        in_flight = run.calls * _SECONDS_A_CALL / run.seconds
        print(
            f"{size} lines, {run.calls} calls: {in_flight:.1f} in flight on average, and a wall "
            f"time of {concurrency / in_flight:.2f}× calls ÷ {concurrency}",
            flush=True,
        )


def _memory() -> None:
    (world,) = held_out_worlds(1, "sampled", 120)
    filler = [line.text.rstrip(".") for line in world.lines if line.kind == "filler"]
    more = [
        Line(f"{text} {how}.", "filler")
        for how in ("a lot", "too", "anew", "more")
        for text in filler
    ]
    world = replace(world, lines=[*world.lines, *more][:500])
    for method in ("controlled", "classic"):
        with served(world, scenarios=20) as (path, provider):
            short = provider.answer

            def long(system, user, short=short):
                padding = prose(random.Random(system + user), len(user), 270)
                return " ".join([*padding, short(system, user)])

            provider.answer = long
            run = run_command(path, f"--method={method}", "--max-calls=20000", "--max-cost=1000")
        print(f"500 segments, 20 scenarios, 300 words a reply, {method}: {run.megabytes:.0f} MB")


if __name__ == "__main__":
    _in_flight(17, concurrency=8)
    _in_flight(120, concurrency=64)
    _memory()
