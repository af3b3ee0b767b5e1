import pytest

from ablato.prompt import parse
from ablato.prompt.segments.twins import says_all_of
from ablato.subjects.removable import removable
from tests.present.runs import made_up_run, twin_of

RETURNS = "Returns take 30 days."


@pytest.mark.parametrize(
    ("keeper", "twin"),
    [
        (RETURNS, RETURNS),
        ("Returns take 30 days. Never waive the fee.", RETURNS),
        ("Returns take 30 days, and cost 5 euros.", RETURNS),
        (RETURNS, "You can return an item within 30 days."),
        ("Never use emoji.", "Do not use emoji."),
        ("Never use emoji.", "Keep little pictures out of it."),
        ("Answer in JSON.", "Always reply with JSON."),
        ("Say farewell.", "Close with a farewell."),
    ],
)
def test_a_twin_that_says_no_more_can_go(keeper, twin):
    assert says_all_of(keeper, twin)


@pytest.mark.parametrize(
    ("keeper", "twin"),
    [
        (RETURNS, "Returns take 30 days. Never waive the fee."),
        (RETURNS, "Returns take 30 days and are free."),
        (RETURNS, "Returns take 30 days (sale goods excluded)."),
        (RETURNS, "Returns take 30 days from delivery."),
        (RETURNS, "Returns take 30 days; ask Mara about the rest."),
        ("Returns take 30 days for members.", RETURNS),
        ("If the seal is whole, returns take 30 days.", RETURNS),
        ("For members, returns take 30 days.", RETURNS),
        ("Returns by post take 30 days.", "Returns in store take 30 days."),
        ("Never use emoji.", "Never use emoji or slang."),
        ("Be polite to guests.", "Be polite to staff."),
        ("Sign off warmly.", "Close with a farewell when the order is placed."),
        ("Sign off warmly.", "Close with a farewell and the ticket number."),
        ("Les retours prennent 30 jours.", "Les retours prennent 30 jours, sauf en soldes."),
    ],
)
def test_a_twin_that_says_something_of_its_own_stays(keeper, twin):
    assert not says_all_of(keeper, twin)


@pytest.mark.parametrize(
    ("items", "going"),
    [
        ([RETURNS, f"{RETURNS} Never waive the fee."], {0}),
        ([f"{RETURNS} Never waive the fee.", RETURNS], {1}),
        ([f"{RETURNS} Ask for the receipt.", f"{RETURNS} Never waive the fee."], set()),
    ],
)
def test_pruning_keeps_each_twin_that_says_more(items, going):
    prompt = parse("".join(f"- {item}\n" for item in items))
    assert removable(made_up_run(prompt, twin_of(1), twin_of(0)), prompt) == going
