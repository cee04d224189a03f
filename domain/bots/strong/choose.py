"""Choosing STRONG's next move, by the phase of the turn."""

from domain.bots import basics
from domain.bots.strong import cards, dice, rolling
from domain.game import moves
from domain.game.position import Position
from domain.game.rules import Phase


def choose(position: Position) -> moves.TurnMove:
    match position.phase:
        case Phase.PREPARING:
            return cards.prepare(position)
        case Phase.ROLLING:
            return rolling.choose(position) if position.has_rolled else moves.Roll()
        case Phase.CLAIMING:
            return cards.claim(position) or dice.bonus(position)
        case Phase.REDUCING:
            return dice.reduce(position)
        case _:
            return dice.trade(position) or dice.exchange(position) or basics.end_turn(position)
