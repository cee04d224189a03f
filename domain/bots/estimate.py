"""The estimated chance of a goal or a card, for dice that are about to be rolled."""

from collections.abc import Iterable
from functools import lru_cache

from domain.bots.face_race import chance_to_collect
from domain.bots.goals import MET, Goal, goals_for
from domain.bots.pool import Pool, size
from domain.bots.total_spread import chance_to_reach
from domain.game.cards import CardCode
from domain.game.rules import RuleSet

# One roll serves every way to a card at once, but the first keep has to choose among them.
_SHARE_OF_OTHER_WAYS = 0.5


def goal_chance(goal: Goal, pool: Pool, rules: RuleSet) -> float:
    if goal is MET:
        return 1.0
    if size(pool) < goal.dice_needed:
        return 0.0
    if goal.total:
        return chance_to_reach(goal.total, pool, rules)
    return chance_to_collect(goal, pool, rules)


@lru_cache(maxsize=50_000)
def card_chance(card: CardCode, pool: Pool, rules: RuleSet) -> float:
    """At the start of a turn."""
    return any_of(goal_chance(goal, pool, rules) for goal in goals_for(card))


def any_of(chances: Iterable[float]) -> float:
    best, *others = sorted(chances, reverse=True)
    for chance in others:
        best += (1 - best) * chance * _SHARE_OF_OTHER_WAYS
    return best
