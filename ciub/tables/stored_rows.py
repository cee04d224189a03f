"""The changing rows, from a database whose projections are up to date."""

import asyncio
from collections.abc import Iterator, Sequence
from typing import Final

from ciub.tables.changing import in_chunks, rating_row
from ciub.tables.columns import PlayerRow, RatingRow, VoidRow
from domain.match.ids import MatchId, PlayerId
from infra.accounts.profiles import Profiles
from infra.moderation.moderation import Moderation
from infra.store import Store
from projections.projection import Tables
from projections.ratings.rating_changes import RatingChanges

VOIDS_AT_A_TIME: Final = 1000


class StoredRows:
    """A `ChangingRows` that reads the tables."""

    def __init__(self, store: Store, loop: asyncio.Runner) -> None:
        self._database = store.database
        self._run = loop.run

    def players(self, ids: Sequence[PlayerId]) -> Iterator[PlayerRow]:
        for each in self._run(Profiles(self._database).read(ids)).values():
            yield PlayerRow(each.id, each.name, each.is_bot, each.is_banned, each.is_deleted)

    def ratings(self, match_ids: Sequence[MatchId]) -> Iterator[RatingRow]:
        changes = RatingChanges(self._database, Tables())
        with self._database.snapshot() as connection:
            for some in in_chunks(match_ids):
                found = changes.in_matches(connection, some)
                for each in sorted(found, key=lambda c: (some.index(c.match_id), c.player)):
                    yield rating_row(each.match_id, each.player, each.at, each.before, each.after)

    def voids(self) -> Iterator[VoidRow]:
        moderation, before = Moderation(self._database), None
        while acts := self._run(moderation.voids(VOIDS_AT_A_TIME, before)):
            yield from (VoidRow(act.match_id, act.at) for act in acts if act.match_id)
            before = acts[-1].position
