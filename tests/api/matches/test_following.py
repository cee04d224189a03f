import gc
from itertools import islice

import pytest
from graphql import OperationType

from api.library_internals import ShortcutExecutor
from ciub.settings import ExecutorName
from tests.support.api import Game
from tests.support.waiting import eventually

EVENTS = """subscription($id: ID!, $after: Int!) {
    matchEvents(matchId: $id, after: $after) { __typename version } }"""
UPDATES = "subscription($id: ID!) { matchUpdates(matchId: $id) { version status } }"


def started(server):
    return Game([server.register("Ada"), server.register("Bo")])


def test_a_late_subscriber_gets_what_it_missed_once_and_then_the_rest(server):
    game = started(server)
    read_at = game.version
    game.play_randomly(25)
    with server.anonymous().subscription(EVENTS, id=game.id, after=read_at) as events:
        game.play_randomly(5)
        game.play("resign")
        seen = list(events)

    assert [event["version"] for event in seen] == list(range(read_at + 1, game.version + 1))
    assert seen[-1]["__typename"] == "MatchFinished"


def test_subscribing_at_or_past_the_end_completes_at_once(sqlite_server):
    game = started(sqlite_server)
    player = game.mover
    game.play("resign")
    for after in (game.version, game.version + 5):
        with player.subscription(EVENTS, id=game.id, after=after) as events:
            assert list(events) == []


def test_updates_begin_with_the_present_and_end_with_the_result(server):
    game = started(server)
    with server.anonymous().subscription(UPDATES, id=game.id) as updates:
        assert list(islice(updates, 1)) == [{"version": game.version, "status": "PLAYING"}]
        game.play("roll")
        assert next(updates)["version"] == game.version
        game.play("resign")
        assert list(updates) == [{"version": game.version, "status": "FINISHED"}]


@pytest.mark.parametrize(
    ("id", "after", "code"), [("x", 0, "NOT_FOUND"), (None, -1, "INVALID_INPUT")]
)
def test_a_subscription_that_cannot_start_gets_a_coded_error(sqlite_server, id, after, code):
    game = started(sqlite_server)
    with game.mover.socket() as socket:
        socket.start("1", EVENTS, id=id or game.id, after=after)
        message = socket.receive()
    assert message["type"] == "error"
    assert message["payload"][0]["extensions"]["code"] == code


def test_an_ended_subscription_is_freed_without_the_garbage_collector(sqlite_url, serve):
    server = serve(sqlite_url, executor=ExecutorName.FAST)
    game = Game(map(server.register, ("Ada", "Bo")))
    document = "subscription($id: ID!) { matchEvents(matchId: $id) { version actor { name } } }"

    def executors():
        return [
            each
            for each in gc.get_objects()
            if type(each) is ShortcutExecutor
            and each.operation.operation is OperationType.SUBSCRIPTION
        ]

    gc.collect()
    gc.disable()
    try:
        with game.mover.subscription(document, id=game.id) as events:
            assert next(events) and executors()
            game.play("resign")
            assert list(events)
        eventually(lambda: not executors(), timeout=10)
    finally:
        gc.enable()
