"""A table of values that are only ever read whole, by their key."""

from collections.abc import Collection, Iterator, Mapping
from typing import Generic, TypeVar

import msgspec
from sqlalchemy import Column, Connection, LargeBinary, bindparam, delete, select

from infra.database.database import Database
from infra.database.sql import all_rows, upsert
from infra.database.tables import PLAIN_TEXT
from projections.projection import Tables

K = TypeVar("K", bound=str)
V = TypeVar("V")


class KeyValueTable(Generic[K, V]):
    """A table from text keys to values of one `shape`, stored as MessagePack."""

    def __init__(self, database: Database, tables: Tables, name: str, shape: type[V]) -> None:
        self._table = table = tables.table(
            name,
            Column("key", PLAIN_TEXT, primary_key=True),
            Column("value", LargeBinary, nullable=False),
        )
        self._load = select(table).where(table.c.key.in_(bindparam("keys")))
        self._save = upsert(database, table)
        self._decode = msgspec.msgpack.Decoder(shape).decode

    def load(self, connection: Connection, keys: Collection[K]) -> dict[K, V]:
        rows = connection.execute(self._load, {"keys": list(keys)})
        return {key: self._decode(value) for key, value in rows}

    def scan(self, connection: Connection) -> Iterator[tuple[K, V]]:
        return ((key, self._decode(value)) for key, value in all_rows(connection, self._table.c))

    def between(self, connection: Connection, first: str, end: str) -> Iterator[tuple[K, V]]:
        """The rows whose keys are at least `first`, and below `end`."""
        key = self._table.c.key
        rows = connection.execute(select(self._table).where(key >= first, key < end))
        return ((key, self._decode(value)) for key, value in rows)

    def save(self, connection: Connection, values: Mapping[K, V]) -> None:
        encode = msgspec.msgpack.encode
        rows = [{"key": key, "value": encode(value)} for key, value in values.items()]
        connection.execute(self._save, rows)

    def delete(self, connection: Connection, keys: Collection[K]) -> None:
        connection.execute(delete(self._table).where(self._table.c.key.in_(keys)))
