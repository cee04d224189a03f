"""Reading and changing accounts: tokens, names, bans and erasure."""

import asyncio
from collections.abc import Callable, Collection, Coroutine
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, Final, TypeAlias

from sqlalchemy import ColumnElement, Connection, func, select

from domain.match.ids import PlayerId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.accounts import erasure, rows, tokens
from infra.accounts.credentials import Credentials
from infra.accounts.names import clean_name, clean_player_name, lookup_key
from infra.accounts.naming import DAY, claiming, spend_a_rename
from infra.accounts.origins import Origins
from infra.accounts.profiles import BOTS_BY_KEY, Profile, Profiles
from infra.accounts.search import Found, search
from infra.accounts.tokens import IssuedToken, Token, TokenScope
from infra.accounts.viewers import REVOCATION_SECONDS, Viewer, Viewers
from infra.database import tables
from infra.database.database import Database
from infra.database.scrubbing import Scrubber
from infra.errors import StorageUnavailable
from infra.ids import parse_id
from infra.social.amendments import AmendmentKind, note_amendment

__all__ = ["REVOCATION_SECONDS", "Accounts", "Profile", "Viewer"]

_account: Final = tables.accounts.c
SCRUB_WAIT_SECONDS: Final = 2  # then an erasure answers, and its scrubbing goes on

_token: Final = tables.tokens.c

# A change to an account, which returns the hashes of the tokens that it revoked.
_Change: TypeAlias = Callable[[Connection], list[str] | None]


