import random
from collections import Counter
from itertools import product

import pytest

from domain.analysis.throws import outcomes
from domain.game.dice import COLOR_OF, sides_of


def looks(throw):
    return tuple(sorted((COLOR_OF[die], face) for die, face in throw.items()))


def test_listed_throws_have_their_true_chances():
    dice = ["white1", "white2", "orange1", "green3"]
    every = product(*map(sides_of, dice))
    counted = Counter(looks(dict(zip(dice, faces, strict=True))) for faces in every)
    throws, is_sampled = outcomes(dice, 100, random.Random())
    assert not is_sampled
    assert {looks(throw): chance * 6**4 for throw, chance in throws} == pytest.approx(counted)


def test_in_a_sample_each_die_shows_each_side_equally_often_and_dice_are_independent():
    dice = [f"blue{number}" for number in range(1, 8)] + ["pink1", "pink2", "pink3"]
    throws, is_sampled = outcomes(sorted(dice, reverse=True), 600, random.Random(1))
    assert is_sampled and sum(chance for _, chance in throws) == pytest.approx(1)
    assert Counter(throw["pink1"] for throw, _ in throws) == Counter(sides_of("pink1") * 600)
    pairs = sum(chance for throw, chance in throws if throw["blue1"] == throw["blue2"])
    assert pairs == pytest.approx(1 / 6, abs=0.02)
