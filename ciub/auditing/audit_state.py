"""What an audit has established, in a SQLite file. So its memory does not grow with the matches."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Final, NamedTuple

import msgspec

from ciub.auditing.evidence import ListedLeaf
from ciub.auditing.tournament_match import TournamentMatch
from domain.match.ids import MatchId, TournamentId
from domain.printable import printable
from domain.proofs.leaf import Leaf
from projections.results.result import Result

APPLICATION_ID: Final = int.from_bytes(b"ciua")
FORMAT: Final = 2
PAGE: Final = 500

_TABLES: Final = f"""
    BEGIN;
    PRAGMA application_id = {APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE place (checkpoint TEXT, compared INTEGER NOT NULL);
    INSERT INTO place VALUES (NULL, 0);
    CREATE TABLE leaves (
        number INTEGER PRIMARY KEY,
        match_id TEXT NOT NULL UNIQUE,
        head TEXT NOT NULL,
        cursor TEXT NOT NULL,
        result TEXT -- JSON, once the record has been verified
    );
    CREATE INDEX unverified ON leaves (number) WHERE result IS NULL;
    CREATE TABLE tournament_matches (
        tournament_id TEXT NOT NULL,
        number INTEGER NOT NULL, -- of its leaf
        match TEXT NOT NULL, -- JSON
        PRIMARY KEY (tournament_id, number)
    );
    COMMIT;
"""
# Format 1 did not note who had left a match, so its rated ones are verified again.
_FROM_FORMAT_1: Final = """
    BEGIN;
    UPDATE leaves SET result = NULL WHERE result <> 'null';
    PRAGMA user_version = 2;
    COMMIT;
"""
_LABELS: Final = "application_id", "user_version"
_RESULT: Final = msgspec.json.Decoder(Result | None)


class UnusableAuditState(Exception):
    """The file cannot hold an audit's state. The message says why."""


class RepeatedLeaf(Exception):
    """A match has two leaves."""


class NotedLeaf(NamedTuple):
    """A leaf of a tree whose signed root has been checked."""

    number: int
    leaf: Leaf
    cursor: str
    stored_result: str | None

    @property
    def result(self) -> Result | None:
        """None if the match is not rated, or not verified."""
        result: Result | None = _RESULT.decode(self.stored_result or "null")
        return result


class AuditState:
    """The last checkpoint, its leaves, and what ratings and standings need of each result."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection

    @property
    def checkpoint(self) -> str | None:
        """The signed one, whose leaves are all here."""
        signed: str | None = self._sql.execute("SELECT checkpoint FROM place").fetchone()[0]
        return signed

    @property
    def compared(self) -> int:
        """How many leaves have been compared with the server's feed of results."""
        return int(self._sql.execute("SELECT compared FROM place").fetchone()[0])

    @compared.setter
    def compared(self, size: int) -> None:
        with self._sql:
            self._sql.execute("UPDATE place SET compared = ?", [size])

    def extend(self, checkpoint: str, leaves: Iterable[ListedLeaf]) -> None:
        """Adds leaves up to a checkpoint. If `leaves` raises an error, nothing is kept."""
        with self._sql:
            for each in leaves:
                row = each.index, *each.leaf, each.cursor
                try:
                    self._sql.execute("INSERT INTO leaves VALUES (?, ?, ?, ?, NULL)", row)
                except sqlite3.IntegrityError:
                    raise RepeatedLeaf(each.match_id) from None
            self._sql.execute("UPDATE place SET checkpoint = ?", [checkpoint])

    def note(self, number: int, result: Result | None, match: TournamentMatch | None) -> None:
        """Notes that a leaf's record has been verified."""
        stored = msgspec.json.encode(result).decode()
        with self._sql:
            self._sql.execute("UPDATE leaves SET result = ? WHERE number = ?", [stored, number])
            if match:
                row = match.table.tournament, number, msgspec.json.encode(match).decode()
                self._sql.execute("REPLACE INTO tournament_matches VALUES (?, ?, ?)", row)

    def tournaments(self) -> list[TournamentId]:
        """Those that have a verified result."""
        rows = self._sql.execute("SELECT DISTINCT tournament_id FROM tournament_matches")
        return [id for (id,) in rows]

    def matches_of(self, id: TournamentId) -> list[TournamentMatch]:
        rows = self._sql.execute(
            "SELECT match FROM tournament_matches WHERE tournament_id = ?", [id]
        )
        return [msgspec.json.decode(match, type=TournamentMatch) for (match,) in rows]

    def leaf(self, number: int) -> NotedLeaf:
        return _noted(
            *self._sql.execute("SELECT * FROM leaves WHERE number = ?", [number]).fetchone()
        )

    def leaves(self, start: int = 0, *, unverified_only: bool = False) -> Iterator[NotedLeaf]:
        only = "AND result IS NULL" if unverified_only else ""
        query = f"SELECT * FROM leaves WHERE number >= ? {only} ORDER BY number LIMIT {PAGE}"
        while rows := self._sql.execute(query, [start]).fetchall():
            yield from (_noted(*row) for row in rows)
            start = rows[-1][0] + 1

    def count_unverified(self) -> int:
        query = "SELECT count(*) FROM leaves WHERE result IS NULL"
        return int(self._sql.execute(query).fetchone()[0])


def _noted(number: int, match_id: MatchId, head: str, cursor: str, result: str | None) -> NotedLeaf:
    return NotedLeaf(number, Leaf(match_id, head), cursor, result)


@contextmanager
def open_audit_state(path: str | None) -> Iterator[AuditState]:
    """The state in a file, which is made if need be. Without one, it lasts for the block."""
    try:
        with closing(sqlite3.connect(Path(path).absolute() if path else "", timeout=1)) as sql:
            sql.execute("PRAGMA locking_mode = EXCLUSIVE")  # two audits would spoil each other
            if not sql.execute("SELECT count(*) FROM sqlite_schema").fetchone()[0]:
                sql.executescript(_TABLES)
            found = [sql.execute(f"PRAGMA {name}").fetchone()[0] for name in _LABELS]
            if found == [APPLICATION_ID, 1]:
                sql.executescript(_FROM_FORMAT_1)
            elif found != [APPLICATION_ID, FORMAT]:
                raise sqlite3.DatabaseError("this release of ciub audit did not write it")
            sql.execute("PRAGMA journal_mode = WAL")
            sql.execute("PRAGMA synchronous = NORMAL")
            yield AuditState(sql)
    except (sqlite3.Error, msgspec.DecodeError) as error:
        name = printable(path or "a temporary file")
        raise UnusableAuditState(f"cannot keep the audit's state in {name}: {error}") from None
