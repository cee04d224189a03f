"""A choice's loss: what CHAMPION's move would have been worth, less the move that was made."""

import math
from collections.abc import Iterable
from typing import Final, NamedTuple

from domain.analysis.roll_value import RollValue
from domain.analysis.throws import all_throws
from domain.bots.champion.choose import choose, preparations
from domain.bots.champion.closing import best_ending
from domain.bots.model.model import Model, Worth, mean_worth
from domain.game import moves
from domain.game.legality import objection
from domain.game.position import Position
from domain.game.rules import Phase
from domain.game.supposing import suppose

# A turn that gives away either of these has an accuracy of 100 / e, which is 37.
_POOR_SWING: Final = 0.25
_POOR_POINTS: Final = 6


class Mistake(NamedTuple):
    """A better move than the one made, and what each was worth."""

    better_move: moves.TurnMove
    better: Worth
    made: Worth

    @property
    def swing(self) -> float:
        return min(self.made.chance - self.better.chance, 0.0)

    @property
    def points(self) -> float:
        return min(self.made.lead - self.better.lead, 0.0)


def accuracy_of(mistakes: Iterable[Mistake]) -> float:
    """A turn's accuracy, from 0 to 100. Points count too, since a lost match has no chance left."""
    lost = sum(each.swing / _POOR_SWING + each.points / _POOR_POINTS for each in mistakes)
    return 100 * math.exp(lost)


def mistake_in(position: Position, move: moves.TurnMove, model: Model) -> Mistake | None:
    """Compares a move with CHAMPION's. None if it is no worse."""
    if position.phase is Phase.PREPARING:
        worths = preparations(position, model)
        best = max(worths, key=lambda each: worths[each].utility)
        is_worse = worths[move].utility < worths[best].utility
        return Mistake(best, worths[best], worths[move]) if is_worse else None
    better = choose(position, model)
    if move == better or _is_part_of(better, move) or objection(position, better):
        return None
    mistake = Mistake(better, *(_worth(position, each, model) for each in (better, move)))
    return mistake if mistake.better.utility > mistake.made.utility else None


def _is_part_of(better: moves.TurnMove, move: moves.TurnMove) -> bool:
    """Whether the move only keeps, or gives back, dice that the better one does too."""
    is_alike = isinstance(move, moves.Keep | moves.Return) and type(move) is type(better)
    return is_alike and set(moves.dice_named(move)) <= set(moves.dice_named(better))


def _worth(position: Position, move: moves.TurnMove, model: Model) -> Worth:
    """What a move is worth to the active seat, if CHAMPION plays on from it."""
    if isinstance(move, moves.End):
        return model.worths(suppose(position, move))[position.mover]
    if position.phase is not Phase.ROLLING:
        return best_ending(suppose(position, move), model).worth
    if isinstance(move, moves.Roll):
        return RollValue(position, model).of_rolling()
    throws = all_throws([move.target] if isinstance(move, moves.Reroll) else [])
    return mean_worth(
        (RollValue(suppose(position, move, faces), model).of_the_best_plan(), chance)
        for faces, chance in throws
    )
