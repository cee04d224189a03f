"""Changing a database behind the product's back."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta

import msgspec
from sqlalchemy import text

from infra.database.database import Database
from infra.event_log import EventRow
from tests.support.records import as_bytes, rechain, record_of
from tests.support.stored import save_seeds

AT = "WHERE originator_id = :id AND originator_version = :version"


def run_sql(url, statement, **values):
    with closing(Database(url)) as database, database.writing() as connection:
        result = connection.execute(text(statement), values)
        return result.all() if result.returns_rows else result.rowcount


def truncate(url, match_id, version):
    cut = f"UPDATE events SET state = substr(state, 1, 40) {AT}"
    assert run_sql(url, cut, id=match_id, version=version) == 1


def delete(url, match_id, version):
    assert run_sql(url, f"DELETE FROM events {AT}", id=match_id, version=version) == 1


def back_up(source, target):
    """Copies one SQLite file over another, even while that is in use."""
    with closing(sqlite3.connect(source)) as one, closing(sqlite3.connect(target)) as other:
        one.backup(other)


def save_with_unknown_event(store, table, index=-1):
    """Stores a finished match with one event in a second version, such as `match-finished.2`."""
    record = json.loads(record_of(table))
    newer = record["events"][index]
    newer["type"] = newer["type"].replace(".1", ".2")
    events = rechain(record)["events"]
    save_seeds(store, table)
    store.log.append([EventRow(table.id, e["version"], e["type"], as_bytes(e)) for e in events])


def delete_whole(url, match_id):
    assert run_sql(url, "DELETE FROM events WHERE originator_id = :id", id=match_id)
    run_sql(url, "DELETE FROM match_secrets WHERE match_id = :id", id=match_id)


def replace_ending(url, match_id):
    """Dates the last command a moment later, in place, and under true hashes."""
    query = "SELECT state FROM events WHERE originator_id = :id ORDER BY originator_version"
    events = [json.loads(state) for (state,) in run_sql(url, query, id=match_id)]
    last_command = max(index for index, event in enumerate(events) if event["command"])
    for event in events[last_command:]:
        later = datetime.fromisoformat(event["at"]) + timedelta(milliseconds=1)
        event["at"] = msgspec.to_builtins(later)
    for event in rechain({"events": events})["events"][last_command:]:
        values = {"state": as_bytes(event), "id": match_id, "version": event["version"]}
        assert run_sql(url, f"UPDATE events SET state = :state {AT}", **values) == 1
