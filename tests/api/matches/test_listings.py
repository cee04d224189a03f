from tests.support.api import Game
from tests.support.play import finished, first
from tests.support.waiting import eventually

LOBBIES = "query($filter: LobbyFilter) { lobbies(filter: $filter) { nodes { title } } }"
UPDATES = """subscription($filter: LobbyFilter) {
    lobbyUpdates(filter: $filter) { nodes { title players { name } } }
}"""
MINE = """query($first: Int! = 20, $after: String) {
    myActiveMatches(first: $first, after: $after) {
        nodes { id } pageInfo { hasNextPage endCursor }
    }
}"""


def test_filters(server):
    ada = server.register("Ada")
    ada.must("createMatch", title="plain")
    ada.must("createMatch", title="hidden", private=True)
    ada.must("createMatch", title="blitz", turnSeconds=30, length="SHORT", autoStart=True)
    ada.must("createMatch", title="casual", rules="DESIGNER", rated=False)
    full = ada.must("createMatch", title="bot", maxPlayers=2)["id"]
    bot = ada.must("addBot", matchId=full, level="EASY")["players"][1]["id"]

    def titles(**filter):
        return [node["title"] for node in ada.query(LOBBIES, filter=filter)["lobbies"]["nodes"]]

    assert titles() == titles(rated=None) == ["bot", "casual", "blitz", "plain"]
    assert titles(rules="DESIGNER") == ["casual"]
    assert titles(length="SHORT") == titles(autoStart=True) == ["blitz"]
    assert titles(maxTurnSeconds=30) == ["blitz"]
    assert titles(rated=True, minTurnSeconds=31) == ["plain"]
    assert titles(rated=False) == ["bot", "casual"]
    assert titles(maxPlayers=2) == titles(hasBots=True) == titles(hasFreeSeat=False) == ["bot"]
    assert titles(maxTurnSeconds=0) == []
    ada.must("removePlayer", matchId=full, playerId=bot)
    assert titles(rated=True, hasFreeSeat=True, maxPlayers=2) == ["bot"]


def test_the_live_list_follows_another_replica(sqlite_url, serve):
    here, there = serve(sqlite_url), serve(sqlite_url)
    ada, bob = here.register("Ada"), here.register("Bob")
    with there.anonymous().subscription(UPDATES, filter={"length": "SHORT"}) as pages:
        assert next(pages) == {"nodes": []}
        ada.must("createMatch", title="too long")
        match_id = ada.must("createMatch", title="short", length="SHORT")["id"]
        assert next(pages)["nodes"] == [{"title": "short", "players": [{"name": "Ada"}]}]
        bob.must("joinMatch", matchId=match_id)
        assert next(pages)["nodes"][0]["players"] == [{"name": "Ada"}, {"name": "Bob"}]
        with bob.at(there).subscription(UPDATES, filter={"length": "SHORT"}) as later:
            assert len(next(later)["nodes"]) == 1
        ada.must("startMatch", matchId=match_id)
        assert first(pages, lambda page: not page["nodes"])
    eventually(lambda: len(there.services.views.feeds) == 0)


def test_my_active_matches(server):
    ada, bob, cy, di = map(server.register, ["Ada", "Bob", "Cyd", "Dia"])
    finished([ada, bob])
    running = Game([bob, ada]).id
    bob.must("createMatch")
    lobby = ada.must("createMatch", private=True)["id"]
    # When Bob leaves the lobby, Ada's and Dia's seats change their numbers.
    resigned = cy.must("createMatch")["id"]
    for guest in (bob, ada, di):
        guest.must("joinMatch", matchId=resigned)
    bob.must("leaveMatch", matchId=resigned)
    cy.must("startMatch", matchId=resigned)
    ada.must("playMove", matchId=resigned, move="resign")

    page = ada.query(MINE, first=1)["myActiveMatches"]
    assert page["nodes"] == [{"id": lobby}] and page["pageInfo"]["hasNextPage"]
    page = ada.query(MINE, after=page["pageInfo"]["endCursor"])["myActiveMatches"]
    assert page["nodes"] == [{"id": running}] and not page["pageInfo"]["hasNextPage"]
    assert di.query(MINE)["myActiveMatches"]["nodes"] == [{"id": resigned}]
    [error] = server.anonymous().post(MINE)["errors"]
    assert error["extensions"]["code"] == "UNAUTHENTICATED"
