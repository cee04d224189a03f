"""What an organiser chooses for a tournament."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import Final, NamedTuple

from domain.game.rules import MAX_PLAYERS, MIN_PLAYERS
from domain.match.options import MAX_TURN_SECONDS, Options
from domain.reasons import Reason
from domain.refusals import Refused, check_range
from domain.tournament.entry import EntryConditions
from domain.value import Value


class TournamentFormat(StrEnum):
    """How the rounds are paired."""

    SWISS = "SWISS"
    ROUND_ROBIN = "ROUND_ROBIN"


MOST_PLAYERS: Final = {TournamentFormat.SWISS: 512, TournamentFormat.ROUND_ROBIN: 32}
MOST_SWISS_ROUNDS: Final = 20
LONGEST_WAIT: Final = timedelta(days=90)  # for the organiser to start it, or a round
SCORING_VERSION: Final = 2  # of new tournaments


class Scoring(NamedTuple):
    """What the standings take from a tournament's terms."""

    version: int
    format: TournamentFormat
    table_size: int

    @property
    def has_forfeits(self) -> bool:
        return self.version > 1


class Terms(Value, frozen=True):
    """A tournament's settings. This shape is stored for ever.

    `options` are those of its matches, with the size of a full table as `max_players`.
    """

    format: TournamentFormat
    options: Options
    rounds: int | None = None
    max_players: int | None = None
    private: bool = False
    starts_at: datetime | None = None
    pause_seconds: int = 0
    scoring_version: int = 1  # for terms that were stored without one
    conditions: EntryConditions = EntryConditions()
    manual_rounds: bool = False

    @property
    def scoring(self) -> Scoring:
        return Scoring(self.scoring_version, self.format, self.table_size)

    @property
    def fewest_for_a_round(self) -> int:
        """The last player left wins the remaining rounds by forfeit, so leaving secures no lead."""
        return 1 if self.scoring.has_forfeits else MIN_PLAYERS

    @property
    def table_size(self) -> int:
        return self.options.max_players

    @property
    def places(self) -> int:
        return self.max_players or MOST_PLAYERS[self.format]

    def check(self) -> None:
        """Raises `Refused` if a setting other than the start is out of range."""
        check_range("tableSize", self.table_size, MIN_PLAYERS, MAX_PLAYERS)
        self.options.check()
        is_fixed = self.table_size == MIN_PLAYERS and self.rounds is None
        if self.format is TournamentFormat.ROUND_ROBIN and not is_fixed:
            raise Refused(Reason.ROUND_ROBIN_IS_FIXED)
        check_range("rounds", self.rounds, 1, MOST_SWISS_ROUNDS)
        check_range("maxPlayers", self.max_players, MIN_PLAYERS, MOST_PLAYERS[self.format])
        check_range("pauseSeconds", self.pause_seconds, 0, MAX_TURN_SECONDS)
        self.conditions.check()

    def check_start(self, now: datetime) -> None:
        if self.starts_at and not now < self.starts_at <= now + LONGEST_WAIT:
            raise Refused(Reason.WRONG_START, days=LONGEST_WAIT.days)

    def rounds_for(self, players: int) -> int:
        """By default a Swiss has as many as leave at most one player who has won every duel."""
        if self.format is TournamentFormat.ROUND_ROBIN:
            return players if players % 2 else players - 1
        return self.rounds or (players - 1).bit_length()
