"""What each result did to each of its players' ratings."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias

from sqlalchemy import Column, Connection, Double, Integer, Text, bindparam, delete

from domain.match.ids import MatchId, PlayerId
from infra.database.database import Database
from infra.database.sql import all_rows, upsert
from infra.database.tables import UtcDateTime
from projections.projection import Tables
from projections.ratings.skill import Skill

ChangeKey: TypeAlias = tuple[MatchId, PlayerId]


class RatingChange(NamedTuple):
    """What a player's rated match with this `number`, counted from 1, did to their skill."""

    match_id: MatchId
    player: PlayerId
    number: int
    at: datetime
    before: Skill
    after: Skill

    @classmethod
    def in_row(cls, row: Sequence[Any]) -> "RatingChange":
        return cls._make((*row[:4], Skill(*row[4:6]), Skill(*row[6:])))


class RatingChanges:
    """The table of rating changes."""

    def __init__(self, database: Database, tables: Tables) -> None:
        self.table = tables.table(
            "rating_changes",
            Column("match_id", Text, primary_key=True),
            Column("player", Text, primary_key=True),
            Column("number", Integer, nullable=False),
            Column("at", UtcDateTime, nullable=False),
            Column("mean_before", Double, nullable=False),
            Column("deviation_before", Double, nullable=False),
            Column("mean_after", Double, nullable=False),
            Column("deviation_after", Double, nullable=False),
        )
        changes = self.table.c
        tables.index("rating_changes_by_player", changes.player, changes.number)
        self._save = upsert(database, self.table)
        self._delete = delete(self.table).where(
            changes.match_id == bindparam("match_id"), changes.player == bindparam("player")
        )

    def in_matches(
        self, connection: Connection, match_ids: Collection[MatchId]
    ) -> list[RatingChange]:
        rows = connection.execute(self.table.select().where(self.table.c.match_id.in_(match_ids)))
        return list(map(RatingChange.in_row, rows))

    def scan(self, connection: Connection) -> Iterator[tuple[ChangeKey, RatingChange]]:
        changes = map(RatingChange.in_row, all_rows(connection, self.table.c))
        return (((each.match_id, each.player), each) for each in changes)

    def save(self, connection: Connection, values: Mapping[ChangeKey, RatingChange]) -> None:
        names = self.table.c.keys()
        rows = [(*each[:4], *each.before, *each.after) for each in values.values()]
        connection.execute(self._save, [dict(zip(names, row, strict=True)) for row in rows])

    def delete(self, connection: Connection, keys: Collection[ChangeKey]) -> None:
        connection.execute(self._delete, [{"match_id": id, "player": who} for id, who in keys])
