import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from ciub import Client, ClientError, Refused
from tests.support.clients import first_move, seated
from tests.support.servers import ROOT


def loaded_by(statement):
    script = f"{statement}; import sys; print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    return {name.split(".")[0] for name in output.split()}


def test_the_client_loads_nothing_of_the_server():
    loaded = loaded_by("from ciub import Client")
    assert "httpx" in loaded
    assert not loaded & {"api", "infra", "domain", "projections", "strawberry", "sqlalchemy"}
    assert "httpx" not in loaded_by("import ciub")


def test_a_player_comes_back_by_password_or_by_token(sqlite_server):
    with Client(sqlite_server.url) as ada, Client(sqlite_server.url) as again:
        assert ada.player_id is None
        ada.register("Ada", "hunter2", is_bot=True)
        again.log_in("ada", "hunter2")
        assert again.player_id == ada.player_id
        assert again.execute("{ me { name isBot } }") == {"me": {"name": "Ada", "isBot": True}}
    with Client(sqlite_server.url, f"{ada.token}\n") as later:
        assert later.player_id == ada.player_id


def test_the_address_is_taken_as_people_write_it(sqlite_server, monkeypatch):
    url = sqlite_server.url
    monkeypatch.setenv("CIUB_URL", url)
    for address in (None, f"{url}/", f" {url}/graphql/ ", url.removeprefix("http://")):
        with Client(address) as client:
            assert client.lobbies() == []
    with pytest.raises(ValueError, match="not an address"):
        Client("ftp://127.0.0.1")
    with Client(f"{url}/elsewhere") as client, pytest.raises(ClientError, match="BAD_RESPONSE"):
        client.lobbies()


def test_the_lobby(sqlite_server):
    with Client(sqlite_server.url) as ada, Client(sqlite_server.url) as bob:
        ada.register("Ada")
        bob.register("Bob")
        match = ada.create_match(max_players=3, rules="DESIGNER")
        assert (match["maxPlayers"], match["rules"]) == (3, "DESIGNER")
        assert bob.lobbies() == [match]
        assert [player["name"] for player in bob.join_match(match)["players"]] == ["Ada", "Bob"]
        assert len(bob.leave_match(match["id"])["players"]) == 1
        assert ada.command("cancelMatch", match_id=match["id"])["status"] == "CANCELLED"


def test_a_refusal_is_raised_with_the_match_as_it_stands(sqlite_server):
    with seated(sqlite_server.url) as (mover, waiter, match):
        with pytest.raises(Refused, match="NOT_YOUR_TURN: ") as raised:
            waiter.play(match, "roll")
        assert raised.value.match == match
        moved = mover.play(match, first_move(match))
        with pytest.raises(Refused) as raised:
            mover.play(match, first_move(match))
        assert (raised.value.code, raised.value.match) == ("STALE_VERSION", moved)
        with pytest.raises(Refused, match="NAME_TAKEN"):
            mover.execute('mutation { register(input: {name: "Ada"}) { refusal { code } } }')


def test_mistakes_are_named(sqlite_server):
    with Client(sqlite_server.url) as client:
        with pytest.raises(ClientError, match="nmae"):
            client.execute("{ me { nmae } }")
        with pytest.raises(ClientError, match="NOT_FOUND"):
            client.match("nothing")
        with pytest.raises(ClientError, match="NOT_FOUND"):
            next(client.events("nothing"))


def test_match_fields_choose_what_a_match_carries(sqlite_server):
    with Client(sqlite_server.url, match_fields="host { name }") as client:
        client.register("Ada")
        match = client.create_match()
    assert match["host"] == {"name": "Ada"}
    assert "rules" not in match


def test_turns_come_once_each_and_then_the_end(sqlite_server):
    def take_turns(client):
        seen = []
        for now in client.turns(match):
            seen.append(now["board"]["turn"] if now["status"] == "PLAYING" else now["status"])
            while client.is_my_turn(now):
                now = client.play(now, "resign" if seen[-1] == 4 else first_move(now))
        return seen

    with ThreadPoolExecutor() as pool, seated(sqlite_server.url) as (mover, waiter, match):
        seen = list(pool.map(take_turns, (mover, waiter)))
    assert seen == [[1, 3, "FINISHED"], [2, 4, "FINISHED"]]


def test_threads_share_a_client(sqlite_server):
    with Client(sqlite_server.url) as client, ThreadPoolExecutor(8) as pool:
        client.register("Ada")
        clocks = list(range(60, 76))
        matches = pool.map(lambda seconds: client.create_match(turn_seconds=seconds), clocks)
        assert [match["turnSeconds"] for match in matches] == clocks


def test_closing_ends_a_subscription_in_another_thread(sqlite_server):
    with ThreadPoolExecutor() as pool, seated(sqlite_server.url) as (mover, _, match):
        updates = mover.updates(match)
        assert next(updates) == match
        rest = pool.submit(list, updates)
        mover.close()
        assert rest.result(30) == []
        with pytest.raises(RuntimeError, match="closed"):
            mover.match(match)
