"""The analyses that have been computed. Any can be deleted: it is computed again when asked for."""

from contextlib import suppress

import msgspec
from sqlalchemy import select

from domain.analysis.analysis import METHOD_VERSION, Analysis
from domain.match.state import Match
from infra.database.database import Database
from infra.database.sql import upsert
from infra.database.tables import analyses
from infra.errors import StorageUnavailable


async def stored_analysis(database: Database, match: Match) -> Analysis | None:
    query = select(analyses.c.result).filter_by(**_identity(match))
    if stored := await database.read(lambda db: db.scalar(query)):
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(stored, type=Analysis)
    return None


async def store_analysis(database: Database, match: Match, analysis: Analysis) -> None:
    """Stores an analysis. It ignores an outage, since the caller can still use the result."""
    row = {**_identity(match), "result": msgspec.json.encode(analysis)}
    with suppress(StorageUnavailable):
        await database.write(lambda db: db.execute(upsert(database, analyses), row))


def _identity(match: Match) -> dict[str, object]:
    return {"match_id": match.id, "method_version": METHOD_VERSION, "head": match.head}
