"""The one statement of when each move is allowed.

Each rule returns its objection, or None. Refusals quote it; the list of legal moves filters by it.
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

Objection: TypeAlias = str | None
Rule: TypeAlias = Callable[[Position, moves.TurnMove], Objection]


def objection(position: Position, move: moves.TurnMove) -> Objection:
    """Why the active seat may not make this move, or None if it may."""
    rule, phases = _RULES[type(move)]
    if position.phase not in phases:
        verb = str(move).split()[0]
        return f"{verb} belongs to the {' or '.join(phases)} phase, and this is {position.phase}"
    return rule(position, move)


def _mark(position: Position, move: moves.Mark) -> Objection:
    if move.card not in position.displayed:
        return f"{move.card} is not displayed"
    if (seat := position.marked_by(move.card)) is not None:
        return f"{move.card} already carries seat {seat}'s marker"
    return None


def _remove(position: Position, move: moves.Remove) -> Objection:
    if move.card not in position.top_row:
        return f"{move.card} is not in the top row, and only top-row cards can be removed"
    if not position.pile_size:
        return f"the pile is empty, so {move.card} cannot be removed"
    return _protected(position, move.card)


def _roll(position: Position, move: moves.Roll) -> Objection:
    if not position.has_rolled:
        return None
    if position.rules is RuleSet.STANDARD:
        return (
            None if position.kept_since_roll else "a die must go to the tray before the next roll"
        )
    for die in position.player.hand:
        if die.face is Face.SKULL:
            return f"{die.code} shows a skull, which must be kept or changed before the next roll"
    if not (position.kept_since_roll or position.swapped_since_roll):
        return "a die must go to the tray or be swapped before the next roll"
    return None


def _keep(position: Position, move: moves.Keep) -> Objection:
    for code in move.dice:
        die = position.player.die(code)
        if die is None:
            return _not_owned(position, code)
        if die.status is DieStatus.IN_TRAY:
            return f"{code} is already in the tray"
        if die.status is DieStatus.INACTIVE:
            return f"{code} has not been rolled and cannot be kept"
    return _named_twice(move.dice)


def _swap(position: Position, move: moves.Swap) -> Objection:
    if unusable := _unusable(position, move.die, Face.SWAP):
        return unusable
    if move.color is COLOR_OF[move.die]:
        return f"{move.die} must be swapped for another colour"
    return _not_in_supply(position, move.color)


def _reroll(position: Position, move: moves.Reroll) -> Objection:
    return _unusable(position, move.die, Face.REROLL) or _not_in_hand(
        position, move.target, "rerolled"
    )


def _adjust(position: Position, move: moves.Adjust) -> Objection:
    if unusable := _unusable(position, move.die, Face.ADJUST):
        return unusable
    if not_in_hand := _not_in_hand(position, move.target, "adjusted"):
        return not_in_hand
    if move.face not in sides_of(move.target):
        return f"{move.target} has no side that shows {move.face}"
    if move.target == move.die and move.face not in NUMBER_ON:
        return f"{move.die} can adjust itself only to a number"
    return None


def _claim(position: Position, move: moves.Claim) -> Objection:
    card = CARDS[move.card]
    if move.card not in position.displayed:
        return f"{move.card} is not displayed"
    if move.card in position.top_row and not position.is_last_turn:
        return f"{move.card} is in the top row, which can be claimed from only in a last turn"
    if protected := _protected(position, move.card):
        return protected
    if not card.is_fulfilled_by(position.player.tray):
        return f"{move.card} needs {card.requirement} in the tray"
    if not position.pile_size:
        return "the pile is empty, so no card is promoted" if move.promote else None
    if move.promote is None:
        return f"claiming {move.card} must name a top-row card to promote"
    if move.promote not in position.top_row:
        return f"{move.promote} is not in the top row and cannot be promoted"
    return None


def _bonus(position: Position, move: moves.Bonus) -> Objection:
    if move.color is not None:
        return _not_in_supply(position, move.color)
    return None if position.supply.is_empty else "the bonus die needs a colour from the supply"


def _return(position: Position, move: moves.Return) -> Objection:
    player = position.player
    for code in move.dice:
        if player.die(code) is None:
            return _not_owned(position, code)
    if twice := _named_twice(move.dice):
        return twice
    if position.phase is Phase.REDUCING:
        if len(player.dice) - len(move.dice) < DICE_AFTER_A_CLAIM:
            return f"reducing stops at {DICE_AFTER_A_CLAIM} dice"
        return None
    colors = [COLOR_OF[code] for code in move.dice]
    for color in colors:
        if player.count(color) - colors.count(color) < (limit := DIE_KINDS[color].limit):
            return f"only {color} dice above the limit of {limit} can be returned"
    return None


def _trade(position: Position, move: moves.Trade) -> Objection:
    die = position.player.die(move.die)
    if die is None:
        return _not_owned(position, move.die)
    if die.status is not DieStatus.IN_TRAY or die.face is not Face.TRADE:
        return f"{move.die} does not show trade in the tray"
    if position.has_claimed and position.rules is RuleSet.STANDARD:
        return "the standard rules allow no trade in a turn with a claim"
    for color in move.colors:
        # The traded die reaches the supply first, so it can be taken again.
        if position.supply.count(color) + (color is die.color) < move.colors.count(color):
            return f"the supply has too few {color} dice"
    return None


def _exchange(position: Position, move: moves.Exchange) -> Objection:
    if position.player.die(move.die) is None:
        return _not_owned(position, move.die)
    if COLOR_OF[move.die] is Color.WHITE:
        return f"{move.die} is white, and only coloured dice can be exchanged"
    return _not_in_supply(position, Color.WHITE)


def _end(position: Position, move: moves.End) -> Objection:
    colors = [die.color for die in position.player.dice]
    for color in colors:
        if (count := colors.count(color)) > (limit := DIE_KINDS[color].limit):
            return f"a turn cannot end with {count} {color} dice; the limit is {limit}"
    return None


def _protected(position: Position, card: CardCode) -> Objection:
    seat = position.marked_by(card)
    return None if seat in (None, position.active_seat) else f"{card} carries seat {seat}'s marker"


def _unusable(position: Position, code: DieCode, action: Face) -> Objection:
    die = position.player.die(code)
    if die is None:
        return _not_owned(position, code)
    if die.face is not action:
        return f"{code} does not show {action}"
    if die.status is DieStatus.ACTIVE:
        return None
    if die.status is DieStatus.SPENT:
        return f"{code} has already used its reroll"
    return f"{code} is in the tray, so its {action} cannot be used"


def _not_in_hand(position: Position, code: DieCode, done: str) -> Objection:
    die = position.player.die(code)
    if die is None:
        return _not_owned(position, code)
    if die.status is DieStatus.IN_TRAY:
        return f"{code} is in the tray and cannot be {done}"
    return None


def _not_in_supply(position: Position, color: Color) -> Objection:
    return None if position.supply.count(color) else f"the supply has no {color} die"


def _named_twice(dice: tuple[DieCode, ...]) -> Objection:
    for code in dice:
        if dice.count(code) > 1:
            return f"{code} is named twice"
    return None


def _not_owned(position: Position, code: DieCode) -> str:
    return f"{code} is not one of seat {position.active_seat}'s dice"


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
