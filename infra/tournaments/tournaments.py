"""Creating and changing tournaments, and what they need but no event may hold."""

import asyncio
import secrets
from collections.abc import AsyncGenerator, Callable, Collection
from typing import Final, NamedTuple, TypeAlias

from sqlalchemy import Connection, insert, select, update

from domain.match.fairness import SEED_BYTES
from domain.match.ids import PlayerId, TournamentId
from domain.reasons import Reason
from domain.refusals import Refused
from domain.tournament.terms import Terms
from infra.accounts import rows
from infra.cluster.publisher import Publisher
from infra.concurrency.feeds import DEBOUNCE_SECONDS, PROBE_SECONDS
from infra.concurrency.loops import wait_for_flag
from infra.database.tables import tournament_secrets
from infra.event_log.reactor import SavedPosition
from infra.ids import new_id
from infra.matches.match_secrets import new_invitation_code
from infra.social.amendments import AmendmentKind, note_amendment
from infra.store import Store
from infra.tournaments.application import TournamentLog
from infra.tournaments.events import RoundEvent
from infra.tournaments.tournament import Tournament

REACTOR: Final = "tournaments"
HINT: Final = "tournament"

# Brings the read model up to a tournament's state, given the numbers of the rounds that changed.
UpdateReadModel: TypeAlias = Callable[[Connection, Tournament, Collection[int]], None]

_columns: Final = tournament_secrets.c


class Secrets(NamedTuple):
    """A row of `tournament_secrets`. The seed is in hex."""

    id: TournamentId
    seed: str
    organizer_id: PlayerId
    request_id: str | None
    title: str | None
    invitation_code: str | None


class Tournaments:
    """The async side of `TournamentLog`. Each change commits together with its read model."""

    def __init__(self, store: Store, publisher: Publisher, project: UpdateReadModel) -> None:
        self._store = store
        self._database = store.database
        self._publisher = publisher
        self._project = project

    async def create(
        self,
        organizer: PlayerId,
        terms: Terms,
        title: str | None,
        request_id: str | None,
        admit: Callable[[Connection], None],
    ) -> TournamentId:
        """A new tournament's id, or that of the same request's. `admit` can refuse a new one."""

        def write(connection: Connection) -> TournamentId:
            _lock_open_account(connection, organizer)
            log = TournamentLog.for_writing(connection)
            same = _columns.organizer_id == organizer, _columns.request_id == (request_id or "")
            if earlier := connection.execute(select(tournament_secrets).where(*same)).first():
                made = log.load(earlier.id)
                is_same_title = made.state.edits or earlier.title in (None, title)
                if made.first_terms != terms or not is_same_title:
                    raise Refused(Reason.REQUEST_ID_OF_OTHER_COMMAND)
                return TournamentId(earlier.id)
            id, seed = TournamentId(new_id()), secrets.token_bytes(SEED_BYTES)
            tournament = Tournament.create(id, organizer, terms, seed, self._database.clock.now())
            admit(connection)
            code = new_invitation_code() if terms.private else None
            row = Secrets(id, seed.hex(), organizer, request_id, title, code)
            connection.execute(insert(tournament_secrets), row._asdict())
            SavedPosition(self._store, REACTOR).start(connection)
            self._save(log, tournament)
            return id

        id = await self._database.write(write)
        self._publisher.hint(HINT)
        return id

    async def load(self, id: TournamentId) -> Tournament:
        """Raises `Refused` if there is none."""
        return await self._database.read(lambda db: TournamentLog(db).load(id))

    async def change(
        self,
        id: TournamentId,
        command: Callable[[Tournament], object],
        record: rows.Record | None = None,
    ) -> None:
        """Runs a command on the tournament as it is now, and saves what that caused."""
        await self._write(await self.load(id), command, record)

    async def retitle(
        self,
        id: TournamentId,
        command: Callable[[Tournament], object],
        organizer: PlayerId,
        title: str | None,
    ) -> None:
        """Like `change`. If the command causes anything, the title is set with it."""

        def set_title(connection: Connection) -> None:
            change = update(tournament_secrets).where(_columns.id == id)
            connection.execute(change, {"title": title})

        await self._write(await self.load(id), command, set_title, organizer)

    async def _write(
        self,
        loaded: Tournament,  # loading is most of the work, so it is done before the lock is taken
        command: Callable[[Tournament], object],
        record: rows.Record | None,
        author: PlayerId | None = None,
    ) -> None:
        def write(connection: Connection) -> bool:
            if author:
                _lock_open_account(connection, author)
            log = TournamentLog.for_writing(connection)
            tournament = log.refresh(loaded)
            tournament.now = max(self._database.clock.now(), tournament.modified_on)
            command(tournament)
            if has_changed := bool(tournament.pending_events):
                if record:
                    record(connection)
                self._save(log, tournament)
            return has_changed

        if await self._database.write(write):
            self._publisher.hint(HINT)

    async def secrets(self, ids: Collection[TournamentId]) -> dict[TournamentId, Secrets]:
        query = select(tournament_secrets).where(_columns.id.in_(ids))
        return await self._database.read(lambda db: {r.id: Secrets(*r) for r in db.execute(query)})

    async def secrets_of(self, id: TournamentId) -> Secrets:
        """Raises `Refused` if there is no such tournament."""
        if found := (await self.secrets([id])).get(id):
            return found
        raise Refused(Reason.NO_SUCH_TOURNAMENT)

    async def clear_title(self, id: TournamentId, record: rows.Record) -> None:
        def write(connection: Connection) -> None:
            titled = _columns.id == id, _columns.title.is_not(None)
            if connection.scalar(select(_columns.id).where(*titled)):
                record(connection)
                connection.execute(update(tournament_secrets).where(*titled), {"title": None})
                note_amendment(self._database, connection, AmendmentKind.TOURNAMENT, id)

        await self._database.write(write)

    async def changes(
        self, followed: Collection[TournamentId]
    ) -> AsyncGenerator[TournamentId, None]:
        """All that are `followed`, and then each tournament that changes, for `Feeds`."""

        def news(connection: Connection) -> tuple[int, list[TournamentId]]:
            log = TournamentLog(connection)
            head = log.head()
            return head, log.ids(position) if head > position else []

        with self._publisher.signal([HINT]) as hinted:
            position = await self._database.read(lambda db: TournamentLog(db).head())
            changed = list(followed)
            while True:
                for id in changed:
                    yield id
                await asyncio.sleep(DEBOUNCE_SECONDS)
                await wait_for_flag(hinted, within=PROBE_SECONDS)
                hinted.clear()
                position, changed = await self._database.read(news)

    def _save(self, log: TournamentLog, tournament: Tournament) -> None:
        rounds = {each.round for each in tournament.pending_events if isinstance(each, RoundEvent)}
        log.save(tournament)
        self._project(log.connection, tournament, rounds)


def _lock_open_account(connection: Connection, player: PlayerId) -> None:
    """So that no title is written after its author's erasure."""
    if not rows.lock(connection, player, ~rows.IS_CLOSED):
        raise Refused(Reason.TOKEN_JUST_REVOKED)
