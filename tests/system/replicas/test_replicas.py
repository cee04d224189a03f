"""Two servers on one database behave as one. On SQLite, they share a file."""

from contextlib import ExitStack
from functools import partial

import pytest

from infra.cluster import redis_link
from tests.support.api import Game
from tests.support.play import at_once
from tests.support.waiting import eventually

EVENTS = """
    subscription($id: ID!, $after: Int!) { matchEvents(matchId: $id, after: $after) { version } }
"""


@pytest.fixture
def replicas(database_url, serve):
    return serve(database_url), serve(database_url)


@pytest.fixture
def linked(postgres_url, redis_server, serve):
    def start():
        pair = [serve(postgres_url, redis_url=redis_server.url) for _ in range(2)]
        eventually(lambda: len(redis_server.client.client_list("pubsub")) == 2)
        return pair

    return start


def start_game(server):
    return Game([server.register("Ada"), server.register("Bo")])


def outcomes(payloads):
    return sorted(each["refusal"]["code"] if each["refusal"] else "OK" for each in payloads)


def versions_up_to(events, last):
    versions = [next(events)["version"]]
    while versions[-1] < last:
        versions.append(next(events)["version"])
    return versions


def test_one_of_many_gets_the_last_seat(replicas):
    match_id = replicas[0].register("Host").must("createMatch", maxPlayers=2)["id"]
    guests = [replicas[number % 2].register(f"Guest {number}") for number in range(8)]

    answers = at_once([partial(each.mutate, "joinMatch", matchId=match_id) for each in guests])

    assert outcomes(answers) == ["MATCH_FULL"] * 7 + ["OK"]
    for replica in replicas:
        assert len(replica.anonymous().match(match_id, "players { id }")["players"]) == 2


def test_a_request_counts_once_whichever_replicas_it_reaches(replicas):
    game = start_game(replicas[0])

    def to_both(**input):
        move = {"matchId": game.id, "move": game.random_move(), **input}
        calls = [partial(game.mover.at(each).mutate, "playMove", **move) for each in replicas]
        answers = at_once(calls)
        game.match = answers[0]["match"]
        return answers

    for number in range(5):
        first, second = to_both(requestId=f"request {number}")
        assert first == second and first["events"][-1]["version"] == game.version
        assert outcomes(to_both(expectedVersion=game.version)) == ["OK", "STALE_VERSION"]

    mover = game.mover
    game.play(game.random_move(), requestId="used")
    other = mover.at(replicas[1]).mutate(
        "playMove", matchId=game.id, move="resign", requestId="used"
    )
    assert outcomes([other]) == ["REQUEST_ID_REUSED"]


def test_without_redis_each_replica_shows_and_streams_what_the_other_did(replicas):
    game = start_game(replicas[0])
    with replicas[1].anonymous().subscription(EVENTS, id=game.id, after=0) as events:
        for number in range(9):
            game.play(game.random_move(), game.mover.at(replicas[number % 2]))
            assert game.mover.at(replicas[1 - number % 2]).match(game.id, "version") == {
                "version": game.version
            }
        game.play("resign")
        assert [event["version"] for event in events] == [*range(1, game.version + 1)]


@pytest.mark.parametrize("fault", ["freeze", "stop"])
def test_when_redis_fails_the_last_move_still_reaches_everyone(linked, redis_server, fault):
    one, two = linked()
    game = start_game(one)
    with two.anonymous().subscription(EVENTS, id=game.id, after=0) as events:
        seen = versions_up_to(events, game.version)
        getattr(redis_server, fault)()
        game.play_randomly(3).play("resign")
        assert seen + [event["version"] for event in events] == [*range(1, game.version + 1)]
    assert two.get("/readyz").status_code == 200
    leaders = "{ leaderboard { nodes { player { id } } } }"
    eventually(lambda: len(two.anonymous().query(leaders)["leaderboard"]["nodes"]) == 2)


def test_200_spectators_share_a_few_connections(linked, postgres, postgres_url, redis_server):
    one, two = linked()
    game = start_game(one)
    subscribers = one.metric("ciub_subscribers")
    name = postgres_url.rpartition("/")[2]

    with ExitStack() as sockets:
        spectators = [
            sockets.enter_context(replica.anonymous().subscription(EVENTS, id=game.id, after=0))
            for replica in [one, two] * 100
        ]
        game.play_randomly(3)
        for events in spectators:
            assert versions_up_to(events, game.version) == [*range(1, game.version + 1)]

        assert one.metric("ciub_subscribers") == subscribers + 200  # both run in this process
        assert len(postgres.sql(f"SELECT 1 FROM pg_stat_activity WHERE datname = '{name}'")) <= 40
        assert len(redis_server.client.client_list("pubsub")) == 2
        assert len(redis_server.client.client_list()) <= 2 * redis_link.MAX_CONNECTIONS + 1
