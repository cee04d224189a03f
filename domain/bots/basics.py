"""Questions about a position, and simple moves, that all bots share."""

from collections.abc import Iterable

from domain.game import moves
from domain.game.cards import CARDS, CardCode
from domain.game.dice import COLORS, DIE_KINDS, Color, Die, DieStatus, Face, in_dice_order
from domain.game.position import Position
from domain.game.rules import RuleSet


def unprotected_for(position: Position, seat: int, cards: Iterable[CardCode]) -> list[CardCode]:
    """Those of the cards that no other seat's marker protects."""
    return [card for card in cards if position.marked_by(card) in (None, seat)]


def claimable(position: Position) -> list[CardCode]:
    """The cards that the active seat may claim this turn, if it fulfils them."""
    cards = position.displayed if position.is_last_turn else position.bottom_row
    return unprotected_for(position, position.mover, cards)


def fulfilled(position: Position) -> list[CardCode]:
    """The claimable cards that the active seat's tray fulfils."""
    tray = position.player.tray
    return [card for card in claimable(position) if CARDS[card].is_fulfilled_by(tray)]


def points(card: CardCode) -> int:
    return CARDS[card].points


def keep(dice: Iterable[Die]) -> moves.Keep:
    return moves.Keep(in_dice_order(die.code for die in dice))


def roll_on(position: Position) -> moves.TurnMove:
    """The move towards the next roll, once it is earned: keeping any skulls, or else rolling."""
    skulls = [die for die in position.player.hand if die.face is Face.SKULL]
    return keep(skulls) if skulls else moves.Roll()


def stop_rolling(position: Position) -> moves.TurnMove:
    """The move towards the end of rolling: keeping all dice that show a face, or else rolling."""
    showing = [die for die in position.player.hand if die.face]
    return keep(showing) if showing else moves.Roll()


def colors_with_room(position: Position) -> list[Color]:
    """The colours in the supply that the active seat could take one more of, and keep."""
    return [
        color
        for color in COLORS
        if position.supply.count(color) and position.player.count(color) < DIE_KINDS[color].limit
    ]


def any_bonus(position: Position) -> moves.Bonus:
    """A bonus of the first colour in the supply, or of none if the supply is empty."""
    return moves.Bonus(next((color for color in COLORS if position.supply.count(color)), None))


def shows_trade(die: Die) -> bool:
    return die.face is Face.TRADE and die.status is DieStatus.IN_TRAY


def die_to_trade(position: Position) -> Die | None:
    """A die that the active seat may trade, or None."""
    if position.has_claimed and position.rules is RuleSet.STANDARD:
        return None
    return next(filter(shows_trade, position.player.dice), None)


def trade(die: Die, first: Color, second: Color) -> moves.Trade:
    """The trade of a die for two colours, which it puts in their standard order."""
    in_order = COLORS.index(first) <= COLORS.index(second)
    return moves.Trade(die.code, (first, second) if in_order else (second, first))


def end_turn(position: Position) -> moves.TurnMove:
    """Ends the turn, once each colour is down to its limit with as few dice lost as possible."""
    player = position.player
    for color in reversed(COLORS):
        dice = [die.code for die in player.dice if die.color is color]
        if surplus := dice[DIE_KINDS[color].limit :]:
            if Color.WHITE in colors_with_room(position):
                return moves.Exchange(surplus[0])
            return moves.Return(tuple(surplus))
    return moves.End()
