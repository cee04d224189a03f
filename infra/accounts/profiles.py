"""What everyone can see of a player."""

import time
from collections.abc import Collection
from typing import Final, NamedTuple

from sqlalchemy import select

from domain.match.bot_players import BOT_PLAYERS
from domain.match.ids import PlayerId
from infra.accounts.names import name_key
from infra.accounts.viewers import REVOCATION_SECONDS
from infra.database.database import Database
from infra.database.tables import accounts

CACHED_PROFILES: Final = 50_000
ERASED_NAME: Final = "Deleted player"
UNKNOWN_NAME: Final = "Unknown player"


class Profile(NamedTuple):
    """A player's public details."""

    id: PlayerId
    name: str
    is_bot: bool
    is_deleted: bool
    is_banned: bool = False


_BOTS: Final = {
    bot: Profile(bot, f"{level.title()} Bot {number}", is_bot=True, is_deleted=False)
    for level, bots in BOT_PLAYERS.items()
    for number, bot in enumerate(bots, start=1)
}
BOTS_BY_KEY: Final = {name_key(profile.name): profile.id for profile in _BOTS.values()}
# Stands as the reporter of what the server itself reports. It has no account, and never plays.
AUTOMATIC_REPORTER: Final = Profile(
    PlayerId("00000000-0000-4000-8000-000000000c00"), "Automatic check", True, is_deleted=False
)
_FIXED: Final = {**_BOTS, AUTOMATIC_REPORTER.id: AUTOMATIC_REPORTER}
RESERVED_NAMES: Final = (*(each.name for each in _FIXED.values()), ERASED_NAME, UNKNOWN_NAME)


class Profiles:
    """Reads profiles, and caches them for `REVOCATION_SECONDS`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._cache: dict[PlayerId, tuple[Profile, float]] = {}  # with the time of expiry
        self._changes = 0

    def cached(self, player_id: PlayerId) -> Profile | None:
        profile, until = self._cache.get(player_id, (None, 0))
        return profile if time.monotonic() < until else _FIXED.get(player_id)

    async def read(self, player_ids: Collection[PlayerId]) -> dict[PlayerId, Profile]:
        query = select(accounts.c.id, accounts.c.name, accounts.c.is_bot, accounts.c.banned_at)
        query = query.where(accounts.c.id.in_(player_ids))
        changes = self._changes
        rows = await self._database.read(lambda db: db.execute(query).all())
        found = {
            id: Profile(id, name or ERASED_NAME, is_bot, name is None, banned_at is not None)
            for id, name, is_bot, banned_at in rows
        }
        if len(self._cache) >= CACHED_PROFILES:
            self._cache.clear()  # most have expired
        if changes == self._changes:  # or else a name may have been erased since
            until = time.monotonic() + REVOCATION_SECONDS
            self._cache.update({id: (profile, until) for id, profile in found.items()})
        return found | {bot: _BOTS[bot] for bot in player_ids if bot in _BOTS}

    def forget(self, player_id: PlayerId) -> None:
        self._changes += 1
        self._cache.pop(player_id, None)

    def forget_all(self) -> None:
        self._changes += 1
        self._cache.clear()
