"""CHAMPION after its rolls: the next move towards the best ending of the turn."""

from collections import Counter
from typing import Final

from domain.bots import basics
from domain.bots.champion.endings import Ending, Search, endings_of, utility
from domain.bots.champion.hands import Hands, dice_to_trade
from domain.bots.model.model import Model
from domain.bots.probability.pool import Pool, count
from domain.game import moves
from domain.game.dice import Color, Die, in_dice_order
from domain.game.position import Position
from domain.game.rules import DICE_AFTER_A_CLAIM, Phase

# With this many dice it takes any card. Otherwise two champions could each wait for the other.
HOARD: Final = 12


def choose(position: Position, model: Model) -> moves.TurnMove:
    ending = best_ending(position, model)
    if ending.table.claim:
        return ending.table.claim
    hands = Hands.of(position, claims=position.has_claimed)
    match position.phase:
        case Phase.CLAIMING:
            return _bonus(position, hands.to_take_for(ending.hand))
        case Phase.REDUCING:
            return _reduce(position, ending.hand)
        case _:
            return (
                _trade(position, hands.to_take_for(ending.hand))
                or _exchange(position, ending.hand)
                or basics.end_turn(position)
            )


def best_ending(position: Position, model: Model) -> Ending:
    """The best ending that is still open to a seat that has finished rolling."""
    endings, searches = endings_of(model, position), []
    if position.phase is Phase.CLAIMING:
        hands = Hands.of(position, claims=True)
        tables = [table for card in basics.fulfilled(position) for table in endings.tables(card)]
        searches = [Search((table,), hands) for table in tables]
    if not searches or len(position.player.dice) < HOARD:
        hands = Hands.of(position, claims=position.has_claimed)
        searches.append(Search(endings.tables(None), hands))
    return max(endings.best(searches), key=utility)


def _bonus(position: Position, wanted: list[Color]) -> moves.Bonus:
    color = next(filter(position.supply.count, wanted), None)
    return moves.Bonus(color) if color else basics.any_bonus(position)


def _reduce(position: Position, hand: Pool) -> moves.Return:
    """Keeps the dice to trade, then those of the hand, and then any, to exchange for white."""
    traders = dice_to_trade(position, claims=True)
    wanted: list[Die] = []
    others: list[Die] = []
    seen: Counter[Color] = Counter()
    for die in position.player.dice:
        if die not in traders:
            seen[die.color] += 1
            (wanted if seen[die.color] <= count(hand, die.color) else others).append(die)
    returned = [*traders, *wanted, *others][DICE_AFTER_A_CLAIM:]
    return moves.Return(in_dice_order(die.code for die in returned))


def _trade(position: Position, wanted: list[Color]) -> moves.Trade | None:
    die = basics.die_to_trade(position)
    if die is None:
        return None
    supply = position.supply.plus([die.code])
    there = [c for n, c in enumerate(wanted) if wanted[:n].count(c) < supply.count(c)]
    return basics.trade(die, *there[:2]) if len(there) >= 2 else None


def _exchange(position: Position, hand: Pool) -> moves.Exchange | None:
    player = position.player
    if player.count(Color.WHITE) >= count(hand, Color.WHITE):
        return None
    spare = (die for die in player.dice if player.count(die.color) > count(hand, die.color))
    return next((moves.Exchange(die.code) for die in spare), None)
