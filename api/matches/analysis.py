"""Luck and skill in a finished match."""

import strawberry
from msgspec.structs import asdict
from strawberry import field

from api.common.enums import publish_enum
from api.game.move import Move, moves_of
from api.services import Services
from domain.analysis import analysis
from domain.analysis.analysis import MomentKind
from domain.game.notation import parse_move
from domain.match import state
from domain.match.versions import require_known_versions

publish_enum(
    MomentKind,
    "What made a moment matter.",
    THROW="The dice, in a roll or a reroll.",
    CHOICE="The player, with a move that gave points away.",
)


@strawberry.type(description="One turn's part of a seat's figures.")
class TurnAnalysis:
    turn: int = field(description="The match's turn, from 1.")
    luck: float = field(description="As for the seat.")
    loss: float = field(description="As for the seat.")
    is_sampled: bool = field(
        description="Some throw had too many outcomes to list, so `luck` has an error of sampling."
    )


@strawberry.type(description="One seat's luck and loss.")
class SeatAnalysis:
    seat: int = field(description="From 0.")
    luck: float = field(
        description="Points that the dice gave beyond their expectation. Negative for bad luck."
    )
    loss: float = field(description="Points that the seat's choices gave away. Never negative.")
    turns: list[TurnAnalysis] = field(description="Each turn in which the seat made a move.")


@strawberry.type(description="A throw or a choice that mattered.")
class Moment:
    kind: MomentKind = field(description="Which of the two it is.")
    version: int = field(
        description="Of the board that shows the throw, or on which the choice was made."
    )
    turn: int = field(description="The match's turn, from 1.")
    seat: int = field(description="Whose turn it was.")
    points: float = field(description="A throw's luck, or a choice's loss as a negative number.")
    move: Move = field(description="The move that was made.")
    better_move: Move | None = field(description="What would have been better. Null for a throw.")
    chance: float | None = field(
        description="Of a throw at least as good, or with negative `points` at least as bad. "
        "Null for a choice."
    )
    is_sampled: bool = field(description="`points`, and perhaps `chance`, come from a sample.")


@strawberry.type(
    description="How much the dice gave, and how much choices gave away. All figures are "
    "estimates, in points of lead over the average opponent."
)
class Analysis:
    method_version: int = field(description="Compare figures only within one version.")
    seats: list[SeatAnalysis] = field(description="In seat order.")
    moments: list[Moment] = field(
        description="Up to three throws and three choices, the weightiest first."
    )


async def analysis_of(services: Services, match: state.Match) -> Analysis | None:
    if match.result is None:
        return None
    require_known_versions(match)
    found = await services.views.facts.analysis(match)
    return Analysis(
        method_version=found.method_version,
        seats=list(map(_seat, found.seats)),
        moments=list(map(_moment, found.moments)),
    )


def _seat(seat: analysis.SeatAnalysis) -> SeatAnalysis:
    turns = [TurnAnalysis(**asdict(turn)) for turn in seat.turns]
    return SeatAnalysis(seat=seat.seat, luck=seat.luck, loss=seat.loss, turns=turns)


def _moment(moment: analysis.Moment) -> Moment:
    fields = asdict(moment)
    fields["move"] = moves_of([parse_move(moment.move)])[0]
    fields["better_move"] = moment.better_move and moves_of([parse_move(moment.better_move)])[0]
    return Moment(**fields)
