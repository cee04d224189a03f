import asyncio
import random
import secrets
import threading
from datetime import UTC, datetime
from pathlib import Path

import argon2
import pytest
from sqlalchemy import event, insert, update

from domain.refusals import Refused
from infra.accounts import erasure, passwords, tokens
from infra.accounts.accounts import Accounts
from infra.database import tables
from infra.database.scrubbing import Scrubber
from infra.errors import StorageUnavailable
from infra.store import open_store


@pytest.fixture
def database(sqlite_url):
    with open_store(sqlite_url) as store:
        yield store.database


@pytest.fixture
def selects(database, monkeypatch):
    monkeypatch.setattr("infra.accounts.viewers.REVOCATION_SECONDS", 3600)  # on a busy machine
    seen = []

    @event.listens_for(database.engine, "before_cursor_execute")
    def record(connection, cursor, statement, *_):
        if statement.startswith("SELECT tokens"):
            seen.append(statement)

    return seen


@pytest.fixture
def hashings(monkeypatch):
    """The thread and the cost of each run of argon2."""
    runs = []

    class Watched(argon2.PasswordHasher):
        def hash(self, password):
            hashed = super().hash(password)
            runs.append((threading.current_thread(), argon2.extract_parameters(hashed)))
            return hashed

        def verify(self, hashed, password):
            runs.append((threading.current_thread(), argon2.extract_parameters(hashed)))
            return super().verify(hashed, password)

    monkeypatch.setattr(
        passwords, "_HASHER", Watched.from_parameters(passwords._HASHER._parameters)
    )
    return runs


def test_a_known_token_is_read_once(database, selects):
    async def run():
        accounts = Accounts(database)
        player_id, token = await accounts.credentials.register("Ada")
        assert {(await accounts.authenticate(token)).player_id for _ in range(100)} == {player_id}

    asyncio.run(run())
    assert len(selects) == 1


def test_unknown_tokens_share_statements_and_malformed_ones_cost_none(database, selects):
    async def run():
        accounts = Accounts(database)
        ada = await accounts.credentials.register("Ada")
        assert [await accounts.authenticate(text) for text in ("x", "\0", "\ud800")] == [None] * 3
        assert selects == []
        unknown = [f"ciub_{secrets.token_urlsafe(32)}" for _ in range(999)]
        for _ in range(2):
            *nobody, viewer = await asyncio.gather(
                *map(accounts.authenticate, [*unknown, ada.token])
            )
            assert (set(nobody), viewer.player_id) == ({None}, ada.player_id)

    asyncio.run(run())
    assert len(selects) == 2


def test_neither_an_outage_nor_a_caller_who_leaves_spoils_a_token(database):
    async def run():
        accounts = Accounts(database)
        ada = await accounts.credentials.register("Ada")
        await database.write(lambda db: db.exec_driver_sql("ALTER TABLE tokens RENAME TO away"))
        with pytest.raises(StorageUnavailable):
            await accounts.authenticate(ada.token)
        await database.write(lambda db: db.exec_driver_sql("ALTER TABLE away RENAME TO tokens"))
        leaves, stays = (asyncio.create_task(accounts.authenticate(ada.token)) for _ in range(2))
        await asyncio.sleep(0)
        leaves.cancel()
        assert (await stays).player_id == ada.player_id

    asyncio.run(run())


def test_every_failed_log_in_does_the_same_work_off_the_loop(database, hashings):
    async def run():
        accounts = Accounts(database)
        await accounts.credentials.register("Ada", "hunter2")
        await accounts.credentials.register("Guest")
        messages = set()
        for name in ("Ada", "Guest", "Nobody", "Easy Bot 1", "\0", "\ud800", ""):
            hashings.clear()
            with pytest.raises(Refused) as raised:
                await accounts.credentials.log_in(name, "secret")
            ((thread, cost),) = hashings
            assert thread is not threading.current_thread()
            messages.add((raised.value.code, raised.value.message, repr(cost)))
        assert len(messages) == 1

    asyncio.run(run())


def test_too_many_passwords_at_once_are_told_to_wait(hashings, monkeypatch):
    monkeypatch.setattr(passwords, "MAX_WAITING", 5)

    async def run():
        checker = passwords.Passwords()
        checks = (checker.verify(None, "secret") for _ in range(6))
        *answers, refusal = await asyncio.gather(*checks, return_exceptions=True)
        assert (answers, refusal.code, refusal.retry_after) == ([False] * 5, "RATE_LIMITED", 2)
        assert await checker.verify(await checker.hash("secret"), "secret")

    asyncio.run(run())
    assert len({thread for thread, _ in hashings}) <= passwords.THREADS


def test_only_the_newest_log_ins_are_kept(store, monkeypatch):
    monkeypatch.setattr(tokens, "MAX_LOG_INS", 2)

    async def run():
        accounts = Accounts(store.database)
        sessions = [await accounts.credentials.register("Ada", "secret")]
        sessions += [await accounts.credentials.log_in("Ada", "secret") for _ in range(3)]
        return [bool(await accounts.authenticate(session.token)) for session in sessions]

    assert asyncio.run(run()) == [True, False, True, True]


def test_erasure_leaves_no_copy_in_a_file_whose_pages_have_been_split(database):
    chance = random.Random(0)
    names = [f"Name{number:04}{'x' * chance.randrange(12)}" for number in range(1500)]
    table, now = tables.accounts, datetime.now(UTC)
    with database.writing() as db:
        for number, name in enumerate(names):
            row = {"id": f"{number:036}", "name": name, "name_key": name.lower()}
            db.execute(insert(table), {**row, "is_bot": False, "created_at": now})
            earlier = table.c.id == f"{chance.randint(0, number):036}"
            db.execute(update(table).where(earlier), {"password_hash": "h" * chance.randrange(97)})

    def copies():
        asyncio.run(Scrubber(database).finish())
        files = Path(str(database)).parent.iterdir()
        data = b"".join(file.read_bytes() for file in files if not file.name.endswith("-shm"))
        return [data.count(name[:8].encode()) for name in names]

    stale = [number for number, count in enumerate(copies()) if count > 2]  # row and index
    if not stale:
        pytest.skip("this SQLite left no stale copy to erase")
    with database.writing() as db:
        erasure.erase(db, f"{stale[0]:036}", now)
    assert copies() == [2 * (number != stale[0]) for number in range(len(names))]


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("Ada \U0001fae9", "ada \U0001fae9"),  # an emoji of Unicode 16
        ("\U0001ccd6da", "ada"),  # an outlined A, which Unicode 16 folds
        ("\U00010d50\U00010d71", "\U00010d70\U00010d71"),  # Garay, with a capital
    ],
)
def test_an_account_that_a_newer_python_made_logs_in(database, name, key):
    async def run():
        accounts = Accounts(database)
        made = await accounts.credentials.register("Someone", "secret")
        renamed = update(tables.accounts).values(name=name, name_key=key)
        await database.write(lambda db: db.execute(renamed))
        found = (
            await accounts.find(name),
            (await accounts.credentials.log_in(f" {name}", "secret")).player_id,
        )
        assert found == (made.player_id, made.player_id)

    asyncio.run(run())
