"""Ranking the seats."""

from domain.game.events import Standing
from domain.game.position import Position


def standings(position: Position) -> tuple[Standing, ...]:
    """Each seat's result, in seat order.

    Seats rank by who stayed longest, then by most points, then by most dice. Equals share a rank.
    """
    departed = position.departed
    merits = [
        (departed.index(n) if n in departed else len(departed), seat.points, len(seat.dice))
        for n, seat in enumerate(position.seats)
    ]
    return tuple(
        Standing(
            seat=number,
            rank=1 + sum(other > merits[number] for other in merits),
            points=seat.points,
            dice=len(seat.dice),
        )
        for number, seat in enumerate(position.seats)
    )
