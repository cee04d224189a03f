"""Positions in which a plan shows."""

from msgspec.structs import replace

from domain.bots.strong.choose import choose
from domain.game.rules import Phase
from tests.support.hands import holding, with_seat

SIXES = "orange orange orange orange pink pink pink pink"
YELLOW = "yellow yellow yellow yellow white"


def move(position):
    return str(choose(position))


def test_it_keeps_all_that_a_card_needs_in_one_move():
    assert move(holding("pink:6 pink:6 pink:3", bottom="A4")) == "keep pink1 pink2"


def test_it_gives_up_the_die_that_cannot_help():
    assert move(holding("yellow:5 orange:2 pink:3", bottom="A4")) == "keep yellow1"


def test_it_adjusts_a_die_to_the_missing_number():
    position = holding("purple:adjust green:trade", tray="white:1 white:4", bottom="A2")
    assert move(position) == "adjust purple1 green1 7"


def test_it_rerolls_the_die_that_can_show_the_missing_number():
    position = holding("green:reroll yellow:1 pink:3", tray="orange:6", bottom="A4")
    assert move(position) == "reroll green1 pink1"


def test_it_swaps_for_a_die_that_it_can_then_adjust():
    position = holding("white:swap purple:adjust", tray="white:1 white:4", bottom="A2")
    assert move(position) == "swap white1 green"


def test_under_the_designers_rules_it_swaps_towards_this_turns_card():
    position = holding("white:swap", tray="orange:2 " * 3, bottom="A6", rules="DESIGNER")
    assert move(position) == "swap white1 orange"


def test_it_rolls_on_for_a_better_card_than_the_one_it_has():
    position = holding("pink:3", tray="pink:6 pink:6", bottom="A4 B1", kept_since_roll=True)
    assert move(position) == "roll"
    assert move(replace(position, bottom_row=("A4",))) == "keep pink1"


def test_in_a_last_turn_it_plays_for_the_card_that_wins():
    position = holding(
        "yellow:1 yellow:1 yellow:3 yellow:5 white:1",
        bottom="A1",
        top="B11",
        pile_size=0,
        opus_magnum_seat=1,
        is_last_turn=True,
    )
    assert move(with_seat(position, 1, points=2)) == "keep white1 yellow1 yellow2"
    assert move(with_seat(position, 1, points=5)) == "keep yellow3"


def test_it_marks_the_card_that_an_opponent_is_about_to_win():
    position = holding(YELLOW, theirs=SIXES, bottom="C1 B1 C9", top="C8", phase=Phase.PREPARING)
    assert move(position) == "mark B1"


def test_far_ahead_it_removes_the_card_that_suits_the_opponent():
    position = holding(YELLOW, theirs=SIXES, bottom="C1", top="B7 B1", phase=Phase.PREPARING)
    assert move(with_seat(position, 0, points=15)) == "remove B1"
    assert not move(with_seat(position, 1, points=25)).startswith("remove")


def test_it_empties_the_pile_when_it_can_win_the_opus_magnum_at_once():
    position = holding(SIXES, bottom="A4", top="C1", pile_size=1, phase=Phase.PREPARING)
    assert move(position) == "remove C1"
    assert move(replace(position, bottom_row=("C9",))) != "remove C1"


def test_it_promotes_the_card_that_suits_itself_and_not_the_opponent():
    position = holding(
        "", tray="yellow:1 " * 4 + "white:1", theirs=SIXES, top="B1 B7 C7", phase=Phase.CLAIMING
    )
    assert move(position) == "claim A1 B7"


def test_it_takes_the_bonus_die_that_the_cards_ahead_need():
    position = holding("", tray="orange:4 " * 3 + "white:4", phase=Phase.CLAIMING)
    assert move(replace(position, bottom_row=("A6",))) == "bonus orange"
    assert move(replace(position, bottom_row=("A1",))) == "bonus yellow"


def test_it_returns_the_dice_that_the_cards_ahead_do_not_need():
    tray = "yellow:1 " * 4 + "white:1 orange:2 orange:2"
    position = holding("", tray=tray, bottom="B7", phase=Phase.REDUCING, has_claimed=True)
    assert move(position) == "return orange1 orange2"
