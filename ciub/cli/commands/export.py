"""`ciub export`"""

import gzip
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import msgspec
from tqdm import tqdm

from ciub.cli.options import database_option
from ciub.cli.server_options import record_server_option
from ciub.parallel import cores, in_parallel
from ciub.records.all_results import all_records, has_result
from ciub.records.files import RecordLine
from ciub.records.server_access import ServerAccess
from ciub.records.sources import fetch_record
from ciub.tables.rows import rows_of
from domain.printable import printable
from domain.record.reader import UnreadableRecord


@click.command()
@click.argument("match_id", required=False)
@click.option("--all", "is_all", is_flag=True, help="Every finished match, one a line.")
@click.option("--after", metavar="CURSOR", help="With --all: only the results after this one.")
@click.option(
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, readable=False, writable=True, path_type=Path),
    help="Write to this file instead, gzipped if its name ends in .gz.",
)
@click.option(
    "--parquet",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="With --all: write Parquet tables to this folder instead, or add to those there.",
)
@database_option
@record_server_option
def export(
    match_id: str | None,
    is_all: bool,
    after: str | None,
    output: Path | None,
    parquet: Path | None,
    database_url: str,
    access: ServerAccess | None,
) -> None:
    """Print a match's record as JSON, or with --all those of all finished matches."""
    if is_all == (match_id is not None):
        raise click.UsageError("give either a match's id or --all")
    if output and parquet:
        raise click.UsageError("give either --output or --parquet")
    if match_id is not None:
        if after or parquet:
            raise click.UsageError("--after and --parquet go with --all")
        _write([fetch_record(match_id, database_url, access)], output)
        return
    after = (after or "").strip() or None
    if after and output and os.access(output, os.F_OK):
        why = f"{output} exists, and --after would drop its earlier matches; name a new file"
        raise click.UsageError(printable(why))
    if parquet:
        progress = _append_to_tables(parquet, database_url, access, after)
    else:
        progress = _Progress(after)
        lines = progress.counting(all_records(database_url, access, after))
        _write(map(msgspec.json.encode, lines), output)
    click.echo(progress, err=True)


class _Progress:
    """How many matches have passed, and the cursor of the last."""

    def __init__(self, cursor: str | None) -> None:
        self.count, self.cursor = 0, cursor

    def counting(self, lines: Iterable[RecordLine]) -> Iterator[RecordLine]:
        for line in tqdm(lines, unit=" matches", disable=None, leave=False):
            self.count, self.cursor = self.count + 1, line.cursor
            yield line

    def __str__(self) -> str:
        later = f" For later ones, add --after {printable(self.cursor)}" if self.cursor else ""
        return f"Exported {self.count:,} match{'' if self.count == 1 else 'es'}.{later}"


def _write(documents: Iterable[bytes], output: Path | None) -> None:
    """Writes each document on a line of the file, or else of standard output."""
    lines = (_in_ascii(document) + b"\n" for document in documents)
    if output is None or output == Path("-"):
        for line in lines:
            click.echo(line, nl=False)
        return
    try:
        _replace(output, lines)
    except OSError as error:
        why = f"cannot write to {output}: {error.strerror or error}"
        raise click.ClickException(printable(why)) from None


def _replace(output: Path, lines: Iterable[bytes]) -> None:
    """Puts a file of these lines in place once it is whole, with the permissions of any old one."""
    if output.exists() and not output.is_file():
        raise OSError("it is not a regular file")
    target = Path(os.path.realpath(output))
    with TemporaryDirectory(prefix=".ciub-", dir=target.parent) as folder:
        draft = Path(folder, output.name)
        with gzip.open(draft, "wb") if output.suffix == ".gz" else draft.open("wb") as file:
            file.writelines(lines)
        with draft.open("r+b") as written:
            os.fsync(written)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)


def _append_to_tables(
    folder: Path, database_url: str, access: ServerAccess | None, after: str | None
) -> _Progress:
    """`after` counts only for a folder without tables. Others go on from where they end."""
    try:
        from ciub.tables.parquet import ForeignTables, append_to_tables, last_match_in
        from ciub.tables.sources import changing_source, earlier_rows
    except ImportError:
        raise click.ClickException("--parquet needs pyarrow: pip install 'ciub[parquet]'") from None
    try:
        last = last_match_in(folder)
        if last and not has_result(database_url, access, last.match_id, last.head):
            raise ForeignTables(
                f"they end with match {last.match_id}, which this server does not have: they come "
                "from another server, or it has lost that result"
            )
        progress = _Progress(last.cursor if last else after)
        lines = progress.counting(all_records(database_url, access, progress.cursor))
        earlier = earlier_rows(folder, database_url, access) if last else ()
        matches = chain(earlier, in_parallel(rows_of, lines, cores()))
        append_to_tables(matches, changing_source(database_url, access), folder)
    except ForeignTables as error:
        why = f"cannot add to the tables in {folder}: {error}; export to another folder"
        raise click.ClickException(printable(why)) from None
    except OSError as error:
        raise click.ClickException(
            printable(f"cannot write to {folder}: {error.strerror or error}")
        ) from None
    except UnreadableRecord as error:
        raise click.ClickException(printable(f"{error}; nothing was written")) from None
    return progress


def _in_ascii(record: bytes) -> bytes:
    """The same JSON, in a form that survives a shell that re-encodes what it redirects."""
    if record.isascii():
        return record
    text = record.decode(errors="replace")
    return re.sub(r"[^\0-~]+", lambda found: json.dumps(found[0])[1:-1], text).encode()
