"""Passing the turn, leaving the table, and the end of the game."""

from domain.game import events
from domain.game.evolve import evolve
from domain.game.position import Position
from domain.game.rules import TURN_LIMIT, Phase
from domain.game.scoring import standings


def end_turn(position: Position) -> list[events.GameEvent]:
    """The events that end the turn, and then start the next one or finish the game."""
    return [events.TurnEnded(position.mover, position.turn), _after_the_turn(position)]


def depart(
    position: Position, seat: int, how: type[events.DepartureEvent]
) -> list[events.GameEvent]:
    """The events of a seat's leaving the game, with the end of the turn or game if that follows."""
    departure = how(seat, tuple(die.code for die in position.seats[seat].dice))
    position = evolve(position, departure)
    if seat == position.active_seat:
        return [departure, *end_turn(position)]
    if _is_deserted(position):
        return [departure, _finish(position, events.FinishReason.ONE_PLAYER_LEFT)]
    return [departure]


def _after_the_turn(position: Position) -> events.TurnStarted | events.MatchFinished:
    if _is_deserted(position):
        return _finish(position, events.FinishReason.ONE_PLAYER_LEFT)
    seat = _next_seat(position)
    if seat == position.opus_magnum_seat:
        return _finish(position, events.FinishReason.LAST_ROUND_PLAYED)
    if position.turn >= TURN_LIMIT:
        return _finish(position, events.FinishReason.TURN_LIMIT)
    last_turn = position.opus_magnum_seat is not None
    phase = Phase.ROLLING if last_turn else Phase.PREPARING
    return events.TurnStarted(seat, position.turn + 1, phase, last_turn)


def _next_seat(position: Position) -> int:
    """The next seat in turn order.

    It skips those who left, but not the Opus Magnum's seat: reaching that ends the game.
    """
    seat = position.mover
    while True:
        seat = (seat + 1) % len(position.seats)
        if seat not in position.departed or seat == position.opus_magnum_seat:
            return seat


def _is_deserted(position: Position) -> bool:
    return len(position.seats) - len(position.departed) == 1


def _finish(position: Position, reason: events.FinishReason) -> events.MatchFinished:
    return events.MatchFinished(reason, standings(position))
