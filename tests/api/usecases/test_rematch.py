from functools import partial

from api.usecases import rematch
from tests.support.api import Game
from tests.support.play import at_once, await_status, finished, refusal_code


def test_the_same_table_plays_again(sqlite_server):
    ada, bob, cy = map(sqlite_server.register, ["Ada", "Bob", "Cyd"])
    earlier = finished([ada, bob], rules="DESIGNER", turnSeconds=99)
    assert ada.match(earlier, "rematch { id }") == {"rematch": None}

    offer = bob.mutate("rematch", matchId=earlier, requestId="again")
    later = offer["match"]["id"]
    assert bob.mutate("rematch", matchId=earlier, requestId="again") == offer
    assert bob.must("rematch", matchId=earlier) == offer["match"]
    assert cy.query("{ lobbies { nodes { id } } }")["lobbies"]["nodes"] == []
    assert refusal_code(cy, "rematch", matchId=earlier) == "FORBIDDEN"
    assert refusal_code(cy, "joinMatch", matchId=later) == "FORBIDDEN"

    assert ada.must("rematch", matchId=earlier)["status"] == "PLAYING"
    assert ada.match(earlier, "rematch { id rules turnSeconds rated rematchOf { id } }") == {
        "rematch": {
            "id": later,
            "rules": "DESIGNER",
            "turnSeconds": 99,
            "rated": True,
            "rematchOf": {"id": earlier},
        }
    }


def test_bots_sit_down_at_once(sqlite_url, serve):
    ada = serve(sqlite_url).register("Ada")
    earlier = ada.must("createMatch")["id"]
    ada.must("addBot", matchId=earlier, level="MEDIUM")
    players = ada.must("startMatch", matchId=earlier)["players"]
    ada.must("playMove", matchId=earlier, move="resign")
    again = ada.must("rematch", matchId=earlier)
    assert (again["status"], again["players"]) == ("PLAYING", players)


def test_all_who_ask_at_once_get_one_match(database_url, serve):
    servers = [serve(database_url), serve(database_url)]
    players = [servers[0].register(name) for name in ["Ada", "Bob", "Cyd"]]
    earlier = finished(players)
    matches = at_once(
        partial(player.at(server).must, "rematch", matchId=earlier)
        for player in players
        for server in servers
    )
    [later] = {match["id"] for match in matches}
    await_status(players[0], later, "PLAYING")


def test_a_rematch_needs_a_finished_match_and_can_be_called_off(sqlite_server):
    ada, bob = map(sqlite_server.register, ["Ada", "Bob"])
    game = Game([ada, bob])
    assert refusal_code(ada, "rematch", matchId=game.id) == "WRONG_STATUS"
    assert refusal_code(ada, "rematch", matchId=ada.id) == "NOT_FOUND"
    game.play("resign")
    ada.must("cancelMatch", matchId=ada.must("rematch", matchId=game.id)["id"])
    assert refusal_code(bob, "rematch", matchId=game.id) == "WRONG_STATUS"


def test_a_declined_rematch_leads_to_a_new_table_for_the_same_players(server, monkeypatch):
    monkeypatch.setattr(rematch, "MAX_OFFERS", 2)
    ada, bob, eve = map(server.register, ("Ada", "Bob", "Eve"))
    first = ada.must("rematch", matchId=finished([ada, bob]))["id"]
    for caller, code in (
        (eve, "FORBIDDEN"),
        (bob, None),
        (bob, "WRONG_STATUS"),
    ):
        assert refusal_code(caller, "declineMatch", matchId=first) == code
    assert ada.match(first, "cancelReason verification { valid }") == {
        "cancelReason": "DECLINED",
        "verification": {"valid": True},
    }
    assert refusal_code(bob, "declineMatch", matchId=ada.must("createMatch")["id"]) == "FORBIDDEN"

    assert refusal_code(eve, "rematch", matchId=first) == "FORBIDDEN"
    second = ada.must("rematch", matchId=first)["id"]
    with bob.subscription("subscription { myMatchUpdates { id status } }") as updates:
        assert next(updates) == {"id": second, "status": "OPEN"}
        assert [
            each.match(second, "joinRefusal { code }")["joinRefusal"] for each in (bob, eve)
        ] == [None, {"code": "FORBIDDEN"}]
        ada.must("leaveMatch", matchId=second)
        assert next(updates) == {"id": second, "status": "CANCELLED"}
    assert refusal_code(bob, "rematch", matchId=second) == "WRONG_STATUS"
