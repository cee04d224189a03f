"""A move, taken apart so that no client has to parse the notation."""

from enum import Enum
from functools import lru_cache

import strawberry
from strawberry import enum_value, field

from api.game.enums import Color, Face
from domain.game import moves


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
    kind: MoveKind = field(description="Says which parts it has.")
    card: str | None = field(description="The code of the card to mark, remove or claim.")
    promote: str | None = field(description="The code of the top-row card to move down.")
    die: str | None = field(description="The code of the die that acts; the first of `dice`.")
    dice: list[str] = field(description="The codes of the dice to keep or return, or of `die`.")
    target: str | None = field(description="The code of the die to reroll or adjust.")
    face: Face | None = field(description="The side to adjust to.")
    color: Color | None = field(description="The colour to take, in a swap or as the bonus.")
    colors: list[Color] = field(description="The two colours to take in a trade.")


@lru_cache(maxsize=2048)  # the common ones; the rest would take hours to fill a larger cache
def move_of(move: moves.Move) -> Move:
    notation = str(move)
    dice = [move.die] if hasattr(move, "die") else list(getattr(move, "dice", ()))
    return Move(
        notation=notation,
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
