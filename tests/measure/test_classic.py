import pytest

from ablato.measure.classic import classic_verdict
from tests.support.runs import prompt_text, results_by_text


@pytest.mark.parametrize(
    ("impact", "activation", "spread", "verdict"),
    [
        (0.099, 1, 0, "ignored"),
        (0.10, 0, 0, "low"),
        (0.50, 0.5, 0.24, "critical"),
        (0.40, 0.5, 0.24, "high"),
        (0.39, 0.5, 0.24, "low"),
        (0.60, 0.5, 0.25, "contextual"),
        (0.15, 0.49, 0, "contextual"),
        (0.14, 0.1, 0.4, "low"),
    ],
)
def test_the_published_thresholds(impact, activation, spread, verdict):
    assert classic_verdict(impact, activation, spread) == verdict


async def test_a_scenario_scores_the_mean_of_the_deltas_that_apply():
    def answer(system, user):
        return "GOOD" if "good" not in system and user == "one" else "good"

    rules = [{"lowercase": True}, {"max_words": 5}]
    text = prompt_text(["Be good.", "Be kind."], ["one", "two"], rules=rules)
    results = await results_by_text(text, answer, method="classic")
    good = results["Be good."]
    # Half of the structural rules turn, and the words stay: (0.5 + 0) / 2 in one scenario of two.
    assert [each.impact for each in good.scenarios] == [0.25, 0]
    assert (good.impact, good.raw_impact, good.spread, good.activation) == (0.125, 0.125, 0.125, 0)
    assert good.axes["behavioural"] is None
    assert results["Be kind."].verdict == "ignored"
