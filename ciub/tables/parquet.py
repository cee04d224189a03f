"""Writing the tables as Parquet files, with pyarrow."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final, get_args, get_type_hints

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from ciub.tables.columns import TABLES
from ciub.tables.rows import Rows

MATCHES_A_GROUP: Final = 200  # which are held in memory

_TYPES: Final = {
    str: pa.string(),
    int: pa.int32(),
    bool: pa.bool_(),
    datetime: pa.timestamp("us", "UTC"),
}


def write_tables(matches: Iterable[Rows], folder: Path) -> None:
    """Writes NAME.parquet for each table. Earlier files are replaced only once all are whole."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder, prefix=".unfinished-") as scratch:
        paths = {name: Path(scratch, f"{name}.parquet") for name in TABLES}
        with ExitStack() as files:
            tables = {n: files.enter_context(closing(_Table(paths[n], TABLES[n]))) for n in TABLES}
            for rows in matches:
                for name, table in tables.items():
                    table.add(rows[name])
        for path in paths.values():
            path.replace(folder / path.name)


class _Table:
    """One file, which grows by a row group at a time."""

    def __init__(self, path: Path, row: type) -> None:
        self._schema = pa.schema(_field(*column) for column in get_type_hints(row).items())
        self._writer = ParquetWriter(path, self._schema, compression="zstd")
        self._waiting: list[pa.RecordBatch] = []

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


def _field(name: str, annotation: Any) -> pa.Field:
    kind, *optional = get_args(annotation) or [annotation]
    return pa.field(name, _TYPES[kind], nullable=bool(optional))
