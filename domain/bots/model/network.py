"""The two networks. They use only operators, so that training can differentiate this code."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Weights: TypeAlias = Mapping[str, Array]


class Features(NamedTuple):
    """What the value network takes, for a batch of positions with equally many seats."""

    cards: Array  # by slot, seat, position and feature
    has_card: Array  # by slot, 1, position and 1
    seats: Array  # by seat, position and feature


def odds_network(weights: Weights, hands: Array) -> Array:
    """For each hand, the log-odds of each card: now, with one more die, and with two more."""
    hidden = _relu(hands @ weights["odds.hands"] + weights["odds.hands.bias"])
    hidden = _relu(hidden @ weights["odds.hidden"] + weights["odds.hidden.bias"])
    return hidden @ weights["odds.out"] + weights["odds.out.bias"]  # type: ignore[no-any-return]


def value_network(weights: Weights, features: Features) -> Array:
    """By seat and position: a score for winning, and one for the points still to come.

    Every seat and every card goes through the same weights, so one network serves all tables.
    """
    cards, has_card, seats = features
    own = _times(seats, weights["value.card.seat"]) + weights["value.card.bias"]
    each = _times(cards, weights["value.card"]) + own
    each = each * ((each > 0) & has_card)
    seat = _relu(
        _times(each.sum(axis=0), weights["value.seat.all"])
        + _times(each.max(axis=0), weights["value.seat.best"])
        + _times(seats, weights["value.seat"])
        + weights["value.seat.bias"]
    )
    rivals = (seat.sum(axis=0) - seat) / (len(seats) - 1)
    table = _relu(
        _times(seat, weights["value.table"])
        + _times(rivals, weights["value.table.rivals"])
        + weights["value.table.bias"]
    )
    return _times(table, weights["value.out"]) + _times(seat, weights["value.out.seat"])


def _times(inputs: Array, matrix: Array) -> Array:
    """`inputs @ matrix` as one product, where numpy would make many small ones."""
    product: Array = inputs.reshape(-1, inputs.shape[-1]) @ matrix
    return product.reshape(*inputs.shape[:-1], -1)


def _relu(values: Array) -> Array:
    return values * (values > 0)
