"""Telling whether a match's stored rows are sound or damaged."""

from collections.abc import Callable, Sequence
from itertools import pairwise, zip_longest

from msgspec.structs import replace

from domain.match.entry import UnreadableEntry
from domain.match.events import MatchCreated
from domain.match.fairness import seed_if_committed
from domain.record.verdict import Flaw, Outcome, Verdict
from domain.record.verification import verify_entries
from infra.event_log.rows import EventRow


def judge(
    rows: Sequence[EventRow],
    positions: Sequence[int],
    seed: str | None,
    read_archive: Callable[[], Sequence[EventRow]],
) -> Verdict:
    """Verifies a match's rows, their positions in the log, its stored seed and its packed row.

    Whatever cannot be read is damaged, since the database's format rules out a newer writer.
    """
    try:
        _check_archive(rows, read_archive)
        verdict = verify_entries([row.stored for row in rows], seed)
        if verdict.outcome in (Outcome.INVALID, Outcome.UNREADABLE):
            return replace(verdict, outcome=Outcome.INVALID)
        _check_columns(rows, seed)
        _check_order(positions)
    except Flaw as flaw:
        return flaw.verdict(len(rows))
    return verdict


def _check_archive(rows: Sequence[EventRow], read: Callable[[], Sequence[EventRow]]) -> None:
    try:
        archived = read()
    except UnreadableEntry as error:
        raise Flaw(1, str(error)) from None
    if archived and archived != rows:
        pairs = enumerate(zip_longest(archived, rows), start=1)
        version = next(version for version, (packed, row) in pairs if packed != row)
        raise Flaw(version, "the match's row in the archive does not fit its rows in the log")


def _check_columns(rows: Sequence[EventRow], seed: str | None) -> None:
    """Checks what no hash covers: the columns beside each event's JSON, and the stored seed."""
    for version, row in enumerate(rows, start=1):
        try:
            event = row.decode().event
        except UnreadableEntry as error:
            raise Flaw(version, str(error)) from None
        if isinstance(event, MatchCreated):
            if row.match_id != event.match_id:
                raise Flaw(1, f"it belongs to match {event.match_id}")
            if seed_if_committed(seed, event.commitment) is None:
                raise Flaw(1, "the database has no seed that matches its commitment")


def _check_order(positions: Sequence[int]) -> None:
    """Checks that positions rise with versions, since projections read by position."""
    for version, (position, following) in enumerate(pairwise(positions), start=1):
        if position > following:
            raise Flaw(version, "its row's position in the log is after the next event's")
