"""Writing a SQLite table afresh in short transactions, while it stays in use.

A copy is filled in the order of the primary key, and triggers keep the filled part current. Then
the two swap names, and the old one is emptied. The schema itself shows how far that has got, so any
process can take the next step, also after a kill.

An index cannot be renamed, so those of a copy have a suffix. A second copy takes it off again.
"""

from typing import Final

from sqlalchemy import Connection

ROWS_PER_STEP: Final = 200

_NEW: Final = "__new"
_OLD: Final = "__old"
_TRIGGERS: Final = ("insert", "update", "delete")


def tables_in_progress(connection: Connection) -> set[str]:
    found = connection.exec_driver_sql("SELECT name, tbl_name FROM sqlite_master")
    return {
        table.removesuffix(_NEW).removesuffix(_OLD)
        for name, table in found
        if name.endswith((_NEW, _OLD))
    }


def finish_copies(connection: Connection) -> None:
    """Takes all steps that are left in one transaction, as before a migration."""
    while tables := tables_in_progress(connection):
        TableCopy(connection, min(tables)).step()


class TableCopy:
    """The rewriting of one table, within a transaction."""

    def __init__(self, connection: Connection, table: str) -> None:
        self._run = connection.exec_driver_sql
        self._table, self._new, self._old = table, table + _NEW, table + _OLD
        key = self._run("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", (table,))
        self._key_columns = [f'"{name}"' for name in key.scalars()]
        self._key = ", ".join(self._key_columns)
        backwards = ", ".join(f"{name} DESC" for name in self._key_columns)
        self._last_copied = f"(SELECT {self._key} FROM {self._new} ORDER BY {backwards} LIMIT 1)"

    def step(self) -> None:
        """Takes the next step, or the first if the table is not in progress."""
        if self._definitions("table", self._old):
            self._empty_the_old()
        elif not self._definitions("table", self._new):
            self._begin()
        elif self._copy_some() < ROWS_PER_STEP:
            self._swap()

    def _begin(self) -> None:
        for _, sql in self._definitions("table", self._table):
            self._run(f"CREATE TABLE {self._new} {sql[sql.index('(') :]}")
        for name, sql in self._definitions("index", self._table):
            kind = sql[: sql.index("INDEX")]
            other = name.removesuffix(_NEW) if name.endswith(_NEW) else name + _NEW
            self._run(f"{kind}INDEX {other} ON {self._new} {sql[sql.index('(') :]}")
        old, new = (", ".join(row + name for name in self._key_columns) for row in ("OLD.", "NEW."))
        remove = f"DELETE FROM {self._new} WHERE ({self._key}) = ({old});"
        add = (
            f"INSERT INTO {self._new} SELECT * FROM {self._table} "
            f"WHERE ({self._key}) = ({new}) AND ({new}) < {self._last_copied};"
        )
        for change, body in zip(_TRIGGERS, (add, remove + add, remove), strict=True):
            trigger = f"{self._new}_{change} AFTER {change} ON {self._table}"
            self._run(f"CREATE TRIGGER {trigger} BEGIN {body} END")

    def _copy_some(self) -> int:
        has_rows = self._run(f"SELECT 1 FROM {self._new} LIMIT 1").first()
        rest = f"WHERE ({self._key}) > {self._last_copied}" if has_rows else ""
        some = f"SELECT * FROM {self._table} {rest} ORDER BY {self._key} LIMIT {ROWS_PER_STEP}"
        return self._run(f"INSERT INTO {self._new} {some}").rowcount

    def _swap(self) -> None:
        for change in _TRIGGERS:
            self._run(f"DROP TRIGGER {self._new}_{change}")
        self._run("PRAGMA legacy_alter_table = ON")  # other tables go on referring to the name
        try:
            self._run(f"ALTER TABLE {self._table} RENAME TO {self._old}")
            self._run(f"ALTER TABLE {self._new} RENAME TO {self._table}")
        finally:
            self._run("PRAGMA legacy_alter_table = OFF")

    def _empty_the_old(self) -> None:
        some = f"SELECT rowid FROM {self._old} LIMIT {ROWS_PER_STEP}"
        if self._run(f"DELETE FROM {self._old} WHERE rowid IN ({some})").rowcount < ROWS_PER_STEP:
            self._run(f"DROP TABLE {self._old}")

    def _definitions(self, kind: str, table: str) -> list[tuple[str, str]]:
        query = "SELECT name, sql FROM sqlite_master WHERE type = ? AND tbl_name = ? AND sql > ''"
        return [(name, sql) for name, sql in self._run(query, (kind, table))]
