import pytest

from domain.game.rules import Phase, RuleSet
from tests.support.positions import after, exchanging, hand, legal, refusal, tray


def test_a_trade_gives_two_inactive_dice_for_one():
    position = after(exchanging(tray="green1:trade"), "trade green1 blue pink")
    assert (hand(position), tray(position)) == ("pink1 blue1", "")


def test_a_trade_needs_that_face_in_the_tray():
    position = exchanging("green2", tray="green1:7")
    assert refusal(position, "trade green1 pink pink") == "green1 does not show trade in the tray"
    assert refusal(position, "trade green2 pink pink") == "green2 does not show trade in the tray"


def test_the_traded_die_reaches_the_supply_first():
    position = exchanging(tray="green1:trade", supply="pink7")
    assert hand(after(position, "trade green1 green pink")) == "pink7 green1"


def test_both_dice_of_a_trade_must_be_there_and_are_listed_in_dice_order():
    position = exchanging(tray="green1:trade", supply="pink7")
    assert refusal(position, "trade green1 pink pink") == "the supply has too few pink dice"
    assert legal(position) == ["end", "trade green1 pink green"]


def test_only_the_designer_s_rules_allow_a_trade_after_a_claim():
    move, claimed = "trade green1 pink blue", {"tray": "green1:trade", "has_claimed": True}
    assert "no trade in a turn with a claim" in refusal(exchanging(**claimed), move)
    assert move in legal(exchanging(**claimed, rules=RuleSet.DESIGNER))


def test_a_coloured_die_from_hand_or_tray_is_exchanged_for_an_inactive_white_one():
    position = after(exchanging("blue1", tray="pink1:6"), "exchange pink1", "exchange blue1")
    assert (hand(position), tray(position)) == ("white1 white2", "")


def test_a_white_die_cannot_be_exchanged():
    assert refusal(exchanging("white1"), "exchange white1").startswith("white1 is white")


def test_an_exchange_needs_a_white_die_in_the_supply():
    position = exchanging("pink1", supply="blue1")
    assert refusal(position, "exchange pink1") == "the supply has no white die"


@pytest.mark.parametrize(
    ("dice", "why"),
    [
        ("white1 white2 white3 white4 white5 white20", "6 white dice; the limit is 5"),
        ("pink1 pink2 pink3 pink4 pink5", "5 pink dice; the limit is 4"),
    ],
)
def test_a_turn_cannot_end_over_a_colour_s_limit(dice, why):
    position = exchanging(dice)
    assert refusal(position, "end") == f"a turn cannot end with {why}"
    assert "end" in legal(after(position, f"return {dice.split()[0]}"))


@pytest.mark.parametrize("move", ["return blue1", "return pink1 pink2"])
def test_only_dice_over_the_limit_can_be_returned(move):
    position = exchanging("pink1 pink2 pink3 pink4 pink5 blue1")
    assert "above the limit of 4 can be returned" in refusal(position, move)


def test_ending_the_turn_rests_the_dice_and_passes_to_the_next_seat():
    position = after(exchanging(tray="pink1:6", players=3), "end")
    assert hand(position) == "pink1"
    assert (position.turn, position.active_seat, position.phase) == (2, 1, Phase.PREPARING)


def test_seat_0_follows_the_last_seat():
    assert after(exchanging("pink1", players=3, active_seat=2), "end").active_seat == 0
