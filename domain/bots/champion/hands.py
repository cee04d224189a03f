"""The dice that a seat could own when its turn ends, by colour."""

from typing import NamedTuple, Self

from domain.bots import basics
from domain.bots.probability.pool import ONE, Pool, colors_in, count, pool_of, size
from domain.game.dice import COLORS, DIE_KINDS, Color, Die
from domain.game.position import Position
from domain.game.rules import DICE_AFTER_A_CLAIM, Phase, RuleSet


class Hands(NamedTuple):
    """The hands of `size` dice, from those `owned`, exchanges for white, and `free` ones to take.

    `most` is how many of each colour the limits and the supply allow.
    """

    owned: Pool
    free: int
    size: int
    most: Pool

    @classmethod
    def of(cls, position: Position, *, claims: bool, with_trades: bool = True) -> Self:
        """The active seat's hands, in a turn with a claim or with a bonus die."""
        pool = pool_of(position.player.dice)
        traders = dice_to_trade(position, claims=claims) if with_trades else []
        bonus = not claims and position.phase is not Phase.EXCHANGING
        must_reduce = claims and position.phase is not Phase.EXCHANGING
        kept = min(size(pool), DICE_AFTER_A_CLAIM) if must_reduce else size(pool)
        most = sum(
            ONE[c] * min(DIE_KINDS[c].limit, count(pool, c) + position.supply.count(c))
            for c in COLORS
        )
        free = bonus + 2 * len(traders)
        return cls(pool - pool_of(traders), free, kept + bonus + len(traders), most)

    def first(self) -> Pool:
        """A mixed hand to search from, without the free dice."""
        hand = sum(ONE[c] * min(count(self.owned, c), count(self.most, c)) for c in COLORS)
        while size(hand) > self.size - self.free:
            hand -= ONE[max(COLORS, key=lambda color: count(hand, color))]
        return hand

    def next_to(self, hand: Pool) -> list[Pool]:
        """The hands with one die more, or if there are none, this one and those a die from it."""
        if size(hand) < self.size and (more := [hand + ONE[c] for c in self._to_add(hand)]):
            return more
        fewer = [(color, hand - ONE[color]) for color in colors_in(hand)]
        return [hand] + [
            less + ONE[new] for old, less in fewer for new in self._to_add(less) if new is not old
        ]

    def with_room_in(self, hand: Pool) -> list[Color]:
        return [color for color in COLORS if count(hand, color) < count(self.most, color)]

    def to_take_for(self, hand: Pool) -> list[Color]:
        """A colour for each die that the hand has and the seat lacks, white last."""
        return [c for c in COLORS[::-1] for _ in range(count(hand, c) - count(self.owned, c))]

    def _to_add(self, hand: Pool) -> list[Color]:
        taken = self.to_take_for(hand)
        if len(taken) - taken.count(Color.WHITE) < self.free:
            return self.with_room_in(hand)
        return [
            color
            for color in self.with_room_in(hand)
            if color is Color.WHITE or count(hand, color) < count(self.owned, color)
        ]


def dice_to_trade(position: Position, *, claims: bool) -> list[Die]:
    """The dice that the active seat can trade in this turn, if it claims a card or does not."""
    traders = list(filter(basics.shows_trade, position.player.dice))
    if claims:
        return traders[:DICE_AFTER_A_CLAIM] if position.rules is RuleSet.DESIGNER else []
    return traders
