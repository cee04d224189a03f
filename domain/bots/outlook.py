"""What a set of dice is worth in the turns ahead, in points."""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Final

from domain.bots import basics
from domain.bots.estimate import card_chance
from domain.bots.goals import goals_for
from domain.bots.pool import ONE, Pool, count, pool_of, size
from domain.bots.suitability import SIDES, wanted_colors
from domain.game.cards import OPUS_MAGNUM, CardCode
from domain.game.dice import COLORS, DIE_KINDS, Color
from domain.game.position import Position
from domain.game.rules import RuleSet

_A_TURN_LATER = 0.55  # what is left of a card's worth if it takes one more turn
_NEXT_BEST_CARD = 0.35  # how much each card counts, next to the one before it
_TRADES_A_TURN = {Color.GREEN: 0.6, Color.PURPLE: 0.25}
_PLENTY = 8  # dice; growing beyond it is not looked into
# What a die brings for the cards that are not in sight yet.
_LASTING_WORTH = {
    RuleSet.STANDARD: {Color.WHITE: 0.0, Color.GREEN: 0.15, Color.PURPLE: 0.1},
    RuleSet.DESIGNER: {Color.WHITE: 0.1, Color.GREEN: 0.15, Color.PURPLE: 0.1},
}
_THREAT = 0.5
_ANY_DIE: Final = 0.5


class Outlook:
    """One seat's view of the cards that it could claim in its next turns."""

    def __init__(self, rules: RuleSet, prizes: Mapping[CardCode, float], *, is_final: bool) -> None:
        self._rules = rules
        self._prizes = prizes
        self._is_final = is_final

    @classmethod
    def of(
        cls, position: Position, seat: int, cards: Iterable[CardCode] | None = None
    ) -> "Outlook":
        """Each card counts for less, the likelier an opponent is to take it first."""
        is_final = position.opus_magnum_seat is not None
        if cards is None:
            cards = position.bottom_row if position.pile_size else position.displayed
        prizes = {}
        for card in basics.open_to(position, seat, cards):
            prizes[card] = prize(position, card)
            if card in position.top_row and not position.pile_size and not is_final:
                prizes[card] = basics.points(card) / 2  # only if an opponent ends the game
            if seat == position.active_seat and position.marked_by(card) is None:
                prizes[card] *= 1 - _THREAT * threat(position, card)
        return cls(position.rules, prizes, is_final=is_final)

    @classmethod
    def unmarked(cls, position: Position, seat: int) -> "Outlook":
        mine = position.player.marker
        cards = position.bottom_row if position.pile_size else position.displayed
        prizes = {
            card: prize(position, card) if card in position.bottom_row else basics.points(card) / 2
            for card in cards
            if card == mine or position.marked_by(card) in (None, seat)
        }
        return cls(position.rules, prizes, is_final=False)

    @staticmethod
    def blend(gains: Iterable[float]) -> float:
        worth = 0.0
        for gain in sorted(gains):
            worth = gain + _NEXT_BEST_CARD * worth
        return worth

    def worth(self, pool: Pool) -> float:
        worth = self.blend(self.gains(pool).values())
        lasting = _LASTING_WORTH[self._rules].items()
        return worth + _ANY_DIE * size(pool) + sum([each * count(pool, c) for c, each in lasting])

    def gains(self, pool: Pool) -> dict[CardCode, float]:
        promise = card_chance if self._is_final else _promise
        return {card: p * promise(card, pool, self._rules) for card, p in self._prizes.items()}


def prize(position: Position, card: CardCode) -> float:
    wins_opus = not position.pile_size and position.opus_magnum_seat is None
    return basics.points(card) + OPUS_MAGNUM.points * wins_opus


def opponents(position: Position) -> list[int]:
    return [
        seat
        for seat in range(len(position.seats))
        if seat != position.active_seat and seat not in position.departed
    ]


def threat(position: Position, card: CardCode) -> float:
    """The chance that some opponent fulfils the card in its next turn, if it tries."""
    safe = 1.0
    for seat in opponents(position):
        safe *= 1 - card_chance(card, pool_of(position.seats[seat].dice), position.rules)
    return 1 - safe


@lru_cache(maxsize=50_000)
def _promise(card: CardCode, pool: Pool, rules: RuleSet) -> float:
    """The chance next turn, plus part of the chance a turn later, with the dice won meanwhile."""
    now = card_chance(card, pool, rules)
    if size(pool) >= _PLENTY:
        return now + (1 - now) * _A_TURN_LATER * (now + (1 - now) * math.sqrt(now) * 0.7)
    trades = sum([each * count(pool, color) for color, each in _TRADES_A_TURN.items()])
    more, part = divmod(min(1 + trades, _PLENTY + 1 - size(pool)), 1)
    for _ in range(int(more)):
        pool = _grown(card, pool)
    later = card_chance(card, pool, rules)
    if part:
        later += part * (card_chance(card, _grown(card, pool), rules) - later)
    return now + (1 - now) * _A_TURN_LATER * later


def _grown(card: CardCode, pool: Pool) -> Pool:
    goal = max(
        goals_for(card),
        key=lambda goal: sum(
            count(pool, color) * SIDES[color].count(face)
            for color in COLORS
            for face in goal.faces[:1]
        ),
    )
    room = (c for c in wanted_colors(goal, pool) if count(pool, c) < DIE_KINDS[c].limit)
    return pool + ONE[next(room)]
