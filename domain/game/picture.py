"""A position as lines of plain text."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from textwrap import wrap

from domain.game.cards import CARDS, CardCode
from domain.game.dice import COLORS, Die, DieStatus
from domain.game.moves import TurnMove
from domain.game.position import Position, Seat


def picture(position: Position) -> Iterator[str]:
    if position.phase is not None:
        yield f"Turn {position.turn}: seat {position.active_seat}, {position.phase}"
    for name, row in (("Top row", position.top_row), ("Bottom row", position.bottom_row)):
        yield from ("", name, *(_card(position, card) for card in row))
    yield ""
    yield f"Pile: {position.pile_size}"
    yield "Supply: " + ", ".join(f"{position.supply.count(color)} {color}" for color in COLORS)
    for number, seat in enumerate(position.seats):
        yield ""
        yield from _seat(number, seat, has_left=number in position.departed)


def listed_moves(moves: Iterable[TurnMove]) -> Iterator[str]:
    """The legal moves under a heading, with a line for each kind. Nothing if there are none."""
    if notations := list(map(str, moves)):
        yield from ("", "Legal moves")
    for _, alike in groupby(notations, key=lambda move: move.split()[0]):
        yield from wrap(", ".join(alike), 100, initial_indent="  ", subsequent_indent="    ")


def _card(position: Position, code: CardCode) -> str:
    card, seat = CARDS[code], position.marked_by(code)
    marker = "" if seat is None else f"  (marked by seat {seat})"
    return f"  {code:<4}{card.points} points  {card.requirement}{marker}"


def _seat(number: int, seat: Seat, has_left: bool) -> Iterator[str]:
    cards = f" from {' '.join(seat.cards)}" if seat.cards else ""
    yield f"Seat {number}{' (has left)' if has_left else ''}: {seat.points} points{cards}"
    tray = [die for die in seat.dice if die.status is DieStatus.IN_TRAY]
    for name, dice in (("hand", seat.hand), ("tray", tray)):
        if dice:
            yield f"  {name}: {', '.join(map(_die, dice))}"


def _die(die: Die) -> str:
    spent = ", spent" if die.status is DieStatus.SPENT else ""
    return f"{die.code} ({die.face}{spent})" if die.face else die.code
