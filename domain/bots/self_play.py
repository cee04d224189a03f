"""Playing a whole game between programs, with the rules alone and no match around it."""

import random
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Final, TypeAlias

from domain.bots.choose import choose_move, legal_or_fallback
from domain.game.chance import Chance
from domain.game.evolve import evolve
from domain.game.moves import Move
from domain.game.position import Position
from domain.game.rules import RuleSet
from domain.game.setup import opening
from domain.match.options import BotLevel
from domain.match.versions import current_rulebook

Strategy: TypeAlias = Callable[[Position], Move]

RANDOM: Final = "RANDOM"
STRATEGY_NAMES: Final = (RANDOM, *(level.value for level in BotLevel))


def strategy(name: str, rng: random.Random) -> Strategy:
    """The strategy of this name: a bot level, or RANDOM, which picks any legal move."""
    rulebook = current_rulebook()
    if name == RANDOM:
        return lambda position: rng.choice(rulebook.legal_moves(position))
    level = BotLevel(name)
    return lambda position: legal_or_fallback(choose_move(position, level, rng), position, rulebook)


def play_game(strategies: Sequence[Strategy], rules: RuleSet, chance: Chance) -> Position:
    """Plays a game with one strategy for each seat, and returns the final position."""
    rulebook = current_rulebook()
    position = opening(rules, chance.length, rulebook.set_up(rules, chance))
    while not position.is_over:
        move = strategies[position.mover](position)
        position = reduce(evolve, rulebook.decide(position, position.mover, move, chance), position)
    return position
