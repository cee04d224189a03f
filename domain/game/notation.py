"""Reading a move from text. Letter case and extra spaces do not matter."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Final

from domain.game import moves
from domain.game.cards import CARDS, CardCode
from domain.game.dice import COLOR_OF, COLORS, Color, DieCode, Face, in_dice_order
from domain.reasons import Reason
from domain.refusals import Refused

MAX_MOVE_LENGTH: Final = 1000

_EXAMPLES: Final = {
    "mark": "mark A3",
    "remove": "remove B2",
    "roll": "roll",
    "keep": "keep white1 pink2",
    "swap": "swap white1 pink",
    "reroll": "reroll green1 pink2",
    "adjust": "adjust blue1 pink2 6",
    "claim": "claim A3 B2",
    "bonus": "bonus pink",
    "return": "return white1 pink2",
    "trade": "trade green1 pink blue",
    "exchange": "exchange pink2",
    "end": "end",
    "resign": "resign",
}


@lru_cache(maxsize=1024)
def parse_move(text: str) -> moves.Move:
    """The move that the text spells. Raises `Refused` if it spells none."""
    if len(text) > MAX_MOVE_LENGTH:
        raise Refused(Reason.MOVE_TOO_LONG, most=MAX_MOVE_LENGTH)
    match text.lower().split():
        case ["mark", card]:
            return moves.Mark(parse_card(card))
        case ["remove", card]:
            return moves.Remove(parse_card(card))
        case ["roll"]:
            return moves.Roll()
        case ["keep", *dice] if dice:
            return moves.Keep(parse_dice(dice))
        case ["swap", die, color]:
            return moves.Swap(parse_die(die), _parse_color(color))
        case ["reroll", die, target]:
            return moves.Reroll(parse_die(die), parse_die(target))
        case ["adjust", die, target, face]:
            return moves.Adjust(parse_die(die), parse_die(target), _parse_face(face))
        case ["claim", card]:
            return moves.Claim(parse_card(card))
        case ["claim", card, promote]:
            return moves.Claim(parse_card(card), parse_card(promote))
        case ["bonus"]:
            return moves.Bonus()
        case ["bonus", color]:
            return moves.Bonus(_parse_color(color))
        case ["return", *dice] if dice:
            return moves.Return(parse_dice(dice))
        case ["trade", die, first, second]:
            return moves.Trade(parse_die(die), color_pair(map(_parse_color, (first, second))))
        case ["exchange", die]:
            return moves.Exchange(parse_die(die))
        case ["end"]:
            return moves.End()
        case ["resign"]:
            return moves.Resign()
        case [verb, *_] if verb in _EXAMPLES:
            raise Refused(Reason.MISSPELT_MOVE, text=text, example=_EXAMPLES[verb])
        case _:
            raise Refused(Reason.UNKNOWN_MOVE, text=text, verbs=", ".join(_EXAMPLES))


def parse_card(text: str) -> CardCode:
    code = text.strip().upper()
    if code not in CARDS:
        raise Refused(Reason.UNKNOWN_CARD, text=text)
    return code


def parse_die(text: str) -> DieCode:
    code = text.strip().lower()
    if code not in COLOR_OF:
        raise Refused(Reason.UNKNOWN_DIE, text=text)
    return code


def parse_dice(texts: Iterable[str]) -> tuple[DieCode, ...]:
    dice = in_dice_order(map(parse_die, texts))
    if not 1 <= len(dice) <= len(COLOR_OF):
        raise Refused(Reason.WRONG_NUMBER_OF_DICE, most=len(COLOR_OF))
    return dice


def color_pair(colors: Iterable[Color]) -> tuple[Color, Color]:
    """A trade's colours in their standard order. Raises `Refused` unless there are two."""
    match sorted(colors, key=COLORS.index):
        case [first, second]:
            return first, second
        case _:
            raise Refused(Reason.TRADE_TAKES_TWO_COLORS)


def _parse_color(text: str) -> Color:
    try:
        return Color(text)
    except ValueError:
        raise Refused(Reason.UNKNOWN_COLOR, text=text, colors=", ".join(Color)) from None


def _parse_face(text: str) -> Face:
    try:
        return Face(text)
    except ValueError:
        raise Refused(Reason.UNKNOWN_FACE, text=text, faces=", ".join(Face)) from None
