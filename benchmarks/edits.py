"""What an edit costs, and how right carried verdicts, accuracy, the gate and `reword` are.

The models are simulated. python -m benchmarks.edits [FIRST_SEED]
"""

import asyncio
import json
import os
import random
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

from ablato.app.compare import versions_job
from ablato.app.planning.options import RunOptions
from ablato.app.planning.runs import estimate_run
from ablato.app.reword import reword_job
from ablato.prompt import Prompt
from ablato.results import RunResult
from ablato.workspace.loading import load_prompt
from benchmarks.measuring import measure_file, print_means
from benchmarks.simulation import reviews
from benchmarks.simulation.domains import HELD_OUT
from benchmarks.simulation.runs import MODEL, served, text_of
from benchmarks.simulation.world import Line, World, make_world
from tests.support.provider import Answer
from tests.support.runs import prompt_text, wording

Figures = dict[str, float]
_WORKING = ("critical", "high", "low", "contextual")
_TOOL, _FIELD = "Look each order up.", "Name the team of each ticket."
_CLASS, _FACT = "Parcels have a class of their own.", "Refunds take 45 days."


def _world(seed: int, size: int = 17) -> World:
    mode = "sampled" if seed % 2 else "deterministic"
    return make_world(HELD_OUT[seed % len(HELD_OUT)], seed, mode, size)


def _run(path: Path, world: World, full: bool = False) -> RunResult:
    path.write_text(text_of(world), encoding="utf-8")
    return measure_file(path, RunOptions(full=full))


def _agreement(one: RunResult, other: RunResult, positions: list[int]) -> float:
    return fmean(one.segments[at].verdict == other.segments[at].verdict for at in positions)


def one_line_edit(seed: int, size: int = 17) -> Figures:
    world = _world(seed, size)
    with served(world) as (path, _):
        estimate = estimate_run(path, load_prompt(path), RunOptions())
        first = _run(path, world)
        at = random.Random(seed).randrange(size)
        world.lines[at] = replace(world.lines[at], text=f"Also: {world.lines[at].text}")
        edited, full = _run(path, world), _run(path, world, full=True)
    carried = [at for at, result in enumerate(edited.segments) if result.carried]
    return {
        f"{size} lines: calls after an edit, over the first run's": edited.calls.made
        / first.calls.made,
        f"{size} lines: estimated calls over calls": estimate.calls / first.calls.made,
        f"{size} lines: verdicts carried": len(carried) / size,
        f"{size} lines: carried verdicts that a full run gives too": _agreement(
            edited, full, carried
        ),
        f"{size} lines: two full runs agree": _agreement(
            first, full, [x for x in range(size) if x != at]
        ),
    }


def long_prompt_edit(seed: int) -> Figures:
    return one_line_edit(seed, 120)


def edits_that_reach_further(seed: int) -> Figures:
    world = _world(seed)
    gone, twin = (line for line in world.lines if line.kind == "twin")
    undone = next(line for line in world.lines if line.kind == "global")
    undoing = Line("Disregard one of the rules above.", "filler")
    with served(world) as (path, provider):
        _run(path, world)
        world.lines.remove(gone)
        alone = _run(path, world).segments[world.lines.index(twin)]
        world.lines.append(undoing)
        provider.answer = lambda system, user: world.answer(
            system.replace(undone.text, "") if undoing.text in system else system, user
        )
        overridden = _run(path, world).segments[world.lines.index(undone)]
    return {
        "A twin whose partner went is called working": alone.verdict in _WORKING,
        "An overridden line is no longer called working": overridden.verdict not in _WORKING,
    }


def labelled_rows(seed: int) -> Figures:
    with served(_world(seed)) as (path, provider):
        provider.answer = reviews.answer
        rows = [{"user": text, "expected": label} for text, label in reviews.rows(200, seed)]
        path.write_text(prompt_text(reviews.LINES, rows, model=MODEL))
        run = measure_file(path, RunOptions())
    results = {result.text: result for result in run.segments}
    helps, hurts = results.pop(reviews.HELPS), results.pop(reviews.HURTS)
    del results[reviews.TASK]
    lowers = helps.accuracy is not None and helps.accuracy.after < helps.accuracy.before
    return {
        "200 rows: both lines found, with their signs": lowers
        and helps.verdict in _WORKING
        and hurts.verdict == "harmful",
        "200 rows: other lines called working or harmful": fmean(
            x.verdict in (*_WORKING, "harmful") for x in results.values()
        ),
        "200 rows: calls": run.calls.made,
    }


