import pytest

from ablato.chat import Reply
from ablato.measure.features.distance import TfidfSpace
from ablato.measure.policy import Design
from ablato.prompt import parse
from ablato.subjects.asking import Asker
from ablato.subjects.experiments import compare_versions
from tests.measure.test_verdicts import SCENARIOS, shop
from tests.support.runs import prompt_text

FACT, BAN, FILLER = "Refunds take 45 days.", "Never use emoji.", "Do your best."


async def compare(before, after):
    async def ask(request):
        return Reply(shop(request.messages[0].text, request.messages[-1].text))

    askers = (Asker(parse(prompt_text(each, SCENARIOS)), 256, ask) for each in (before, after))
    return await compare_versions(*askers, Design(), TfidfSpace.fit)


@pytest.mark.parametrize("after", [[FACT, BAN], [BAN, FILLER, FACT], [FACT, BAN, FILLER, "Go on."]])
async def test_an_idle_edit_changes_nothing(after):
    assert (await compare([FACT, BAN, FILLER], after)).changes == ()


async def test_a_rule_of_the_new_version_is_held_against_both():
    [rule] = (await compare([FACT], [FACT, BAN])).rules
    assert (rule.kind, rule.before, rule.after, rule.changed) == ("no_emoji", 0, 1, True)


async def test_a_lost_fact_is_found_beside_a_change_in_every_reply():
    difference = await compare([FACT, BAN, FILLER], [FILLER])
    losing = [x.name for x in difference.scenarios if any("45" in c.terms for c in x.changes)]
    assert losing == [SCENARIOS[0]]
