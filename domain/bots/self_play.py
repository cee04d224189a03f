"""A whole game between programs, through the rules alone."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import TypeAlias

from domain.game.chance import Chance
from domain.game.decide import decide
from domain.game.evolve import evolve
from domain.game.moves import TurnMove
from domain.game.position import Position
from domain.game.rules import RuleSet
from domain.game.setup import first_turn, lay_out, set_up

Strategy: TypeAlias = Callable[[Position], TurnMove]


def play_game(strategies: Sequence[Strategy], rules: RuleSet, chance: Chance) -> Position:
    """The final position, with one strategy to a seat."""
    setup = set_up(rules, chance)
    position = evolve(lay_out(rules, setup), first_turn(setup))
    while not position.is_over:
        move = strategies[position.mover](position)
        position = reduce(evolve, decide(position, position.mover, move, chance), position)
    return position
