"""Turning encoded positions into what the networks take. Each feature is roughly from -1 to 1."""

from typing import Final

import numpy as np

from domain.bots.model import encoding
from domain.bots.model.encoding import CARD_NUMBERS, SLOTS
from domain.bots.model.network import Array, Features, Weights, odds_network
from domain.game.cards import CARDS, OPUS_MAGNUM
from domain.game.dice import COLORS, DIE_KINDS
from domain.game.rules import DICE_AFTER_A_CLAIM

HORIZONS: Final = 3  # the odds with no, one and two more dice

_POINTS: Final = np.array([0, *(CARDS[card].points for card in CARD_NUMBERS)], np.int8)
_IS_TOP: Final = (np.arange(2 * SLOTS) >= SLOTS)[:, None, None]
_LEVEL_MEANS: Final = np.array([[card[0] == each for card in CARD_NUMBERS] for each in "BC"], "f")
_LEVEL_MEANS[:] /= _LEVEL_MEANS.sum(axis=1, keepdims=True)
_COLOR, _MORE_THAN = np.array(
    [(n, more) for n, color in enumerate(COLORS) for more in range(DIE_KINDS[color].limit)]
).T
_SIZES: Final = np.arange(4, 10)
_NOTHING: Final = -100


def hand_features(dice: Array, is_designer: Array) -> Array:
    """The inputs of the odds network, from the number of dice of each colour in each hand."""
    is_larger = dice.sum(axis=1, keepdims=True) > _SIZES
    return np.hstack([dice[:, _COLOR] > _MORE_THAN, is_larger, is_designer[:, None]]).astype("f")


def features_of(rows: Array, weights: Weights) -> Features:
    """The inputs of the value network, for rows with equally many seats."""
    dtype = weights["odds.out"].dtype
    blocks = rows[:, encoding.SEATS].reshape(len(rows), -1, encoding.SEAT_WIDTH).transpose(1, 0, 2)
    players, positions, _ = blocks.shape
    is_designer, is_prepared, is_last_round, pile = rows[:, : encoding.DISPLAYED.start].T
    dice, plays_again = blocks[..., encoding.DICE], blocks[..., encoding.PLAYS_AGAIN]
    size, points = dice.sum(axis=2, dtype=dtype), blocks[..., encoding.POINTS].astype(dtype)
    lead, place = points - _best_rival(points), np.arange(players)[:, None]
    skill = blocks[..., encoding.ACCURACY].astype(dtype) / 15

    hands = hand_features(dice.reshape(-1, len(COLORS)), np.tile(is_designer, players))
    all_odds = 0.5 + 0.5 * np.tanh(0.5 * odds_network(weights, hands))
    all_odds = all_odds.reshape(players, positions, HORIZONS, -1) * plays_again[..., None, None]

    # From here on by slot, seat and position.
    card = rows[:, encoding.DISPLAYED].T[:, None]
    has_card, prize = card > 0, _POINTS[card].astype(dtype)
    odds = all_odds[place, np.arange(positions), :, card - 1] * has_card[..., None]
    is_own = (card == blocks[..., encoding.MARKER]) & has_card
    is_open = is_own | ~is_own.any(axis=1, keepdims=True)
    is_in_reach = ~_IS_TOP | (is_last_round > 0)
    now, soon, later = (odds[..., horizon] * is_open for horizon in range(HORIZONS))
    at_once = now * is_in_reach
    wins_opus = (pile <= 1) & (is_last_round == 0)
    lead_with_it = lead + prize + wins_opus * dtype.type(OPUS_MAGNUM.points)
    best_at_once = at_once.max(axis=0)

    cards = [
        now,
        soon,
        later,
        odds[..., 1] - soon,  # what a rival's marker denies
        at_once,
        at_once * prize / 5,
        soon * prize / 5,
        prize / 2 - 2.5,
        _IS_TOP,
        is_own,
        is_own * soon,
        ~is_open,
        _best_rival(odds[..., 0]),
        _best_rival(odds[..., 2]),
        np.cumsum(at_once, axis=1) - at_once,  # the chances of those who play before
        now * np.tanh(lead_with_it),
    ]
    seats = [
        *(dice.transpose(2, 0, 1) / 3),
        *(all_odds[:, :, ::2] @ _LEVEL_MEANS.T).reshape(players, positions, -1).transpose(2, 0, 1),
        np.minimum(size - DICE_AFTER_A_CLAIM, 10) / 4,
        np.tanh((size - DICE_AFTER_A_CLAIM) / 2),
        np.tanh(size - _best_rival(size)) * is_last_round,
        lead / 15,
        np.tanh(lead / 4),
        np.tanh(lead) * is_last_round,
        lead / np.sqrt(pile + 2.0) / 5,
        (points - points.mean(axis=0)) / 10,
        best_at_once,
        _best_rival(best_at_once),
        np.cumsum(best_at_once, axis=0) - best_at_once,
        is_own.any(axis=0),
        place == 0,
        place == 1,
        place == players - 1,
        (place == 0) * is_prepared,
        is_prepared,
        plays_again,
        is_last_round,
        is_designer,
        pile / 10,
        *(pile == left for left in range(4)),
        np.asarray(players > 2),
        np.asarray(players > 3),
        skill,
        _best_rival(skill),
        skill.mean(axis=0),
        skill.mean(axis=0) * np.tanh(lead / 10),
        blocks[..., encoding.TURNS_JUDGED] / 8,
    ]
    return Features(_stacked(cards, now), has_card[..., None], _stacked(seats, lead))


def _best_rival(values: Array) -> Array:
    """For each seat, the highest value of the others. The seats are the last axis but one."""
    if values.shape[-2] == 2:
        return values[..., ::-1, :]
    is_itself = np.eye(values.shape[-2], dtype=bool)[:, :, None]
    return np.where(is_itself, _NOTHING, values[..., None, :, :]).max(axis=-2)  # type: ignore[no-any-return]


def _stacked(features: list[Array], like: Array) -> Array:
    stack = np.empty((len(features), *like.shape), like.dtype)
    for number, feature in enumerate(features):
        stack[number] = feature
    return np.moveaxis(stack, 0, -1)
