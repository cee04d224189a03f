"""Where counted figures are kept: in their tables, or in memory during a recount."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import Any, Protocol, TypeVar

from sqlalchemy import Connection

K = TypeVar("K")
V = TypeVar("V")


class KeyedTable(Protocol[K, V]):
    """A table of values that are written whole, by their keys."""

    def scan(self, connection: Connection) -> Iterator[tuple[K, V]]: ...

    def save(self, connection: Connection, values: Mapping[K, V]) -> None: ...

    def delete(self, connection: Connection, keys: Collection[K]) -> None: ...


class TotalsTable(KeyedTable[K, V], Protocol):
    """A keyed table whose values later results add to."""

    def load(self, connection: Connection, keys: Collection[K]) -> dict[K, V]: ...


class Figures(Protocol):
    """The rows of a projection's tables, wherever they are."""

    def load(self, table: TotalsTable[K, V], keys: Collection[K]) -> dict[K, V]: ...

    def save(self, table: KeyedTable[K, V], values: Mapping[K, V]) -> None: ...


class InDatabase:
    """The figures in their tables, within a transaction."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def load(self, table: TotalsTable[K, V], keys: Collection[K]) -> dict[K, V]:
        return table.load(self._connection, keys)

    def save(self, table: KeyedTable[K, V], values: Mapping[K, V]) -> None:
        if values:
            table.save(self._connection, values)


class InMemory:
    """Figures that start empty. `unsaved` has the keys whose stored rows may differ from them."""

    def __init__(self) -> None:
        self.rows: defaultdict[KeyedTable[Any, Any], dict[Any, Any]] = defaultdict(dict)
        self.unsaved: dict[KeyedTable[Any, Any], dict[Any, None]] = {}  # as ordered sets

    def load(self, table: KeyedTable[K, V], keys: Collection[K]) -> dict[K, V]:
        rows = self.rows[table]
        return {key: rows[key] for key in keys if key in rows}

    def save(self, table: KeyedTable[K, V], values: Mapping[K, V]) -> None:
        self.rows[table].update(values)
        if table in self.unsaved:
            self.unsaved[table].update(dict.fromkeys(values))

    def compare(self, connection: Connection, table: KeyedTable[Any, Any]) -> None:
        """Notes which rows of the table differ, and from then on, which are changed here."""
        unseen = dict(self.rows[table])
        wrong = [key for key, stored in table.scan(connection) if unseen.pop(key, None) != stored]
        self.unsaved[table] = dict.fromkeys(sorted([*wrong, *unseen]))

    def write_some(self, connection: Connection, limit: int) -> bool:
        """Makes up to `limit` stored rows of one table agree. False if all did already."""
        for table, unsaved in self.unsaved.items():
            if keys := [unsaved.popitem()[0] for _ in range(min(limit, len(unsaved)))]:
                values = self.load(table, keys)
                InDatabase(connection).save(table, values)
                if gone := [key for key in keys if key not in values]:
                    table.delete(connection, gone)
                return True
        return False
