from tests.support.accounts import refusal
from tests.support.api import Game
from tests.support.servers import run_ciub

EVENTS = """
    subscription($id: ID!, $after: Int!) {
        matchEvents(matchId: $id, after: $after) {
            actor { id } ... on MatchCancelled { cancelReason }
        }
    }
"""


def test_a_running_match_is_cancelled_with_an_event(server):
    game = Game(map(server.register, ("Ada", "Bob")))
    with game.waiter.subscription(EVENTS, id=game.id, after=game.version) as events:
        result = run_ciub("cancel", f" {game.id.upper()}", "--database", server.database_url)
        assert (result.returncode, result.stdout) == (0, f"match {game.id} is cancelled\n")
        assert list(events) == [{"actor": None, "cancelReason": "OPERATOR"}]
    move = game.random_move()
    assert refusal(game.mover, "playMove", matchId=game.id, move=move) == "WRONG_STATUS"


def test_what_cannot_be_cancelled_gets_one_line(sqlite_server):
    ada = sqlite_server.register("Ada")
    ended = ada.must("cancelMatch", matchId=ada.must("createMatch")["id"])
    for match_id, line in (
        (ended["id"], "the match is already CANCELLED"),
        (ada.id, "there is no such match"),
        ("12", "there is no match '12'"),
    ):
        result = run_ciub("cancel", match_id, "--database", sqlite_server.database_url)
        assert (result.returncode, result.stderr) == (1, f"ciub: {line}\n")
