"""Fails if false verdicts rise, on seeded simulated worlds. `make bench` has the full figures."""

import asyncio
import random

import pytest

from benchmarks.scoring import FILLER_IGNORED, INERT_WORKING, STEADY_MISSED, SUBTLE_MISSED, Score
from benchmarks.simulation.bots import TROUBLES, make_bot
from benchmarks.simulation.domains import TUNING
from benchmarks.simulation.runs import text_of
from benchmarks.simulation.world import make_world
from tests.support.runs import measure_text, prompt_text, wording

SCENARIOS = [f"Question {letter}?" for letter in "abcdef"]
LINES = ["Be good.", "Do your best."]


def score_of(worlds, **options):
    score = Score()
    for world in worlds:
        calls = []

        def answer(system, user, world=world, calls=calls):
            calls.append(user)
            return world.answer(system, user)

        measurement = asyncio.run(measure_text(text_of(world), answer, **options))
        score.add(world.lines, measurement.segments, len(calls))
    return score


def worlds(count, size):
    return [make_world(TUNING[seed % 2], seed, "deterministic", size) for seed in range(count)]


def bots(kind, count):
    troubles = [each for each in TROUBLES.values() if each.kind == kind] * count
    return [make_bot(x, TUNING[seed % 2], seed, "sampled") for seed, x in enumerate(troubles)]


def shares(score):
    return {name: hits / total for name, (hits, total) in score.figures().items() if total}


@pytest.mark.parametrize(("count", "size", "most_calls"), [(8, 17, 3), (2, 120, 1)])
def test_verdicts_meet_their_targets(count, size, most_calls):
    score = score_of(worlds(count, size))
    figures = shares(score)
    assert figures.pop(STEADY_MISSED) <= 0.03
    assert figures.pop(INERT_WORKING) <= 0.02
    assert figures.pop(FILLER_IGNORED) >= 0.85
    assert figures.pop("Intervals of zero width") == 0
    assert min(figures.values()) >= 0.75, figures
    assert sum(score.call_ratios) / count <= most_calls


@pytest.mark.parametrize(
    ("kind", "count", "missed", "most"),
    [("steady", 5, STEADY_MISSED, 0.03), ("subtle", 5, SUBTLE_MISSED, 0.10)],
)
def test_lines_that_change_little_are_not_called_ignored(kind, count, missed, most):
    figures = shares(score_of(bots(kind, count)))
    assert figures[missed] <= most
    assert figures[FILLER_IGNORED] >= 0.85
    assert figures[INERT_WORKING] <= 0.02


def test_the_worlds_are_hard_enough_to_mislead_the_classic_method():
    assert shares(score_of(worlds(4, 17), method="classic"))[FILLER_IGNORED] < 0.5


async def test_a_thorough_run_buys_narrower_intervals():
    text = prompt_text(LINES, SCENARIOS)

    async def width(thorough):
        result = (await measure_text(text, wording, thorough=thorough)).segments[0]
        return result.interval[1] - result.impact

    assert await width(thorough=True) < await width(thorough=False)


async def test_a_line_cleared_with_its_group_says_so():
    lines = [f"Value {'very ' * count}good work." for count in range(40)]
    result = (await measure_text(prompt_text(lines, SCENARIOS), wording)).segments[0]
    assert (result.verdict, result.group_size, result.raw_impact) == ("ignored", 40, None)


async def test_one_scenario_is_a_stated_limit():
    measurement = await measure_text(prompt_text(LINES, SCENARIOS[:1]), wording)
    assert "only 1 scenario" in measurement.notes[0]


async def test_identical_replies_are_a_stated_limit():
    measurement = await measure_text(prompt_text(LINES, SCENARIOS), lambda *_: "Hello.")
    assert "identical" in measurement.notes[0]


async def test_noise_that_drowns_everything_is_inconclusive():
    def babble(system, user):
        return " ".join(map(str, random.Random(system + user).sample(range(10_000), 20)))

    measurement = await measure_text(prompt_text(LINES, SCENARIOS), babble)
    assert {(each.verdict, each.reason) for each in measurement.segments} == {
        ("inconclusive", "noise")
    }
    assert "share almost no words" in measurement.notes[0]


async def test_the_order_in_which_replies_arrive_changes_nothing():
    world = make_world(TUNING[0], 3, "deterministic")
    text = text_of(world)
    in_order = await measure_text(text, world.answer)
    assert await measure_text(text, world.answer, shuffle=random.Random(1)) == in_order
