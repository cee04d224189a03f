import math
import random
from statistics import fmean

import pytest
from msgspec.structs import replace

from domain.bots.odds import CardOdds, card_odds, estimated_chance
from domain.game.cards import CARDS
from domain.game.evolve import stop
from domain.game.rules import Phase
from tests.support.brute_force import BruteForce
from tests.support.hands import EVERY_COLOR, frequency, holding

PLAYABLE = [code for code, card in CARDS.items() if card.requirement]
ALL_BUT_ONE_ORANGE = "orange " * 6 + "pink " * 7 + "yellow " * 7 + "purple " * 7


def odds_of(position, card):
    (odds,) = card_odds(replace(position, bottom_row=(card,), top_row=()))
    return odds


@pytest.mark.parametrize(
    ("rules", "hand", "tray", "theirs", "cards"),
    [
        ("STANDARD", "orange orange pink", "orange:2", "", "A3 A4 A7 A10"),
        ("STANDARD", "white purple", "yellow:1 pink:6 pink:6", "", "A10 B1 B8"),
        (
            "STANDARD",
            "green blue",
            "purple:skull purple:skull white:1 white:1 white:4",
            "",
            "A1 A2 A9",
        ),
        ("DESIGNER", "yellow yellow pink", "white:3", "", "A5 A8 A9"),
        (
            "DESIGNER",
            "green purple",
            "blue:skull blue:skull white:1 pink:6 pink:5",
            "",
            "A2 A9 A10",
        ),
        ("DESIGNER", "white", "yellow:1 yellow:1 pink:4 pink:6", "", "A1 A2 A3 A4"),
        ("DESIGNER", "white blue", "white:2 white:2", ALL_BUT_ONE_ORANGE, "A3 A6 A7"),
    ],
)
def test_exact_odds_equal_brute_force_through_the_rules(rules, hand, tray, theirs, cards):
    start = holding(hand, tray=tray, rules=rules, theirs=theirs, has_rolled=False)
    brute = BruteForce(start)
    rng = random.Random(0)
    for card in cards.split():
        chances = brute.chances(card)
        open_ones = [n for n, chance in enumerate(chances) if 0 < chance < 1]
        assert open_ones, card
        sample = rng.choices(open_ones, k=12) + rng.choices(range(len(chances)), k=25)
        for number in sample:
            odds = odds_of(brute.positions[number], card)
            assert odds == CardOdds(card, pytest.approx(chances[number], abs=1e-9), exact=True)


def test_two_dice_have_the_odds_of_a_calculation_on_paper():
    position = holding("orange pink")
    # Both at once, or one and then the other. With neither, one of the two has to be kept.
    expected = 1 / 36 + 10 / 36 * 1 / 6
    assert BruteForce(position).chances("A4")[0] == pytest.approx(expected)
    assert odds_of(position, "A4") == CardOdds("A4", pytest.approx(expected), exact=True)


@pytest.mark.parametrize(
    ("rules", "hand", "card"),
    [
        ("STANDARD", "white white white white white", "A7"),
        ("STANDARD", "yellow yellow yellow orange pink pink pink", "C4"),
        ("STANDARD", "pink green green green green purple purple", "C1"),
        ("STANDARD", "orange pink pink pink pink purple", "B6"),
        ("STANDARD", "yellow yellow pink pink pink pink", "B5"),
        ("DESIGNER", "white white white white white", "B4"),
        ("DESIGNER", "white white white white white pink", "C11"),
        ("DESIGNER", "white white yellow yellow green blue", "B2"),
    ],
)
def test_odds_agree_with_how_often_the_card_is_fulfilled(rules, hand, card):
    position, turns = holding(hand, rules=rules), 500
    odds = odds_of(position, card)
    assert 0.1 < odds.chance < 0.9
    noise = 3 * math.sqrt(odds.chance * (1 - odds.chance) / turns)
    assert frequency(position, card, turns) == pytest.approx(
        odds.chance, abs=noise + (0 if odds.exact else 0.06)
    )


@pytest.mark.parametrize("rules", ["STANDARD", "DESIGNER"])
def test_estimates_stay_near_the_exact_odds(rules):
    rng, errors = random.Random(1), []
    while len(errors) < 25:
        hand = " ".join(rng.choices(["yellow", "orange", "pink"], k=rng.randint(3, 5)))
        position, card = holding(hand, rules=rules), rng.choice(PLAYABLE)
        odds = odds_of(position, card)
        if odds.exact and odds.chance:
            errors.append(abs(estimated_chance(position, card) - odds.chance))
    assert fmean(errors) < 0.03
    assert max(errors) < 0.12


def test_every_displayed_card_has_odds_whether_or_not_it_could_be_claimed():
    position = holding("white " * 5, bottom="A1 A4", top="A6", phase=Phase.PREPARING)
    first, second, third = card_odds(position)
    assert second == CardOdds("A4", 0.0, exact=True)
    assert (first.card, first.exact, third.card, third.exact) == ("A1", True, "A6", True)
    assert first.chance > third.chance > 0


@pytest.mark.parametrize("phase", [Phase.ROLLING, Phase.CLAIMING, Phase.EXCHANGING])
def test_a_fulfilled_card_is_certain_and_one_out_of_reach_is_not(phase):
    hand = "yellow:1 " * 4 + "pink:3 " * 4 if phase is Phase.ROLLING else ""
    position = holding(hand, tray="orange:6 orange:6", bottom="A4 C1", phase=phase)
    assert card_odds(position) == [CardOdds("A4", 1.0, True), CardOdds("C1", 0.0, True)]


def test_nobody_on_turn_has_no_odds():
    assert card_odds(stop(holding("white"))) == []


@pytest.mark.parametrize("rules", ["STANDARD", "DESIGNER"])
def test_the_largest_hand_is_estimated(rules):
    position = holding(EVERY_COLOR, bottom="C4 C6 C10 C1", rules=rules)
    for odds in card_odds(position):
        assert not odds.exact
        assert 0.6 < odds.chance <= 1