class Accounts:
    """Reads and changes accounts and their tokens. What is not allowed raises `Refused`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._now = database.clock.now
        self._viewers = Viewers(database)
        self._profiles = Profiles(database)
        self.scrubber = Scrubber(database)
        self.origins = Origins(database)
        self.credentials = Credentials(database, self._viewers)

    # Who is who

    def authenticate(self, token: str) -> Coroutine[Any, Any, Viewer | None]:
        """Whose token this is, or None if it is not valid.

        A valid token is cached, so this suspends only once in `REVOCATION_SECONDS` for it.
        """
        return self._viewers.look_up(token)

    async def find(self, name: str) -> PlayerId | None:
        """The id of the player or bot with this name, or None."""
        if (key := lookup_key(name)) is None:
            return None
        query = select(_account.id).where(rows.is_named(name))
        # An account may be older than a level of bot that has its name.
        return await self._database.read(lambda db: db.scalar(query)) or BOTS_BY_KEY.get(key)

    async def search(self, text: str, limit: int, after: Found | None) -> list[Found]:
        return await self._database.read(lambda db: search(db, text, limit, after))

    def cached_profile(self, player_id: PlayerId) -> Profile | None:
        return self._profiles.cached(player_id)

    async def profiles(self, player_ids: Collection[PlayerId]) -> dict[PlayerId, Profile]:
        """The profiles of those players that exist, read in one statement."""
        return await self._profiles.read(player_ids)

    async def count(self) -> int:
        """How many accounts are not erased."""
        return await self._database.count(_account.erased_at.is_(None))

    async def bot_since(self, player_id: PlayerId) -> datetime | None:
        """Since when the account has been a bot's. None if it is a person's."""
        query = select(_account.bot_since).where(_account.id == player_id, _account.is_bot)
        row = await self._database.read(lambda db: db.execute(query).first())
        return (row.bot_since or datetime.min.replace(tzinfo=UTC)) if row else None

    async def has_imposed_name(self, player_id: PlayerId) -> bool:
        """Whether the account's name is a moderator's choice."""
        is_imposed = _account.former_name_key.is_not(None)
        return bool(await self._database.count(_account.id == player_id, is_imposed))

    async def closed(self, limit: int, after: PlayerId | None) -> list[PlayerId]:
        """A page of the banned and the erased players, in the order of their ids."""
        query = select(_account.id).where(rows.IS_CLOSED, _account.id > (after or ""))
        query = query.order_by(_account.id).limit(limit)
        return await self._database.read(lambda db: list(db.scalars(query)))

    def forget_tokens(self, hashes: Collection[str]) -> None:
        """Makes a revocation that was committed elsewhere count at once in this process."""
        self._viewers.forget(hashes)

    def drop_caches(self) -> None:
        self._viewers.forget_all()
        self._profiles.forget_all()

    # The owner's changes

    async def tokens_shown_to(
        self, viewer: Viewer, size: int, after: tuple[datetime, str] | None = None
    ) -> list[Token]:
        """A page of the account's unexpired tokens that the viewer may see, oldest first."""
        shown = self._is_shown_to(viewer)
        return await self._database.read(lambda db: tokens.page(db, shown, size, after))

    async def count_tokens_shown_to(self, viewer: Viewer) -> int:
        return await self._database.count(self._is_shown_to(viewer))

    async def create_token(
        self,
        viewer: Viewer,
        name: str,
        scope: TokenScope = TokenScope.FULL,
        expires_at: datetime | None = None,
        most: int | None = None,
    ) -> IssuedToken:
        """Issues a token for the viewer's account, unless that has `most` tokens already."""
        name = clean_name(name)
        if name in (tokens.LOG_IN, tokens.SIGN_UP):
            raise Refused(Reason.TOKEN_NAME_RESERVED, name=name)
        if expires_at and expires_at <= self._now():
            raise Refused(Reason.EXPIRY_IN_THE_PAST)

        def issue(connection: Connection) -> IssuedToken:
            self._lock_own(connection, viewer)
            tokens.require_room(connection, viewer.player_id, self._now(), most)
            return tokens.issue(connection, viewer.player_id, name, self._now(), scope, expires_at)

        return await self._database.write(issue)

    async def revoke_token(self, viewer: Viewer, token_id: str) -> None:
        def change(connection: Connection) -> list[str]:
            self._lock_own(connection, viewer)
            is_it = _token.id == (parse_id(token_id) or "")
            return tokens.remove(connection, viewer.player_id, is_it)

        if not await self._apply(viewer.player_id, change):
            raise Refused(Reason.NO_SUCH_TOKEN, id=token_id)

    async def update(
        self,
        viewer: Viewer,
        *,
        name: str | None = None,
        is_bot: bool | None = None,
        renames_per_day: int | None = None,
    ) -> None:
        """Changes all that is not None, or nothing."""
        if name is not None:
            name = clean_player_name(name)

        def change(connection: Connection) -> None:
            self._lock_own(connection, viewer)
            query = select(tables.accounts).where(_account.id == viewer.player_id)
            account = connection.execute(query).one()
            if name is not None and name != account.name:
                refill_at, is_imposed = account.renames_refill_at, bool(account.former_name_key)
                if renames_per_day:
                    refill_at = spend_a_rename(
                        refill_at, self._now(), renames_per_day, is_imposed=is_imposed
                    )
                _rename(connection, viewer.player_id, name, refill_at, former_key=None)
            if is_bot not in (None, account.is_bot):
                rows.change(connection, viewer.player_id, is_bot=is_bot, bot_since=self._now())

        await self._apply(viewer.player_id, change)

    async def prove_owner(self, viewer: Viewer, password: str | None) -> None:
        """Refuses unless the token is live at this moment, and any password is given."""
        await self.credentials.check_password(viewer, password)
        await self._database.write(lambda db: self._lock_own(db, viewer))

    async def erase_own(self, viewer: Viewer) -> None:
        """Erases all that is personal about the viewer."""
        await self._erase(viewer.player_id, lambda db: self._lock_own(db, viewer))

    # A moderator's changes

    async def set_banned(
        self,
        player_id: PlayerId,
        is_banned: bool,
        record: rows.Record,
        in_any_case: rows.Record | None = None,
    ) -> None:
        """Bans an account, or lifts its ban, and writes the `record`, unless that is done already.

        The tokens stay, so that lifting a ban also restores an account without a password.
        """

        def change(connection: Connection) -> list[str]:
            rows.lock_existing(connection, player_id)
            if rows.lock(connection, player_id, _account.banned_at.is_(None)) == is_banned:
                rows.change(connection, player_id, banned_at=self._now() if is_banned else None)
                record(connection)
            if in_any_case:
                in_any_case(connection)
            owned = select(_token.token_hash).where(_token.account_id == player_id)
            return list(connection.scalars(owned))

        await self._apply(player_id, change)

    async def rename(self, player_id: PlayerId, name: str, record: rows.Record) -> None:
        """Renames an account, and uses up its owner's renames, so that the name stays a while."""
        name = clean_player_name(name)

        def change(connection: Connection) -> None:
            rows.lock_existing(connection, player_id)
            if rows.lock(connection, player_id, _account.name != name):
                chosen = func.coalesce(_account.former_name_key, _account.name_key)
                _rename(connection, player_id, name, self._now() + DAY, former_key=chosen)
                record(connection)

        await self._apply(player_id, change)

    async def erase(self, player_id: PlayerId, record: rows.Record) -> None:
        """Erases all that is personal about a player."""

        def prepare(connection: Connection) -> None:
            rows.lock_existing(connection, player_id)
            record(connection)

        await self._erase(player_id, prepare)

    async def _erase(self, player_id: PlayerId, prepare: Callable[[Connection], None]) -> None:
        def change(connection: Connection) -> list[str]:
            prepare(connection)
            return erasure.erase(connection, player_id, self._now()).token_hashes

        await self._apply(player_id, change)
        with suppress(TimeoutError, StorageUnavailable):
            await asyncio.wait_for(self.scrubber.finish(), SCRUB_WAIT_SECONDS)

    async def _apply(self, player_id: PlayerId, change: _Change) -> list[str]:
        """Commits a change, and drops the profile and the revoked tokens from the caches."""
        public = select(*_account["name", "is_bot", "banned_at"]).where(_account.id == player_id)

        def commit(connection: Connection) -> list[str]:
            before = connection.execute(public).first()
            revoked = change(connection) or []
            if connection.execute(public).first() != before:
                note_amendment(self._database, connection, AmendmentKind.PLAYER, player_id)
            return revoked

        revoked = await self._database.write(commit)
        self._viewers.forget(revoked)
        self._profiles.forget(player_id)
        return revoked

    def _is_shown_to(self, viewer: Viewer) -> ColumnElement[bool]:
        sees_only_itself = viewer.is_app or viewer.scope is TokenScope.PLAY
        whose = (
            _token.id == viewer.token_id
            if sees_only_itself
            else _token.account_id == viewer.player_id
        )
        return whose & tokens.has_not_expired(self._now())

    def _lock_own(self, connection: Connection, viewer: Viewer) -> None:
        rows.lock_own(connection, viewer, self._now())


def _rename(
    connection: Connection,
    player_id: PlayerId,
    name: str,
    refill_at: datetime | None,
    *,
    former_key: ColumnElement[str] | None,
) -> None:
    with claiming(connection, player_id, name) as naming:
        rows.change(
            connection, player_id, **naming, renames_refill_at=refill_at, former_name_key=former_key
        )
