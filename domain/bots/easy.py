"""EASY: keeps what a card needs and claims when it can, but leaves the rest to luck."""

import random

from domain.bots import basics
from domain.bots.probability.goals import MET, goals_for
from domain.game import moves
from domain.game.position import Position
from domain.game.rulebook import Rulebook
from domain.game.rules import Phase


def choose(position: Position, rng: random.Random) -> moves.TurnMove:
    if position.phase is Phase.EXCHANGING:
        return basics.end_turn(position)
    if position.phase is Phase.PREPARING or not position.has_rolled:
        return moves.Roll()
    if position.phase is Phase.ROLLING:
        return _roll(position, rng)
    legal = Rulebook().legal_moves(position)
    return rng.choice([move for move in legal if isinstance(move, moves.Claim)] or legal)


def _roll(position: Position, rng: random.Random) -> moves.TurnMove:
    player = position.player
    tray, showing = player.tray, [die for die in player.hand if die.face]
    goals = [goal for card in basics.claimable(position) for goal in goals_for(card, tray)]
    goal = min(goals, key=lambda goal: len(goal.faces) or goal.total / 4, default=MET)
    if goal is MET or goal.dice_needed > len(showing):
        return basics.stop_rolling(position)
    if position.kept_since_roll and goal.total:
        return basics.roll_on(position)
    if needed := [die for die in showing if die.face in goal.after]:
        return basics.keep([max(needed, key=lambda die: str(die.face))])
    return (
        basics.roll_on(position) if position.kept_since_roll else basics.keep([rng.choice(showing)])
    )
