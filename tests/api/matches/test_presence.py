import pytest

from infra.cluster import presence
from infra.cluster.presence import PlayerAtMatch, Presence
from infra.cluster.publisher import Publisher
from infra.cluster.redis_link import RedisLink
from tests.support.api import Game
from tests.support.merkle import checkpoint
from tests.support.play import first
from tests.support.waiting import eventually

PRESENCE = "subscription($id: ID!) { matchPresence(matchId: $id) { connectedSeats } }"
UPDATES = "subscription($id: ID!) { matchUpdates(matchId: $id) { version } }"
EVENTS = "subscription($id: ID!) { matchEvents(matchId: $id) { version } }"
NEWS = "subscription { myNotifications { kind } }"


def connected(caller, match_id):
    return caller.match(match_id, "connectedSeats")["connectedSeats"]


@pytest.mark.parametrize("document", [PRESENCE, UPDATES, EVENTS])
def test_a_subscription_connects_to_its_match_alone(sqlite_server, document):
    ada, bob = map(sqlite_server.register, ["Ada", "Bob"])
    game, other = Game([ada, bob]), Game([ada, bob])
    with bob.subscription(document, id=game.id) as values:
        next(values)
        assert (connected(ada, game.id), connected(ada, other.id)) == ([1], [])
    eventually(lambda: connected(ada, game.id) == [])
    assert ada.match(game.id, "version")["version"] == game.version


def test_bots_are_always_connected(sqlite_server):
    ada = sqlite_server.register("Ada")
    match_id = ada.must("createMatch")["id"]
    ada.must("addBot", matchId=match_id, level="EASY")
    assert connected(ada, match_id) == [1]


def test_replicas_share_presence_through_redis(sqlite_url, serve, redis_server):
    here, there = (serve(sqlite_url, redis_url=redis_server.url) for _ in range(2))
    ada, bob = map(here.register, ["Ada", "Bob"])
    game = Game([ada, bob])
    with ada.subscription(PRESENCE, id=game.id) as changes:
        assert next(changes) == {"connectedSeats": [0]}
        with bob.at(there).subscription(NEWS):
            assert next(changes) == {"connectedSeats": [0, 1]}
        assert first(changes, lambda change: change == {"connectedSeats": [0]})
        redis_server.close()
        assert connected(bob, game.id) == [0]


def test_the_players_of_a_dead_process_fade(sqlite_url, serve, redis_server, monkeypatch):
    monkeypatch.setattr(presence, "LEASE_SECONDS", 2)
    server = serve(sqlite_url, redis_url=redis_server.url)
    ada = server.register("Ada")
    match_id = ada.must("createMatch")["id"]
    link = RedisLink(redis_server.url, checkpoint(server)["logId"])
    dead = Presence(
        link, Publisher(), server.services.store.database.clock, server.services.cluster.roster
    )
    with dead.connection(PlayerAtMatch(ada.id, match_id)):
        eventually(lambda: server.call(dead.share()) or connected(ada, match_id) == [0])
        eventually(lambda: connected(ada, match_id) == [])
    server.call(link.close())
