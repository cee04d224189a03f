"""How a match ended. It follows from the match's record alone, so an outside audit has it too."""

from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from domain.game.events import DepartureEvent, FinishReason, MatchFinished, TurnStarted
from domain.game.rules import GameLength, RuleSet
from domain.match.entry import Entry
from domain.match.events import MatchCreated, MatchStarted
from domain.match.ids import MatchId, PlayerId
from domain.match.no_shows import no_shows


class SeatResult(Struct, array_like=True, frozen=True, gc=False):
    """How one player did. A no-show has also left."""

    player: PlayerId
    rank: int
    points: int
    has_left: bool = False
    is_no_show: bool = False


class Result(Struct, array_like=True, frozen=True, gc=False):
    """A finished match, with its seats in order. It is played out if its last round was played."""

    match_id: MatchId
    at: datetime
    rules: RuleSet
    length: GameLength
    is_rated: bool
    is_played_out: bool
    turns: int
    seats: tuple[SeatResult, ...]

    @property
    def players(self) -> list[PlayerId]:
        return [seat.player for seat in self.seats]

    def rank_of(self, player: PlayerId) -> int:
        return next(seat.rank for seat in self.seats if seat.player == player)


def result_of(match_id: MatchId, entries: Sequence[Entry]) -> Result:
    """The result in all entries of a finished match."""
    events = [entry.event for entry in entries]
    [start] = [event for event in events if isinstance(event, MatchStarted)]
    created, finish = events[0], events[-1]
    assert isinstance(created, MatchCreated) and isinstance(finish, MatchFinished)
    left = {event.seat for event in events if isinstance(event, DepartureEvent)}
    absent = no_shows(entries)
    return Result(
        match_id,
        at=entries[-1].at,
        rules=created.options.rules,
        length=created.options.length,
        is_rated=start.rated,
        is_played_out=finish.reason is FinishReason.LAST_ROUND_PLAYED,
        turns=sum(isinstance(event, TurnStarted) for event in events),
        seats=tuple(
            SeatResult(player, each.rank, each.points, each.seat in left, player in absent)
            for player, each in zip(start.players, finish.standings, strict=True)
        ),
    )
