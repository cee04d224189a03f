"""What a position is worth while the seat on turn rolls.

A value is in points: the seat's own so far, and the lead that it can expect to gain from here.
"""

from collections.abc import Callable, Mapping
from typing import Final, TypeAlias

from domain.analysis.prospects import Prospects
from domain.bots import basics
from domain.bots.probability.estimate import goal_chance
from domain.bots.probability.goals import MET, Goal, goals_for
from domain.bots.probability.pool import ONE, pool_of, size
from domain.bots.probability.roll_plan import Plan, RollPlanner, Stakes
from domain.bots.probability.suitability import SIDES, SWAP_TARGETS
from domain.bots.strong.cards import promotion
from domain.bots.strong.dice import best_five
from domain.game import moves
from domain.game.cards import CardCode
from domain.game.dice import COLORS, Color, Face
from domain.game.position import Position
from domain.game.rules import DICE_AFTER_A_CLAIM, Phase, RuleSet
from domain.game.supposing import suppose

_Aims: TypeAlias = list[tuple[Goal, Stakes]]

# In points, from the same regression as in prospects.py.
_TRADE: Final = 0.25
_TRADE_WITH_A_CLAIM: Final = {RuleSet.STANDARD: 0.0, RuleSet.DESIGNER: 0.85}
_BETTER_COLOR: Final = 0.58  # for each point that STRONG sees in it
_LEAST_FOR_A_CLAIM: Final = 0.4  # over a bonus die
_GOALS_AFTER_A_THROW: Final = 4  # the most promising ones before it; this bounds the work


class RollValue:
    """Fixes what each card, a trade and each colour would bring, as the seat begins to roll."""

    def __init__(self, position: Position, *, with_removals: bool) -> None:
        prospects = Prospects(position, with_removals=with_removals)
        lead, worth, pool = prospects.lead, prospects.outlook.worth, pool_of(position.player.dice)
        room = basics.colors_with_room(position)
        pool = max([pool + ONE[color] for color in room], key=lead, default=pool)
        self._bonus = position.player.points + lead(pool)
        self._claims = {
            card: max(_claim_value(position, card, with_removals), self._bonus + _LEAST_FOR_A_CLAIM)
            for card in basics.claimable(position)
        }
        # An exchange turns any die white, so no colour is worth less than that.
        white = worth(pool + ONE[Color.WHITE])
        self._colors = {c: _BETTER_COLOR * max(worth(pool + ONE[c]) - white, 0.0) for c in COLORS}
        self._colors_at_first = self._worth_of_colors(position)
        self._swap_targets = [color for color in room if color in SWAP_TARGETS]

    def of(self, position: Position) -> float:
        """The value of a position after a roll, under the best plan."""
        sure, aims = self._aims(position)
        return sure + self._planned(position, aims, with_rerolls=True)

    def of_rolling(self, position: Position) -> float:
        """The value of rolling now."""
        sure, aims = self._aims(position)
        return sure + RollPlanner(position).worth_of_rolling(aims)

    def best_plan(self, position: Position) -> Plan:
        return RollPlanner(position).best(self._aims(position)[1])

    def after_a_throw_in(self, position: Position) -> Callable[[Position], float]:
        """A quicker `of`, for all that one throw could bring. It is chosen before the throw."""
        sure, (no_card, *aims) = self._aims(position)
        pool, rules = pool_of(position.dice_to_throw), position.rules
        aims.sort(key=lambda aim: -aim[1].goal * goal_chance(aim[0], pool, rules))
        aims = [no_card, *aims[:_GOALS_AFTER_A_THROW]]
        skulls = position.player.tray.count(Face.SKULL)

        def value(thrown: Position) -> float:
            new = thrown.player.tray.count(Face.SKULL) - skulls  # they go there by themselves
            left = [(_after_skulls(goal, new), stakes) for goal, stakes in aims] if new else aims
            return sure + self._planned(thrown, left, with_rerolls=False)

        return value

    def _planned(self, position: Position, aims: _Aims, *, with_rerolls: bool) -> float:
        if position.phase is Phase.ROLLING:
            return RollPlanner(position).best(aims, with_rerolls=with_rerolls).worth
        trades = position.player.tray.count(Face.TRADE)
        return max(each.goal + each.trade_if_met * trades for goal, each in aims if goal is MET)

    def _aims(self, position: Position) -> tuple[float, _Aims]:
        """The value that the seat is sure of, and what each goal would add to that."""
        tray, dice = position.player.tray, len(position.player.hand)
        goals = {card: goals_for(card, tray) for card in self._claims}
        sure = max([self._bonus, *(self._claims[card] for card in goals if MET in goals[card])])
        trade = 0.0 if position.is_last_turn else _TRADE
        with_a_claim = _TRADE_WITH_A_CLAIM[position.rules] if trade else 0.0
        as_it_is, swaps = with_a_claim if sure > self._bonus else trade, self._swaps(position)
        aims = [(MET, Stakes(0.0, as_it_is, as_it_is, swaps))]
        for card, value in self._claims.items():
            if value > sure:
                stakes = Stakes(value - sure, with_a_claim, as_it_is, swaps)
                aims += [(goal, stakes) for goal in goals[card] if goal.dice_needed <= dice]
        return sure + self._worth_of_colors(position) - self._colors_at_first, aims

    def _swaps(self, position: Position) -> Mapping[Color, Mapping[Color, float]]:
        targets = [color for color in self._swap_targets if position.supply.count(color)]
        return {
            old: {new: self._colors[new] - self._colors[old] for new in targets}
            for old in COLORS
            if targets and Face.SWAP in SIDES[old]
        }

    def _worth_of_colors(self, position: Position) -> float:
        return sum([self._colors[die.color] for die in position.player.dice])


def _claim_value(position: Position, card: CardCode, with_removals: bool) -> float:
    promoted = promotion(position, card) if position.pile_size else None
    position = suppose(position, moves.Claim(card, promoted))
    prospects = Prospects(position, with_removals=with_removals)
    pool = pool_of(position.player.dice)
    if size(pool) > DICE_AFTER_A_CLAIM:
        pool = best_five(prospects.outlook, pool)
    return position.player.points + prospects.lead(pool)


def _after_skulls(goal: Goal, skulls: int) -> Goal:
    for _ in range(skulls):
        goal = goal.after.get(Face.SKULL, goal)
    return goal
