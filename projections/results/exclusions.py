"""Which results do not count: those of void matches, and of retired ones."""

from typing import Final

from sqlalchemy import ColumnElement, Connection, exists, func, select, union

from domain.match.ids import MatchId
from infra.database.tables import damaged_matches, voids
from infra.moderation.acts import VOID_MATCHES

_damaged: Final = damaged_matches.c
_IS_RETIRED: Final = _damaged.retired_at.is_not(None)
_ALL: Final = union(VOID_MATCHES, select(_damaged.match_id).where(_IS_RETIRED))
_REVISION: Final = select(
    select(func.max(voids.c.position)).scalar_subquery(),
    select(func.count()).where(_IS_RETIRED).scalar_subquery(),
)


def is_excluded(match_id: ColumnElement[str]) -> ColumnElement[bool]:
    is_retired = exists().where(_damaged.match_id == match_id, _IS_RETIRED)
    return VOID_MATCHES.where(voids.c.match_id == match_id).exists() | is_retired


def all_excluded(connection: Connection) -> set[MatchId]:
    return set(connection.scalars(_ALL))


def revision(connection: Connection) -> str:
    """A text that changes whenever a match is voided, restored or retired."""
    return "{} {}".format(*connection.execute(_REVISION).one())
