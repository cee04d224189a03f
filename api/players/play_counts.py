"""The counts that a seat and a player's whole career have in common."""

import strawberry
from strawberry import field

from api.common.fields import resolver
from api.game.components import CardLevel
from domain.game.dice import Color
from projections.results.tallies import SeatTally


@strawberry.type(description="How often each kind of move was made.")
class ActionCounts:
    swaps: int = field(description="Swap faces used.")
    rerolls: int = field(description="Reroll faces used.")
    adjusts: int = field(description="Adjust faces used.")
    trades: int = field(description="2-for-1 faces used.")
    exchanges: int = field(description="Coloured dice exchanged for white ones.")
    marks: int = field(description="Markers placed.")
    removals: int = field(description="Cards removed from the top row.")


@strawberry.type(description="Cards claimed of one level.")
class LevelCount:
    level: CardLevel = field(description="A, B or C.")
    count: int = field(description="How many.")


@strawberry.type(description="Dice of one colour taken from the supply.")
class ColorCount:
    color: Color = field(description="The colour.")
    count: int = field(description="By swap, bonus, trade or exchange. Not the starting dice.")


@strawberry.type
class PlayCounts:
    play: strawberry.Private[SeatTally]

    @resolver("Turns begun.")
    def turns(self) -> int:
        return self.play.turns

    @resolver("Rolls of the hand. A single die's reroll is in `actions`.")
    def rolls(self) -> int:
        return self.play.rolls

    @resolver("Without D1.")
    def cards_claimed(self) -> int:
        return self.play.cards_claimed

    @resolver("Levels A, B and C.")
    def cards_by_level(self) -> list[LevelCount]:
        counts, levels = self.play.cards_by_level, (CardLevel.A, CardLevel.B, CardLevel.C)
        return [LevelCount(level=level, count=counts.get(level.name, 0)) for level in levels]

    @resolver("`turns` over `cardsClaimed`. Null without a claim.")
    def turns_per_claim(self) -> float | None:
        return ratio(self.play.turns, self.play.cards_claimed)

    @resolver("Dice actions used, and the other moves that are a matter of choice.")
    def actions(self) -> ActionCounts:
        play = self.play
        return ActionCounts(
            swaps=play.swaps,
            rerolls=play.rerolls,
            adjusts=play.adjusts,
            trades=play.trades,
            exchanges=play.exchanges,
            marks=play.marks,
            removals=play.removals,
        )

    @resolver("All seven colours, in dice order.")
    def colors_taken(self) -> list[ColorCount]:
        counts = self.play.colors_taken
        return [ColorCount(color=color, count=counts.get(color, 0)) for color in Color]


def ratio(dividend: float, divisor: int) -> float | None:
    """The quotient, or None if the divisor is 0."""
    return dividend / divisor if divisor else None
