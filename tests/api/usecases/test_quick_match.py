import asyncio
import threading
from collections import Counter
from functools import partial

import pytest

from api.usecases import table_choice
from infra.cluster import presence
from projections.lobbies import Lobbies
from projections.ratings.ratings import Ratings
from tests.support.play import at_once, finished, refusal_code
from tests.support.waiting import eventually


def test_two_callers_meet_if_their_options_agree(sqlite_server):
    ada, bob, cy = map(sqlite_server.register, ["Ada", "Bob", "Cyd"])
    cy.must("createMatch", maxPlayers=2)
    cy.must("createMatch", maxPlayers=2, autoStart=True, private=True)
    table = ada.must("quickMatch")
    assert table["status"] == "OPEN"
    assert ada.must("quickMatch") == table
    for other in (
        {"rules": "DESIGNER"},
        {"length": "SHORT"},
        {"rated": False},
        {"turnSeconds": 60},
        {"maxPlayers": 3},
    ):
        assert cy.must("quickMatch", **other)["players"] == [{"id": cy.id}]
    match = bob.must("quickMatch", entropy="bob's")
    assert (match["id"], match["status"]) == (table["id"], "PLAYING")
    assert bob.match(match["id"], "fairness { entropy }")["fairness"]["entropy"] == ["", "bob's"]


def test_near_ratings_meet_first_and_waiting_widens_the_range(sqlite_server, monkeypatch):
    monkeypatch.setattr(table_choice, "NEAR", 1)
    monkeypatch.setattr(table_choice, "WIDENING_PER_SECOND", 0)
    strong, weak, stronger, weaker = map(sqlite_server.register, ["Ada", "Bob", "Cyd", "Dia"])
    finished([strong, weak])
    finished([stronger, weaker])
    sqlite_server.call(sqlite_server.services.views.projector.up_to_date(Ratings))

    low, high = weak.must("quickMatch")["id"], strong.must("quickMatch")["id"]
    assert low != high
    assert stronger.must("quickMatch")["id"] == high

    alone = stronger.must("quickMatch")["id"]
    assert alone != low
    monkeypatch.setattr(table_choice, "WIDENING_PER_SECOND", 1000)
    assert stronger.must("quickMatch")["id"] == low
    assert stronger.match(alone, "status") == {"status": "CANCELLED"}


def test_a_repeat_takes_no_second_seat(sqlite_server):
    ada, bob = map(sqlite_server.register, ["Ada", "Bob"])
    answers = [player.mutate("quickMatch", requestId="1") for player in (ada, bob)]
    for player, answer in zip((ada, bob), answers, strict=True):
        repeat = player.mutate("quickMatch", requestId="1")
        assert repeat["events"] == answer["events"] and repeat["match"] == answers[1]["match"]
    assert refusal_code(ada, "quickMatch", requestId="1", rated=False) == "REQUEST_ID_REUSED"


def test_bad_input_opens_nothing(sqlite_server):
    ada = sqlite_server.register("Ada")
    for bad in ({"maxPlayers": 5}, {"turnSeconds": 4}, {"entropy": "é"}, {"requestId": "\x00"}):
        assert refusal_code(ada, "quickMatch", **bad) == "INVALID_INPUT"
    assert ada.query("{ lobbies { nodes { id } } }")["lobbies"]["nodes"] == []


def test_two_who_both_found_no_table_end_up_together(database_url, serve, monkeypatch):
    servers = [serve(database_url), serve(database_url)]
    players = [server.register(name) for server, name in zip(servers, ["Ada", "Bob"], strict=True)]
    both_have_looked = threading.Barrier(2, timeout=30)
    for server in servers:

        async def reserve(*arguments, reserve=server.services.play.secrets.reserve):
            await asyncio.to_thread(both_have_looked.wait)
            return await reserve(*arguments)

        monkeypatch.setattr(server.services.play.secrets, "reserve", reserve)
    matches = at_once(partial(player.must, "quickMatch") for player in players)
    assert matches[0]["id"] == matches[1]["id"]
    assert "PLAYING" in [match["status"] for match in matches]


def test_a_crowd_at_two_replicas_is_seated_once_each(database_url, serve):
    servers = [serve(database_url), serve(database_url)]
    players = [servers[number % 2].register(f"Player{number}") for number in range(12)]
    matches = at_once(partial(player.must, "quickMatch", maxPlayers=3) for player in players)
    assert list(Counter(match["id"] for match in matches).values()) == [3] * 4
    for player, match in zip(players, matches, strict=True):
        active = player.query("{ myActiveMatches { nodes { id status } } }")["myActiveMatches"]
        assert active["nodes"] == [{"id": match["id"], "status": "PLAYING"}]


