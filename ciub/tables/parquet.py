"""Writing the tables as Parquet files, with pyarrow."""

from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from datetime import datetime
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final, NamedTuple, get_args, get_type_hints

import pyarrow as pa
from pyarrow.parquet import ParquetFile, ParquetWriter, read_schema

from ciub.tables.changing import AT_A_TIME, ChangingRows, changing_rows
from ciub.tables.columns import CHANGING_TABLES, IN_EVERY_EXPORT, TABLES
from ciub.tables.rows import Rows
from domain.match.ids import MatchId

MATCHES_A_GROUP: Final = 200  # which are held in memory

_FINISHED: Final = ".finished"
_TYPES: Final = {
    str: pa.string(),
    int: pa.int32(),
    float: pa.float64(),
    bool: pa.bool_(),
    datetime: pa.timestamp("us", "UTC"),
}


class ForeignTables(Exception):
    """A folder's files cannot be added to. The message says why."""


class LastMatch(NamedTuple):
    """Where a folder's tables end."""

    match_id: MatchId
    cursor: str
    head: str


def last_match_in(folder: Path) -> LastMatch | None:
    """None if the folder has no tables, or empty ones. Raises `ForeignTables`."""
    _move_into_place(folder)
    tables = TABLES | CHANGING_TABLES
    paths = {name: _path(folder, name) for name in tables}
    if not any(path.exists() for path in paths.values()):
        return None
    for name, path in paths.items():
        if not path.exists():
            if name in IN_EVERY_EXPORT:
                raise ForeignTables(f"{path.name} is missing")
            continue
        try:
            is_ours = read_schema(path) == _schema(tables[name])
        except pa.ArrowInvalid:
            raise ForeignTables(f"{path.name} is no Parquet file") from None
        if not is_ours:
            raise ForeignTables(f"{path.name} has other columns than an export")
    with ParquetFile(paths["matches"]) as matches:
        last = deque(matches.iter_batches(columns=list(LastMatch._fields)), maxlen=1)
    return LastMatch(**last[0][-1:].to_pylist()[0]) if last else None


def lacking_tables(folder: Path) -> set[str]:
    return {name for name in TABLES if not _path(folder, name).exists()}


def match_ids_in(folder: Path) -> list[MatchId]:
    return _distinct(_path(folder, "matches"), "match_id")


def append_to_tables(
    matches: Iterable[Rows], changing: AbstractContextManager[ChangingRows], folder: Path
) -> None:
    """Writes NAME.parquet for each table, all or none.

    Those of matches get their earlier rows, and then the new. The changing ones are written anew.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".unfinished-") as scratch:
        (draft := Path(scratch, "tables")).mkdir()
        with ExitStack() as files:
            tables = {
                name: files.enter_context(closing(_Table(_path(draft, name), row)))
                for name, row in TABLES.items()
            }
            for name, table in tables.items():
                table.copy(_path(folder, name))
            for rows in matches:
                for name, more in rows.items():
                    tables[name].add(more)
        with changing as source:
            _write_changing(source, draft)
        draft.rename(folder / _FINISHED)
    _move_into_place(folder)


def _write_changing(source: ChangingRows, folder: Path) -> None:
    players = _distinct(_path(folder, "seats"), "player_id")
    for name, rows in changing_rows(source, match_ids_in(folder), players).items():
        with closing(_Table(_path(folder, name), CHANGING_TABLES[name])) as table:
            remaining = iter(rows)
            while some := list(islice(remaining, AT_A_TIME)):
                table.add(some)


def _distinct(path: Path, column: str) -> list[Any]:
    """A column's values, each once, in the order of their first rows."""
    with ParquetFile(path) as file:
        batches = file.iter_batches(columns=[column])
        return list(dict.fromkeys(value for each in batches for value in each[0].to_pylist()))


def _move_into_place(folder: Path) -> None:
    """Replaces the tables by finished ones. The next export does the rest, if this is cut short."""
    if (finished := folder / _FINISHED).is_dir():
        for path in list(finished.iterdir()):
            path.replace(folder / path.name)
        finished.rmdir()


class _Table:
    """One file, which grows by a row group at a time."""

    def __init__(self, path: Path, row: type) -> None:
        self._schema = _schema(row)
        self._writer = ParquetWriter(path, self._schema, compression="zstd")
        self._waiting: list[pa.RecordBatch] = []

    def copy(self, earlier: Path) -> None:
        if earlier.exists():
            with ParquetFile(earlier) as file:
                for batch in file.iter_batches():
                    self._writer.write_batch(batch)

    def add(self, rows: Sequence[tuple[Any, ...]]) -> None:
        if rows:
            self._waiting.append(pa.record_batch(list(zip(*rows, strict=True)), self._schema))
        if len(self._waiting) >= MATCHES_A_GROUP:
            self._flush()

    def close(self) -> None:
        with self._writer:
            self._flush()

    def _flush(self) -> None:
        if self._waiting:
            self._writer.write_table(pa.Table.from_batches(self._waiting))
            self._waiting.clear()


def _path(folder: Path, name: str) -> Path:
    return folder / f"{name}.parquet"


def _schema(row: type) -> pa.Schema:
    return pa.schema(_field(*column) for column in get_type_hints(row).items())


def _field(name: str, annotation: Any) -> pa.Field:
    kind, *optional = get_args(annotation) or [annotation]
    return pa.field(name, _TYPES[kind], nullable=bool(optional))
