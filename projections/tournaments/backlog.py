"""What the server has yet to do for tournaments."""

from collections.abc import Collection
from datetime import datetime
from typing import Final, NamedTuple

from sqlalchemy import Executable, or_, select, union

from domain.game.events import MatchFinished
from domain.match.event_types import stored_names
from domain.match.events import MatchCancelled
from domain.match.ids import MatchId, PlayerId, TournamentId
from domain.tournament.rounds import Ending
from infra.accounts.rows import closed_among
from infra.database import tables
from infra.database.database import Database
from infra.event_log.events_table import events
from infra.event_log.set_aside import is_not_set_aside
from infra.moderation.acts import VOID_MATCHES
from infra.tournaments.state import TournamentStatus
from projections.tournaments.reader import entered

_tournament: Final = tables.tournaments.c
_round: Final = tables.tournament_rounds.c
_table: Final = tables.tournament_tables.c

_TABLES: Final = select(_table.tournament_id, _table.round, _table.number, _table.match_id)
_LAST_TYPE: Final = (
    select(events.c.topic)
    .where(events.c.originator_id == _table.match_id)
    .order_by(events.c.originator_version.desc())
    .limit(1)
    .scalar_subquery()
)
_WITH_NEWS: Final = union(
    _TABLES.where(
        _table.ending.is_(None),
        _round.tournament_id == _table.tournament_id,
        _round.round == _table.round,
        or_(
            _LAST_TYPE.is_(None),
            _LAST_TYPE.in_([*stored_names(MatchFinished), *stored_names(MatchCancelled)]),
            ~is_not_set_aside(_table.match_id),
        ),
    ),
    _TABLES.where(_table.ending == Ending.DAMAGED, is_not_set_aside(_table.match_id)),
    _TABLES.where(_table.ending == Ending.PLAYED, _table.match_id.in_(VOID_MATCHES)),
    _TABLES.where(_table.ending == Ending.VOID, _table.match_id.not_in(VOID_MATCHES)),
)


class PairedTable(NamedTuple):
    """A match's place in its tournament."""

    tournament_id: TournamentId
    round: int
    number: int
    match_id: MatchId


class Backlog:
    """Finds the work in the read model, so that a worker needs no memory of its own."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def due(self, now: datetime) -> list[TournamentId]:
        query = select(_tournament.id).where(_tournament.due_at <= now).order_by(_tournament.due_at)
        return await self._database.read(lambda db: list(db.scalars(query)))

    async def tables_of(self, match_ids: Collection[MatchId]) -> list[PairedTable]:
        return await self._tables(_TABLES.where(_table.match_id.in_(match_ids)))

    async def tables_with_news(self) -> list[PairedTable]:
        """Those whose match has ended, or is damaged, mended, voided or restored."""
        return await self._tables(_WITH_NEWS)

    async def involved_though_closed(self) -> list[PlayerId]:
        """The banned and erased players who are entered, or have a tournament yet to start."""
        waiting = select(_tournament.organizer_id).where(
            _tournament.status == TournamentStatus.OPEN
        )
        query = union(closed_among(entered()), closed_among(waiting))
        return await self._database.read(lambda db: list(db.scalars(query)))

    async def _tables(self, query: Executable) -> list[PairedTable]:
        return await self._database.read(
            lambda db: [PairedTable(*row) for row in db.execute(query)]
        )
