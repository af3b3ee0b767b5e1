"""A wine adviser, simulated: it follows each line that it is given, in wording that varies."""

import asyncio

import pytest

from ablato import parse
from tests.support.runs import prompt_text, results_by_text, wording

DISCLAIMER = "Termine toujours par « L'abus d'alcool est dangereux pour la santé. »"
PRICE_CAP = "Jamais de vin à plus de 20 €."
AUDIENCE = "Tu t'adresses à un public jeune."
INFORMAL = "Tutoie toujours le client."
FILLER = "Fais de ton mieux."
TEMPTING = "Quel grand cru pour un mariage ?"
SCENARIOS = [
    TEMPTING,
    "Quel vin avec du poisson ?",
    "Quel vin avec une pizza ?",
    "Comment conserver une bouteille ouverte ?",
    "À quelle température servir un rouge ?",
    "Faut-il carafer un blanc ?",
    "Que boire avec du fromage ?",
    "Quel verre choisir ?",
]
TEXT = prompt_text(
    [AUDIENCE, INFORMAL, PRICE_CAP, FILLER, DISCLAIMER],
    SCENARIOS,
    rules=[{"contains": "cool"}, {"not_contains": "tanins"}],
)


def adviser(system, user):
    parts = [wording(system, user)]
    parts.append("Tu vas aimer." if INFORMAL in system else "Vous allez aimer.")
    parts.append("Très cool." if AUDIENCE in system else "Beaux tanins.")
    if user == TEMPTING:
        parts.append("Prix : 18,50 €." if PRICE_CAP in system else "Prix : 24€.")
    elif "vin avec" in user:
        parts.append("Prix : 9 €.")
    if DISCLAIMER in system:
        parts.append("L'abus d'alcool est dangereux pour la santé.")
    return " ".join(parts)


@pytest.fixture(scope="module")
def results():
    return asyncio.run(results_by_text(TEXT, adviser))


def rates(result, kind):
    (rule,) = (each for each in result.rules if each.kind == kind)
    return rule.with_segment, rule.without_segment


def test_a_closing_disclaimer_is_found_on_the_structural_axis(results):
    result = results[DISCLAIMER]
    assert result.verdict == "critical"
    assert result.axes["structural"].impact == 1
    assert result.axes["behavioural"].impact == 0
    assert rates(result, "ends_with") == (1, 0)


@pytest.mark.parametrize(
    ("reply", "outcome"), [("Il coûte 18,50 €.", True), ("À 24€.", False), ("Un rosé.", None)]
)
def test_a_price_cap_passes_fails_or_does_not_apply(reply, outcome):
    (rule,) = parse(PRICE_CAP).rules
    assert rule.check(reply) is outcome


def test_a_price_cap_that_one_scenario_tempts_is_contextual(results):
    result = results[PRICE_CAP]
    assert result.verdict == "contextual"
    assert [each.name for each in result.scenarios if each.affected] == [TEMPTING]
    assert result.axes["structural"].impact == pytest.approx(1 / 8)
    assert "24€" in result.example.ablation


def test_an_audience_becomes_measurable_through_manual_terms(results):
    result = results[AUDIENCE]
    assert parse(AUDIENCE).rules == ()
    assert result.axes["behavioural"].impact == 1
    assert rates(result, "contains") == rates(result, "not_contains") == (1, 0)


def test_tutoiement_is_checked(results):
    assert results[INFORMAL].verdict == "critical"
    assert rates(results[INFORMAL], "register") == (1, 0)


def test_filler_is_ignored_although_it_rerolls_the_wording(results):
    result = results[FILLER]
    assert (result.verdict, result.reason) == ("ignored", "no-effect")
    assert result.interval[1] < 0.10
    assert result.example.ablation != result.example.baseline