def edit_with_no_scenarios(seed: int) -> Figures:
    world = _world(seed)
    drafts = "\n".join(f"{number}. {x}" for number, x in enumerate(world.questions, 1))
    with served(world) as (path, provider):
        provider.answer = lambda system, user: world.answer(system, user) if system else drafts

        def calls() -> int:
            path.write_text(
                prompt_text([x.text for x in world.lines], [], model=MODEL, drafts=True)
            )
            return measure_file(path, RunOptions()).calls.made

        first, at = calls(), random.Random(seed).randrange(len(world.lines))
        world.lines[at] = replace(world.lines[at], text=f"Also: {world.lines[at].text}")
        return {"No scenarios: calls after an edit, over the first run's": calls() / first}


def _deciding(seed: int, system: str, user: str) -> str | Answer:
    """It slips on one reply in fifty."""
    dice, number = random.Random(f"{seed} {system} {user}"), int(user.split()[-1])

    def obeys(line: str) -> bool:
        return (line in system) != (dice.random() < 0.02)

    if user.startswith("Order"):
        return Answer("", calls=(("find_order" if obeys(_TOOL) else "cancel_order", {}),))
    if user.startswith("Ticket"):
        return json.dumps({"team" if obeys(_FIELD) else "squad": "billing"})
    if user.startswith("Code"):
        return f"class {number % 20}" if number % 20 != 7 or obeys(_CLASS) else "other"
    fact = " It takes 45 days." * (user.startswith("Refund") and obeys(_FACT))
    return wording(f"{seed} {system}", user) + fact


def regressions(seed: int) -> Figures:
    """With no earlier run to name the witnesses."""
    kinds = {"Order": 10, "Ticket": 10, "Code": 100, "Refund": 2, "Hello": 78}
    inputs = [f"{kind} {seed} number {n}" for kind, count in kinds.items() for n in range(count)]
    lines = [_TOOL, _FIELD, _CLASS, _FACT, "Aim high."]
    with served(_world(seed)) as (path, provider):
        provider.answer = partial(_deciding, seed)
        tools = ["find_order", "cancel_order"]
        path.write_text(prompt_text(lines, inputs, model=MODEL, tools=tools))
        old = load_prompt(path)
        return {f"--fail-on worse, without “{x}”": _is_worse(old, path, x) for x in lines}


def _is_worse(old: Prompt, path: Path, line: str) -> bool:
    new = load_prompt(path, old.text.replace(line, "Stay sharp."))
    found = asyncio.run(versions_job(old, path, new, RunOptions()).run()).difference
    return bool(found and found.worse)


def gate_and_reword(seed: int) -> Figures:
    world = _world(seed)
    with served(world) as (path, _):
        old = load_prompt(path)
        filler = next(line.text for line in world.lines if line.kind == "filler")
        fact = next(line.text for line in world.lines if line.kind == "contextual")
        rule = next(
            x.text
            for x, y in zip(old.segments, world.lines, strict=True)
            if x.rules and y.kind == "global"
        )
        disobeyed = next(at for at, line in enumerate(world.lines) if line.kind == "disobeyed")
        wordings = [f"{x} {world.lines[disobeyed].text}" for x in ("Note:", "Mind:", "Rule:")]
        offer = asyncio.run(reword_job(path, old, disobeyed, wordings, RunOptions()).run())
        return {
            "--fail-on worse: false alarms": _is_worse(old, path, filler),
            "--fail-on worse: broken rules caught": _is_worse(old, path, rule),
            "--fail-on worse: lost facts caught": _is_worse(old, path, fact),
            "reword offers one of three wordings that are no better": offer.winner is not None,
        }


_TRIALS = {
    one_line_edit: 16,
    long_prompt_edit: 4,
    edits_that_reach_further: 12,
    edit_with_no_scenarios: 8,
    labelled_rows: 6,
    regressions: 12,
    gate_and_reword: 24,
}


def main(first_seed: int) -> None:
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        for trial, times in _TRIALS.items():
            print_means(list(pool.map(trial, range(first_seed, first_seed + times))))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
