"""The rules alone, with no server."""

import random
import time

from benchmarks.harness import Bench, report, spread
from domain.game.chance import Chance
from domain.game.evolve import evolve
from domain.game.rulebook import Rulebook
from domain.game.rules import GameLength, RuleSet
from domain.game.setup import first_turn, lay_out, set_up

RULEBOOK = Rulebook()


def rules_only(bench: Bench) -> None:
    rates = [_moves_per_second(random.Random(seed)) for seed in range(bench.rounds)]
    report("moves a second: list the legal ones, decide one, evolve", spread(rates, 0))


RULEBOOK = Rulebook()


def _moves_per_second(rng: random.Random) -> float:
    moves, began = 0, time.process_time()
    for _ in range(20):
        chance = Chance(rng.randbytes(32), GameLength.NORMAL, players=2)
        setup = set_up(RuleSet.STANDARD, chance)
        position = evolve(lay_out(RuleSet.STANDARD, GameLength.NORMAL, setup), first_turn(setup))
        while not position.is_over:
            for event in RULEBOOK.decide(
                position, position.mover, rng.choice(RULEBOOK.legal_moves(position)), chance
            ):
                position = evolve(position, event)
            moves += 1
    return moves / (time.process_time() - began)
