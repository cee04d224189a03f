"""Recording moderators' acts, and reading which of them are in force."""

from collections.abc import Collection, Sequence
from datetime import datetime
from functools import partial
from typing import Final

from sqlalchemy import Connection, select

from domain.match.ids import MatchId, PlayerId
from infra.accounts import rows
from infra.database.database import Database
from infra.database.tables import accounts, moderation_events, voids
from infra.moderation.acts import (
    MODERATORS,
    SUBJECT,
    VOID_MATCHES,
    ActKind,
    Acts,
    Attribution,
    RecordedAct,
    Subject,
)
from infra.moderation.pending_acts import PendingAct, all_pending
from infra.social.amendments import AmendmentKind, note_amendment

VOIDS_AT_A_TIME: Final = 50  # in one transaction, during which SQLite takes no move


def recording(kind: ActKind, subject: Subject, attribution: Attribution) -> rows.Record:
    """A callback that records an act, in the transaction that carries it out."""
    return lambda connection: Acts.for_writing(connection).record(kind, subject, attribution)


class Moderation:
    """The async side of `Acts`. Nothing is cached, so an act counts at once on every replica."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def acts(
        self, limit: int, before: int | None, subject: str | None = None
    ) -> list[RecordedAct]:
        """A page of all acts, or of those on one player or match, newest first."""
        about = [] if subject is None else [SUBJECT.in_([subject])]
        return await self._database.read(lambda db: Acts(db).page(limit, before, *about))

    async def last_closing(self, player_id: PlayerId) -> datetime | None:
        """When a report about the player was last closed, if ever."""
        found = await self._database.read(
            lambda db: Acts(db).page(
                1, None, SUBJECT.in_([player_id]), kinds=[ActKind.CLOSE_REPORT]
            )
        )
        return found[0].at if found else None

    async def last_position(self) -> int:
        return await self._database.read(lambda db: Acts(db).recorder.max_notification_id() or 0)

    # Acts of several steps

    def beginning(self, act: PendingAct) -> rows.Record:
        """A callback that stores a pending act, in the transaction of its first step."""
        return partial(act.begin, self._database)

    async def begin(self, act: PendingAct) -> None:
        await self._database.write(self.beginning(act))

    async def end(self, act: PendingAct, record: rows.Record | None = None) -> None:
        """Deletes a pending act. Only the first process to do so calls `record`."""
        await self._database.write(lambda db: act.end(db) and record and record(db))

    async def pending(self) -> list[PendingAct]:
        return await self._database.read(all_pending)

    # Moderators

    async def set_moderator(
        self, player_id: PlayerId, is_moderator: bool, attribution: Attribution
    ) -> None:
        def change(connection: Connection) -> None:
            rows.lock_existing(connection, player_id)
            Acts.for_writing(connection).set_moderator(player_id, is_moderator, attribution)

        await self._database.write(change)

    async def moderators(self) -> list[PlayerId]:
        """All who are appointed and not erased, the banned too."""
        account = accounts.c
        query = select(account.id).where(account.id.in_(MODERATORS), account.erased_at.is_(None))
        return await self._database.read(lambda db: list(db.scalars(query.order_by(account.name))))

    async def is_moderator(self, player_id: PlayerId) -> bool:
        return player_id in await self.moderators()

    # Voids

    async def set_void(
        self, match_ids: Sequence[MatchId], is_void: bool, attribution: Attribution
    ) -> list[MatchId]:
        """Voids or restores matches, and returns those for which that was a change."""

        def change(some: Sequence[MatchId], connection: Connection) -> list[MatchId]:
            acts = Acts.for_writing(connection)
            changed = [each for each in some if acts.set_void(each, is_void, attribution)]
            for each in changed:
                note_amendment(self._database, connection, AmendmentKind.MATCH, each)
            return changed

        changed = []
        for start in range(0, len(match_ids), VOIDS_AT_A_TIME):
            some = match_ids[start : start + VOIDS_AT_A_TIME]
            changed += await self._database.write(partial(change, some))
        return changed

    async def void_among(self, match_ids: Collection[MatchId]) -> set[MatchId]:
        query = VOID_MATCHES.where(voids.c.match_id.in_(match_ids))
        return await self._database.read(lambda db: set(db.scalars(query)))

    async def voids(self, limit: int, before: int | None) -> list[RecordedAct]:
        """A page of the voids that stand, newest first."""
        position = voids.c.position
        query = select(position).where(voids.c.is_void).order_by(position.desc()).limit(limit)
        on_page = query if before is None else query.where(position < before)
        is_on_page = moderation_events.c.position.in_(on_page)
        return await self._database.read(lambda db: Acts(db).page(limit, None, is_on_page))
