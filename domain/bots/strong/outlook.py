"""What a set of dice is worth in the turns ahead, in points."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Final

from domain.bots import basics
from domain.bots.probability.estimate import card_chance
from domain.bots.probability.goals import goals_for
from domain.bots.probability.pool import ONE, Pool, count, pool_of, size
from domain.bots.probability.suitability import helpful_sides, wanted_colors
from domain.game.cards import OPUS_MAGNUM, CardCode
from domain.game.dice import DIE_KINDS, Color
from domain.game.position import Position
from domain.game.rules import RuleSet

_A_TURN_LATER: Final = 0.55  # what is left of a card's worth if it takes one more turn
_NEXT_BEST_CARD: Final = 0.35  # how much each card counts, next to the one before it
_TAKEN_IF_ABLE: Final = 0.5  # how often an opponent goes for a card that it could fulfil
_TRADES_A_TURN: Final = {Color.GREEN: 0.6, Color.PURPLE: 0.25}
_PLENTY: Final = 8  # dice; which ones to add to that many is not looked into
# What a die brings for the cards that are not in sight yet.
_ANY_DIE: Final = 0.5
_VERSATILITY: Final = {
    RuleSet.STANDARD: {Color.GREEN: 0.15, Color.PURPLE: 0.1},
    RuleSet.DESIGNER: {Color.GREEN: 0.15, Color.PURPLE: 0.1, Color.WHITE: 0.1},
}


class Outlook:
    """Values sets of dice by their chances at some cards, and by what those cards would bring."""

    def __init__(self, position: Position, cards: Iterable[CardCode]) -> None:
        self._rules = position.rules
        self._prizes = {card: _prize_ahead(position, card) for card in cards}

    @classmethod
    def of_mover(cls, position: Position, cards: Iterable[CardCode]) -> "Outlook":
        """The active seat's outlook for its next turn.

        Cards without its marker count for less, since the opponents have the first try at them.
        """
        plays_again = position.opus_magnum_seat is None
        outlook = cls(
            position, basics.unprotected_for(position, position.mover, cards if plays_again else ())
        )
        for card in outlook._prizes:
            if card != position.player.marker:
                outlook._prizes[card] *= 1 - _TAKEN_IF_ABLE * threat(position, card)
        return outlook

    def gains(self, pool: Pool) -> dict[CardCode, float]:
        """What each card promises a player who goes for it with these dice."""
        return {card: p * _promise(card, pool, self._rules) for card, p in self._prizes.items()}

    def worth(self, pool: Pool) -> float:
        """What these dice are worth in points, for these cards and for those not yet in sight."""
        versatility = sum([each * count(pool, c) for c, each in _VERSATILITY[self._rules].items()])
        return combined_worth(self.gains(pool).values()) + _ANY_DIE * size(pool) + versatility


def combined_worth(gains: Iterable[float]) -> float:
    """The combined worth of several cards' gains.

    One card is claimed at a time, so the others count only as fallbacks.
    """
    worth = 0.0
    for gain in sorted(gains):
        worth = gain + _NEXT_BEST_CARD * worth
    return worth


def cards_ahead(position: Position) -> tuple[CardCode, ...]:
    """The cards that a next turn could claim.

    Once the pile is empty, that turn may be a last one, which reaches both rows.
    """
    return position.bottom_row if position.pile_size else position.displayed


def prize(position: Position, card: CardCode) -> int:
    """The points for claiming the card now."""
    wins_opus = not position.pile_size and position.opus_magnum_seat is None
    return basics.points(card) + OPUS_MAGNUM.points * wins_opus


def _prize_ahead(position: Position, card: CardCode) -> float:
    needs_a_last_turn = card in position.top_row and not position.pile_size
    return basics.points(card) / 2 if needs_a_last_turn else prize(position, card)


def opponents(position: Position) -> dict[int, Pool]:
    """The other seats that are still playing, and their dice."""
    return {
        number: pool_of(seat.dice)
        for number, seat in enumerate(position.seats)
        if number != position.active_seat and number not in position.departed
    }


def lead(position: Position) -> int:
    """The active seat's points minus those of its best opponent."""
    return position.player.points - max(position.seats[n].points for n in opponents(position))


def threat(position: Position, card: CardCode) -> float:
    """The chance that some opponent fulfils the card in its next turn, if each one tries."""
    pools = opponents(position).values()
    return 1 - math.prod([1 - card_chance(card, pool, position.rules) for pool in pools])


@lru_cache(maxsize=50_000)
def _promise(card: CardCode, pool: Pool, rules: RuleSet) -> float:
    """The chance next turn, plus part of the chance a turn later, with the dice won meanwhile."""
    now = card_chance(card, pool, rules)
    if size(pool) >= _PLENTY:
        later = now + (1 - now) * math.sqrt(now) * 0.7  # about what one more die adds
    else:
        trades = sum([each * count(pool, color) for color, each in _TRADES_A_TURN.items()])
        whole, part = divmod(min(1 + trades, _PLENTY + 1 - size(pool)), 1)
        for _ in range(int(whole)):
            pool = _with_a_die_for(card, pool)
        later = card_chance(card, pool, rules)
        if part:
            later += part * (card_chance(card, _with_a_die_for(card, pool), rules) - later)
    return now + (1 - now) * _A_TURN_LATER * later


def _with_a_die_for(card: CardCode, pool: Pool) -> Pool:
    goal = max(goals_for(card), key=lambda goal: helpful_sides(goal, pool))
    colors = wanted_colors(goal, pool)
    return pool + ONE[next(c for c in colors if count(pool, c) < DIE_KINDS[c].limit)]
