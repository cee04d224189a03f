from sqlalchemy import select

from infra.database.tables import heartbeats
from infra.store import open_store
from tests.support.accounts import log_in, name_of, refusal
from tests.support.api import Game
from tests.support.servers import run_ciub
from tests.support.waiting import eventually


def test_a_ban_reaches_a_running_server_and_can_be_undone(server):
    eve, bob = server.register("Éve O'Hara", "secret"), server.register("Bob")
    game = Game([eve, bob])
    server.register(eve.id)  # a name that must not draw the command away from the id

    banned = run_ciub("ban", "éve o’hara", "--database", server.database_url)
    assert banned.stdout == f"Éve O'Hara ({eve.id}) is banned, and has left 1 match\n"
    assert refusal(eve, "createMatch") == "UNAUTHENTICATED"
    assert refusal(bob, "logIn", name="Éve O'Hara", password="secret") == "FORBIDDEN"
    assert refusal(bob, "logIn", name="Éve O'Hara", password="a guess") == "UNAUTHENTICATED"
    assert refusal(bob, "register", name="Éve O'Hara") == "NAME_TAKEN"
    eventually(
        lambda: bob.match(game.id, "standings { rank }")["standings"] == [{"rank": 2}, {"rank": 1}]
    )

    assert run_ciub("ban", "--undo", eve.id, "--database", server.database_url).returncode == 0
    assert name_of(eve) == "Éve O'Hara"
    assert log_in(server, "Éve O'Hara", "secret").id == eve.id


def test_only_an_account_can_be_banned(sqlite_server):
    for player, cause in (
        ("Nobody", "no player has the name or id 'Nobody'"),
        ("Easy Bot 1", "a bot"),
    ):
        result = run_ciub("ban", player, "--database", sqlite_server.database_url)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        assert cause in result.stderr


def test_a_ban_while_the_service_is_down_does_not_count_as_uptime(sqlite_url, serve):
    server = serve(sqlite_url)
    server.register("Eve")
    server.close()
    with open_store(sqlite_url) as store, store.database.reading() as connection:
        before = connection.execute(select(heartbeats)).all()

    assert run_ciub("ban", "Eve", "--database", sqlite_url).returncode == 0

    with open_store(sqlite_url) as store, store.database.reading() as connection:
        assert connection.execute(select(heartbeats)).all() == before
