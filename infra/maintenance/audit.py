"""Verifying every match in a database, with one match in memory at a time."""

from collections.abc import Iterator, Sequence
from typing import Final

from msgspec.structs import replace
from sqlalchemy import Text, column, distinct, func, select, table

from domain.match.entry import Entry, decode_entry
from domain.match.event_types import stored_names
from domain.match.events import MatchCreated
from domain.match.face_tally import FaceTally
from domain.match.fairness import seed_if_committed
from domain.match.ids import MatchId
from domain.printable import printable
from domain.record.verdict import Flaw, Outcome, Verdict
from domain.record.verification import verify_entries
from infra.database.tables import match_secrets
from infra.event_log import TABLE, EventRow
from infra.store import Store

PAGE: Final = 200

# Matches are listed by their rows and not by their first events, which an edit could hide.
_match_id: Final = table(TABLE, column("originator_id", Text)).c.originator_id


def count_matches(store: Store) -> int:
    with store.database.reading() as connection:
        return connection.scalar(select(func.count(distinct(_match_id)))) or 0


def audit_matches(store: Store, tally: FaceTally) -> Iterator[Verdict]:
    """A verdict on each match. The throws of those that pass are added to the `tally`."""
    for match_id, seed in _matches(store):
        verdict = _audit(store.log.rows(match_id), seed, tally)
        yield replace(verdict, match_id=printable(match_id))


def _matches(store: Store) -> Iterator[tuple[MatchId, str | None]]:
    first_page = query = select(_match_id).distinct().order_by(_match_id).limit(PAGE)
    seeds = select(match_secrets.c.match_id, match_secrets.c.seed)
    while True:
        with store.database.reading() as connection:
            ids = connection.scalars(query).all()
            found = connection.execute(seeds.where(match_secrets.c.match_id.in_(ids)))
            seed_of = {match_id: str(seed) for match_id, seed in found}
        if not ids:
            return
        yield from ((match_id, seed_of.get(match_id)) for match_id in ids)
        query = first_page.where(_match_id > ids[-1])


def _audit(rows: Sequence[EventRow], seed: str | None, tally: FaceTally) -> Verdict:
    verdict = verify_entries([row.stored for row in rows], seed)
    if verdict.outcome not in (Outcome.VALID, Outcome.UNFINISHED):
        return verdict
    entries = [decode_entry(row.stored) for row in rows]
    try:
        _check_columns(rows, entries, seed)
    except Flaw as flaw:
        return flaw.verdict(len(rows))
    tally.add(entry.event for entry in entries)
    return verdict


def _check_columns(rows: Sequence[EventRow], entries: Sequence[Entry], seed: str | None) -> None:
    """Checks what no hash covers: the columns beside each event's JSON, and the stored seed."""
    for row, entry in zip(rows, entries, strict=True):
        if row.version != entry.version or row.type not in stored_names(type(entry.event)):
            raise Flaw(entry.version, "its row is filed under another version or type")
        if isinstance(created := entry.event, MatchCreated):
            if row.match_id != created.match_id:
                raise Flaw(1, f"it belongs to match {created.match_id}")
            if seed_if_committed(seed, created.commitment) is None:
                raise Flaw(1, "the database has no seed that matches its commitment")
