"""A round's tables and byes, and what came of each table. These shapes are stored for ever."""

from collections.abc import Collection
from enum import StrEnum
from typing import Self, TypeAlias

from domain.match.departures import Departure
from domain.match.ids import PlayerId
from domain.match.state import Match
from domain.value import Value

Table: TypeAlias = tuple[PlayerId, ...]  # in seat order


class Pairing(Value, frozen=True):
    """Who plays whom in one round, and who sits out.

    `forfeit_winners` are those of the `byes` whose opponent in a round robin has withdrawn.
    """

    tables: tuple[Table, ...]
    byes: tuple[PlayerId, ...] = ()
    forfeit_winners: tuple[PlayerId, ...] = ()


class Ending(StrEnum):
    """How a table's match ended."""

    PLAYED = "PLAYED"
    VOID = "VOID"
    CANCELLED = "CANCELLED"
    DAMAGED = "DAMAGED"


class Result(Value, frozen=True):
    """What came of a table. `ranks` and card `points` are in seat order, if it was finished.

    `forfeited` has the seats that ran out of time without a move, or were expelled.
    """

    ending: Ending
    ranks: tuple[int, ...] = ()
    points: tuple[int, ...] = ()
    forfeited: tuple[int, ...] = ()

    @classmethod
    def of(cls, match: Match, no_shows: Collection[PlayerId], *, is_void: bool) -> Self | None:
        """None while the match is being played."""
        if not match.has_ended:
            return None
        if match.result is None:
            return cls(Ending.CANCELLED)
        forfeited = tuple(
            seat
            for seat, player in enumerate(match.players)
            if player in no_shows or match.departure_of(seat) is Departure.EXPELLED
        )
        seats = sorted(match.result.standings, key=lambda standing: standing.seat)
        ranks, points = tuple(s.rank for s in seats), tuple(s.points for s in seats)
        return cls(Ending.VOID if is_void else Ending.PLAYED, ranks, points, forfeited)


class Round(Value, frozen=True):
    """A pairing, with the results so far by the number of their table, from 0.

    `removed` has the players whom the organiser removed before their table had a result.
    """

    pairing: Pairing
    results: dict[int, Result]
    removed: set[PlayerId] = set()  # noqa: RUF012 (msgspec copies it)

    @property
    def is_complete(self) -> bool:
        return len(self.results) == len(self.pairing.tables)

    def is_decided(self, table: int) -> bool:
        """Whether the table has a result, or removals have left nobody there an opponent."""
        return table in self.results or len({*self.pairing.tables[table]} - self.removed) < 2
