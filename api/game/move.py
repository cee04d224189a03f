"""A move, taken apart so that no client has to parse the notation."""

from collections.abc import Iterable
from enum import Enum
from functools import lru_cache
from typing import Final

import strawberry
from strawberry import enum_value, field

from api.game.enums import Color, Face
from domain.game import moves
from domain.game.dice import Die
from domain.game.wording import describe_move

_dice_named: Final = lru_cache(2048)(moves.dice_named)


@strawberry.enum(description="The first word of a move.")
class MoveKind(Enum):
    MARK = enum_value("mark", description="Put the marker on `card`.")
    REMOVE = enum_value("remove", description="Replace the top-row `card`.")
    ROLL = enum_value("roll", description="Throw the dice.")
    KEEP = enum_value("keep", description="Put `dice` in the tray.")
    SWAP = enum_value("swap", description="Swap `die` for one of `color`.")
    REROLL = enum_value("reroll", description="Use `die` to throw `target` again.")
    ADJUST = enum_value("adjust", description="Use `die` to turn `target` to `face`.")
    CLAIM = enum_value("claim", description="Take `card`, and move `promote` into its place.")
    BONUS = enum_value("bonus", description="Take a die of `color` instead of a card.")
    RETURN = enum_value("return", description="Give `dice` back to the supply.")
    TRADE = enum_value("trade", description="Trade `die` for two dice of `colors`.")
    EXCHANGE = enum_value("exchange", description="Exchange `die` for a white one.")
    END = enum_value("end", description="End the turn.")
    RESIGN = enum_value("resign", description="Leave the match. Always allowed, and never listed.")


@strawberry.type(description="A move. The parts that its kind does not have are null or empty.")
class Move:
    notation: str = field(description="What `playMove` takes, such as `swap white1 pink`.")
    description: str = field(
        description="In the words of the table, such as 'Keep the yellow 5'. Dice that look alike "
        "give the same words, and the wording may change."
    )
    is_chance: bool = field(
        description="It throws a die or draws a card, so `Board.after` cannot show it."
    )
    kind: MoveKind = field(description="Says which parts it has.")
    card: str | None = field(description="The code of the card to mark, remove or claim.")
    promote: str | None = field(description="The code of the top-row card to move down.")
    die: str | None = field(description="The code of the die that acts; the first of `dice`.")
    dice: list[str] = field(description="The codes of the dice to keep or return, or of `die`.")
    target: str | None = field(description="The code of the die to reroll or adjust.")
    face: Face | None = field(description="The side to adjust to.")
    color: Color | None = field(description="The colour to take, in a swap or as the bonus.")
    colors: list[Color] = field(description="The two colours to take in a trade.")


def moves_of(some: Iterable[moves.Move], dice: Iterable[Die] = ()) -> list[Move]:
    """The moves of a seat that has these dice."""
    face_of = {die.code: die.face for die in dice}.get
    return [_move(move, *map(face_of, _dice_named(move))) for move in some]


@lru_cache(maxsize=8192)  # the common ones; the rest would take hours to fill a larger cache
def _move(move: moves.Move, *faces: Face | None) -> Move:
    notation = str(move)
    dice = [move.die] if hasattr(move, "die") else list(getattr(move, "dice", ()))
    return Move(
        notation=notation,
        description=describe_move(move, dict(zip(moves.dice_named(move), faces, strict=True))),
        is_chance=moves.is_chance(move),
        kind=MoveKind[notation.split()[0].upper()],
        card=getattr(move, "card", None),
        promote=getattr(move, "promote", None),
        die=dice[0] if dice else None,
        dice=dice,
        target=getattr(move, "target", None),
        face=getattr(move, "face", None),
        color=getattr(move, "color", None),
        colors=list(getattr(move, "colors", ())),
    )
