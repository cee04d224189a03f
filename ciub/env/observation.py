"""A position as an array of counts, from one seat's side. docs/engine.md has the layout."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from ciub.env.actions import LOOKS, PLACES, look, place_of
from domain.game.cards import CARDS
from domain.game.dice import COLORS, DieStatus
from domain.game.position import Position
from domain.game.rules import GameLength, Phase, RuleSet


def observation_of(position: Position, observer: int) -> NDArray[np.uint8]:
    is_rolling = position.phase is Phase.ROLLING
    values = [
        *(position.phase is phase for phase in Phase),
        position.rules is RuleSet.DESIGNER,
        position.length is GameLength.SHORT,
        position.is_last_turn,
        is_rolling and position.has_rolled,
        is_rolling and position.has_earned_roll,
        position.has_claimed,
        position.pile_size,
        *map(position.supply.count, COLORS),
    ]
    dice = () if position.is_over else position.player.dice
    shown = Counter((die.status is DieStatus.IN_TRAY, look(die)) for die in dice)
    values += [shown[is_kept, each] for is_kept in (False, True) for each in LOOKS]

    card_at = {place_of(card, position): card for card in position.displayed}
    gone = {*position.removed, *(card for seat in position.seats for card in seat.cards)}
    values += [card_at.get(place) == card for place in PLACES for card in CARDS]
    values += [card in gone for card in CARDS]

    for number in (*range(observer, len(position.seats)), *range(observer)):
        seat = position.seats[number]
        values += [number == position.active_seat, number == position.opus_magnum_seat, seat.points]
        values += map(seat.count, COLORS)
        values += [card_at.get(place, "") == seat.marker for place in PLACES]
    return np.array(values, np.uint8)
