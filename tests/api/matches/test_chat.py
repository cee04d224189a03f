from datetime import timedelta
from itertools import islice

import pytest

from api.limits.limits import Limits
from api.usecases import chatting
from api.usecases.permissions import SERVER
from api.usecases.upkeep import keep_house
from infra.social import chat
from tests.support.accounts import done, new_token, refusal
from tests.support.api import Game
from tests.support.damage import run_sql
from tests.support.play import at_once, finished

FOLLOW = """subscription($id: ID!, $after: String) {
    matchMessages(matchId: $id, after: $after) { text cursor author { name } }
}"""


def say(player, match_id, text, **input):
    payload = player.mutate(
        "sendMessage", "message { id text }", matchId=match_id, text=text, **input
    )
    return payload["message"]


def heard(player, match_id):
    page = player.match(match_id, "messages { nodes { text } }")["messages"]
    return [message["text"] for message in page["nodes"]]


def test_only_the_seated_can_write_and_read_and_no_record_has_it(server):
    ada, bob, cy = map(server.register, ("Ada", "Bob", "Cy"))
    game = Game([ada, bob])
    assert say(ada, game.id, " Good\nluck,  <b>Zoe\u0308</b> ")["text"] == "Good luck, <b>Zoë</b>"
    say(bob, game.id, "Thanks")

    assert heard(new_token(bob, scope="READ_ONLY")[0], game.id) == [
        "Good luck, <b>Zoë</b>",
        "Thanks",
    ]
    assert heard(cy, game.id) == heard(server.anonymous(), game.id) == []
    assert refusal(cy, "sendMessage", matchId=game.id, text="Hi") == "FORBIDDEN"
    with cy.socket() as socket:
        socket.start("1", FOLLOW, id=game.id)
        assert "FORBIDDEN" in str(socket.receive())
    assert ada.match(game.id, "version") == {"version": game.version}
    assert "luck" not in server.get(f"/matches/{game.id}/record.json").text


@pytest.mark.parametrize("text", ["", " \n ", "x" * 501, "a\0b", "\x1b[31m", "\u202eevil"], ids=len)
def test_what_is_no_message_is_refused(sqlite_server, text):
    ada = sqlite_server.register("Ada")
    assert (
        refusal(ada, "sendMessage", matchId=ada.must("createMatch")["id"], text=text)
        == "INVALID_INPUT"
    )


def test_a_subscriber_at_another_replica_gets_each_message_once_and_can_resume(database_url, serve):
    here, there = serve(database_url), serve(database_url)
    ada, bob = here.register("Ada"), there.register("Bob")
    id = Game([ada, bob]).id
    say(ada, id, "early")
    with bob.subscription(FOLLOW, id=id) as messages:
        assert next(messages)["text"] == "early"
        at_once(lambda n=n: say([ada, bob][n % 2], id, str(n)) for n in range(12))
        live = list(islice(messages, 12))
    assert ["early", *(each["text"] for each in live)] == heard(ada, id)
    with ada.subscription(FOLLOW, id=id, after=live[9]["cursor"]) as messages:
        assert list(islice(messages, 2)) == live[10:]


def test_redis_carries_the_news_without_a_poll(sqlite_url, serve, redis_server, monkeypatch):
    monkeypatch.setattr(chat, "POLL_SECONDS", 3600)
    here, there = (serve(sqlite_url, redis_url=redis_server.url) for _ in range(2))
    ada, bob = here.register("Ada"), there.register("Bob")
    id = Game([ada, bob]).id
    say(ada, id, "one")
    with bob.subscription(FOLLOW, id=id) as messages:
        next(messages)
        say(ada, id, "two")
        assert next(messages)["text"] == "two"


def test_a_removed_player_hears_no_more(sqlite_server):
    ada, bob = map(sqlite_server.register, ("Ada", "Bob"))
    id = bob.must("joinMatch", matchId=ada.must("createMatch")["id"])["id"]
    say(ada, id, "Hello")
    with bob.socket() as socket:
        socket.start("1", FOLLOW, id=id)
        assert "Hello" in str(socket.receive())
        ada.must("removePlayer", matchId=id, playerId=bob.id)
        say(ada, id, "Good riddance")
        last = str(socket.receive())
    assert "FORBIDDEN" in last and "riddance" not in last and heard(bob, id) == []


def test_a_repeat_is_one_message_and_a_flood_is_refused(sqlite_url, serve):
    ada = serve(sqlite_url, limits=Limits(messages_per_minute=4)).register("Ada")
    id = ada.must("createMatch")["id"]
    assert say(ada, id, "Hi", requestId="1") == say(ada, id, "Hi", requestId="1")
    assert refusal(ada, "sendMessage", matchId=id, text="Ho", requestId="1") == "REQUEST_ID_REUSED"
    other_token = new_token(ada)[0]
    codes = [refusal(other_token, "sendMessage", matchId=id, text="Hi") for _ in range(2)]
    assert codes == [None, "RATE_LIMITED"] and heard(ada, id) == ["Hi", "Hi"]


def test_a_block_hides_each_from_the_other_and_from_nobody_else(sqlite_server):
    players = ada, eve, bob = list(map(sqlite_server.register, ("Ada", "Eve", "Bob")))
    id = Game(players).id
    done(ada, "blockPlayer", playerId=eve.id)
    with ada.subscription(FOLLOW, id=id) as messages:
        for player, text in ((eve, "e"), (ada, "a"), (bob, "b")):
            say(player, id, text)
        assert [each["text"] for each in islice(messages, 2)] == ["a", "b"]
    assert ["".join(heard(each, id)) for each in players] == ["ab", "eb", "eab"]


def test_messages_expire_and_an_old_table_takes_no_more(server, monkeypatch):
    ada, bob = map(server.register, ("Ada", "Bob"))
    id = finished([ada, bob])
    say(ada, id, "old"), say(bob, id, "new")
    month = timedelta(days=30) // timedelta(microseconds=1)
    run_sql(server.database_url, f"UPDATE messages SET sent = sent - {month} WHERE text = 'old'")
    assert heard(ada, id) == ["new"]
    server.call(keep_house(server.services, SERVER))
    assert run_sql(server.database_url, "SELECT text FROM messages") == [("new",)]

    monkeypatch.setattr(chatting, "OPEN_AFTER_THE_END", timedelta(0))
    assert refusal(ada, "sendMessage", matchId=id, text="late") == "WRONG_STATUS"


def test_a_guest_reads_only_what_was_said_since_they_sat_down(server):
    ada, eve = map(server.register, ("Ada", "Eve"))
    id = ada.must("createMatch")["id"]
    for step in ("joinMatch", "leaveMatch", "joinMatch"):
        done(ada, "sendMessage", matchId=id, text=f"before {step}")
        eve.must(step, matchId=id)
    done(ada, "sendMessage", matchId=id, text="Welcome back")
    assert eve.match(id, "messages { totalCount nodes { text } }")["messages"] == {
        "totalCount": 1,
        "nodes": [{"text": "Welcome back"}],
    }
    follow = "subscription($id: ID!) { matchMessages(matchId: $id) { text } }"
    with eve.subscription(follow, id=id) as messages:
        assert next(messages) == {"text": "Welcome back"}
    assert ada.match(id, "messages { totalCount }")["messages"]["totalCount"] == 4
