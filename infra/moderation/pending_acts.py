"""Acts that take more than one transaction. Each is noted first, so that any worker can end it."""

from enum import StrEnum
from typing import Final, NamedTuple

from sqlalchemy import Connection, delete, select

from infra.database.database import Database
from infra.database.sql import insert_if_absent
from infra.database.tables import pending_acts
from infra.moderation.acts import Attribution

_columns: Final = pending_acts.c


class PendingKind(StrEnum):
    """What has yet to be done. The values are stored."""

    VOID_MATCHES_OF_PLAYER = "void-matches-of-player"
    CANCEL_MATCH = "cancel-match"


class PendingAct(NamedTuple):
    """`subject` is the id of a player or a match."""

    kind: PendingKind
    subject: str
    attribution: Attribution

    def begin(self, database: Database, connection: Connection) -> None:
        row = {"kind": self.kind, "subject": self.subject, **self.attribution._asdict()}
        connection.execute(insert_if_absent(database, pending_acts), row)

    def end(self, connection: Connection) -> bool:
        """False if another process was first."""
        is_it = _columns.kind == self.kind, _columns.subject == self.subject
        return bool(connection.execute(delete(pending_acts).where(*is_it)).rowcount)


def all_pending(connection: Connection) -> list[PendingAct]:
    return [
        PendingAct(PendingKind(kind), subject, Attribution(by, at, reason or "", about))
        for kind, subject, by, at, reason, about in connection.execute(select(pending_acts))
    ]
