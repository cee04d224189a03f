"""The aggregate that decides what may happen in a tournament."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, Final, NamedTuple, Self
from uuid import UUID

from eventsourcing.domain import Aggregate
from msgspec.structs import replace

from domain.game.rules import MIN_PLAYERS
from domain.match.fairness import check_entropy, commitment_to
from domain.match.ids import MatchId, PlayerId, TournamentId
from domain.match.request import check_request_id
from domain.reasons import Reason
from domain.refusals import Refused
from domain.tournament.draw import drawn_order, secret_namespace
from domain.tournament.rounds import Ending, Pairing, Result
from domain.tournament.terms import Terms
from infra.tournaments import events
from infra.tournaments.state import EntrantStatus, State, TournamentCancelReason, TournamentStatus

# They bound the events that must be read for each change.
MOST_JOININGS: Final = 10  # of one player
MOST_EDITS: Final = 100
MOST_EVENTS_BEFORE_THE_START: Final = 5000


class Asker(NamedTuple):
    """Who asks for a change: a player, or else the server."""

    by: PlayerId | None = None
    request_id: str | None = None


THE_SERVER: Final = Asker()


class Tournament(Aggregate):
    """Each command raises `Refused`, or does nothing if it is a repeat. `now` is its time."""

    TOPIC = "tournament.1"
    now: datetime

    class Created(Aggregate.Created):
        TOPIC = "tournament-created.1"
        organizer: PlayerId
        terms: Terms
        commitment: str

    def __init__(self, organizer: PlayerId, terms: Terms, commitment: str) -> None:
        self.state = State(organizer, terms, commitment)
        self.first_terms = terms
        self.requests: dict[tuple[PlayerId | None, str], events.Requested] = {}

    @classmethod
    def create(
        cls, id: TournamentId, organizer: PlayerId, terms: Terms, seed: bytes, now: datetime
    ) -> Self:
        terms.check()
        terms.check_start(now)
        fields = {"organizer": organizer, "terms": terms, "commitment": commitment_to(seed)}
        return cls._create(cls.Created, id=UUID(id), timestamp=now, **fields)

    @property
    def public_id(self) -> TournamentId:
        return TournamentId(str(self.id))

    @property
    def due_at(self) -> datetime | None:
        return self.state.due_at(self.created_on)

    # Players

    def join(self, player: PlayerId, entropy: str, request_id: str | None) -> None:
        """Once it has started, only a player of its field can, to come back."""
        check_entropy(entropy)
        asker, state = Asker(player, request_id), self.state
        if self._is_repeat(events.Joined, asker, entropy=entropy):
            return
        self._require_unended()
        entrant = state.entrants.get(player)
        if entrant and entrant.status is EntrantStatus.ENTERED:
            raise Refused(Reason.ALREADY_IN_TOURNAMENT)
        if entrant and entrant.status is EntrantStatus.REMOVED:
            raise Refused(Reason.NOT_WELCOME_IN_TOURNAMENT)
        if player not in state.drawn:
            self._require_free_place()
        if entrant and len(entrant.entropy) >= MOST_JOININGS:
            raise Refused(Reason.JOINED_TOO_OFTEN, most=MOST_JOININGS)
        self._record(events.Joined, **asker._asdict(), player=player, entropy=entropy)

    def leave(self, player: PlayerId, asker: Asker) -> None:
        if not self._is_repeat(events.Left, asker):
            self._require_unended()
            if player not in self.state.present:
                raise Refused(Reason.NOT_IN_TOURNAMENT)
            self._record(events.Left, **asker._asdict(), player=player)

    # The organiser

    def remove(self, player: PlayerId, asker: Asker) -> None:
        if not self._is_repeat(events.Removed, asker, player=player):
            self._require_organizer(asker)
            entrant = self.state.entrants.get(player)
            if entrant is None or entrant.status is EntrantStatus.REMOVED:
                raise Refused(Reason.PLAYER_NOT_IN_TOURNAMENT)
            self._record(events.Removed, **asker._asdict(), player=player)

    def edit(self, changes: dict[str, Any], asker: Asker) -> None:
        """Changes terms. The rounds are fixed at the start, so none is cut while a friend leads."""
        if self._is_repeat(events.Edited, asker, changes=changes):
            return
        self._require_organizer(asker)
        old = self.state.terms
        (new := replace(old, **changes)).check()
        if (new.starts_at, new.rounds) != (old.starts_at, old.rounds) and self.state.started_at:
            raise Refused(Reason.FIXED_AT_THE_START)
        if new.starts_at != old.starts_at:
            new.check_start(self.now)
        if asker.by and self.state.edits >= MOST_EDITS:
            raise Refused(Reason.EDITED_TOO_OFTEN, most=MOST_EDITS)
        self._record(events.Edited, **asker._asdict(), changes=changes)

    def start_round(self, asker: Asker) -> None:
        if not self._is_repeat(events.RoundReleased, asker):
            self._require_organizer(asker)
            if not self.state.awaits_organizer:
                raise Refused(Reason.NO_ROUND_WAITS)
            self._record(events.RoundReleased, **asker._asdict(), number=len(self.state.rounds) + 1)

    def start(self, seed: bytes, asker: Asker) -> None:
        if not self._is_repeat(events.Started, asker):
            self._require_organizer(asker)
            self._require_open()
            if len(present := self.state.present) < MIN_PLAYERS:
                raise Refused(Reason.TOO_FEW_ENTRANTS, least=MIN_PLAYERS)
            self._record(events.Started, **asker._asdict(), drawn=drawn_order(seed, present))

    def cancel(self, reason: TournamentCancelReason, asker: Asker) -> None:
        if not self._is_repeat(events.Cancelled, asker):
            self._require_organizer(asker)
            self._record(events.Cancelled, **asker._asdict(), reason=reason.value)

    # The server

    def start_or_cancel(self, seed: bytes) -> None:
        """Ends a wait that has run out: for the start, or for a round that is started by hand."""
        is_open = self.state.status is TournamentStatus.OPEN
        if not (is_open or self.state.awaits_organizer) or (self.due_at or self.now) > self.now:
            return
        if not (is_open and self.state.terms.starts_at):
            self.cancel(TournamentCancelReason.EXPIRED, THE_SERVER)
        elif len(self.state.present) < MIN_PLAYERS:
            self.cancel(TournamentCancelReason.TOO_FEW_PLAYERS, THE_SERVER)
        else:
            self.start(seed, THE_SERVER)

    def add_round(self, number: int, pairing: Pairing, seed: bytes) -> None:
        """Does nothing if the round is paired already, or one of its players has just left."""
        players = {*pairing.byes, *(player for table in pairing.tables for player in table)}
        if self._awaits_round(number) and players <= self.state.present:
            namespace = secret_namespace(seed) if self.state.terms.private else self.id
            self._record(events.RoundPaired, round=number, pairing=pairing, namespace=namespace)

    def finish_before(self, round: int) -> None:
        if self._awaits_round(round):
            self._record(events.Finished)

    def note_seated(self, round: int) -> None:
        if self.state.seated_rounds < round:
            self._record(events.RoundSeated, round=round)

    def note_no_shows(self, match_id: MatchId, players: Collection[PlayerId]) -> None:
        for player in sorted(players):
            if not self.state.ended_at and match_id not in self.state.entrants[player].missed:
                self._record(events.Missed, player=player, match_id=match_id)

    def note_ban(self, player: PlayerId, *, is_banned: bool) -> None:
        entrant = self.state.entrants.get(player)
        if entrant and entrant.is_banned != is_banned and self.state.terms.scoring.has_forfeits:
            self._record(events.BanNoted, player=player, is_banned=is_banned)

    def note_result(self, round: int, table: int, result: Result) -> None:
        """A result that is known stands, whatever damage its match suffers later."""
        known = self.state.rounds[round - 1].results.get(table)
        if known is None or (result != known and result.ending is not Ending.DAMAGED):
            self._record(events.TableEnded, round=round, table=table, result=result)

    def _awaits_round(self, number: int) -> bool:
        return self.state.is_between_rounds and number == len(self.state.rounds) + 1

    def _record(self, kind: type[events.TournamentEvent], **fields: Any) -> None:
        self.trigger_event(kind, timestamp=self.now, **fields)

    def _is_repeat(self, kind: type[events.Requested], asker: Asker, **fields: object) -> bool:
        check_request_id(asker.request_id)
        earlier = self.requests.get((asker.by, asker.request_id or ""))
        if earlier and not (type(earlier) is kind and fields.items() <= vars(earlier).items()):
            raise Refused(Reason.REQUEST_ID_OF_OTHER_COMMAND)
        return earlier is not None

    def _require_organizer(self, asker: Asker) -> None:
        if asker.by not in (None, self.state.organizer):
            raise Refused(Reason.ORGANIZER_ONLY)
        self._require_unended()

    def _require_unended(self) -> None:
        if self.state.ended_at:
            raise Refused(Reason.TOURNAMENT_OVER)

    def _require_open(self) -> None:
        if self.state.status is not TournamentStatus.OPEN:
            raise Refused(Reason.TOURNAMENT_UNDER_WAY)

    def _require_free_place(self) -> None:
        self._require_open()
        if len(self.state.present) >= (places := self.state.terms.places):
            raise Refused(Reason.TOURNAMENT_IS_FULL, places=places)
        if self.version >= MOST_EVENTS_BEFORE_THE_START:
            raise Refused(Reason.TOURNAMENT_WORN_OUT, most=MOST_EVENTS_BEFORE_THE_START)
