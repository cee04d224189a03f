"""Laying out the table."""

from itertools import chain

from domain.game.cards import CardCode
from domain.game.chance import Chance
from domain.game.dice import Color, Die, DieCode
from domain.game.events import TurnStarted
from domain.game.evolve import evolve
from domain.game.position import Position, Seat
from domain.game.rules import STARTING_DICE, GameLength, Phase, RuleSet
from domain.game.supply import Supply
from domain.value import Value


class Setup(Value, frozen=True):
    """The outcome of setting up, as far as the players can see it."""

    dice: tuple[tuple[DieCode, ...], ...]
    top_row: tuple[CardCode, ...]
    bottom_row: tuple[CardCode, ...]
    pile_size: int
    starting_seat: int


def set_up(rules: RuleSet, chance: Chance) -> Setup:
    """Deals the starting dice and the two rows, and draws the starting seat."""
    row = 5 if rules is RuleSet.STANDARD else chance.players + 1
    deck = tuple(chance.deck())
    white = Supply.full().stacks[Color.WHITE]
    return Setup(
        dice=tuple(white[seat * STARTING_DICE :][:STARTING_DICE] for seat in range(chance.players)),
        bottom_row=deck[:row],
        top_row=deck[row : 2 * row],
        pile_size=len(deck) - 2 * row,
        starting_seat=chance.starting_seat(),
    )


def lay_out(rules: RuleSet, length: GameLength, setup: Setup) -> Position:
    """The position before the first turn."""
    return Position(
        rules=rules,
        seats=tuple(Seat(tuple(map(Die, dice))) for dice in setup.dice),
        supply=Supply.full().minus(chain(*setup.dice)),
        top_row=setup.top_row,
        bottom_row=setup.bottom_row,
        pile_size=setup.pile_size,
        length=length,
    )


def first_turn(setup: Setup) -> TurnStarted:
    return TurnStarted(setup.starting_seat, turn=1, phase=Phase.PREPARING, last_turn=False)


def opening(rules: RuleSet, length: GameLength, setup: Setup) -> Position:
    """The position in which the first move is made."""
    return evolve(lay_out(rules, length, setup), first_turn(setup))
