"""The rules of the game behind one object, so that a match can be given its own version."""

from domain.game import legality, moves, turns
from domain.game.candidates import candidates
from domain.game.chance import Chance
from domain.game.effects import effects
from domain.game.events import DepartureEvent, GameEvent, PlayerResigned
from domain.game.position import Position
from domain.game.rules import RuleSet
from domain.game.setup import Setup, set_up
from domain.reasons import Reason
from domain.refusals import Refused


class Rulebook:
    """Version 1 of the rules. A later version is a subclass that overrides what it changes.

    Stored matches are verified by this code, so what it decides must never change. All versions
    share the notation, the position, and `evolve`, which applies events and checks no rule.
    """

    def decide(
        self, position: Position, seat: int, move: moves.Move, chance: Chance
    ) -> list[GameEvent]:
        """The events that a seat's move causes. Raises `Refused` if it is not allowed."""
        if position.is_over:
            raise Refused(Reason.GAME_OVER)
        if seat in position.departed:
            raise Refused(Reason.SEAT_HAS_LEFT, seat=seat)
        if isinstance(move, moves.Resign):
            return self.depart(position, seat, PlayerResigned)
        if seat != position.active_seat:
            raise Refused(Reason.NOT_YOUR_TURN, seat=position.active_seat)
        if objection := self.objection(position, move):
            raise objection
        return self.effects(position, move, chance)

    def legal_moves(self, position: Position) -> list[moves.TurnMove]:
        """The active seat's moves: each once, one die at a time, in a stable order."""
        objection = self.objection
        proposed = candidates(position, objection)
        return [move for move in proposed if objection(position, move) is None]

    # What a later version overrides

    def set_up(self, rules: RuleSet, chance: Chance) -> Setup:
        """The dice, the rows and the starting seat."""
        return set_up(rules, chance)

    def objection(self, position: Position, move: moves.TurnMove) -> legality.Objection:
        """Why the active seat may not make this move, or None if it may."""
        return legality.objection(position, move)

    def effects(self, position: Position, move: moves.TurnMove, chance: Chance) -> list[GameEvent]:
        """The events of a legal move."""
        return effects(position, move, chance)

    def depart(self, position: Position, seat: int, how: type[DepartureEvent]) -> list[GameEvent]:
        """The events of a seat's leaving the game."""
        return turns.depart(position, seat, how)
