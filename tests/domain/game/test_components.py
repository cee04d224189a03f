import json
from pathlib import Path

import pytest

from domain.game.cards import CARDS, MinimumSum, OfAKind, Values
from domain.game.dice import COLOR_OF, DIE_KINDS, Face, in_dice_order
from domain.game.supply import Supply

COMPONENTS = json.loads((Path(__file__).parents[2] / "data" / "components.json").read_text())


def as_listed(card):
    listed = {"code": card.code, "points": card.points}
    match card.requirement:
        case Values(numbers):
            listed["values"] = list(numbers)
        case OfAKind(count):
            listed["ofAKind"] = count
        case MinimumSum(total):
            listed["minimumSum"] = total
    return listed | ({"longGameOnly": True} if card.long_game_only else {})


def test_the_dice_are_the_published_ones():
    assert COMPONENTS["dice"] == [
        {"color": color, "count": kind.count, "limit": kind.limit, "sides": list(kind.sides)}
        for color, kind in DIE_KINDS.items()
    ]
    assert len(COLOR_OF) == 62


def test_the_cards_are_the_published_ones_in_their_order():
    assert COMPONENTS["cards"] == [as_listed(card) for card in CARDS.values()]


def test_dice_order_is_by_colour_and_then_by_number():
    dice = ["blue1", "white10", "pink3", "white2"]
    assert in_dice_order(dice) == ("white2", "white10", "pink3", "blue1")


def test_the_supply_gives_its_lowest_numbered_die():
    supply = Supply.full().minus(["pink1", "pink2", "pink3"]).plus(["pink3", "pink2"])
    assert supply.first(COLOR_OF["pink1"]) == "pink2"


@pytest.mark.parametrize(
    ("requirement", "tray", "is_met"),
    [
        (Values((1, 3, 3)), "3 1 3", True),
        (Values((1, 3, 3)), "1 3 3 7 skull", True),
        (Values((1, 3, 3)), "1 1 3", False),
        (Values((1, 3, 3)), "1 3 skull", False),
        (OfAKind(4), "2 2 5 2 2", True),
        (OfAKind(4), "skull skull skull skull", True),
        (OfAKind(4), "2 2 2 skull", False),
        (OfAKind(4), "swap swap swap swap", False),
        (MinimumSum(20), "7 7 6", True),
        (MinimumSum(20), "7 7 7 skull", True),
        (MinimumSum(20), "7 7 5 trade", False),
    ],
    ids=str,
)
def test_what_fulfils_a_card(requirement, tray, is_met):
    assert requirement.is_met_by([Face(face) for face in tray.split()]) == is_met
