"""A match's history as the moves that were made."""

from collections.abc import Iterator, Sequence

from domain.game.moves import Move
from domain.game.notation import parse_move
from domain.game.position import Position
from domain.match import commands
from domain.match.entry import Entry
from domain.match.evolve import BrokenHistory, replay
from domain.match.state import Match
from domain.value import Value


class PlayedMove(Value, frozen=True):
    """One move, with the entries that it caused and the positions on either side of it."""

    seat: int
    move: Move
    entries: Sequence[Entry]
    before: Position
    after: Position


def plays_in(
    entries: Sequence[Entry], match: Match | None = None
) -> tuple[list[PlayedMove], Match]:
    """The moves in entries that follow on `match`, or begin one, and the match after them."""
    plays: list[PlayedMove] = []
    for caused in _by_command(entries):
        before, match = match, replay(caused, match)
        command, seat = caused[0].command, match.seat_of(caused[0].actor)
        if isinstance(command, commands.Play) and before and before.position and match.position:
            if seat is None:
                raise BrokenHistory("a move was made by someone without a seat")
            plays.append(
                PlayedMove(seat, parse_move(command.move), caused, before.position, match.position)
            )
    return plays, replay((), match)


def _by_command(entries: Sequence[Entry]) -> Iterator[Sequence[Entry]]:
    starts = [index for index, entry in enumerate(entries) if entry.command is not None]
    for start, stop in zip(starts, [*starts[1:], len(entries)], strict=False):
        yield entries[start:stop]
