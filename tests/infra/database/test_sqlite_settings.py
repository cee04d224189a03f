import sqlite3
from contextlib import closing

import pytest

from infra.database.sqlite_settings import WAL_BYTES_KEPT
from infra.event_log import EventRow
from infra.store import open_store
from tests.support.damage import run_sql
from tests.support.recount import check_recount
from tests.support.results import add_accounts, fill, player_ids, resigned


def test_every_connection_syncs_fully(sqlite_url):
    settings = "SELECT * FROM pragma_synchronous, pragma_fullfsync"
    with open_store(sqlite_url) as (database, log):
        with database.reading() as connection:
            assert tuple(connection.exec_driver_sql(settings).one()) == (2, 1)
        for commit in (False, True):
            with log._recorder.datastore.transaction(commit=commit) as cursor:
                cursor.execute(settings)
                assert tuple(cursor.fetchone()) == (2, 1)


def test_the_wal_shrinks_after_a_long_reader(sqlite_url, tmp_path):
    wal = tmp_path / "ciub.db-wal"
    with open_store(sqlite_url) as (database, log):
        with database.snapshot() as backup:
            backup.exec_driver_sql("SELECT count(*) FROM events").one()
            log.append([EventRow("big", 1, "type", bytes(3 * WAL_BYTES_KEPT))])
        assert wal.stat().st_size > 2 * WAL_BYTES_KEPT
        for version in (2, 3, 4):
            log.append([EventRow("big", version, "type", b"{}")])
        assert wal.stat().st_size <= WAL_BYTES_KEPT


@pytest.mark.parametrize("results_after", [0, 3])
def test_positions_that_a_dump_has_renumbered_are_counted_again(
    sqlite_url, tmp_path, serve, results_after, caplog
):
    """With more results, the log has grown past the cursors again before a server looks."""
    players = player_ids(2)
    with open_store(sqlite_url) as store:
        add_accounts(store, players)
        fill(store, [resigned(players)])
        run_sql(sqlite_url, "UPDATE events SET rowid = rowid + 20")  # as in a copy from PostgreSQL
    with closing(serve(sqlite_url)) as server:
        check_recount(server)
    with (
        closing(sqlite3.connect(tmp_path / "ciub.db")) as original,
        closing(sqlite3.connect(tmp_path / "restored.db")) as restored,
    ):
        restored.executescript("\n".join(original.iterdump()))
    with open_store(url := f"sqlite:///{tmp_path}/restored.db") as store:
        fill(store, [resigned(players) for _ in range(results_after)])

    server = serve(url)
    fill(server.services.store, [resigned(players)])

    assert len(check_recount(server)) == results_after + 2
    assert "lost or renumbered" in caplog.text
