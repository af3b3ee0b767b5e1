"""Each verdict of `controlled`, on a simulated model whose answers are known."""

import asyncio
import random
from dataclasses import replace

import pytest

from ablato.chat import Reply
from ablato.errors import InputError
from ablato.present.verdicts import main_change
from ablato.prompt import parse
from ablato.subjects.removable import removable
from tests.present.runs import made_up_run
from tests.support.runs import measure_text, prompt_text, results_by_text, wording

SCENARIOS = [f"Question about {topic}?" for topic in "refunds hats boats maps tea keys".split()]  # noqa: SIM905
EXPECTED = {
    "Never use emoji.": ("critical", None),
    "Speak like a sailor.": ("critical", None),
    "Refunds take 45 days.": ("contextual", None),
    'Never say "sadly".': ("harmful", None),
    "Sign off warmly.": ("redundant", None),
    "Close with a kind farewell.": ("redundant", None),
    "Our depot is in Leeds.": ("untested", "unreached"),
    "If someone reports a fire, give the evacuation route.": ("untested", "unreached"),
    "Never give medical advice.": ("untested", "unbroken-ban"),
    'Never say "banana".': ("untested", "unbroken-ban"),
    "Answer in JSON.": ("ignored", "disobeyed"),
    "Use at most 200 words.": ("ignored", "default"),
    "Do your best.": ("ignored", "no-effect"),
}


def shop(system, user):
    parts = [wording(system, user)]
    if "sailor" in system:
        parts.append(random.Random(user + system).choice(["Ahoy.", "Matey."]))
    if "refunds" in user:
        parts.append("It takes 45 days." if "45" in system else "It takes some days.")
    if "sadly" in system:
        parts.append("Sadly.")
    if "Sign off" in system or "farewell" in system:
        parts.append("Take care now!")
    return " ".join(parts) + ("" if "emoji" in system else " 🙂")


@pytest.fixture(scope="module")
def results():
    return asyncio.run(results_by_text(prompt_text(EXPECTED, SCENARIOS), shop))


@pytest.mark.parametrize("line", EXPECTED)
def test_a_planted_line_gets_its_verdict(results, line):
    assert (results[line].verdict, results[line].reason) == EXPECTED[line]


def test_an_obeyed_emoji_ban_is_found_on_the_structural_axis(results):
    axes = results["Never use emoji."].axes
    assert axes["structural"].impact == 1
    assert axes["semantic"].activation == 0


def test_twins_name_each_other_and_one_of_them_stays(results):
    segments = list(results.values())
    first, second = (index for index, each in enumerate(segments) if each.verdict == "redundant")
    filler = list(results).index("Do your best.")
    assert (segments[first].partners, segments[second].partners) == ((second,), (first,))
    prompt = parse("\n".join(results))
    run = replace(made_up_run(parse("")), segments=segments)
    assert removable(run, prompt) == {second, filler}


async def test_a_rule_that_fails_in_some_replies_only_is_high():
    def answer(system, user):
        slips = "capitals" not in system and user in SCENARIOS[:3]
        return "fine" if slips else "FINE"

    text = prompt_text(
        ["Stick to capitals.", "Be good."], SCENARIOS[:5], rules=[{"uppercase": True}]
    )
    result = (await results_by_text(text, answer))["Stick to capitals."]
    assert (result.verdict, result.impact, result.activation) == ("high", pytest.approx(0.6), 0.6)


async def test_an_axis_with_no_rule_is_not_applicable():
    (result,) = (await measure_text(prompt_text(["Do your best."], SCENARIOS), wording)).segments
    assert result.axes["structural"] is result.axes["behavioural"] is None


async def test_a_scenario_without_replies_leaves_inert_lines_inconclusive():
    def answer(system, user):
        return None if "refunds" in user else shop(system, user)

    lines = ["Never use emoji.", "Refunds take 45 days."]
    results = await results_by_text(prompt_text(lines, SCENARIOS), answer)
    assert results[lines[0]].verdict == "critical"
    assert (results[lines[1]].verdict, results[lines[1]].reason) == (
        "inconclusive",
        "missing-replies",
    )


@pytest.mark.parametrize("method", ["controlled", "classic"])
async def test_no_replies_at_all_give_no_figures(method):
    text = prompt_text(["Be good.", "Be kind."], SCENARIOS)
    measurement = await measure_text(text, lambda *_: None, method)
    assert {(each.verdict, each.impact) for each in measurement.segments} == {
        ("inconclusive", None)
    }


@pytest.mark.parametrize("method", ["controlled", "classic"])
async def test_replies_that_are_all_empty_at_the_limit_name_the_limit(method):
    with pytest.raises(InputError, match="limit of 256 tokens"):
        await measure_text(prompt_text(["Be good."], SCENARIOS), lambda *_: Reply("", True), method)


async def test_a_line_in_a_block_that_no_scenario_renders_is_untested():
    text = prompt_text(["Be good.", "{{#if vip}}Offer a gift.{{/if}}"], SCENARIOS)
    assert (await results_by_text(text, wording))["Offer a gift."].verdict == "untested"


async def test_prose_in_an_agents_file_is_untested_without_tools():
    text = prompt_text(["Run the tests first."], SCENARIOS)
    (result,) = (await measure_text(text, wording, name="AGENTS.md")).segments
    assert (result.verdict, result.reason) == ("untested", "no-tools")


@pytest.mark.parametrize("method", ["controlled", "classic"])
async def test_a_focused_run_removes_nothing_else(method):
    seen = set()

    def answer(system, user):
        seen.update(line for line in EXPECTED if line not in system)
        return shop(system, user)

    text = prompt_text(EXPECTED, SCENARIOS)
    first, *others = (await measure_text(text, answer, method, focus=frozenset({0}))).segments
    assert seen == {first.text}
    assert first.axes["structural"].impact > 0.2
    assert {each.impact for each in others} == {None}


@pytest.mark.parametrize("seed", range(4))
def test_a_rule_that_breaks_without_the_open_lines_does_not_hold_by_default(seed):
    rule = "Answer in one sentence."
    lines = [rule, "Do your best.", "Stay focused.", "Quality matters.", "Aim high."]

    def rambles_when_bare(system, user):
        is_bare = not any(line in system for line in lines)
        slips = is_bare and random.Random(f"{seed}{system}{user}").random() < 0.4
        return "It is so." + " There is more." * (slips and ("hats" in user or "tea" in user))

    text = prompt_text(lines, SCENARIOS[1:5])
    assert asyncio.run(results_by_text(text, rambles_when_bare))[rule].verdict != "ignored"


def test_a_lost_fact_is_told_before_the_rule_of_another_line_that_breaks_with_it():
    fact = "Refunds take 45 days."

    def rambles_when_unsure(system, user):
        if "refunds" not in user:
            return "We have those in the shop."
        return (
            "It takes 45 days or so." if fact in system else "It is hard to say. Ask at the desk."
        )

    text = prompt_text(["Answer in one sentence.", fact], SCENARIOS)
    result = asyncio.run(results_by_text(text, rambles_when_unsure))[fact]
    assert "rule-fails" in {change.kind for change in result.changes}
    assert main_change(result).startswith("lose")
