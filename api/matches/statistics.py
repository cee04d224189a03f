"""One match's figures, seat by seat."""

from collections.abc import Collection
from datetime import datetime

import strawberry
from strawberry import field

from api.common.context import Info
from api.game.components import Card, card_of
from api.players.play_counts import PlayCounts
from api.players.player import Player
from api.services import Services
from domain.match import state
from domain.match.ids import MatchId
from projections.results.results import Results
from projections.results.summary import SeatSummary


@strawberry.type(description="A moment at which a seat's points rose.")
class PointsGain:
    turn: int = field(description="The match's turn, from 1.")
    version: int = field(description="Of the event, for `Match.board`.")
    at: datetime = field(description="When.")
    card: Card = field(description="What was won.")
    points: int = field(description="The seat's total with this card.")


@strawberry.type(description="What one seat has done in a match.")
class SeatStatistics(PlayCounts):
    seat: int = field(description="From 0.")
    player: Player = field(description="Who sits there.")
    turn_order: int = field(description="1 for the seat that began, 2 for the next, and so on.")
    points: int = field(description="The sum of its cards' points.")
    points_over_time: list[PointsGain] = field(description="One for each card won, in order.")


@strawberry.type(description="What has been done in a match so far.")
class MatchStatistics:
    turns: int = field(description="Turns begun, by all seats.")
    seats: list[SeatStatistics] = field(description="In seat order.")


async def match_statistics(info: Info, match: state.Match) -> MatchStatistics | None:
    """The match's figures up to its version, or None before the start."""
    if match.started_at is None:
        return None
    seats = await info.context.load(_final_seats, match.id) if match.result else None
    seats = seats or await info.context.services.views.facts.seats(match)
    return MatchStatistics(
        turns=sum(seat.play.turns for seat in seats),
        seats=[_seat_statistics(number, seat) for number, seat in enumerate(seats)],
    )


def _seat_statistics(number: int, seat: SeatSummary) -> SeatStatistics:
    return SeatStatistics(
        play=seat.play,
        seat=number,
        player=Player.of(seat.player),
        turn_order=seat.turn_order,
        points=seat.play.points,
        points_over_time=[
            PointsGain(
                turn=gain.turn,
                version=gain.version,
                at=gain.at,
                card=card_of(gain.card),
                points=gain.points,
            )
            for gain in seat.gains
        ],
    )


async def _final_seats(
    services: Services, match_ids: Collection[MatchId]
) -> dict[MatchId, list[SeatSummary]]:
    found = await services.views.projector[Results].of_matches(match_ids)
    return {id: stored.seats for id, stored in found.items()}
