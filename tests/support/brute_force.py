"""Card chances found the slow way: every legal move and every throw, through the real rules."""

import math
from collections import Counter
from itertools import product

from domain.game import moves
from domain.game.cards import CARDS
from domain.game.dice import COLORS, sides_of
from domain.game.rules import Phase
from tests.support.hands import after
from tests.support.rules import legal_moves


class _Loaded:
    """Stands in for the game's chance, and throws the given faces."""

    def __init__(self, faces):
        self.faces = faces

    def throw(self, die, thrown_so_far):
        return self.faces[die]


class BruteForce:
    """Every position that the rest of a rolling phase can reach."""

    def __init__(self, start):
        self.positions = [start]
        self._numbers = {_key(start): 0}
        self._choices = [self._expand(position) for position in self.positions]

    def chances(self, card):
        """The chance under best play, for each of `positions`."""
        chances = [float(CARDS[card].is_fulfilled_by(p.player.tray)) for p in self.positions]
        change = 1
        while change > 1e-11:
            change = 0
            for number, choices in reversed(list(enumerate(self._choices))):
                for outcomes in choices:
                    gain = sum([p * chances[then] for p, then in outcomes]) - chances[number]
                    if gain > 0:
                        chances[number] += gain
                        change = max(change, gain)
        return chances

    def _expand(self, position):
        if position.phase is not Phase.ROLLING:
            return []
        return [list(self._outcomes(position, move)) for move in legal_moves(position)]

    def _outcomes(self, position, move):
        thrown = []
        if isinstance(move, moves.Roll):
            thrown = [die.code for die in position.dice_to_throw]
        elif isinstance(move, moves.Reroll):
            thrown = [move.target]
        for sides in product(*(Counter(sides_of(die)).items() for die in thrown)):
            faces = {die: face for die, (face, _) in zip(thrown, sides, strict=True)}
            then = after(position, move, _Loaded(faces))
            number = self._numbers.setdefault(_key(then), len(self.positions))
            if number == len(self.positions):
                self.positions.append(then)
            yield math.prod(times / 6 for _, times in sides), number


def _key(position):
    """All but the numbers on the dice, which no rule looks at."""
    dice = sorted((die.color, die.status, die.face or "") for die in position.player.dice)
    flags = position.has_rolled, position.kept_since_roll, position.swapped_since_roll
    return *dice, position.phase, flags, *map(position.supply.count, COLORS)
