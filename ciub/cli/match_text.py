"""A match as lines of plain text: its transcript, or one position."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from textwrap import wrap

from domain.game.cards import CARDS, CardCode
from domain.game.dice import COLORS, Die, DieStatus
from domain.game.events import MatchFinished, PhaseStarted, TurnEnded, TurnStarted
from domain.game.position import Position, Seat
from domain.match.description import describe
from domain.match.entry import Entry
from domain.match.state import Match
from domain.match.versions import rulebook_of


def transcript(entries: Iterable[Entry]) -> Iterator[str]:
    """The lines that tell a match turn by turn. An event's line starts with its version."""
    for entry in entries:
        if isinstance(entry.event, TurnStarted | MatchFinished):
            yield ""
        if not isinstance(entry.event, PhaseStarted | TurnEnded):
            yield f"{entry.version:>5}  {describe(entry.event)}"
        if isinstance(entry.event, MatchFinished):
            yield ""
            yield from _standings(entry.event)


def snapshot(match: Match, last: Entry, following: Entry | None) -> Iterator[str]:
    """The lines that show the position between the `last` event and the `following` one."""
    yield f"Version {match.version}, {match.status}. {describe(last.event)}"
    position = match.position
    if position is None:
        yield f"Seats taken: {len(match.participants)} of {match.options.max_players}"
        return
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
    if match.result:
        yield from ("", *_standings(match.result))
    elif following and following.command is None:
        yield from ("", "No move is possible here: the next event belongs to the same command.")
    elif moves := rulebook_of(match).legal_moves(position):
        yield from ("", "Legal moves")
        for _, alike in groupby(map(str, moves), key=lambda move: move.split()[0]):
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


def _standings(result: MatchFinished) -> Iterator[str]:
    yield "Rank  Seat  Points  Dice"
    for each in sorted(result.standings, key=lambda standing: standing.rank):
        yield f"{each.rank:>4}{each.seat:>6}{each.points:>8}{each.dice:>6}"
