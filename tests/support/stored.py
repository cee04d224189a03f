"""Putting matches that were played through the domain into a database."""

from sqlalchemy import insert

from infra.database.tables import match_secrets
from infra.event_log import EventRow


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
