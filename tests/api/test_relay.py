"""Nodes, edges and counts, and the lists that apps asked for."""

import pytest

from api.schema import schema
from tests.support.accounts import appointed, done, new_token
from tests.support.api import Game
from tests.support.play import await_counted, finished

PAGE = """
    pageInfo { hasNextPage hasPreviousPage startCursor endCursor }
    edges { cursor node { __typename } } nodes { __typename }
"""


def only_value(data):
    while "pageInfo" not in data:
        [data] = data.values()
    return data


def test_every_connection_has_relays_shape():
    connections = [
        each for name, each in schema._schema.type_map.items() if name.endswith("Connection")
    ]
    assert len(connections) > 10
    for connection in connections:
        assert connection.fields.keys() >= {"nodes", "edges", "pageInfo"}, connection


def test_each_list_can_be_walked_by_its_edges_and_agrees_with_its_count(server):
    ada, bo, cy = appointed(server, "Ada"), server.register("Bo"), server.register("Cy")
    matches = [finished([ada, guest]) for guest in (bo, cy, bo)]
    await_counted(ada, matches[-1])
    for number, other in enumerate((bo, cy)):
        ada.must("createMatch"), new_token(ada)
        done(ada, "sendMessage", matchId=matches[0], text=f"hello {number}")
        done(ada, "reportPlayer", playerId=other.id, reason="slow")
        done(ada, "blockPlayer", playerId=other.id)
    for player, about in ((bo, ada), (cy, ada)):
        done(player, "reportPlayer", playerId=about.id, reason="hidden from her")
    lists = {
        "lobbies(%s) %s": 2,
        "myActiveMatches(%s) %s": 2,
        f'matches(playerId: "{ada.id}", %s) %s': 5,
        "leaderboard(%s) %s": 3,
        "reports(%s) %s": 2,
        "me { ratingHistory(%s) %s }": 3,
        "account { tokens(%s) %s }": 3,
        "account { blockedPlayers(%s) %s }": 2,
        f'match(id: "{matches[0]}") {{ messages(%s) %s }}': 2,
    }
    for field, size in lists.items():
        selection = field % ("first: $first, after: $after", f"{{ totalCount {PAGE} }}")
        document = f"query($first: Int!, $after: String) {{ {selection} }}"
        whole = only_value(ada.query(document, first=20))
        cursors = [edge["cursor"] for edge in whole["edges"]]
        assert (whole["totalCount"], len(cursors), len(whole["nodes"])) == (size,) * 3, field
        for index, after in enumerate([None, *cursors[:-1]]):
            page = only_value(ada.query(document, first=1, after=after))
            assert page["totalCount"] == size and page["pageInfo"] == {
                "hasNextPage": index + 1 < size,
                "hasPreviousPage": index > 0,
                "startCursor": cursors[index],
                "endCursor": cursors[index],
            }, field
    assert ada.query("{ matches { totalCount } }")["matches"]["totalCount"] is None


def test_node_finds_players_and_matches_and_nothing_private(sqlite_server):
    ada = sqlite_server.register("Ada")
    match = ada.must("addBot", matchId=ada.must("createMatch")["id"], level="EASY")
    document = (
        "query($id: ID!) { node(id: $id) { id ... on Player { name } ... on Match { status } } }"
    )
    for id, fields in [
        (ada.id, {"name": "Ada"}),
        (match["players"][1]["id"], {"name": "Easy Bot 1"}),
        (match["id"], {"status": "OPEN"}),
    ]:
        assert ada.query(document, id=id.upper())["node"] == {"id": id, **fields}
    for id in (new_token(ada)[1], "no id"):
        assert ada.query(document, id=id)["node"] is None


def test_players_are_found_by_the_start_of_their_name(server):
    for name in ("Éabha", "éamon", "Eamon Óg", "Easy Rider", "100% Bo", "100 Bo", "Straße"):
        caller = server.register(name)
    done(server.register("Éanna"), "deleteAccount")
    document = """query($s: String!, $a: String) {
        players(search: $s, first: 2, after: $a) {
            nodes { name } pageInfo { hasNextPage endCursor }
        }
    }"""

    def found(search, after=None):
        page = caller.query(document, s=search, a=after)["players"]
        rest = (
            found(search, page["pageInfo"]["endCursor"]) if page["pageInfo"]["hasNextPage"] else []
        )
        return [node["name"] for node in page["nodes"]] + rest

    bots = [f"Easy Bot {n}" for n in (1, 2, 3)]
    assert (
        found(" E\u0301A") == found("ｅａ") == ["Éabha", "éamon", "Eamon Óg", *bots, "Easy Rider"]
    )
    assert found("100%") == ["100% Bo"]
    assert found("STRASS") == ["Straße"]
    assert found("_") == found("\x00") == found("a" * 1000) == []


@pytest.mark.parametrize("status", [None, "PLAYING"])
def test_a_private_running_match_is_listed_for_its_own_player_alone(sqlite_server, status):
    ada, bo, cy = (sqlite_server.register(name) for name in ("Ada", "Bo", "Cy"))
    game = Game([ada, bo], private=True)
    document = (
        "query($p: ID, $s: MatchStatus) { matches(playerId: $p, status: $s) { nodes { id } } }"
    )

    def listed(caller, player):
        return caller.query(document, p=player and player.id, s=status)["matches"]["nodes"]

    assert listed(ada, ada) == listed(bo, bo) == [{"id": game.id}]
    assert listed(cy, ada) == listed(sqlite_server.anonymous(), ada) == listed(ada, None) == []
