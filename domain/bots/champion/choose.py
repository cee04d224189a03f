"""Choosing CHAMPION's next move, by the phase of the turn."""

from msgspec.structs import replace

from domain.bots.champion import closing
from domain.bots.champion.prospects import Prospects
from domain.bots.model.model import Model, Worth
from domain.bots.probability.roll_plan import next_move
from domain.game import moves
from domain.game.position import Position
from domain.game.rules import Phase
from domain.game.supposing import suppose
from domain.match.versions import current_rulebook


def choose(position: Position, model: Model) -> moves.TurnMove:
    if position.phase is Phase.PREPARING:
        worths = preparations(position, model)
        return max(worths, key=lambda move: worths[move].utility)
    if position.phase is not Phase.ROLLING:
        return closing.choose(position, model)
    if not position.has_rolled:
        return moves.Roll()
    return next_move(position, Prospects(position, model).aims())


def preparations(position: Position, model: Model) -> dict[moves.TurnMove, Worth]:
    """What each move of the preparing phase is worth to the active seat."""
    legal = current_rulebook().legal_moves(position)
    unchanged = replace(position, phase=Phase.ROLLING)
    prepared = [unchanged if move == moves.Roll() else suppose(position, move) for move in legal]
    return dict(zip(legal, model.worths_to(position.mover, prepared), strict=True))
