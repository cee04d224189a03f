"""The one statement of when each move is allowed.

Each rule returns its objection, or None. A move raises it; the list of legal moves filters by it.
"""

from collections.abc import Callable, Mapping
from typing import Any, Final, TypeAlias

from domain.game import moves
from domain.game.cards import CARDS, CardCode
from domain.game.dice import (
    COLOR_OF,
    DIE_KINDS,
    NUMBER_ON,
    Color,
    DieCode,
    DieStatus,
    Face,
    sides_of,
)
from domain.game.position import Position
from domain.game.rules import DICE_AFTER_A_CLAIM, Phase, RuleSet
from domain.reasons import Reason
from domain.refusals import Refused

Objection: TypeAlias = Refused | None
Rule: TypeAlias = Callable[[Position, moves.TurnMove], Objection]


def objection(position: Position, move: moves.TurnMove) -> Objection:
    """Why the active seat may not make this move, or None if it may."""
    rule, phases = _RULES[type(move)]
    if position.phase not in phases:
        verb = str(move).split()[0]
        return Refused(
            Reason.WRONG_PHASE, move=verb, phases=" or ".join(phases), phase=position.phase
        )
    return rule(position, move)


def dice_to_return(position: Position) -> int:
    """How many dice the active seat must give back before it can go on."""
    if position.phase is Phase.REDUCING:
        return len(position.player.dice) - DICE_AFTER_A_CLAIM
    if position.phase is Phase.EXCHANGING:
        count = position.player.count
        return sum(max(count(color) - kind.limit, 0) for color, kind in DIE_KINDS.items())
    return 0


def _mark(position: Position, move: moves.Mark) -> Objection:
    if move.card not in position.displayed:
        return Refused(Reason.CARD_NOT_DISPLAYED, card=move.card)
    if (seat := position.marked_by(move.card)) is not None:
        return Refused(Reason.CARD_ALREADY_MARKED, card=move.card, seat=seat)
    return None


def _remove(position: Position, move: moves.Remove) -> Objection:
    if move.card not in position.top_row:
        return Refused(Reason.REMOVE_FROM_BOTTOM_ROW, card=move.card)
    if not position.pile_size:
        return Refused(Reason.REMOVE_WITH_EMPTY_PILE, card=move.card)
    return _protected(position, move.card)


def _roll(position: Position, move: moves.Roll) -> Objection:
    if not position.has_rolled:
        return None
    if position.rules is RuleSet.STANDARD:
        return None if position.has_earned_roll else Refused(Reason.KEEP_BEFORE_ROLL)
    for die in position.player.hand:
        if die.face is Face.SKULL:
            return Refused(Reason.SKULL_IN_HAND, die=die.code)
    if not position.has_earned_roll:
        return Refused(Reason.KEEP_OR_SWAP_BEFORE_ROLL)
    return None


def _keep(position: Position, move: moves.Keep) -> Objection:
    for code in move.dice:
        die = position.player.die(code)
        if die is None:
            return _not_owned(position, code)
        if die.status is DieStatus.IN_TRAY:
            return Refused(Reason.DIE_ALREADY_KEPT, die=code)
        if die.status is DieStatus.INACTIVE:
            return Refused(Reason.DIE_NOT_ROLLED, die=code)
    return _named_twice(move.dice)


def _swap(position: Position, move: moves.Swap) -> Objection:
    if unusable := _unusable(position, move.die, Face.SWAP):
        return unusable
    if move.color is COLOR_OF[move.die]:
        return Refused(Reason.SWAP_FOR_SAME_COLOR, die=move.die)
    return _not_in_supply(position, move.color)


def _reroll(position: Position, move: moves.Reroll) -> Objection:
    return _unusable(position, move.die, Face.REROLL) or _not_in_hand(
        position, move.target, Reason.REROLL_IN_TRAY
    )


def _adjust(position: Position, move: moves.Adjust) -> Objection:
    if unusable := _unusable(position, move.die, Face.ADJUST):
        return unusable
    if not_in_hand := _not_in_hand(position, move.target, Reason.ADJUST_IN_TRAY):
        return not_in_hand
    if move.face not in sides_of(move.target):
        return Refused(Reason.NO_SUCH_SIDE, die=move.target, face=move.face)
    if move.target == move.die and move.face not in NUMBER_ON:
        return Refused(Reason.SELF_ADJUST_NEEDS_NUMBER, die=move.die)
    return None


def _claim(position: Position, move: moves.Claim) -> Objection:
    card = CARDS[move.card]
    if move.card not in position.displayed:
        return Refused(Reason.CARD_NOT_DISPLAYED, card=move.card)
    if move.card in position.top_row and not position.is_last_turn:
        return Refused(Reason.CLAIM_FROM_TOP_ROW, card=move.card)
    if protected := _protected(position, move.card):
        return protected
    if not card.is_fulfilled_by(position.player.tray):
        return Refused(Reason.CARD_NOT_FULFILLED, card=move.card, requirement=card.requirement)
    if not position.pile_size:
        return Refused(Reason.PROMOTE_WITH_EMPTY_PILE) if move.promote else None
    if move.promote is None:
        return Refused(Reason.CLAIM_MUST_PROMOTE, card=move.card)
    if move.promote not in position.top_row:
        return Refused(Reason.PROMOTE_FROM_BOTTOM_ROW, card=move.promote)
    return None


