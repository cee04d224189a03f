"""The best that anyone has done in a rated match that was played out."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import (
    BigInteger,
    Column,
    Connection,
    Integer,
    Text,
    bindparam,
    exists,
    insert,
    select,
)

from domain.match.ids import MatchId, PlayerId
from infra.accounts.rows import IS_CLOSED
from infra.database.database import Database
from infra.database.tables import accounts
from infra.event_log.set_aside import is_not_set_aside
from projections.projection import Tables
from projections.results.exclusions import is_excluded
from projections.results.result import Result
from projections.results.variants import VariantFilter, variant_of


class RecordKind(StrEnum):
    """What a record is the best of."""

    HIGHEST_SCORE = "score"
    WIDEST_MARGIN = "margin"
    FEWEST_TURNS = "turns"


class Record(NamedTuple):
    """What a player achieved in a match."""

    kind: RecordKind
    value: int
    player: PlayerId
    match_id: MatchId


class Records:
    """Every candidate for a record, best first. So the next takes over after a void or a ban."""

    def __init__(self, database: Database, tables: Tables) -> None:
        self._database = database
        self._candidates = tables.table(
            "record_candidates",
            Column("kind", Text, primary_key=True),
            Column("variant", Text, primary_key=True),
            Column("key", Integer, primary_key=True),  # lowest for the best
            Column("position", BigInteger, primary_key=True),
            Column("player", Text, primary_key=True),
            Column("match_id", Text, nullable=False),
            is_narrow=True,
        )
        each = self._candidates.c
        order = each.key, each.position, each.player
        self._best = (
            select(*order, each.match_id)
            .where(each.kind == bindparam("kind"), each.variant == bindparam("variant"))
            .where(~is_excluded(each.match_id), is_not_set_aside(each.match_id))
            .where(~exists().where(accounts.c.id == each.player, IS_CLOSED))
            .order_by(*order)
            .limit(1)
        )

    def add(self, connection: Connection, position: int, result: Result) -> None:
        if result.is_rated and result.is_played_out:
            match = {"variant": variant_of(result), "position": position}
            rows = [
                {**match, "kind": kind, "key": _signed(kind, value), "player": player}
                for kind, value, player in _achievements(result)
            ]
            connection.execute(insert(self._candidates).values(match_id=result.match_id), rows)

    async def best(self, wanted: VariantFilter) -> list[Record]:
        """The best of each kind that has any. Of equals, the earliest holds it."""
        variants = wanted._replace(is_rated=True, is_played_out=True).variants()

        def query(connection: Connection) -> Iterator[Record]:
            for kind in RecordKind:
                found = [
                    tuple(row)
                    for variant in variants
                    for row in connection.execute(self._best, {"kind": kind, "variant": variant})
                ]
                if found:
                    key, _, player, match_id = min(found)
                    yield Record(kind, _signed(kind, key), player, match_id)

        return await self._database.read(lambda db: list(query(db)))


def _achievements(result: Result) -> Iterator[tuple[RecordKind, int, PlayerId]]:
    stayed = sorted((each for each in result.seats if not each.has_left), key=lambda s: s.rank)
    for seat in stayed:
        yield RecordKind.HIGHEST_SCORE, seat.points, seat.player
        if seat.rank == 1:
            yield RecordKind.WIDEST_MARGIN, seat.points - stayed[1].points, seat.player
            yield RecordKind.FEWEST_TURNS, result.turns, seat.player


def _signed(kind: RecordKind, number: int) -> int:
    """Turns a value into its key, and a key into its value."""
    return number if kind is RecordKind.FEWEST_TURNS else -number
