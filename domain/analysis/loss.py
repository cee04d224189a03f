"""A choice's loss: the value of a better move, less that of the move made."""

from typing import NamedTuple

from domain.analysis.prospects import Prospects
from domain.analysis.roll_value import RollValue
from domain.analysis.throws import all_throws
from domain.bots.probability.pool import pool_of
from domain.bots.probability.roll_plan import Plan
from domain.bots.strong.choose import choose
from domain.game import moves
from domain.game.legality import objection
from domain.game.position import Position
from domain.game.rules import Phase
from domain.game.supposing import suppose


class Loss(NamedTuple):
    """The points that a move gave away, and the move that would have kept them."""

    points: float
    better_move: moves.TurnMove


def loss_while_rolling(position: Position, move: moves.TurnMove, values: RollValue) -> Loss | None:
    """Compares a move after a roll with the best plan. None if it is no worse."""
    plan = values.best_plan(position)
    better = plan.first_move(position)
    if move == better or _is_part_of(plan, move) or objection(position, better):
        return None
    return _loss(_rolling(position, better, values) - _rolling(position, move, values), better)


def loss_between_rolls(
    position: Position, move: moves.TurnMove, *, with_removals: bool
) -> Loss | None:
    """Compares a move before or after the rolling with STRONG's. None if it is no worse."""
    better = choose(position)
    if move == better:
        return None
    value = _preparing if position.phase is Phase.PREPARING else _closing
    best, made = (value(position, each, with_removals) for each in (better, move))
    return _loss(best - made, better)


def _loss(points: float, better: moves.TurnMove) -> Loss | None:
    return Loss(points, better) if points > 0 else None


def _is_part_of(plan: Plan, move: moves.TurnMove) -> bool:
    """Whether the move only keeps dice that the plan keeps too."""
    return isinstance(move, moves.Keep) and all(
        moves.Keep((die,)) in plan.steps for die in move.dice
    )


def _rolling(position: Position, move: moves.TurnMove, values: RollValue) -> float:
    if isinstance(move, moves.Roll):
        return values.of_rolling(position)
    if isinstance(move, moves.Reroll):
        throws = all_throws([move.target])
        return sum(values.of(suppose(position, move, faces)) * chance for faces, chance in throws)
    return values.of(suppose(position, move))


def _preparing(position: Position, move: moves.TurnMove, with_removals: bool) -> float:
    if not isinstance(move, moves.Roll):
        position = suppose(position, move)
    return RollValue(position, with_removals=with_removals).of_rolling(position)


def _closing(position: Position, move: moves.TurnMove, with_removals: bool) -> float:
    """The value at the turn's end, if STRONG plays on from this move."""
    while not isinstance(move, moves.End):
        position = suppose(position, move)
        move = choose(position)
    prospects = Prospects(position, with_removals=with_removals)
    return position.player.points + prospects.lead(pool_of(position.player.dice))
