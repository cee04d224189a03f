"""STRONG's choices among colours: which dice to take, trade, exchange and give back."""

from typing import Final

from domain.bots import basics
from domain.bots.probability.pool import ONE, Pool, colors_in, count, pool_of, size
from domain.bots.strong.outlook import Outlook, cards_ahead
from domain.game import moves
from domain.game.dice import COLORS, DIE_KINDS, Color, in_dice_order
from domain.game.position import Position
from domain.game.rules import DICE_AFTER_A_CLAIM, RuleSet

_NOTICEABLE: Final = 1e-9
_MOST_CHANGES: Final = 3


def bonus(position: Position) -> moves.Bonus:
    outlook, pool = _outlook(position), pool_of(position.player.dice)
    if colors := basics.colors_with_room(position):
        return moves.Bonus(max(colors, key=lambda color: outlook.worth(pool + ONE[color])))
    return basics.any_bonus(position)


def reduce(position: Position) -> moves.Return:
    """Returns dice to the supply after a claim, keeping the best five.

    Where a trade may follow the claim, each die that shows trade stays, since it will become two.
    """
    dice = sorted(position.player.dice, key=basics.shows_trade, reverse=True)
    may_trade = position.rules is RuleSet.DESIGNER
    traders = [die for die in dice[:DICE_AFTER_A_CLAIM] if may_trade and basics.shows_trade(die)]
    kept = best_five(_outlook(position), pool_of(dice), including=pool_of(traders))
    returned = []
    for color in COLORS:
        returned += [die.code for die in dice if die.color is color][count(kept, color) :]
    return moves.Return(in_dice_order(returned))


def best_five(outlook: Outlook, owned: Pool, including: Pool = 0) -> Pool:
    """The five owned dice to keep, among them those of `including`.

    It starts from a mixed hand, and changes one die at a time while that helps.
    """

    def worth(five: Pool) -> float:
        surplus = sum(max(count(five, c) - DIE_KINDS[c].limit, 0) for c in colors_in(five))
        return outlook.worth(five) - surplus

    five = including
    while size(five) < DICE_AFTER_A_CLAIM and (left := colors_in(owned - five)):
        five += ONE[max(left, key=lambda color: count(owned - five, color))]
    for _ in range(_MOST_CHANGES):
        changes = [
            five - ONE[out] + ONE[instead]
            for out in colors_in(five - including)
            for instead in colors_in(owned - five)
        ]
        if (best := max([five, *changes], key=worth)) == five:
            break
        five = best
    return five


def trade(position: Position) -> moves.Trade | None:
    """The trade for the two most valuable colours, or None if there is none to make."""
    die = basics.die_to_trade(position)
    if die is None:
        return None
    outlook, pool = _outlook(position), pool_of(position.player.dice) - ONE[die.color]
    taken: list[Color] = []
    while len(taken) < 2:
        room = [
            color
            for color in COLORS
            if position.supply.count(color) + (color is die.color) > taken.count(color)
            and count(pool, color) < DIE_KINDS[color].limit
        ]
        if not room:
            return None
        worths = {color: outlook.worth(pool + ONE[color]) for color in room}
        taken.append(max(room, key=worths.__getitem__))
        pool += ONE[taken[-1]]
    return basics.trade(die, *taken)


def exchange(position: Position) -> moves.Exchange | None:
    """The exchange for a white die that gains most, or None if none gains anything."""
    if position.opus_magnum_seat is not None or Color.WHITE not in basics.colors_with_room(
        position
    ):
        return None
    outlook, pool = _outlook(position), pool_of(position.player.dice)
    worths = {
        die.code: outlook.worth(pool - ONE[die.color] + ONE[Color.WHITE])
        for die in position.player.dice
    }
    die = max(worths, key=worths.__getitem__)
    return moves.Exchange(die) if worths[die] > outlook.worth(pool) + _NOTICEABLE else None


def _outlook(position: Position) -> Outlook:
    return Outlook.of_mover(position, cards_ahead(position))
