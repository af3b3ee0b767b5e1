import pytest

from ablato.measure.statistics import discoveries, highest_rate, risk_difference


def test_the_more_lines_there_are_the_more_evidence_one_needs():
    assert discoveries([50, 1]) == [True, False]
    assert discoveries([50, 1, 1]) == [False, False, False]
    assert discoveries([50, 50, 1]) == [True, True, False]


@pytest.mark.parametrize(("replies", "most"), [(8, 0.312), (29, 0.098)])
def test_no_change_in_a_few_replies_still_leaves_room_for_one(replies, most):
    rise, low, high = risk_difference(0, replies, 0, replies)
    assert (rise, low, round(high, 3)) == (0, 0, most)


def test_the_bound_on_a_share_that_never_showed_is_exact():
    assert (1 - highest_rate(0, 300)) ** 300 == pytest.approx(0.05)
