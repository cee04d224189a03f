"""The state of a tournament, as its events have left it. It holds no secret, name or title."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from uuid import UUID

from domain.match.ids import MatchId, PlayerId
from domain.tournament.draw import match_id_at
from domain.tournament.rounds import Ending, Round
from domain.tournament.scoring import Standing, standings
from domain.tournament.terms import LONGEST_WAIT, Terms


class TournamentStatus(StrEnum):
    """Where a tournament is in its life."""

    OPEN = "OPEN"
    PLAYING = "PLAYING"
    FINISHED = "FINISHED"
    CANCELLED = "CANCELLED"


class TournamentCancelReason(StrEnum):
    """Why a tournament was cancelled."""

    ORGANIZER = "ORGANIZER"
    OPERATOR = "OPERATOR"
    TOO_FEW_PLAYERS = "TOO_FEW_PLAYERS"
    EXPIRED = "EXPIRED"


class EntrantStatus(StrEnum):
    """Whether a player is to be paired, and if not, whether they may come back."""

    ENTERED = "ENTERED"
    WITHDRAWN = "WITHDRAWN"
    REMOVED = "REMOVED"


@dataclass
class Entrant:
    """Someone who has joined. `entropy` has what they gave at each joining."""

    status: EntrantStatus = EntrantStatus.ENTERED
    entropy: list[str] = field(default_factory=list)
    missed: set[MatchId] = field(default_factory=set)  # the matches that they did not show up for
    last_missed: MatchId | None = None  # if they have not joined again since
    is_banned: bool = False


@dataclass
class State:
    """`drawn` is the field, in its drawn order, from the start on."""

    organizer: PlayerId
    terms: Terms
    commitment: str
    status: TournamentStatus = TournamentStatus.OPEN
    entrants: dict[PlayerId, Entrant] = field(default_factory=dict)
    drawn: list[PlayerId] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)
    namespaces: list[UUID] = field(default_factory=list)  # of each round's match ids
    seated_rounds: int = 0  # those whose matches all exist
    round_changed_at: datetime | None = None  # when the last was paired, or was over
    released_round: int = 0  # the last that the organiser has started by hand
    edits: int = 0
    edited_at: datetime | None = None
    started_at: datetime | None = None
    ended_at: datetime | None = None
    cancel_reason: TournamentCancelReason | None = None

    @property
    def present(self) -> set[PlayerId]:
        """Those who would be paired now."""
        return {id for id, each in self.entrants.items() if each.status is EntrantStatus.ENTERED}

    @property
    def planned_rounds(self) -> int | None:
        return self.terms.rounds_for(len(self.drawn)) if self.drawn else self.terms.rounds

    @property
    def disqualified(self) -> set[PlayerId]:
        """Those who rank below all others."""
        entrants = self.entrants.items() if self.terms.scoring.has_forfeits else ()
        return {id for id, e in entrants if e.is_banned or e.status is EntrantStatus.REMOVED}

    @property
    def has_next_round(self) -> bool:
        is_planned = len(self.rounds) < (self.planned_rounds or 0)
        return is_planned and len(self.present) >= self.terms.fewest_for_a_round

    @property
    def awaits_results(self) -> bool:
        """A pairing needs the results of those whom it pairs, and the end all that can matter."""
        unneeded = {EntrantStatus.REMOVED}
        if self.has_next_round:
            unneeded.add(EntrantStatus.WITHDRAWN)
        return any(
            self.entrants[player].status not in unneeded
            for round in self.rounds
            for number, table in enumerate(round.pairing.tables)
            if not round.is_decided(number)
            for player in table
        )

    @property
    def is_between_rounds(self) -> bool:
        is_playing = self.status is TournamentStatus.PLAYING
        return is_playing and not (self.needs_seating or self.awaits_results)

    @property
    def awaits_organizer(self) -> bool:
        return self.terms.manual_rounds and self._pauses and self.is_between_rounds

    @property
    def _pauses(self) -> bool:
        """Whether there is a wait after the last round so far."""
        has_played = bool(self.rounds and self.rounds[-1].pairing.tables)
        is_released = self.released_round > len(self.rounds)
        return has_played and not is_released and len(self.rounds) != self.planned_rounds

    @property
    def needs_seating(self) -> bool:
        return self.seated_rounds < len(self.rounds)

    @property
    def is_settled(self) -> bool:
        """Whether no die is left to throw. A damaged match could be mended, and played on."""
        endings = (result.ending for round in self.rounds for result in round.results.values())
        is_complete = all(round.is_complete for round in self.rounds)
        return bool(self.ended_at and is_complete and Ending.DAMAGED not in endings)

    def match_id(self, round: int, table: int) -> MatchId:
        return match_id_at(self.namespaces[round - 1], round, table)

    def standings(self) -> list[Standing]:
        """Before the start, those who are entered. Afterwards, all who were then."""
        present = self.present
        players = self.drawn or [player for player in self.entrants if player in present]
        return standings(self.terms.scoring, players, self.rounds, self.disqualified)

    def withdraw(self, player: PlayerId, status: EntrantStatus, at: datetime) -> None:
        was_waiting = self.awaits_results
        self.entrants[player].status = status
        if status is EntrantStatus.REMOVED and self.terms.scoring.has_forfeits:
            for round in self.rounds:
                tables = enumerate(round.pairing.tables)
                if any(player in table for n, table in tables if n not in round.results):
                    round.removed.add(player)
        if was_waiting and not self.awaits_results:
            self.round_changed_at = at

    def due_at(self, created_at: datetime) -> datetime | None:
        """When the server has to take the next step. None while it waits for results."""
        if self.status is TournamentStatus.OPEN:
            return self.terms.starts_at or (self.edited_at or created_at) + LONGEST_WAIT
        if self.needs_seating:
            return self.round_changed_at
        if not self.is_between_rounds:
            return None
        pause = timedelta(seconds=self.terms.pause_seconds if self._pauses else 0)
        wait = LONGEST_WAIT if self.awaits_organizer else pause
        return self.round_changed_at + wait if self.round_changed_at else self.started_at
