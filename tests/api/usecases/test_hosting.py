from functools import partial

from api.limits.limits import Limits
from tests.support.play import at_once, event_types, finished, refusal_code


def test_titles_are_tidied_or_refused(sqlite_server):
    ada = sqlite_server.register("Ada")

    def created(title):
        return ada.mutate("createMatch", "match { title } refusal { code message }", title=title)

    for typed, kept in {
        "  Friday\u00a0 night\r\n": "Friday night",
        "\ufeffciu\u0301b <b>👩‍👩‍👧</b>": "ciúb <b>👩‍👩‍👧</b>",
        "e\u0301" * 80: "é" * 80,
        " ": None,
        None: None,
    }.items():
        assert created(typed)["match"] == {"title": kept}
    for typed, cause in {"x" * 81: "80", "a\x00": "U+0000", "\u202eabc": "U+202E"}.items():
        refusal = created(typed)["refusal"]
        assert refusal["code"] == "INVALID_INPUT" and cause in refusal["message"]


def test_a_match_can_start_by_itself(sqlite_server):
    ada, bob, cy = map(sqlite_server.register, ["Ada", "Bob", "Cyd"])
    match_id = ada.must("createMatch", maxPlayers=2, autoStart=True)["id"]
    assert bob.must("joinMatch", matchId=match_id)["status"] == "PLAYING"
    assert refusal_code(cy, "joinMatch", matchId=match_id) == "MATCH_FULL"
    assert event_types(ada, match_id).count("MatchStarted") == 1


def test_only_the_host_adds_and_removes(sqlite_server):
    ada, bob = map(sqlite_server.register, ["Ada", "Bob"])
    lobby = {"matchId": ada.must("createMatch")["id"]}
    bob.must("joinMatch", **lobby)
    assert refusal_code(bob, "addBot", **lobby, level="EASY") == "FORBIDDEN"
    assert refusal_code(bob, "removePlayer", **lobby, playerId=ada.id) == "FORBIDDEN"
    assert refusal_code(ada, "removePlayer", **lobby, playerId="nobody") == "NOT_FOUND"
    assert ada.must("removePlayer", **lobby, playerId=bob.id.upper())["players"] == [{"id": ada.id}]
    assert refusal_code(bob, "joinMatch", **lobby) == "FORBIDDEN"


def test_an_account_hosts_only_so_many_lobbies(sqlite_url, serve):
    server = serve(sqlite_url, limits=Limits(max_open_lobbies=2))
    ada, bob = map(server.register, ["Ada", "Bob"])
    earlier = finished([ada, bob])
    first_id = ada.must("createMatch", requestId="first")["id"]
    codes = at_once([partial(refusal_code, ada, "createMatch")] * 3)
    assert sorted(codes, key=str) == [None, "RATE_LIMITED", "RATE_LIMITED"]
    assert refusal_code(ada, "quickMatch") == "RATE_LIMITED"
    assert refusal_code(ada, "rematch", matchId=earlier) == "RATE_LIMITED"
    assert ada.must("createMatch", requestId="first")["id"] == first_id
    bob.must("createMatch")
    ada.must("cancelMatch", matchId=first_id)
    ada.must("createMatch")


def test_the_limit_is_lifted_with_the_rates(sqlite_url, serve):
    ada = serve(sqlite_url, limits=Limits(max_open_lobbies=1, rate_limit=False)).register("Ada")
    assert ada.must("createMatch")["id"] != ada.must("createMatch")["id"]
