"""The coins: a line that does nothing wins nothing on average, whatever the replies do."""

import random
from statistics import fmean

import numpy as np
import pytest

from ablato.chat import Reply
from ablato.measure.blame import Toss, _winnings
from ablato.measure.evidence import Row
from ablato.measure.features.feature import Feature
from ablato.measure.leads import Lead
from tests.support.runs import measure_text, prompt_text, wording

SHOWN = Feature("word", "semantic")


@pytest.mark.parametrize("chance", [0.35, 0.5, 0.85])
@pytest.mark.parametrize("shows", [(False,), (True,), (True, False, True)])
def test_each_bet_on_a_coin_is_fair(chance, shows):
    rows = tuple(
        Row(frozenset(), at, 1, Reply(""), frozenset([SHOWN] * is_shown), 0.0)
        for at, is_shown in enumerate(shows)
    )
    lead = Lead((SHOWN,), True, tuple(range(len(shows))))

    def won(dropped):
        toss = Toss(np.array([chance]), frozenset({0}), frozenset(dropped), rows)
        return np.exp(_winnings([lead], [lead], [toss], 1))

    assert chance * won([0]) + (1 - chance) * won([]) == pytest.approx(1)


async def test_a_habit_that_a_whole_prompt_shares_is_no_effect():
    async def has_false_effect(seed):
        def answer(system, user):
            habit = random.Random(f"{seed} {system}").choice(["Sure.", "Well then.", "Right away."])
            return f"{habit} {wording(system, user)}"

        lines = ["Be good.", "Do your best.", "Aim high.", "Stay focused.", "Think carefully."]
        found = await measure_text(prompt_text(lines, [f"Topic {x}?" for x in "abcdef"]), answer)
        return any(each.verdict not in ("ignored", "inconclusive") for each in found.segments)

    assert fmean([await has_false_effect(seed) for seed in range(20)]) <= 0.05
