"""A subscription gives the same answers live as it does afterwards."""

from contextlib import ExitStack

from api.limits.limits import Limits
from ciub.settings import ExecutorName
from tests.support.api import Game

PLAIN = "version move ... on DiceRolled { dice { code face } }"
AWAITING = "version actor { name statistics { __typename } }"


def events_of(selection):
    return f"subscription($id: ID!) {{ matchEvents(matchId: $id) {{ {selection} }} }}"


def test_live_answers_equal_replayed_ones(sqlite_url, serve):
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
