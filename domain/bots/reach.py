"""Which cards the seat on turn can still make. It follows from the rules, and is no advice."""

from domain.bots import basics
from domain.bots.probability.goals import MET, Goal, goals_for
from domain.bots.probability.pool import pool_of
from domain.bots.probability.suitability import SIDES, is_within_reach
from domain.game.cards import CardCode
from domain.game.dice import NUMBER_ON, Die, Face
from domain.game.position import Position
from domain.game.rules import Phase, RuleSet

_TURNING = {Face.ADJUST, Face.REROLL}


def cards_in_reach(position: Position) -> list[CardCode]:
    """The claimable cards, without those that surely no luck could fulfil in this turn."""
    if position.phase is Phase.CLAIMING:
        return basics.fulfilled(position)
    if position.phase not in (Phase.PREPARING, Phase.ROLLING):
        return []
    tray = position.player.tray
    return [
        card
        for card in basics.claimable(position)
        if any(_might_meet(goal, position) for goal in goals_for(card, tray))
    ]


def dice_for_cards(position: Position) -> dict[CardCode, list[Die]]:
    """For each claimable card that the faces now showing fulfil, the fewest dice left to keep."""
    if position.phase is not Phase.ROLLING:
        return {}
    showing = [die for die in position.player.hand if die.face]
    showing.sort(key=lambda die: -NUMBER_ON.get(die.face or Face.SKULL, 0))
    found = {}
    for card in basics.claimable(position):
        ways = (_dice_for(goal, showing) for goal in goals_for(card, position.player.tray))
        if enough := [dice for dice in ways if dice is not None]:
            found[card] = min(enough, key=len)
    return found


def _might_meet(goal: Goal, position: Position) -> bool:
    hand, is_designer = position.player.hand, position.rules is RuleSet.DESIGNER
    can_turn = any(_TURNING.intersection(SIDES[die.color]) for die in hand)
    if can_turn or is_designer or not position.has_rolled:
        return is_within_reach(goal, pool_of(hand), with_swaps=can_turn or is_designer)
    # A die that was swapped in sits out, and the next roll has to be earned with a die as it lies.
    rolled = [die for die in hand if die.face]
    if position.has_earned_roll:
        return is_within_reach(goal, pool_of(rolled), with_swaps=False)
    return any(
        is_within_reach(_after(goal, die), pool_of(rolled) - pool_of([die]), with_swaps=False)
        for die in rolled
    )


def _dice_for(goal: Goal, dice: list[Die]) -> list[Die] | None:
    kept = []
    for die in dice:
        if die.face in goal.after:
            goal = _after(goal, die)
            kept.append(die)
    return kept if goal is MET else None


def _after(goal: Goal, die: Die) -> Goal:
    return goal.after.get(die.face, goal) if die.face else goal
