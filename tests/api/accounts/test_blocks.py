from infra.social import blocks
from tests.support.accounts import done, refusal
from tests.support.api import Game
from tests.support.play import finished, refusal_code

BLOCKED = "{ account { blockedPlayers { nodes { name isBlocked } } } }"


def test_a_block_keeps_two_players_apart_until_it_is_lifted(server):
    ada, eve, bob = map(server.register, ("Ada", "Eve", "Bob"))
    earlier = finished([ada, eve])
    public, private = ada.must("createMatch"), ada.must("createMatch", private=True)
    code = ada.match(private["id"], "invitationCode")["invitationCode"]
    for _ in range(2):
        done(ada, "blockPlayer", playerId=eve.id)
    assert ada.query(BLOCKED)["account"]["blockedPlayers"]["nodes"] == [
        {"name": "Eve", "isBlocked": True}
    ]
    assert eve.query(BLOCKED)["account"]["blockedPlayers"]["nodes"] == []

    assert refusal_code(eve, "joinMatch", matchId=public["id"]) == "FORBIDDEN"
    assert refusal_code(eve, "acceptInvitation", invitationCode=code) == "FORBIDDEN"
    for player in (ada, eve):
        assert refusal_code(player, "rematch", matchId=earlier) == "FORBIDDEN"
    for first, second, length in ((ada, eve, "SHORT"), (eve, ada, "NORMAL")):
        tables = [player.must("quickMatch", length=length)["id"] for player in (first, second, bob)]
        assert tables[0] == tables[2] != tables[1]

    done(ada, "unblockPlayer", playerId=eve.id)
    eve.must("joinMatch", matchId=public["id"])
    eve.must("rematch", matchId=earlier)


def test_who_can_be_blocked_and_how_many(sqlite_server, monkeypatch):
    monkeypatch.setattr(blocks, "MAX_BLOCKS", 1)
    ada, eve, bob = map(sqlite_server.register, ("Ada", "Eve", "Bob"))
    codes = [
        refusal(ada, "blockPlayer", playerId=id) for id in (ada.id, "?", eve.id, bob.id, eve.id)
    ]
    assert codes == ["INVALID_INPUT", "NOT_FOUND", None, "RATE_LIMITED", None]


def test_no_way_into_a_rematch_gets_round_a_block(sqlite_server):
    players = host, ada, eve = list(map(sqlite_server.register, ("Cy", "Ada", "Eve")))
    earlier = finished(players)
    offer = host.must("rematch", matchId=earlier)["id"]
    ada.must("rematch", matchId=earlier)
    done(ada, "blockPlayer", playerId=eve.id)
    assert refusal_code(eve, "joinMatch", matchId=offer) == "FORBIDDEN"


def test_a_blocked_player_gets_the_refusals_that_others_get_for_other_causes(sqlite_server):
    ada, bo, eve, gone = map(sqlite_server.register, ("Ada", "Bo", "Eve", "Gone"))
    finished = Game([ada, eve])
    finished.play("resign")
    done(ada, "blockPlayer", playerId=eve.id)
    done(gone, "deleteAccount")
    id = bo.must("joinMatch", matchId=ada.must("createMatch")["id"])["id"]
    ada.must("removePlayer", matchId=id, playerId=bo.id)

    def refused(caller, mutation, /, **input):
        return caller.mutate(mutation, "refusal { code reason message }", **input)["refusal"]

    no_seat = refused(bo, "joinMatch", matchId=id)
    assert refused(eve, "joinMatch", matchId=id) == no_seat
    assert refused(eve, "rematch", matchId=finished.id) == no_seat
    assert eve.match(id, "joinRefusal { code reason message }") == {"joinRefusal": no_seat}
    assert refused(eve, "arrangeMatch", playerIds=[eve.id, ada.id]) == refused(
        eve, "arrangeMatch", playerIds=[eve.id, gone.id]
    )
    assert refused(ada, "arrangeMatch", playerIds=[eve.id, ada.id])["reason"] == "kept-apart"
    ada.must("cancelMatch", matchId=id)
    assert eve.match(id, "joinRefusal { reason }") == {"joinRefusal": {"reason": "match-cancelled"}}
