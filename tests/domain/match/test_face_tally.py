import pytest

from domain.game.dice import COLORS, Color, Face
from domain.game.events import DiceRolled, DieAdjusted, DieRerolled, ShownFace
from domain.match.face_tally import FaceTally, chi_squared_tail
from tests.support.records import finished_table


def orange(twos, fours, sixes):
    faces = [Face.TWO] * twos + [Face.FOUR] * fours + [Face.SIX] * sixes
    tally = FaceTally()
    tally.add(DiceRolled(0, (ShownFace("orange1", face),)) for face in faces)
    return tally.frequencies(Color.ORANGE)


@pytest.mark.parametrize(
    ("freedom", "critical"), [(1, 3.841), (2, 5.991), (3, 7.815), (4, 9.488), (5, 11.070)]
)
def test_the_textbook_s_critical_values_give_five_percent(freedom, critical):
    assert chi_squared_tail(critical, freedom) == pytest.approx(0.05, abs=1e-4)
    assert (chi_squared_tail(0, freedom), chi_squared_tail(1e9, freedom)) == (1, 0)


def test_a_face_is_expected_as_often_as_it_has_sides():
    assert (orange(30, 20, 10).chi_squared, orange(30, 20, 10).p_value) == (0, 1)
    assert orange(20, 20, 20).chi_squared == pytest.approx(100 / 30 + 100 / 10)
    assert orange(20, 20, 20).p_value < 0.01


def test_too_few_throws_get_no_test():
    assert (orange(0, 0, 29).p_value, orange(0, 0, 0).throws) == (None, 0)


def test_a_reroll_counts_for_its_target_and_an_adjust_is_no_throw():
    tally = FaceTally()
    tally.add([kind(0, "blue1", "pink1", Face.SIX) for kind in (DieRerolled, DieAdjusted)])
    assert [tally.frequencies(color).throws for color in (Color.PINK, Color.BLUE)] == [1, 0]


def test_every_throw_of_a_match_is_counted():
    table, tally = finished_table(), FaceTally()
    tally.add(entry.event for entry in table.entries)
    assert sum(tally.frequencies(color).throws for color in COLORS) == table.position.dice_thrown