def test_one_request_at_two_replicas_takes_one_seat(sqlite_url, serve, monkeypatch):
    here, there = serve(sqlite_url), serve(sqlite_url)
    ada, bob = map(here.register, ["Ada", "Bob"])
    ada.must("quickMatch")
    lobbies, answers = there.services.views.projector[Lobbies], []
    oldest = lobbies.oldest

    async def overtaken(*arguments):
        if not answers:
            answers.append(await asyncio.to_thread(bob.must, "quickMatch", requestId="1"))
        return await oldest(*arguments)

    monkeypatch.setattr(lobbies, "oldest", overtaken)
    assert [bob.at(there).must("quickMatch", requestId="1")] == answers
    assert len(bob.query("{ myActiveMatches { nodes { id } } }")["myActiveMatches"]["nodes"]) == 1


@pytest.fixture
def fall_silent(monkeypatch):
    """Makes every request so far look long ago. Later ones count again."""

    def at(*servers):
        monkeypatch.setattr(table_choice, "HEARD_SECONDS", 0)
        for server in servers:
            server.services.cluster.presence._heard_at.clear()

    return at


def test_someone_who_has_gone_is_not_paired_unless_turns_are_long(sqlite_server, fall_silent):
    gone, bob = map(sqlite_server.register, ["Ada", "Bob"])
    quick, slow = (gone.must("quickMatch", turnSeconds=seconds) for seconds in (3599, 3600))
    fall_silent(sqlite_server)
    assert bob.must("quickMatch", turnSeconds=3599)["id"] != quick["id"]
    assert bob.must("quickMatch", turnSeconds=3600)["id"] == slow["id"]


def test_any_request_or_subscription_shows_that_a_player_is_around(sqlite_server, fall_silent):
    ada, bob = map(sqlite_server.register, ["Ada", "Bob"])
    table = ada.must("quickMatch")
    fall_silent(sqlite_server)
    ada.query("{ cards { code } }")
    assert bob.must("quickMatch")["id"] == table["id"]

    table = ada.must("quickMatch")
    with ada.subscription("subscription { lobbyUpdates { nodes { id } } }") as lists:
        next(lists)
        fall_silent(sqlite_server)
        assert bob.must("quickMatch")["id"] == table["id"]


def test_a_request_counts_on_every_replica_and_then_no_longer(
    sqlite_url, serve, redis_server, monkeypatch
):
    monkeypatch.setattr(presence, "RENEW_SECONDS", 0.1)
    monkeypatch.setattr(presence, "HEARD_SECONDS", 3)
    here, there = (serve(sqlite_url, redis_url=redis_server.url) for _ in range(2))
    ada = here.register("Ada")

    def is_around():
        return there.call(
            there.services.cluster.presence.around([presence.PlayerAtMatch(ada.id, "any")])
        )

    assert not is_around()
    eventually(lambda: ada.query("{ cards { code } }") and is_around())
    eventually(lambda: not is_around())


def test_asking_again_leaves_a_table_whose_others_have_gone(sqlite_server, fall_silent):
    gone, bob, cy = map(sqlite_server.register, ["Ada", "Bob", "Cyd"])
    deserted = gone.must("quickMatch", maxPlayers=3)["id"]
    assert bob.must("quickMatch", maxPlayers=3)["id"] == deserted
    fall_silent(sqlite_server)
    fresh = cy.must("quickMatch", maxPlayers=3)["id"]
    assert bob.must("quickMatch", maxPlayers=3)["id"] == fresh != deserted
    assert bob.match(deserted, "players { id }") == {"players": [{"id": gone.id}]}


def test_deserted_tables_do_not_hide_a_newer_one(sqlite_server, fall_silent, monkeypatch):
    monkeypatch.setattr(table_choice, "TABLES_CONSIDERED", 2)
    gone, bob, cy = map(sqlite_server.register, ["Ada", "Bob", "Cyd"])
    for _ in range(5):
        gone.must("createMatch", maxPlayers=2, autoStart=True)
    fall_silent(sqlite_server)
    assert bob.must("quickMatch")["id"] == cy.must("quickMatch")["id"]


def test_a_new_opponent_comes_before_the_last_one(sqlite_server):
    ada, last, new = map(sqlite_server.register, ["Ada", "Bob", "Cyd"])
    finished([ada, last])
    older, newer = (each.must("createMatch", maxPlayers=2, autoStart=True) for each in (last, new))
    assert ada.must("quickMatch")["id"] == newer["id"]
    assert ada.must("quickMatch")["id"] == older["id"]
