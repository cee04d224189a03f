"""The rule sets, game lengths, phases and fixed numbers of the game."""

from enum import StrEnum
from typing import Final

MIN_PLAYERS: Final = 2
MAX_PLAYERS: Final = 4
STARTING_DICE: Final = 5
DICE_AFTER_A_CLAIM: Final = 5
TURN_LIMIT: Final = 500


class RuleSet(StrEnum):
    """Which account of the rules a game follows. docs/rules.md lists the differences."""

    STANDARD = "STANDARD"
    DESIGNER = "DESIGNER"


class GameLength(StrEnum):
    """How long a game is, which decides the cards in its deck."""

    NORMAL = "NORMAL"
    SHORT = "SHORT"


class Phase(StrEnum):
    """The parts of a turn, in their order."""

    PREPARING = "PREPARING"
    ROLLING = "ROLLING"
    CLAIMING = "CLAIMING"
    REDUCING = "REDUCING"
    EXCHANGING = "EXCHANGING"
