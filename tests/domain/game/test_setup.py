from collections import Counter

import pytest

from domain.game.cards import CARDS
from domain.game.chance import Chance
from domain.game.rules import GameLength, RuleSet
from domain.game.setup import first_turn, set_up

NORMAL, SHORT = GameLength.NORMAL, GameLength.SHORT


def test_each_seat_in_turn_takes_five_white_dice():
    setup = set_up(RuleSet.STANDARD, Chance(b"key", NORMAL, 3))
    assert setup.dice[0] == ("white1", "white2", "white3", "white4", "white5")
    assert setup.dice[2] == ("white11", "white12", "white13", "white14", "white15")


@pytest.mark.parametrize(
    ("length", "players", "levels"),
    [
        (NORMAL, 2, (6, 7, 7)),
        (NORMAL, 3, (8, 9, 9)),
        (NORMAL, 4, (10, 11, 11)),
        (SHORT, 2, (6, 4, 4)),
        (SHORT, 3, (8, 5, 5)),
        (SHORT, 4, (10, 6, 6)),
    ],
)
def test_the_deck_is_level_a_then_b_then_c(length, players, levels):
    deck = Chance(b"key", length, players).deck()
    assert "".join(card[0] for card in deck) == "A" * levels[0] + "B" * levels[1] + "C" * levels[2]
    assert len(set(deck)) == len(deck)


def test_a_short_game_has_no_long_game_cards():
    assert not any(CARDS[card].long_game_only for card in Chance(b"key", SHORT, 4).deck())


@pytest.mark.parametrize(
    ("rules", "players", "row"),
    [(RuleSet.STANDARD, 2, 5), (RuleSet.DESIGNER, 2, 3), (RuleSet.DESIGNER, 4, 5)],
)
def test_the_deck_fills_the_bottom_row_then_the_top_row(rules, players, row):
    chance = Chance(b"key", NORMAL, players)
    setup, deck = set_up(rules, chance), tuple(chance.deck())
    assert (setup.bottom_row, setup.top_row) == (deck[:row], deck[row : 2 * row])
    assert setup.pile_size == len(deck) - 2 * row


def test_any_seat_can_have_turn_1():
    setups = [set_up(RuleSet.STANDARD, Chance(bytes([key]), NORMAL, 4)) for key in range(40)]
    turns = Counter((turn.seat, turn.turn) for turn in map(first_turn, setups))
    assert set(turns) == {(0, 1), (1, 1), (2, 1), (3, 1)}


def test_chance_does_not_show_its_key():
    assert "hush" not in repr(Chance(b"hush", NORMAL, 2))
