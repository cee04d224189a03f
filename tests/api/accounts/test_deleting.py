import json
import subprocess

import httpx
from sqlalchemy import MetaData, select

from tests.support.accounts import appointed, done, log_in, name_of, refusal
from tests.support.api import Game
from tests.support.damage import run_sql
from tests.support.servers import run_ciub
from tests.support.waiting import eventually

NAME, TITLE = "Wilhelmina Quux", "Birthday of the Quuxes"
PLAYERS = "title players { name isDeleted }"


def everything_stored(server, directory):
    """Every row of every table, and on SQLite every byte of its files."""
    database, tables = server.services.store.database, MetaData()
    with database.reading() as db:
        tables.reflect(db)
        rows = [db.execute(select(table)).all() for table in tables.tables.values()]
    # In another process: closing a file here would drop the server's locks on it.
    files = subprocess.check_output(["cat", "/dev/null", *directory.glob("ciub.db*")])
    return (repr([list(map(tuple, some)) for some in rows]).encode() + files).lower()


def test_the_name_is_gone_everywhere_and_the_records_still_verify(server, tmp_path):
    leaver, bob = server.register(NAME, "hunter2"), server.register("Bob")
    finished = Game([leaver, bob], title=TITLE, maxPlayers=2).play_randomly(5)
    finished.play("resign", bob)
    rematch = bob.must("rematch", matchId=finished.id)
    running = Game([bob, leaver], title="Bob's own").play_randomly(5)
    done(leaver, "sendMessage", matchId=running.id, text="Yours, W. Quux")
    done(leaver, "reportPlayer", playerId=bob.id, reason="rude to the Quuxes")
    done(bob, "reportPlayer", playerId=leaver.id, reason="Quux cheats")
    done(bob, "blockPlayer", playerId=leaver.id)
    done(appointed(server), "renamePlayer", playerId=leaver.id, name="W. Quux", reason="Mrs Quux")
    assert b"quux" in everything_stored(server, tmp_path)

    assert refusal(leaver, "deleteAccount", password="hunter2") is None
    assert b"quux" not in everything_stored(server, tmp_path)
    assert run_sql(server.database_url, "SELECT * FROM blocks") == []
    assert b"$argon2" not in everything_stored(server, tmp_path)
    rebuilt = run_ciub("rebuild", "--database", server.database_url)
    assert rebuilt.returncode == 0, rebuilt.stderr

    assert b"quux" not in everything_stored(server, tmp_path)
    gone, stays = {"name": "Deleted player", "isDeleted": True}, {"name": "Bob", "isDeleted": False}
    assert bob.match(finished.id, PLAYERS) == {"title": None, "players": [gone, stays]}
    assert bob.match(running.id, PLAYERS) == {"title": "Bob's own", "players": [stays, gone]}
    assert bob.match(rematch["id"], "title") == {"title": None}
    assert "Quux" not in json.dumps(bob.query("{ leaderboard { nodes { player { name } } } }"))
    records = [tmp_path / f"{game.id}.json" for game in (finished, running)]
    for file in records:
        url = f"{server.url}/matches/{file.stem}/record.json"
        file.write_bytes(httpx.get(url, verify=False).content)
    assert run_ciub("verify", *records).returncode == 0


def test_nobody_is_left_waiting(server):
    ada, bob, cy = map(server.register, ("Ada", "Bob", "Cy"))
    duel, trio = Game([ada, bob]), Game([bob, ada, cy])
    hosted, joined = ada.must("createMatch"), bob.must("createMatch")
    ada.must("joinMatch", matchId=joined["id"])
    assert refusal(ada, "deleteAccount") is None
    assert bob.match(duel.id, "standings { rank }")["standings"] == [{"rank": 2}, {"rank": 1}]
    after = bob.match(trio.id, "status board { seats { hasLeft } }")
    assert after["status"] == "PLAYING"
    assert [seat["hasLeft"] for seat in after["board"]["seats"]] == [False, True, False]
    assert bob.match(hosted["id"], "status") == {"status": "CANCELLED"}
    assert bob.match(joined["id"], "players { name }") == {"players": [{"name": "Bob"}]}


def test_deleting_needs_the_password_and_frees_the_name(sqlite_server):
    ada = sqlite_server.register("Ada", "secret")
    laptop, lobby = log_in(sqlite_server, "Ada", "secret"), ada.must("createMatch")
    for password in (None, "a guess"):
        assert refusal(ada, "deleteAccount", password=password) == "FORBIDDEN"
    assert (name_of(laptop), ada.match(lobby["id"], "status")) == ("Ada", {"status": "OPEN"})
    assert refusal(ada, "deleteAccount", password="secret") is None
    assert (name_of(ada), name_of(laptop)) == (None, None)
    assert refusal(ada, "logIn", name="Ada", password="secret") == "UNAUTHENTICATED"
    assert sqlite_server.register("Ada").id != ada.id


def test_another_replica_forgets_the_name(serve, sqlite_url):
    ada = serve(sqlite_url).register("Ada")
    elsewhere = serve(sqlite_url).anonymous()

    def shown():
        return elsewhere.query("query($id: ID!) { player(id: $id) { name } }", id=ada.id)["player"]

    lobby = ada.must("createMatch")
    assert elsewhere.match(lobby["id"], "host { name }") == {"host": {"name": "Ada"}}
    assert refusal(ada, "deleteAccount") is None
    eventually(lambda: elsewhere.match(lobby["id"], "host { name }")["host"]["name"] != "Ada")
    assert shown() == {"name": "Deleted player"}
