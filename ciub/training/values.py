"""Teaching the value network how matches end, by temporal differences."""

from collections.abc import Sequence
from typing import Final

import numpy as np
from autograd.tracer import getval

from ciub.training.descent import cross_entropy, descend, first_weights
from ciub.training.matches import PlayedMatch
from domain.bots.model.features import features_of
from domain.bots.model.model import leads_from, softmax
from domain.bots.model.network import Array, Weights, value_network

_CARD_UNITS: Final = 40
_SEAT_UNITS: Final = 96
_TABLE_UNITS: Final = 48
_MATCHES_IN_A_BATCH: Final = 10
_LOSS_FOR_A_POINT: Final = 0.005  # squared; it makes the lead count about as much as the win


def first_values(odds: Weights, match: PlayedMatch, rng: np.random.Generator) -> Weights:
    features = features_of(match.rows, odds)
    of_a_card, of_a_seat = features.cards.shape[-1], features.seats.shape[-1]
    shapes = {
        "value.card": (of_a_card, _CARD_UNITS),
        "value.card.seat": (of_a_seat, _CARD_UNITS),
        "value.card.bias": (_CARD_UNITS,),
        "value.seat": (of_a_seat, _SEAT_UNITS),
        "value.seat.all": (_CARD_UNITS, _SEAT_UNITS),
        "value.seat.best": (_CARD_UNITS, _SEAT_UNITS),
        "value.seat.bias": (_SEAT_UNITS,),
        "value.table": (_SEAT_UNITS, _TABLE_UNITS),
        "value.table.rivals": (_SEAT_UNITS, _TABLE_UNITS),
        "value.table.bias": (_TABLE_UNITS,),
        "value.out": (_TABLE_UNITS, 2),
        "value.out.seat": (_SEAT_UNITS, 2),
    }
    # These add up many terms, or come last. Starting them small keeps the first guesses modest.
    small = ("value.seat.all", "value.out", "value.out.seat")
    weights = first_weights(shapes, rng)
    return {name: array / 5 if name in small else array for name, array in weights.items()}


def learn_values(
    odds: Weights,
    values: Weights,
    matches: Sequence[PlayedMatch],
    rng: np.random.Generator,
    *,
    steps: int,
    rate: float,
    trace: float,
) -> Weights:
    """TD(λ), with `trace` for λ, on batches of whole matches with equally many seats."""
    by_size: dict[int, list[PlayedMatch]] = {}
    for match in matches:
        by_size.setdefault(len(match.result), []).append(match)

    def loss(weights: Weights) -> Array:
        alike = by_size[len(matches[int(rng.integers(len(matches)))].result)]
        batch = [alike[number] for number in rng.integers(len(alike), size=_MATCHES_IN_A_BATCH)]
        rows = np.concatenate([match.rows for match in batch])
        scores = value_network(weights, features_of(rows, odds))
        leads = leads_from(scores, rows)
        guesses = np.stack([softmax(getval(scores)[..., 0]), getval(leads)], axis=-1)
        ends = np.cumsum([len(match.rows) for match in batch])[:-1]
        parts = zip(batch, np.split(guesses, ends, axis=1), strict=True)
        targets = np.concatenate([returns(*part, trace) for part in parts], axis=1)
        surprise = cross_entropy(scores[..., 0], targets[..., 0])
        error = ((leads - targets[..., 1]) ** 2).mean(axis=0)
        # Not a mean: in that, a position of a long match would count for less.
        return (surprise + _LOSS_FOR_A_POINT * error).sum() / len(batch)  # type: ignore[no-any-return]

    return descend(loss, values, steps, rate)


def returns(match: PlayedMatch, guesses: Array, trace: float) -> Array:
    """What each guess should have been: a mix of the later guesses and the result.

    Both are by seat from the one on turn, position, and chance or lead. A guess that a random
    move followed is its own target, so that the move's cost is not learnt.
    """
    players, positions, _ = guesses.shape
    seats, times = (np.arange(players)[:, None] + match.movers) % players, np.arange(positions)
    by_seat: Array = np.empty_like(guesses)
    by_seat[seats, times] = guesses
    later = match.result
    for time in reversed(range(positions)):
        guess = by_seat[:, time].copy()
        by_seat[:, time] = target = later if match.is_followed[time] else guess
        later = guess + trace * (target - guess)
    return by_seat[seats, times]  # type: ignore[no-any-return]
