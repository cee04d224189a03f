"""The estimated chance of a goal or a card, for dice that are about to be rolled."""

from functools import lru_cache
from typing import Final

from domain.bots.probability.face_race import chance_to_collect
from domain.bots.probability.goals import MET, Goal, goals_for
from domain.bots.probability.pool import Pool, size
from domain.bots.probability.total_spread import chance_to_reach
from domain.game.cards import CardCode
from domain.game.rules import RuleSet

# One roll serves every way to a card at once, but the first keep has to choose among them.
# Where swaps make the dice fit any way, the ways mostly succeed or fail together.
_SHARE_OF_OTHER_WAYS: Final = {RuleSet.STANDARD: 0.3, RuleSet.DESIGNER: 0.05}


def goal_chance(goal: Goal, pool: Pool, rules: RuleSet) -> float:
    """The estimated chance of meeting the goal with these dice."""
    if goal is MET:
        return 1.0
    if size(pool) < goal.dice_needed:
        return 0.0
    if goal.total:
        return chance_to_reach(goal.total, pool, rules)
    return chance_to_collect(goal, pool, rules)


@lru_cache(maxsize=50_000)
def card_chance(card: CardCode, pool: Pool, rules: RuleSet) -> float:
    """The estimated chance of fulfilling the card with these dice, at the start of a turn."""
    *others, best = sorted(goal_chance(goal, pool, rules) for goal in goals_for(card))
    for chance in others:
        best += (1 - best) * chance * _SHARE_OF_OTHER_WAYS[rules]
    return best
