"""The choices and figures that the rules are stated in."""

from enum import StrEnum
from typing import Final

MIN_PLAYERS: Final = 2
MAX_PLAYERS: Final = 4
STARTING_DICE: Final = 5
DICE_AFTER_A_CLAIM: Final = 5
TURN_LIMIT: Final = 500


class RuleSet(StrEnum):
    STANDARD = "STANDARD"
    DESIGNER = "DESIGNER"


class GameLength(StrEnum):
    NORMAL = "NORMAL"
    SHORT = "SHORT"


class Phase(StrEnum):
    PREPARING = "PREPARING"
    ROLLING = "ROLLING"
    CLAIMING = "CLAIMING"
    REDUCING = "REDUCING"
    EXCHANGING = "EXCHANGING"
