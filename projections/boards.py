"""The boards of matches.

A live match's board comes from the `MatchCache`. An ended one's is saved here, so that a page of
history replays nothing.
"""

import zlib
from collections.abc import Collection

import msgspec
from sqlalchemy import Column, Connection, LargeBinary, Text, select

from domain.game.events import MatchFinished
from domain.match.events import MatchCancelled
from domain.match.evolve import replay
from domain.match.ids import MatchId
from domain.match.state import Match
from infra.database.sql import upsert
from infra.errors import DamagedMatch
from infra.event_log import LoggedEntry
from infra.matches.match_cache import MatchCache
from infra.matches.match_stream import MatchStream
from infra.store import Store
from projections.ended_matches import entries_of_ended
from projections.projection import Projection, Tables

_decode_match = msgspec.msgpack.Decoder(Match).decode


class Boards(Projection[Match]):
    """The projection of each ended match's final state."""

    name = "boards"
    version = 5  # the saved form is `Match` itself, so a change to that raises this
    event_types = (MatchFinished, MatchCancelled)
    batch_size = 10

    def __init__(self, store: Store, tables: Tables) -> None:
        super().__init__(store, tables)
        self._ended = tables.table(
            "final_boards",
            Column("match_id", Text, primary_key=True),
            Column("state", LargeBinary, nullable=False),
        )

    def prepare(self, logged: LoggedEntry) -> Match:
        return replay(entries_of_ended(self.store.log, logged))

    def apply(self, connection: Connection, prepared: Match) -> None:
        row = {"match_id": prepared.id, "state": zlib.compress(msgspec.msgpack.encode(prepared))}
        connection.execute(upsert(self.store.database, self._ended), row)

    async def current(
        self, match_ids: Collection[MatchId], cache: MatchCache
    ) -> dict[MatchId, Match | DamagedMatch]:
        """For each of those matches that exist, its state or why it cannot be read.

        No state is older than an acknowledged move. It takes three statements at most.
        """
        found: dict[MatchId, Match] = {}
        set_aside = self.store.log.set_aside
        if unknown := [id for id in match_ids if id not in cache and id not in set_aside]:
            query = select(self._ended.c.state).where(self._ended.c.match_id.in_(unknown))
            for state in await self.store.database.read(lambda db: db.scalars(query).all()):
                if match := _decoded(state):
                    found[match.id] = match
        return found | await cache.load(set(match_ids) - set(found))

    async def stream(self, match_id: MatchId, cache: MatchCache) -> MatchStream:
        """The match's stream, for following it. An ended match is not replayed for that."""
        if match_id not in cache:
            match = (await self.current([match_id], cache)).get(match_id)
            if isinstance(match, Match) and match.has_ended:
                return cache.ended(match)
        return await cache.open(match_id)


def _decoded(state: bytes) -> Match | None:
    """The saved state, or None if it cannot be decoded and must be replayed from the log."""
    try:
        match = _decode_match(zlib.decompress(state))
    except (zlib.error, msgspec.DecodeError):
        return None
    departed = match.position.departed if match.position else ()
    return match if len(match.departures) == len(departed) else None
