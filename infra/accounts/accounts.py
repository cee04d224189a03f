"""Registering, logging in, and knowing who a token belongs to."""

import asyncio
import hashlib
import secrets
from collections.abc import Collection
from datetime import UTC, datetime
from typing import Final, NamedTuple

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from cachetools import TTLCache
from sqlalchemy import Connection, insert, select
from sqlalchemy.exc import IntegrityError

from domain.match.bot_players import BOT_PLAYERS
from domain.match.options import PlayerId
from domain.refusals import InvalidInput, RefusalCode, Refused
from infra.database import Database
from infra.ids import new_id
from infra.tables import accounts, tokens

CACHE_SECONDS: Final = 5


class Viewer(NamedTuple):
    player_id: PlayerId
    token_id: str
    is_read_only: bool


class Profile(NamedTuple):
    id: PlayerId
    name: str
    is_bot: bool
    is_deleted: bool


class Session(NamedTuple):
    player_id: PlayerId
    token: str


_BOTS: Final = {
    bot: Profile(bot, f"{level.title()} Bot {number}", is_bot=True, is_deleted=False)
    for level, bots in BOT_PLAYERS.items()
    for number, bot in enumerate(bots, start=1)
}


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._hasher = PasswordHasher()
        self._viewers: TTLCache[str, Viewer] = TTLCache(50_000, CACHE_SECONDS)
        self._profiles: TTLCache[PlayerId, Profile] = TTLCache(50_000, CACHE_SECONDS)

    async def register(
        self, name: str, password: str | None = None, is_bot: bool = False
    ) -> Session:
        name = name.strip()
        if not (0 < len(name) <= 32 and name.isprintable()):
            raise InvalidInput("a name has 1 to 32 printable characters")
        hashed = await asyncio.to_thread(self._hasher.hash, password) if password else None
        row = {"id": new_id(), "name": name, "name_key": name.casefold(), "password_hash": hashed}

        def save(connection: Connection) -> Session:
            now = datetime.now(UTC)
            connection.execute(insert(accounts).values(**row, is_bot=is_bot, created_at=now))
            return _issue(connection, str(row["id"]))

        try:
            return await self._database.write(save)
        except IntegrityError:
            raise Refused(RefusalCode.NAME_TAKEN, "that name is taken") from None

    async def log_in(self, name: str, password: str) -> Session:
        query = select(accounts).where(accounts.c.name_key == name.strip().casefold())
        account = await self._database.read(lambda db: db.execute(query).first())
        wrong = Refused(RefusalCode.UNAUTHENTICATED, "the name or the password is wrong")
        if account is None or account.password_hash is None:
            raise wrong
        try:
            await asyncio.to_thread(self._hasher.verify, account.password_hash, password)
        except VerificationError:
            raise wrong from None
        return await self._database.write(lambda db: _issue(db, account.id))

    async def authenticate(self, token: str) -> Viewer | None:
        """On the path of every move: it suspends only once in `CACHE_SECONDS` for a token."""
        if viewer := self._viewers.get(token):
            return viewer
        query = select(tokens).where(tokens.c.token_hash == _hash(token))
        row = await self._database.read(lambda db: db.execute(query).first())
        if row is None:
            return None
        viewer = self._viewers[token] = Viewer(row.account_id, row.id, row.scope != "FULL")
        return viewer

    async def find(self, name: str) -> PlayerId | None:
        query = select(accounts.c.id).where(accounts.c.name_key == name.strip().casefold())
        found: PlayerId | None = await self._database.read(lambda db: db.scalar(query))
        return found

    def cached_profile(self, player_id: PlayerId) -> Profile | None:
        return self._profiles.get(player_id) or _BOTS.get(player_id)

    async def profiles(self, player_ids: Collection[PlayerId]) -> dict[PlayerId, Profile]:
        """Those of the players that exist, read in one statement."""
        query = select(accounts).where(accounts.c.id.in_(player_ids))
        rows = await self._database.read(lambda db: db.execute(query).all())
        found = {row.id: Profile(row.id, row.name, row.is_bot, False) for row in rows}
        self._profiles.update(found)
        return found | {bot: _BOTS[bot] for bot in player_ids if bot in _BOTS}


def _issue(connection: Connection, player_id: PlayerId) -> Session:
    token = f"ciub_{secrets.token_urlsafe(32)}"
    row = {"id": new_id(), "account_id": player_id, "token_hash": _hash(token), "name": "log-in"}
    connection.execute(insert(tokens).values(**row, scope="FULL", created_at=datetime.now(UTC)))
    return Session(player_id, token)


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
