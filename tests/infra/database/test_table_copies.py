"""A table is written afresh in steps, and loses no change that comes between them."""

import random
from datetime import UTC, datetime

import pytest
from sqlalchemy import delete, insert, select, update

from infra.database import table_copies, tables
from infra.database.table_copies import TableCopy, finish_copies, tables_in_progress
from infra.store import open_store
from tests.support.results import add_accounts, player_ids
from tests.support.waiting import eventually


@pytest.fixture
def store(sqlite_url, monkeypatch):
    monkeypatch.setattr(table_copies, "ROWS_PER_STEP", 4)
    with open_store(sqlite_url) as store:
        yield store


def schema_of(db):
    rows = db.exec_driver_sql("SELECT type, name, tbl_name, sql FROM sqlite_master")
    return sorted((*row[:3], (row.sql or "").partition("(")[2]) for row in rows)


def account(number):
    name = f"name {number}"
    return {"id": f"{number:03}", "name": name, "name_key": name, "is_bot": False}


def block(number):
    return {"blocker_id": str(number % 7), "blocked_id": str(number)}


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("table", "row"), [(tables.accounts, account), (tables.blocks, block)])
def test_every_change_between_the_steps_is_kept(store, table, row, seed):
    chance, columns = random.Random(seed), table.c[tuple(row(0))]
    key, present = list(table.primary_key)[-1], set(range(0, 60, 2))
    more = {"created_at": datetime.now(UTC)} if table is tables.accounts else {}

    def change(db):
        old, new = chance.choice(sorted(present)), chance.choice(sorted({*range(99)} - present))
        is_it, kind = key == row(old)[key.name], chance.randrange(4)
        if kind == 0:
            db.execute(insert(table), row(new) | more)
        elif kind == 1:
            db.execute(delete(table).where(is_it))
        else:
            new = new if kind == 2 else old
            db.execute(update(table).where(is_it), row(new))
        present.difference_update({old} if kind else ())
        present.update({new} if kind != 1 else ())

    with store.database.writing() as db:
        before = schema_of(db)
        db.execute(insert(table), [row(number) | more for number in present])
    steps, is_done = 0, False
    while not is_done:
        with store.database.writing() as db:
            TableCopy(db, table.name).step()
            steps, is_done = steps + 1, not tables_in_progress(db)
            for _ in range(3):
                change(db)
            found = db.execute(select(*columns)).all()
            assert sorted(map(tuple, found)) == sorted(tuple(row(n).values()) for n in present)

    with store.database.reading() as db:
        assert steps > 20 and schema_of(db) == before
        assert db.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"


def test_a_copy_can_be_finished_at_once(store):
    add_accounts(store, player_ids(30))
    with store.database.writing() as db:
        before = schema_of(db), sorted(db.execute(select(tables.accounts)))
        for _ in range(3):
            TableCopy(db, "accounts").step()
        finish_copies(db)
        assert (schema_of(db), sorted(db.execute(select(tables.accounts)))) == before


def test_a_server_scrubs_a_large_table_after_it_has_answered(sqlite_url, serve, monkeypatch):
    monkeypatch.setattr("infra.accounts.accounts.SCRUB_WAIT_SECONDS", 0)
    server = serve(sqlite_url)
    database = server.services.store.database
    leavers = [server.register(f"Wilhelmina Quux {name}") for name in ("One", "Two")]
    add_accounts(server.services.store, player_ids(700))

    for leaver in leavers:
        assert leaver.mutate("deleteAccount", "refusal { code }") == {"refusal": None}
    newcomer = server.register("Newcomer")

    def is_done():
        with database.reading() as db:
            return not (tables_in_progress(db) or db.execute(select(tables.pending_scrubs)).all())

    eventually(is_done)
    assert newcomer.query("{ me { name } }") == {"me": {"name": "Newcomer"}}
    assert server.call(database.count(tables.accounts.c.name.is_not(None))) == 701
