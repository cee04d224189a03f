"""STRONG while it rolls: weighs every card's chance against the dice it could win instead."""

from itertools import takewhile

from domain.bots import basics
from domain.bots.goals import MET, Goal, goals_for
from domain.bots.outlook import Outlook, opponents, prize
from domain.bots.pool import ONE, pool_of
from domain.bots.roll_plan import RollPlanner, Stakes
from domain.bots.suitability import SWAP_TARGETS
from domain.game import moves
from domain.game.cards import CardCode
from domain.game.dice import Color, in_dice_order
from domain.game.position import Position
from domain.game.rules import DICE_AFTER_A_CLAIM, RuleSet

_TRADE = 1.0
_DIE_RETURNED = 0.3
_SWAP = 1.0
_TAKING_THE_LEAD = 20


def choose(position: Position) -> moves.TurnMove:
    secured = max(basics.fulfilled(position), key=basics.points, default=None)
    aims = _aims(position, secured)
    planner = RollPlanner(position)
    plans = [(planner.plan(goal, stakes), goal, stakes) for goal, stakes in aims]
    plans.sort(key=lambda each: each[0].worth, reverse=True)
    plan, goal, stakes = plans[0]
    if goal is MET and not _can_gain_dice(position, stakes):
        return basics.stop_rolling(position)
    plan = planner.with_reroll(goal, stakes, plan)
    if not plan.steps:
        return basics.roll_on(position)
    keeps = takewhile(lambda move: isinstance(move, moves.Keep), plan.steps)
    dice = [die for move in keeps if isinstance(move, moves.Keep) for die in move.dice]
    return moves.Keep(in_dice_order(dice)) if dice else plan.steps[0]


def _aims(position: Position, secured: CardCode | None) -> list[tuple[Goal, Stakes]]:
    """No further card, and then each way to a card that is better than the one secured."""
    has_future = not position.is_last_turn
    trade = _TRADE if has_future else 0.01  # at the end, dice still break a tie
    trade_with_claim = trade if position.rules is RuleSet.DESIGNER else 0.0
    trade_without = trade_with_claim if secured else trade
    swaps = _swap_gains(position, secured) if has_future else {}
    aims = [(MET, Stakes(0.0, trade_without, trade_without, swaps))]
    tray, hand = position.player.tray, position.player.hand
    at_least = _claim_worth(position, secured) if secured else 0.0
    for card in basics.claimable(position):
        if (gain := _claim_worth(position, card) - at_least) > 0:
            stakes = Stakes(gain, trade_with_claim, trade_without, swaps)
            aims += [(g, stakes) for g in goals_for(card, tray) if g.dice_needed <= len(hand)]
    return aims


def _claim_worth(position: Position, card: CardCode) -> float:
    gain = prize(position, card)
    if not position.is_last_turn:
        returned = max(len(position.player.dice) - DICE_AFTER_A_CLAIM, 0)
        return max(gain - _DIE_RETURNED * returned, gain / 3)
    to_beat = max(position.seats[seat].points for seat in opponents(position))
    lead = position.player.points + gain - to_beat
    return gain + _TAKING_THE_LEAD * ((lead > 0) + (lead >= 0)) / 2


def _swap_gains(position: Position, secured: CardCode | None) -> dict[Color, dict[Color, float]]:
    colors = {die.color for die in position.player.hand} & {Color.WHITE, Color.BLUE}
    if not colors:
        return {}
    cards = [card for card in position.bottom_row if card != secured]
    outlook = Outlook.of(position, position.mover, cards)
    pool = pool_of(position.player.dice)
    now = outlook.worth(pool)
    room = [color for color in basics.colors_with_room(position) if color in SWAP_TARGETS]
    return {
        old: {new: _SWAP * (outlook.worth(pool - ONE[old] + ONE[new]) - now) for new in room}
        for old in colors
    }


def _can_gain_dice(position: Position, stakes: Stakes) -> bool:
    """Whether rolling on could still bring a trade or a useful swap."""
    for die in position.player.hand:
        if stakes.trade_if_missed and die.color in (Color.GREEN, Color.PURPLE) and die.face:
            return True
        if die.face and any(gain > 0 for gain in stakes.swaps.get(die.color, {}).values()):
            return True
    return False
