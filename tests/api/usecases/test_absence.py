"""No fast match starts against someone who has gone, and a search leaves one's own tables alone."""

from datetime import timedelta

import pytest

from tests.support.play import finished
from tests.support.receiver import Hook, loopback_allowed
from tests.support.waiting import eventually

MINE = "subscription { myMatchUpdates { id } }"


@pytest.fixture
def server(quick_sweeps, sqlite_url, serve):
    return serve(sqlite_url, limits=loopback_allowed())


@pytest.fixture
def players(server):
    return [server.register(name) for name in ("Ada", "Brendan")]


@pytest.fixture
def time_passes(server, monkeypatch):
    """From then on, only a subscription shows that a player is around."""

    def let_it():
        monkeypatch.setattr("infra.cluster.presence.HEARD_SECONDS", 0)
        eventually(lambda: server.services.cluster.roster.members)

    return let_it


def reason(caller, mutation, **input):
    refusal = caller.mutate(mutation, "refusal { reason }", **input)["refusal"]
    return refusal and refusal["reason"]


def challenge(players, **options):
    return players[0].must("arrangeMatch", playerIds=[each.id for each in players], **options)["id"]


@pytest.mark.parametrize("kind", ["challenge", "rematch", "search"])
def test_the_last_seat_waits_until_the_other_player_is_back(players, time_passes, kind):
    ada, brendan = players
    earlier = finished(players)
    table = {
        "challenge": lambda: challenge(players),
        "rematch": lambda: ada.must("rematch", matchId=earlier)["id"],
        "search": lambda: ada.must("quickMatch")["id"],
    }[kind]()
    time_passes()
    assert reason(brendan, "joinMatch", matchId=table) == "player-is-away"
    if kind == "rematch":
        assert reason(brendan, "rematch", matchId=earlier) == "player-is-away"
    with ada.subscription(MINE) as mine:
        next(mine)
        assert brendan.must("joinMatch", matchId=table)["status"] == "PLAYING"


def test_a_long_turn_or_a_webhook_needs_nobody_to_be_around(players, time_passes, receiver):
    slow, fast = challenge(players, turnSeconds=3600), challenge(players)
    time_passes()
    assert players[1].must("joinMatch", matchId=slow)["status"] == "PLAYING"
    Hook(players[0], receiver.url, ["YOUR_TURN"])
    assert players[1].must("joinMatch", matchId=fast)["status"] == "PLAYING"


def test_without_redis_no_replica_takes_another_ones_player_for_gone(
    server, serve, players, time_passes
):
    table, _ = challenge(players), serve(server.database_url)
    time_passes()
    eventually(lambda: len(server.services.cluster.roster.members) == 2)
    assert players[1].must("joinMatch", matchId=table)["status"] == "PLAYING"


def test_an_abandoned_search_is_closed_and_a_live_one_stays(players, time_passes, monkeypatch):
    ada, brendan = players
    live, gone = ada.must("quickMatch")["id"], brendan.must("quickMatch", length="SHORT")["id"]
    own = brendan.must("createMatch", maxPlayers=2, autoStart=True, turnSeconds=60)["id"]
    with ada.subscription(MINE) as mine:
        next(mine)
        time_passes()
        monkeypatch.setattr("infra.matches.wanted_opponents.SEATING_TIME", timedelta(0))
        eventually(lambda: ada.match(gone, "status") == {"status": "CANCELLED"})
        assert ada.match(live, "status") == ada.match(own, "status") == {"status": "OPEN"}


def test_a_search_does_not_take_over_a_table_that_the_player_has_opened(players):
    ada = players[0]
    own = ada.must("createMatch", maxPlayers=2, autoStart=True, title="Mine")["id"]
    search = ada.must("quickMatch")["id"]
    assert search == ada.must("quickMatch")["id"] != own
    assert ada.match(own, "status version") == {"status": "OPEN", "version": 2}