def _bonus(position: Position, move: moves.Bonus) -> Objection:
    if move.color is not None:
        return _not_in_supply(position, move.color)
    return None if position.supply.is_empty else Refused(Reason.BONUS_NEEDS_COLOR)


def _return(position: Position, move: moves.Return) -> Objection:
    player = position.player
    for code in move.dice:
        if player.die(code) is None:
            return _not_owned(position, code)
    if twice := _named_twice(move.dice):
        return twice
    if position.phase is Phase.REDUCING:
        if len(player.dice) - len(move.dice) < DICE_AFTER_A_CLAIM:
            return Refused(Reason.REDUCING_TOO_FAR, least=DICE_AFTER_A_CLAIM)
        return None
    colors = [COLOR_OF[code] for code in move.dice]
    for color in colors:
        if player.count(color) - colors.count(color) < (limit := DIE_KINDS[color].limit):
            return Refused(Reason.RETURN_BELOW_LIMIT, color=color, limit=limit)
    return None


def _trade(position: Position, move: moves.Trade) -> Objection:
    die = position.player.die(move.die)
    if die is None:
        return _not_owned(position, move.die)
    if die.status is not DieStatus.IN_TRAY or die.face is not Face.TRADE:
        return Refused(Reason.DIE_SHOWS_NO_TRADE, die=move.die)
    if position.has_claimed and position.rules is RuleSet.STANDARD:
        return Refused(Reason.TRADE_AFTER_CLAIM)
    for color in move.colors:
        # The traded die reaches the supply first, so it can be taken again.
        if position.supply.count(color) + (color is die.color) < move.colors.count(color):
            return Refused(Reason.SUPPLY_TOO_SMALL, color=color)
    return None


def _exchange(position: Position, move: moves.Exchange) -> Objection:
    if position.player.die(move.die) is None:
        return _not_owned(position, move.die)
    if COLOR_OF[move.die] is Color.WHITE:
        return Refused(Reason.EXCHANGE_OF_WHITE, die=move.die)
    return _not_in_supply(position, Color.WHITE)


def _end(position: Position, move: moves.End) -> Objection:
    colors = [COLOR_OF[die.code] for die in position.player.dice]
    for color in colors:
        if (count := colors.count(color)) > (limit := DIE_KINDS[color].limit):
            return Refused(Reason.COLOR_OVER_LIMIT, count=count, color=color, limit=limit)
    return None


def _protected(position: Position, card: CardCode) -> Objection:
    seat = position.marked_by(card)
    return (
        None
        if seat in (None, position.active_seat)
        else Refused(Reason.CARD_IS_MARKED, card=card, seat=seat)
    )


def _unusable(position: Position, code: DieCode, action: Face) -> Objection:
    die = position.player.die(code)
    if die is None:
        return _not_owned(position, code)
    if die.face is not action:
        return Refused(Reason.DIE_SHOWS_OTHER_FACE, die=code, face=action)
    if die.status is DieStatus.ACTIVE:
        return None
    if die.status is DieStatus.SPENT:
        return Refused(Reason.REROLL_USED, die=code)
    return Refused(Reason.ACTION_IN_TRAY, die=code, face=action)


def _not_in_hand(position: Position, code: DieCode, if_in_tray: Reason) -> Objection:
    die = position.player.die(code)
    if die is None:
        return _not_owned(position, code)
    if die.status is DieStatus.IN_TRAY:
        return Refused(if_in_tray, die=code)
    return None


def _not_in_supply(position: Position, color: Color) -> Objection:
    return (
        None if position.supply.count(color) else Refused(Reason.COLOR_NOT_IN_SUPPLY, color=color)
    )


def _named_twice(dice: tuple[DieCode, ...]) -> Objection:
    for code in dice:
        if dice.count(code) > 1:
            return Refused(Reason.DIE_NAMED_TWICE, die=code)
    return None


def _not_owned(position: Position, code: DieCode) -> Refused:
    return Refused(Reason.DIE_NOT_OWNED, die=code, seat=position.active_seat)


_RULES: Final[Mapping[type, tuple[Callable[[Position, Any], Objection], tuple[Phase, ...]]]] = {
    moves.Mark: (_mark, (Phase.PREPARING,)),
    moves.Remove: (_remove, (Phase.PREPARING,)),
    moves.Roll: (_roll, (Phase.PREPARING, Phase.ROLLING)),
    moves.Keep: (_keep, (Phase.ROLLING,)),
    moves.Swap: (_swap, (Phase.ROLLING,)),
    moves.Reroll: (_reroll, (Phase.ROLLING,)),
    moves.Adjust: (_adjust, (Phase.ROLLING,)),
    moves.Claim: (_claim, (Phase.CLAIMING,)),
    moves.Bonus: (_bonus, (Phase.CLAIMING,)),
    moves.Return: (_return, (Phase.REDUCING, Phase.EXCHANGING)),
    moves.Trade: (_trade, (Phase.EXCHANGING,)),
    moves.Exchange: (_exchange, (Phase.EXCHANGING,)),
    moves.End: (_end, (Phase.EXCHANGING,)),
}
