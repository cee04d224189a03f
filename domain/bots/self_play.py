"""A whole game between programs, through the rules alone."""

import random
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Final, TypeAlias

from domain.bots.choose import choose_move
from domain.game.chance import Chance
from domain.game.decide import decide
from domain.game.evolve import evolve
from domain.game.legal_moves import legal_moves
from domain.game.moves import TurnMove
from domain.game.position import Position
from domain.game.rules import RuleSet
from domain.game.setup import first_turn, lay_out, set_up
from domain.match.options import BotLevel

Strategy: TypeAlias = Callable[[Position], TurnMove]

RANDOM: Final = "RANDOM"
STRATEGY_NAMES: Final = (RANDOM, *(level.value for level in BotLevel))


def strategy(name: str, rng: random.Random) -> Strategy:
    """A bot level, or RANDOM, which takes each legal move with the same chance."""
    if name == RANDOM:
        return lambda position: rng.choice(legal_moves(position))
    level = BotLevel(name)
    return lambda position: choose_move(position, level, rng)


def play_game(strategies: Sequence[Strategy], rules: RuleSet, chance: Chance) -> Position:
    """The final position, with one strategy to a seat."""
    setup = set_up(rules, chance)
    position = evolve(lay_out(rules, setup), first_turn(setup))
    while not position.is_over:
        move = strategies[position.mover](position)
        position = reduce(evolve, decide(position, position.mover, move, chance), position)
    return position
