"""Noting changes that no event tells of, so that clients can drop what they have kept."""

from datetime import datetime, timedelta
from enum import StrEnum
from typing import Final, NamedTuple

from sqlalchemy import Connection, delete, exists, select

from domain.match.ids import MatchId
from infra.database.database import Database
from infra.database.sql import upsert
from infra.database.tables import amendments

KEPT: Final = timedelta(minutes=1)

_columns: Final = amendments.c


class AmendmentKind(StrEnum):
    """What an amendment's subject is. For BLOCKS, it is the player who blocks."""

    PLAYER = "PLAYER"
    MATCH = "MATCH"
    TOURNAMENT = "TOURNAMENT"
    MESSAGE = "MESSAGE"
    BLOCKS = "BLOCKS"


class Amendment(NamedTuple):
    """The last change to one subject."""

    kind: AmendmentKind
    subject: str
    at: datetime
    match_id: MatchId | None = None  # of a message


def note_amendment(
    database: Database,
    connection: Connection,
    kind: AmendmentKind,
    subject: str,
    match_id: MatchId | None = None,
) -> None:
    """Call it last in the transaction that makes the change."""
    row = Amendment(kind, subject, database.clock.now(), match_id)
    connection.execute(upsert(database, amendments), row._asdict())


async def recent_amendments(database: Database) -> list[Amendment]:
    """Oldest first."""
    query = select(amendments).where(_columns.at > database.clock.now() - KEPT)
    rows = await database.read(lambda db: db.execute(query.order_by(_columns.at)).all())
    return [Amendment(AmendmentKind(kind), *rest) for kind, *rest in rows]


async def delete_old_amendments(database: Database) -> None:
    is_old = _columns.at <= database.clock.now() - KEPT
    if await database.read(lambda db: db.scalar(select(exists().where(is_old)))):
        await database.write(lambda db: db.execute(delete(amendments).where(is_old)))
