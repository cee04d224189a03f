"""A subscription gives the same answers, whether its task sends them or a stand-in does."""

import asyncio
from contextlib import ExitStack

import pytest

from api.common.outlet import Outlet
from api.execution.subscription_answers import SubscriptionAnswers
from api.limits import prices
from api.limits.limits import Limits
from ciub.settings import ExecutorName
from infra.concurrency.clients import CLIENT, Client
from infra.concurrency.time_slices import Stopwatch
from tests.support.api import Game

PLAIN = "version move ... on DiceRolled { dice { code face } }"
AWAITING = "version actor { name statistics { __typename } }"


def events_of(selection):
    return f"subscription($id: ID!) {{ matchEvents(matchId: $id) {{ {selection} }} }}"


def test_live_answers_equal_replayed_ones(sqlite_url, serve, monkeypatch):
    outcomes, offer = [], SubscriptionAnswers.offer

    def noting(*arguments):
        outcomes.append(offer(*arguments))
        return outcomes[-1]

    monkeypatch.setattr(SubscriptionAnswers, "offer", noting)
    monkeypatch.setattr(prices, "BYTES_PER_OPERATION", 1000)  # so that the task takes over at times
    server = serve(sqlite_url, executor=ExecutorName.FAST)
    game = Game([server.register("Ada"), server.register("Bo")])
    selections = PLAIN, PLAIN, AWAITING

    with ExitStack() as stack:
        live = [
            stack.enter_context(game.mover.subscription(events_of(each), id=game.id))
            for each in selections
        ]
        game.play_randomly(40).play("resign")
        answers = [list(each) for each in live]

    assert set(outcomes) == {True, False}
    for selection, given in zip(selections, answers, strict=True):
        with game.players[0].subscription(events_of(selection), id=game.id) as replayed:
            assert given == list(replayed) and len(given) == game.version


def test_a_live_board_equals_the_one_that_a_query_gives(sqlite_url, serve):
    server = serve(sqlite_url, executor=ExecutorName.FAST, limits=Limits())
    game = Game([server.register("Ada"), server.register("Bo")])
    board = "version board { legalMoves { notation } seats { dice { code face } } }"
    query = f"subscription($id: ID!) {{ matchUpdates(matchId: $id) {{ {board} }} }}"
    with game.mover.subscription(query, id=game.id) as updates:
        for _ in range(10):
            assert next(updates) == game.mover.match(game.id, board)
            game.play_randomly(1)


@pytest.mark.parametrize("obstacle", [None, "bytes", "rate of work", "slice"])
def test_only_what_is_paid_for_is_sent_at_once(obstacle):
    async def try_turn():
        CLIENT.set(client := Client(Stopwatch(), 1000, "an address"))
        outlet = Outlet(lambda answer: True)
        outlet.unpaid = prices.BYTES_PER_OPERATION * (obstacle == "bytes")
        client.reads.add(1.0 * (obstacle == "slice"), on_the_loop=True)
        for _ in range(2):
            client.charge(1000 * (obstacle == "rate of work"))
        return outlet.try_turn()

    assert asyncio.run(try_turn()) == (obstacle is None)
