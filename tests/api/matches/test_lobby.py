from concurrent.futures import ThreadPoolExecutor

import pytest

LOBBIES = """query($first: Int!, $after: String) { lobbies(first: $first, after: $after) {
    nodes { id } pageInfo { hasNextPage endCursor } } }"""


def code(payload):
    return payload["refusal"] and payload["refusal"]["code"]


def listed(caller):
    return [node["id"] for node in caller.query(LOBBIES, first=100)["lobbies"]["nodes"]]


def test_a_lobby_is_listed_from_its_creation_until_its_start(server):
    host, guest = server.register("Host"), server.register("Guest")
    match = host.must("createMatch")
    assert (match["status"], match["players"], match["board"]) == ("OPEN", [{"id": host.id}], None)
    assert listed(server.anonymous()) == [match["id"]]

    assert code(host.mutate("startMatch", matchId=match["id"])) == "WRONG_STATUS"
    guest.must("joinMatch", matchId=match["id"], entropy="mine")
    assert code(guest.mutate("joinMatch", matchId=match["id"])) == "ALREADY_JOINED"
    assert code(guest.mutate("startMatch", matchId=match["id"])) == "FORBIDDEN"
    host.must("startMatch", matchId=match["id"], entropy="the host's")

    assert listed(guest) == []
    assert guest.match(match["id"], "status fairness { entropy seed }") == {
        "status": "PLAYING",
        "fairness": {"entropy": ["the host's", "mine"], "seed": None},
    }


def test_lobbies_are_paged_newest_first_while_new_ones_open(server):
    host = server.register("Host")
    created = [host.must("createMatch")["id"] for _ in range(5)]
    seen, after, more = [], None, True
    while more:
        page = host.query(LOBBIES, first=2, after=after)["lobbies"]
        seen += [node["id"] for node in page["nodes"]]
        after, more = page["pageInfo"]["endCursor"], page["pageInfo"]["hasNextPage"]
        host.must("createMatch")
    assert seen == created[::-1]


def test_a_guest_can_leave_and_the_host_can_cancel(sqlite_server):
    host, guest = sqlite_server.register("Host"), sqlite_server.register("Guest")
    match_id = host.must("createMatch")["id"]
    guest.must("joinMatch", matchId=match_id)

    assert code(guest.mutate("cancelMatch", matchId=match_id)) == "FORBIDDEN"
    assert guest.must("leaveMatch", matchId=match_id)["players"] == [{"id": host.id}]
    assert host.must("cancelMatch", matchId=match_id)["status"] == "CANCELLED"

    assert listed(guest) == []
    assert code(guest.mutate("joinMatch", matchId=match_id)) == "WRONG_STATUS"
    assert len(guest.match(match_id, "fairness { seed }")["fairness"]["seed"]) == 64


def test_one_of_many_gets_the_last_seat(server):
    host, *rivals = [server.register(f"Player {n}") for n in range(9)]
    match_id = host.must("createMatch", maxPlayers=2)["id"]
    with ThreadPoolExecutor(8) as pool:
        codes = list(
            pool.map(lambda rival: code(rival.mutate("joinMatch", matchId=match_id)), rivals)
        )
    assert (codes.count(None), codes.count("MATCH_FULL")) == (1, 7)


def test_a_repeated_create_opens_one_lobby(server):
    host = server.register("Host")
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: host.mutate("createMatch", requestId="r"), range(4))

    assert others == [first] * 3
    assert listed(host) == [first["match"]["id"]]
    assert code(host.mutate("createMatch", requestId="r", maxPlayers=3)) == "REQUEST_ID_REUSED"
    assert server.register("Other").must("createMatch", requestId="r")["id"] != first["match"]["id"]


def test_bad_input_is_refused_by_name(sqlite_server):
    host = sqlite_server.register("Host")
    match_id = host.must("createMatch")["id"]
    guest = sqlite_server.register("Guest")
    for mutation, input, named in [
        ("createMatch", {"maxPlayers": 5}, "maxPlayers"),
        ("createMatch", {"turnSeconds": 4}, "turnSeconds"),
        ("createMatch", {"requestId": "x" * 129}, "requestId"),
        ("joinMatch", {"matchId": match_id, "entropy": "é"}, "entropy"),
        ("joinMatch", {"matchId": match_id, "entropy": "a\nb"}, "entropy"),
    ]:
        refusal = guest.mutate(mutation, **input)["refusal"]
        assert refusal["code"] == "INVALID_INPUT"
        assert named in refusal["message"]


@pytest.mark.parametrize("id", ["nonsense", "00000000-0000-4000-8000-000000000000"])
def test_an_unknown_match_is_null_or_not_found(sqlite_server, id):
    player = sqlite_server.register("Ada")
    assert player.match(id, "id") is None
    assert code(player.mutate("joinMatch", matchId=id)) == "NOT_FOUND"
    assert code(player.mutate("playMove", matchId=id, move="roll")) == "NOT_FOUND"


def test_an_id_may_be_padded_or_in_capitals(sqlite_server):
    host = sqlite_server.register("Host")
    match_id = host.must("createMatch")["id"]
    assert host.match(f" {match_id.upper()}\n", "id") == {"id": match_id}
