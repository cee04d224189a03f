"""Finding out whose a token is. This is on the path of every move."""

import time
from collections.abc import Collection, Iterable
from typing import Final, NamedTuple

from cachetools import FIFOCache
from sqlalchemy import select

from domain.match.ids import PlayerId
from infra.accounts.tokens import TokenScope, hash_of
from infra.concurrency.single_flight import SharedCall
from infra.database.database import Database
from infra.database.tables import accounts, tokens

REVOCATION_SECONDS: Final = 5  # how long a process trusts what it has read of a token
CACHED_TOKENS: Final = 50_000
BATCH: Final = 500


class Viewer(NamedTuple):
    """The player behind a valid token, and that token's limits."""

    player_id: PlayerId
    token_id: str
    scope: TokenScope
    has_expiry: bool  # whether the token has an expiry date
    is_app: bool = False

    @property
    def is_owner(self) -> bool:
        """Whether the token is FULL, and lasts until it is revoked."""
        return self.scope is TokenScope.FULL and not self.has_expiry


class _Trust(NamedTuple):
    """A cached viewer, with the time at which the entry expires."""

    viewer: Viewer
    until: float  # on the monotonic clock


class Viewers:
    """Looks tokens up, and caches the answers.

    One statement at a time serves all who wait, so made-up tokens cannot crowd the database.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._trusted: dict[str, _Trust] = {}
        # A token is stored before anyone sees it, so one that is unknown now stays unknown.
        self._unknown: FIFOCache[str, None] = FIFOCache(CACHED_TOKENS)
        self._reads: SharedCall[str, dict[str, Viewer]] = SharedCall(most=BATCH)
        self._revocations = 0

    async def look_up(self, secret: str) -> Viewer | None:
        """The token's viewer, or None if it is unknown or expired, or its account is banned."""
        token_hash = hash_of(secret)
        if token_hash is None:
            return None
        trust = self._trusted.get(token_hash)
        if trust and time.monotonic() < trust.until:
            return trust.viewer
        if token_hash in self._unknown:
            return None
        return (await self._reads.join(self._read, token_hash)).get(token_hash)

    def forget(self, hashes: Iterable[str]) -> None:
        """Drops tokens from the cache, so that a revocation counts at once in this process."""
        self._revocations += 1
        for token_hash in hashes:
            self._trusted.pop(token_hash, None)

    def forget_all(self) -> None:
        self.forget(list(self._trusted))
        self._unknown.clear()

    async def _read(self, hashes: Collection[str]) -> dict[str, Viewer]:
        query = select(tokens, accounts.c.banned_at).join(accounts)
        query = query.where(tokens.c.token_hash.in_(hashes))
        revocations, started = self._revocations, time.monotonic()
        now = self._database.clock.now().timestamp()
        rows = await self._database.read(lambda db: db.execute(query).all(), is_urgent=True)
        self._unknown.update(dict.fromkeys(set(hashes) - {row.token_hash for row in rows}))
        if len(self._trusted) >= CACHED_TOKENS:
            self._trusted.clear()  # most have expired
        found = {}
        for row in rows:
            life = row.expires_at.timestamp() - now if row.expires_at else REVOCATION_SECONDS
            if row.banned_at is None and life > 0:
                scope = TokenScope(row.scope)
                viewer = Viewer(row.account_id, row.id, scope, bool(row.expires_at), bool(row.app))
                found[row.token_hash] = viewer
                if revocations == self._revocations:  # or else the row may be gone by now
                    until = started + min(life, REVOCATION_SECONDS)
                    self._trusted[row.token_hash] = _Trust(viewer, until)
        return found
