"""Luck and skill in a finished match."""

import strawberry
from msgspec.structs import asdict
from strawberry import field

from api.common.enums import publish_enum
from api.game.components import Die, die_of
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
    CHOICE="The player, with a move that was worse than CHAMPION's.",
)


@strawberry.type(description="One turn's part of a seat's figures.")
class TurnAnalysis:
    turn: int = field(description="The match's turn, from 1.")
    luck: float = field(description="As for the seat.")
    loss: float = field(description="As for the seat.")
    is_sampled: bool = field(
        description="Some throw had too many outcomes to list, so `luck` has an error of sampling."
    )


@strawberry.type(description="A throw or a choice that mattered.")
class Moment:
    kind: MomentKind = field(description="Which of the two it is.")
    version: int = field(
        description="Of the board that shows the throw, or on which the choice was made."
    )
    turn: int = field(description="The match's turn, from 1.")
    seat: int = field(description="Whose turn it was.")
    points: float = field(
        description="A throw's luck, or a choice's loss as a negative number, in points."
    )
    swing: float = field(description="The change in the seat's chance to win, from -1 to 1.")
    win_chance: float = field(
        description="The seat's chance to win after the throw or the move, with best play from "
        "there on. Less `swing`, it is the chance before the throw, or after the better move."
    )
    dice: list[Die] = field(description="Those thrown, or those that the two moves name.")
    move: Move = field(description="The move that was made.")
    better_move: Move | None = field(description="What would have been better. Null for a throw.")
    chance: float | None = field(
        description="Of a throw at least as good, or with a negative `swing` at least as bad. "
        "Null for a choice."
    )
    is_sampled: bool = field(description="The figures come from a sample.")


@strawberry.type(description="One seat's luck, and how well it played.")
class SeatAnalysis:
    seat: int = field(description="From 0.")
    luck: float = field(
        description="Points that its throws and draws gave beyond their expectation. Negative for "
        "bad luck."
    )
    loss: float = field(description="Points that the seat's choices gave away. Never negative.")
    accuracy: float | None = field(
        description="From 0 to 100. Null for a seat that made too few choices to judge."
    )
    turns: list[TurnAnalysis] = field(description="Each turn in which the seat made a move.")
    mistakes: list[Moment] = field(description="This seat's costliest choices, worst first.")


@strawberry.type(
    description="Each seat's chance to win at one version, given how well each has played so far."
)
class WinChances:
    version: int = field(description="Of the board that shows the position.")
    turn: int = field(description="The match's turn, from 1.")
    chances: list[float] = field(description="By seat. They add up to 1.")


@strawberry.type(
    description="How the chances to win moved, and how much of that was luck. All figures are "
    "estimates, and points are those of lead over the average opponent."
)
class Analysis:
    method_version: int = field(description="Compare figures only within one version.")
    seats: list[SeatAnalysis] = field(description="In seat order.")
    moments: list[Moment] = field(
        description="Up to three throws and three choices, the weightiest first."
    )
    win_chances: list[WinChances] = field(description="At the start of each turn, and at the end.")


async def analysis_of(services: Services, match: state.Match) -> Analysis | None:
    if match.result is None:
        return None
    require_known_versions(match)
    found = await services.views.facts.analysis(match)
    return Analysis(
        method_version=found.method_version,
        seats=list(map(_seat, found.seats)),
        moments=list(map(_moment, found.moments)),
        win_chances=[WinChances(**asdict(each)) for each in found.win_chances],
    )


def _seat(seat: analysis.SeatAnalysis) -> SeatAnalysis:
    fields = asdict(seat)
    fields["turns"] = [TurnAnalysis(**asdict(turn)) for turn in seat.turns]
    fields["mistakes"] = list(map(_moment, seat.mistakes))
    return SeatAnalysis(**fields)


def _moment(moment: analysis.Moment) -> Moment:
    fields = asdict(moment)
    fields["dice"] = [die_of(die.code, die.status, die.face) for die in moment.dice]
    shown = moment.dice if moment.kind is MomentKind.CHOICE else ()  # not those after a throw
    for name in ("move", "better_move"):
        fields[name] = fields[name] and moves_of([parse_move(fields[name])], shown)[0]
    return Moment(**fields)
