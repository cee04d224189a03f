"""What a position is worth while the seat on turn rolls, by CHAMPION's plans."""

from collections.abc import Callable
from operator import attrgetter
from typing import Final

from domain.bots.champion.prospects import Prospects
from domain.bots.model.model import Model, Worth
from domain.bots.probability.estimate import goal_chance
from domain.bots.probability.goals import Goal
from domain.bots.probability.pool import pool_of
from domain.bots.probability.roll_plan import Plan, RollPlanner
from domain.game.dice import Face
from domain.game.position import Position
from domain.game.rules import Phase

_GOALS_AFTER_A_THROW: Final = 4  # the most promising ones before it; this bounds the work


class RollValue:
    """Values what a seat can do next: each plan is chosen by its utility, and told as a `Worth`."""

    def __init__(self, position: Position, model: Model) -> None:
        self._position = position
        prospects = Prospects(position, model)
        self._sure = prospects.sure.worth
        self._aims = prospects.aims()
        parts = zip(*(prospects.aims(attrgetter(name)) for name in Worth._fields), strict=True)
        self._parts = {
            stakes: (for_chance, for_lead)
            for (_, stakes), ((_, for_chance), (_, for_lead)) in zip(self._aims, parts, strict=True)
        }

    def of_the_best_plan(self) -> Worth:
        if self._position.phase is not Phase.ROLLING:
            return self.of_rolling()  # with nothing left to throw
        planner = RollPlanner(self._position)
        return self._worth(planner, planner.best(self._aims))

    def of_rolling(self) -> Worth:
        planner = RollPlanner(self._position)
        return self._worth(planner, planner.rolling_now(self._aims))

    def after_a_throw(self) -> Callable[[Position], Worth]:
        """A quick value for all that one throw could bring. It is chosen before the throw."""
        no_card, *aims = self._aims
        pool, rules = pool_of(self._position.dice_to_throw), self._position.rules
        aims.sort(key=lambda aim: -aim[1].goal * goal_chance(aim[0], pool, rules))
        aims = [no_card, *aims[:_GOALS_AFTER_A_THROW]]
        skulls = self._position.player.tray.count(Face.SKULL)

        def value(thrown: Position) -> Worth:
            new = thrown.player.tray.count(Face.SKULL) - skulls  # they go there by themselves
            left = [(_after_skulls(goal, new), stakes) for goal, stakes in aims] if new else aims
            planner = RollPlanner(thrown)
            return self._worth(planner, planner.best(left, with_rerolls=False))

        return value

    def _worth(self, planner: RollPlanner, plan: Plan) -> Worth:
        chance, lead = (planner.worth_for(plan, stakes) for stakes in self._parts[plan.stakes])
        return Worth(min(max(self._sure.chance + chance, 0.0), 1.0), self._sure.lead + lead)


def _after_skulls(goal: Goal, skulls: int) -> Goal:
    for _ in range(skulls):
        goal = goal.after.get(Face.SKULL, goal)
    return goal
