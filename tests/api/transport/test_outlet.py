"""A subscription gives the same answers, whether its task sends them or a stand-in does."""

from contextlib import ExitStack

import pytest

from api.common.outlet import MOST_COST, Outlet
from api.limits import prices
from ciub.settings import ExecutorName
from infra.concurrency.clients import Bill, RightOfWay, Share
from tests.support.api import Game

PLAIN = "version move ... on DiceRolled { dice { code face } }"
AWAITING = "version actor { name statistics { __typename } }"


def events_of(selection):
    return f"subscription($id: ID!) {{ matchEvents(matchId: $id) {{ {selection} }} }}"


def test_live_answers_equal_replayed_ones(sqlite_url, serve, monkeypatch):
    outcomes, offer = [], Outlet.offer

    def noting(*arguments):
        outcomes.append(offer(*arguments))
        return outcomes[-1]

    monkeypatch.setattr(Outlet, "offer", noting)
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


@pytest.mark.parametrize("obstacle", [None, "cost", "bytes", "work", "debt"])
def test_only_what_is_cheap_and_paid_for_is_sent_at_once(obstacle):
    sent, bill = [], Bill(Share(RightOfWay(), "an address", is_for_moves=False))
    outlet = Outlet(
        bill, lambda answers: not sent.extend(answers), MOST_COST + (obstacle == "cost")
    )
    outlet.unpaid = prices.BYTES_PER_OPERATION * (obstacle == "bytes")
    bill.seconds = 1.0 * (obstacle == "work")
    bill.share.debt.add(1.0 * (obstacle == "debt"))

    is_sent = outlet.offer(lambda: ["one", "two"])

    assert (is_sent, sent) == ((False, []) if obstacle else (True, ["one", "two"]))
    assert obstacle or (outlet.unpaid == 6 and bill.seconds > 0)
