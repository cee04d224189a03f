import asyncio
import threading

import pytest

from infra.event_log.reactor import Reactor
from tests.support.api import Game
from tests.support.play import finished
from tests.support.waiting import eventually

NEWS = "subscription { myNotifications { kind seat match { id } } }"


def take(news, count=1):
    return [
        (each["kind"], each["match"]["id"]) for _, each in zip(range(count), news, strict=False)
    ]


def pass_the_turn(game):
    mover = game.mover
    while game.mover is mover:
        game.play_randomly(1)


def test_start_each_turn_once_and_end_from_another_replica(sqlite_url, serve):
    here, there = serve(sqlite_url), serve(sqlite_url, work=False)
    ada, bob, cy = map(here.register, ["Ada", "Bob", "Cyd"])
    with ada.at(there).subscription(NEWS) as news:
        finished([bob, cy])
        game = Game([bob, ada])
        assert next(news) == {"kind": "MATCH_STARTED", "seat": 1, "match": {"id": game.id}}
        for _ in range(2):
            if game.mover is bob:
                pass_the_turn(game)
            assert take(news) == [("YOUR_TURN", game.id)]
            pass_the_turn(game)
        game.play("resign", bob)
        assert take(news) == [("MATCH_ENDED", game.id)]


def test_it_begins_with_the_present(sqlite_server):
    ada, bob = map(sqlite_server.register, ["Ada", "Bob"])
    finished([ada, bob])
    lobby = ada.must("createMatch")["id"]
    mine, theirs = Game([ada, bob]), Game([ada, bob])
    for game, mover in ((mine, ada), (theirs, bob)):
        if game.mover is not mover:
            pass_the_turn(game)
    with ada.subscription(NEWS) as news:
        assert set(take(news, 3)) == {
            ("MATCH_STARTED", mine.id),
            ("YOUR_TURN", mine.id),
            ("MATCH_STARTED", theirs.id),
        }
        ada.must("cancelMatch", matchId=lobby)
        assert take(news) == [("MATCH_ENDED", lobby)]


def test_removals_and_rematches(sqlite_server):
    ada, bob = map(sqlite_server.register, ["Ada", "Bob"])
    earlier = finished([ada, bob])
    lobby = ada.must("createMatch")["id"]
    bob.must("joinMatch", matchId=lobby)
    running = Game([ada, bob])
    if running.mover is bob:
        pass_the_turn(running)
    with bob.subscription(NEWS) as news:
        assert take(news) == [("MATCH_STARTED", running.id)]
        ada.must("removePlayer", matchId=lobby, playerId=bob.id)
        assert take(news) == [("REMOVED", lobby)]
        again = ada.must("rematch", matchId=earlier)["id"]
        assert take(news) == [("REMATCH_OFFERED", again)]
        bob.must("rematch", matchId=earlier)
        assert take(news) == [("MATCH_STARTED", again)]


@pytest.fixture
def lag(monkeypatch):
    """Holds the reader of the log back, until it is set."""
    over, catch_up = threading.Event(), Reactor.catch_up

    async def late(self):
        await asyncio.to_thread(over.wait, 60)
        await catch_up(self)

    monkeypatch.setattr(Reactor, "catch_up", late)
    yield over
    over.set()


def test_a_lagging_server_tells_of_nothing_that_was_over_before(sqlite_url, serve, lag):
    ada, bob = map(serve(sqlite_url).register, ["Ada", "Bob"])
    earlier = finished([ada, bob])
    lobby = ada.must("createMatch")["id"]
    bob.must("joinMatch", matchId=lobby)
    ada.must("removePlayer", matchId=lobby, playerId=bob.id)
    played_again = ada.must("rematch", matchId=finished([ada, bob]))
    bob.must("joinMatch", matchId=played_again["id"])
    bob.must("resign", matchId=played_again["id"])
    running = Game([ada, bob])
    if running.mover is bob:
        pass_the_turn(running)
    with bob.subscription(NEWS) as news:
        assert take(news) == [("MATCH_STARTED", running.id)]
        running.play("resign")
        assert take(news) == [("MATCH_ENDED", running.id)]
        again = ada.must("rematch", matchId=earlier)["id"]
        lag.set()
        assert take(news) == [("REMATCH_OFFERED", again)]


def test_a_closed_subscription_leaves_no_task(sqlite_server):
    async def watchers():
        return [task for task in asyncio.all_tasks() if "_Inbox" in task.get_coro().__qualname__]

    ada, bob = map(sqlite_server.register, ["Ada", "Bob"])
    Game([ada, bob])
    with ada.subscription(NEWS) as news:
        next(news)
        assert sqlite_server.call(watchers())
    eventually(lambda: not sqlite_server.call(watchers()))


def test_it_needs_a_token(sqlite_server):
    with sqlite_server.anonymous().socket() as socket:
        socket.start("1", NEWS)
        assert "UNAUTHENTICATED" in str(socket.receive())
