"""A round's tables and byes, and what came of each table. These shapes are stored for ever."""

from enum import StrEnum
from typing import Self, TypeAlias

from domain.match.ids import PlayerId
from domain.match.state import Match
from domain.value import Value

Table: TypeAlias = tuple[PlayerId, ...]  # in seat order


class Pairing(Value, frozen=True):
    """Who plays whom in one round, and who sits out."""

    tables: tuple[Table, ...]
    byes: tuple[PlayerId, ...] = ()


class Ending(StrEnum):
    """How a table's match ended. Only one that was PLAYED scores."""

    PLAYED = "PLAYED"
    VOID = "VOID"
    CANCELLED = "CANCELLED"
    DAMAGED = "DAMAGED"


class Result(Value, frozen=True):
    """What came of a table. `ranks` and card `points` are in seat order, if it was finished."""

    ending: Ending
    ranks: tuple[int, ...] = ()
    points: tuple[int, ...] = ()

    @classmethod
    def of(cls, match: Match, *, is_void: bool) -> Self | None:
        """None while the match is being played."""
        if match.result is None:
            return cls(Ending.CANCELLED) if match.has_ended else None
        seats = sorted(match.result.standings, key=lambda standing: standing.seat)
        ranks, points = tuple(s.rank for s in seats), tuple(s.points for s in seats)
        return cls(Ending.VOID if is_void else Ending.PLAYED, ranks, points)


class Round(Value, frozen=True):
    """A pairing, with the results so far by the number of their table, from 0."""

    pairing: Pairing
    results: dict[int, Result]

    @property
    def is_complete(self) -> bool:
        return len(self.results) == len(self.pairing.tables)
