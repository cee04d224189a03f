"""Which address an account's work for later, such as its bots' thinking, counts against.

Workers may run in other processes, so it is stored. An origin is 16 bits of the address's hash:
enough to tell a server's clients apart, and too little to find one.
"""

import hashlib

from sqlalchemy import select, update

from domain.match.ids import PlayerId
from infra.database.database import Database
from infra.database.tables import accounts


def origin_of(address: str) -> int:
    return int.from_bytes(hashlib.sha256(address.encode()).digest()[:2])


class Origins:
    """Reads and writes the column `accounts.origin`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def note(self, player: PlayerId, address: str) -> None:
        """Makes the account's work for later count against this address, from now on."""
        if await self._stored(player) != (origin := origin_of(address)):
            is_theirs = accounts.c.id == player, accounts.c.name.is_not(None)
            change = update(accounts).where(*is_theirs).values(origin=origin)
            await self._database.write(lambda db: db.execute(change))

    async def client_of(self, player: PlayerId) -> str:
        """The name under which the account's work queues: its origin's, or else its own."""
        origin = await self._stored(player)
        return player if origin is None else f"origin {origin}"

    async def _stored(self, player: PlayerId) -> int | None:
        query = select(accounts.c.origin).where(accounts.c.id == player)
        origin: int | None = await self._database.read(lambda db: db.scalar(query))
        return origin
