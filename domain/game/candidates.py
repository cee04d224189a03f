"""The moves that could be legal in a position. The rulebook keeps those that are."""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import Final

from domain.game import moves
from domain.game.cards import CARDS
from domain.game.dice import COLORS, DieStatus, Face, sides_of
from domain.game.legality import Rule
from domain.game.position import Position
from domain.game.rules import Phase

_COLOR_PAIRS: Final = tuple(combinations_with_replacement(COLORS, 2))


def candidates(position: Position, objection: Rule) -> Iterator[moves.TurnMove]:
    """Every legal move and some others: each once, one die at a time, in a stable order."""
    match position.phase:
        case Phase.ROLLING:
            return _rolling(position)
        case Phase.PREPARING:
            return _preparing(position)
        case Phase.CLAIMING:
            return _claiming(position)
        case Phase.REDUCING:
            return _reducing(position)
        case Phase.EXCHANGING:
            return _exchanging(position, objection)
        case None:
            return iter(())


def _preparing(position: Position) -> Iterator[moves.TurnMove]:
    yield moves.Roll()
    yield from map(moves.Mark, position.displayed)
    yield from map(moves.Remove, position.top_row)


def _rolling(position: Position) -> Iterator[moves.TurnMove]:
    yield moves.Roll()
    hand = position.player.hand
    showing = [die for die in hand if die.face]
    for die in showing:
        yield moves.Keep((die.code,))
    for die in showing:
        if die.face is Face.SWAP:
            yield from (moves.Swap(die.code, color) for color in COLORS)
        elif die.face is Face.REROLL:
            yield from (moves.Reroll(die.code, target.code) for target in hand)
        elif die.face is Face.ADJUST:
            for target in hand:
                for face in dict.fromkeys(sides_of(target.code)):
                    yield moves.Adjust(die.code, target.code, face)


def _claiming(position: Position) -> Iterator[moves.TurnMove]:
    tray = position.player.tray
    for card in position.displayed:
        if CARDS[card].is_fulfilled_by(tray):
            yield from (moves.Claim(card, promote) for promote in (*position.top_row, None))
    yield from map(moves.Bonus, (*COLORS, None))


def _reducing(position: Position) -> Iterator[moves.TurnMove]:
    return (moves.Return((die.code,)) for die in position.player.dice)


def _exchanging(position: Position, objection: Rule) -> Iterator[moves.TurnMove]:
    yield moves.End()
    if objection(position, moves.End()):  # otherwise no colour has a die to spare
        yield from _reducing(position)
    dice = position.player.dice
    for die in dice:
        if die.face is Face.TRADE and die.status is DieStatus.IN_TRAY:
            yield from (moves.Trade(die.code, colors) for colors in _COLOR_PAIRS)
    yield from (moves.Exchange(die.code) for die in dice)
