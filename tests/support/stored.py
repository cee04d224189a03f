"""Putting matches that were played through the domain into a database."""

from datetime import UTC, datetime

from sqlalchemy import insert

from infra.database.tables import match_secrets
from infra.event_log import EventRow
from infra.event_log.archiver import Archiver

EVER = datetime.max.replace(tzinfo=UTC)


def save(store, *tables):
    save_seeds(store, *tables)
    store.log.append([EventRow.of(table.id, entry) for table in tables for entry in table.entries])


def save_seeds(store, *tables):
    rows = [
        {"match_id": table.id, "seed": table.seed.hex(), "host_id": table.match.host}
        for table in tables
    ]
    with store.database.writing() as connection:
        connection.execute(insert(match_secrets), rows)


def archive_all(store, ended_by=EVER):
    """Returns how many matches it archived."""
    archiver, count = Archiver(store), 0
    while (step := archiver.step(ended_by)).has_more:
        count += step.is_archived
    return count
