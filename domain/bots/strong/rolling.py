"""STRONG while it rolls: weighs every card's chance against the dice that it could win instead."""

from typing import Final

from domain.bots import basics
from domain.bots.probability.goals import MET, goals_for
from domain.bots.probability.pool import ONE, pool_of
from domain.bots.probability.roll_plan import Stakes, next_move
from domain.bots.probability.suitability import SIDES, SWAP_TARGETS
from domain.bots.strong.outlook import Outlook, cards_ahead, lead, prize
from domain.game import moves
from domain.game.cards import CardCode
from domain.game.dice import Color, Face
from domain.game.position import Position
from domain.game.rules import DICE_AFTER_A_CLAIM, RuleSet

# In points.
_TRADE: Final = 1.0
_TRADE_IN_A_LAST_TURN: Final = 0.01  # dice still break a tie
_DIE_RETURNED: Final = 0.3
_TAKING_THE_LEAD: Final = 20


def choose(position: Position) -> moves.TurnMove:
    secured = max(basics.fulfilled(position), key=basics.points, default=None)
    trade = _TRADE_IN_A_LAST_TURN if position.is_last_turn else _TRADE
    trade_with_a_claim = trade if position.rules is RuleSet.DESIGNER else 0.0
    trade_as_it_is = trade_with_a_claim if secured else trade
    swaps = {} if position.is_last_turn else _swap_gains(position, secured)

    aims = [(MET, Stakes(0.0, trade_as_it_is, trade_as_it_is, swaps))]
    tray, dice = position.player.tray, len(position.player.hand)
    at_least = _claim_worth(position, secured) if secured else 0.0
    for card in basics.claimable(position):
        if (gain := _claim_worth(position, card) - at_least) > 0:
            stakes = Stakes(gain, trade_with_a_claim, trade_as_it_is, swaps)
            aims += [(goal, stakes) for goal in goals_for(card, tray) if goal.dice_needed <= dice]
    return next_move(position, aims)


def _claim_worth(position: Position, card: CardCode) -> float:
    points = prize(position, card)
    if position.is_last_turn:
        ahead_by = lead(position) + points
        return points + _TAKING_THE_LEAD * ((ahead_by > 0) + (ahead_by >= 0)) / 2
    returned = max(len(position.player.dice) - DICE_AFTER_A_CLAIM, 0)
    return max(points - _DIE_RETURNED * returned, points / 3)


def _swap_gains(position: Position, secured: CardCode | None) -> dict[Color, dict[Color, float]]:
    """What each swap would gain in the turns ahead, by the old colour and then the new one."""
    colors = {die.color for die in position.player.hand if Face.SWAP in SIDES[die.color]}
    room = [color for color in basics.colors_with_room(position) if color in SWAP_TARGETS]
    if not colors or not room:
        return {}
    outlook = Outlook.of_mover(position, (c for c in cards_ahead(position) if c != secured))
    pool = pool_of(position.player.dice)
    now = outlook.worth(pool)
    gains = {
        old: {new: outlook.worth(pool - ONE[old] + ONE[new]) - now for new in room}
        for old in colors
    }
    if Color.WHITE in gains:  # nothing is lost, since an exchange brings the white die back
        gains[Color.WHITE] = {new: max(gain, 0.0) for new, gain in gains[Color.WHITE].items()}
    return gains
