"""Positions stated in a line, and moves made in them. Seat 0 is on turn unless told otherwise."""

import pytest
from msgspec.structs import replace

from domain.game.chance import Chance
from domain.game.dice import COLOR_OF, DICE_ORDER, Die, DieStatus, Face
from domain.game.evolve import evolve
from domain.game.notation import parse_move
from domain.game.position import Position, Seat
from domain.game.rules import GameLength, Phase, RuleSet
from domain.game.supply import Supply
from domain.refusals import Refused
from tests.support.rules import decide, legal_moves

NEXT_CARD = "C11"


class LoadedChance(Chance, frozen=True):
    """Throws the given faces and then each die's first side. The pile's next card is NEXT_CARD."""

    faces: tuple[str, ...] = ()

    def throw(self, die, thrown_so_far):
        if thrown_so_far < len(self.faces):
            return Face(self.faces[thrown_so_far])
        return super().throw(die, thrown_so_far)

    def draw(self, purpose, index, outcomes):
        return 0

    def deck(self):
        return [NEXT_CARD] * 32


def position(
    phase,
    hand="",
    *,
    tray="",
    bottom="A1 A2 A3 A4 A5",
    top="B1 B2 B3 B4 B5",
    pile=3,
    markers=None,
    players=2,
    supply=None,
    rules=RuleSet.STANDARD,
    active_seat=0,
    **more,
):
    """`hand` and `tray` list dice as `pink2:6`. A bare `pink2` is inactive.

    The other seats own five white dice each. `supply` lists the only dice that are left.
    """
    own = [*_dice(hand, DieStatus.ACTIVE), *_dice(tray, DieStatus.IN_TRAY)]
    own.sort(key=lambda die: DICE_ORDER[die.code])
    white = [Die(f"white{number}") for number in range(6, 21)]
    dice = [white[5 * other :][:5] for other in range(players - 1)]
    dice.insert(active_seat, own)
    seats = [Seat(tuple(dice[seat]), marker=(markers or {}).get(seat)) for seat in range(players)]
    gone = [die.code for seat in seats for die in seat.dice]
    if supply is not None:
        gone = set(COLOR_OF) - set(supply.split())
    table = Position(
        rules=rules,
        seats=tuple(seats),
        supply=Supply.full().minus(gone),
        top_row=tuple(top.split()),
        bottom_row=tuple(bottom.split()),
        pile_size=pile,
        turn=1,
        active_seat=active_seat,
        phase=phase,
        has_rolled=phase is not Phase.PREPARING,
    )
    return replace(table, **more)


def _dice(text, status):
    for word in text.split():
        code, _, face = word.partition(":")
        yield Die(code, status, Face(face)) if face else Die(code)


def preparing(hand="white1 white2 white3 white4 white5", **more):
    return position(Phase.PREPARING, hand, **more)


def rolling(hand, **more):
    return position(Phase.ROLLING, hand, **more)


def claiming(hand="", **more):
    return position(Phase.CLAIMING, hand, **more)


def reducing(hand="", **more):
    return position(Phase.REDUCING, hand, has_claimed=True, **more)


def exchanging(hand="", **more):
    return position(Phase.EXCHANGING, hand, **more)


def caused(position, move, *, seat=None, throws=""):
    chance = LoadedChance(b"", GameLength.NORMAL, len(position.seats), tuple(throws.split()))
    return decide(position, position.mover if seat is None else seat, parse_move(move), chance)


def after(position, *moves, seat=None, throws=""):
    """`throws` are the faces that come up, in order."""
    position = replace(position, dice_thrown=0)
    for move in moves:
        for event in caused(position, move, seat=seat, throws=throws):
            position = evolve(position, event)
    return position


def refusal(position, move, *, seat=None):
    with pytest.raises(Refused) as refused:
        caused(position, move, seat=seat)
    return refused.value.message


def legal(position):
    return [str(move) for move in legal_moves(position)]


def hand(position, seat=0):
    return _spelled(position.seats[seat].hand)


def tray(position, seat=0):
    return _spelled(die for die in position.seats[seat].dice if die.status is DieStatus.IN_TRAY)


def _spelled(dice):
    return " ".join(f"{die.code}:{die.face}" if die.face else die.code for die in dice)
