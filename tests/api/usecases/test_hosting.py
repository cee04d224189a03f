from functools import partial

from api.limits.limits import Limits
from tests.support.play import against_bots, at_once, event_types, finished, refusal_code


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


def test_an_account_hosts_only_so_many_matches_with_bots(sqlite_url, serve):
    server = serve(sqlite_url, limits=Limits(max_bot_matches=2), work=False)  # so no bot moves
    ada, bo = server.register("Ada"), server.register("Bo")
    ended = against_bots(ada, "EASY")
    ada.must("resign", matchId=ended)
    abandoned = against_bots(ada, "EASY", "EASY")
    ada.must("resign", matchId=abandoned)
    second, third = (ada.must("createMatch")["id"] for _ in range(2))
    for _ in range(2):
        ada.must("addBot", matchId=second, level="EASY")

    assert refusal_code(ada, "addBot", matchId=third, level="EASY") == "RATE_LIMITED"
    assert refusal_code(ada, "rematch", matchId=ended) == "RATE_LIMITED"
    against_bots(bo, "EASY")
    ada.must("cancelMatch", matchId=second)
    ada.must("addBot", matchId=third, level="EASY")


def test_a_long_lobby_takes_nobody_more_and_can_still_start(sqlite_server, monkeypatch):
    monkeypatch.setattr("infra.matches.command_path.MAX_LOBBY_EVENTS", 3)
    ada, bo, cy = map(sqlite_server.register, ["Ada", "Bo", "Cy"])
    match_id = ada.must("createMatch")["id"]
    joined = bo.mutate("joinMatch", matchId=match_id, requestId="1")

    assert refusal_code(cy, "joinMatch", matchId=match_id) == "RATE_LIMITED"
    assert refusal_code(ada, "addBot", matchId=match_id, level="EASY") == "RATE_LIMITED"
    assert bo.mutate("joinMatch", matchId=match_id, requestId="1") == joined
    assert ada.must("startMatch", matchId=match_id)["status"] == "PLAYING"


def test_one_address_cannot_use_up_anothers_lobby(sqlite_url, serve, monkeypatch):
    monkeypatch.setattr("api.limits.rates.JOINS_PER_HOUR", 1)
    ada, bo = map(serve(sqlite_url, limits=Limits()).register, ["Ada", "Bo"])
    one, other = (ada.must("createMatch")["id"] for _ in range(2))
    bo.must("leaveMatch", matchId=bo.must("joinMatch", matchId=one)["id"])
    assert refusal_code(bo, "joinMatch", matchId=one) == "RATE_LIMITED"
    bo.must("joinMatch", matchId=other)
