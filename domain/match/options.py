"""What the host chooses for a match."""

from enum import StrEnum
from typing import Final

from domain.game.rules import MAX_PLAYERS, MIN_PLAYERS, GameLength, RuleSet
from domain.reasons import Reason
from domain.refusals import Refused
from domain.value import Value

MIN_TURN_SECONDS: Final = 5
MAX_TURN_SECONDS: Final = 14 * 24 * 60 * 60
DEFAULT_TURN_SECONDS: Final = 10 * 60


class BotLevel(StrEnum):
    """How well one of the server's bots plays. The order gives the bots their ids."""

    EASY = "EASY"
    MEDIUM = "MEDIUM"
    STRONG = "STRONG"
    CHAMPION = "CHAMPION"


class Options(Value, frozen=True):
    """The settings of a match, fixed when it is created."""

    max_players: int = MAX_PLAYERS
    rules: RuleSet = RuleSet.STANDARD
    length: GameLength = GameLength.NORMAL
    rated: bool = True
    turn_seconds: int = DEFAULT_TURN_SECONDS
    private: bool = False
    auto_start: bool = False

    def check(self) -> None:
        """Raises `Refused` if a setting is out of range."""
        if not MIN_PLAYERS <= self.max_players <= MAX_PLAYERS:
            raise Refused(Reason.WRONG_MAX_PLAYERS, least=MIN_PLAYERS, most=MAX_PLAYERS)
        if not MIN_TURN_SECONDS <= self.turn_seconds <= MAX_TURN_SECONDS:
            raise Refused(Reason.WRONG_TURN_SECONDS, least=MIN_TURN_SECONDS, most=MAX_TURN_SECONDS)
