import pytest

from domain.game.rules import Phase
from tests.support.positions import NEXT_CARD, after, hand, legal, preparing, refusal


@pytest.mark.parametrize("card", ["A3", "B2"])
def test_a_marker_moves_to_a_card_of_either_row(card):
    assert after(preparing(markers={0: "A1"}), f"mark {card}").seats[0].marker == card


def test_only_a_displayed_card_can_be_marked():
    assert refusal(preparing(), "mark C1") == "C1 is not displayed"


@pytest.mark.parametrize("seat", [0, 1])
def test_a_card_takes_one_marker(seat):
    position = preparing(markers={seat: "A3"})
    assert refusal(position, "mark A3") == f"A3 already carries seat {seat}'s marker"


def test_the_pile_s_first_card_takes_the_place_of_a_removed_one():
    position = after(preparing(top="B1 B2 B3", pile=3), "remove B2")
    assert (position.top_row, position.pile_size) == (("B1", NEXT_CARD, "B3"), 2)


def test_a_bottom_row_card_cannot_be_removed():
    assert refusal(preparing(), "remove A1").startswith("A1 is not in the top row")


def test_removing_needs_a_card_in_the_pile():
    assert refusal(preparing(pile=0), "remove B2") == "the pile is empty, so B2 cannot be removed"


def test_a_marker_keeps_others_from_removing():
    assert refusal(preparing(markers={1: "B2"}), "remove B2") == "B2 carries seat 1's marker"


def test_a_player_s_own_marker_comes_back_from_a_removed_card():
    assert after(preparing(markers={0: "B2"}), "remove B2").seats[0].marker is None


@pytest.mark.parametrize("move", ["mark A3", "remove B2"])
def test_after_preparing_the_only_move_is_to_roll(move):
    position = after(preparing(), move)
    assert (position.phase, legal(position)) == (Phase.ROLLING, ["roll"])


def test_rolling_skips_the_phase_and_throws_every_die_in_dice_order():
    position = after(preparing("pink1 white2 yellow1"), "roll", throws="2 1 6")
    assert (position.phase, hand(position)) == (Phase.ROLLING, "white2:2 yellow1:1 pink1:6")


def test_a_move_of_another_phase_is_refused_with_both_phases():
    expected = "end belongs to the EXCHANGING phase, and this is PREPARING"
    assert refusal(preparing(), "end") == expected


def test_only_the_seat_on_turn_moves():
    assert refusal(preparing(), "roll", seat=1) == "it is seat 0's turn"
