from contextlib import ExitStack, closing
from itertools import islice

import pytest

from ciub import Client, ClientError
from tests.support.api import Game
from tests.support.damage import back_up, run_sql, truncate
from tests.support.results import fill, player_ids, resigned, simulated
from tests.support.stored import archive_all
from tests.support.wire import problem

NODE = "cursor match { id } event { __typename version hash }"
PAGE = f"""query($first: Int! = 1000, $after: String, $types: [EventType!]) {{
    events(first: $first, after: $after, types: $types) {{
        nodes {{ {NODE} }} pageInfo {{ hasNextPage endCursor }}
    }}
}}"""
FOLLOW = f"""subscription($after: String, $types: [EventType!], $live: Boolean! = false) {{
    events(after: $after, types: $types, liveOnly: $live) {{ {NODE} }}
}}"""
PLAYERS = player_ids(2)


def all_pages(server, after=None, **variables):
    nodes = []
    while True:
        page = server.anonymous().query(PAGE, after=after, **variables)["events"]
        nodes += page["nodes"]
        after = page["pageInfo"]["endCursor"]
        if not page["pageInfo"]["hasNextPage"]:
            return nodes, after


def hashes(nodes):
    return [node["event"]["hash"] for node in nodes]


def hashes_in(*matches):
    return [entry.hash for match in matches for entry in match.entries]


def fill_with_private(server):
    [match] = fill(server.services.store, [resigned(PLAYERS, private=True)])
    hide = "UPDATE match_secrets SET invitation_code = 'code' WHERE match_id = :id"
    run_sql(server.database_url, hide, id=match.id)
    return match


def pair(server):
    return [server.register("Ada"), server.register("Bo")]


def test_pages_have_the_listed_matches_events_once_in_the_order_of_commits(server):
    ada, bo = players = pair(server)
    one, private, other = Game(players), Game(players, private=True), Game(players)
    for _ in range(4):
        for game in (one, private, other):
            game.play_randomly(1)
    private.play("resign")  # its rated result is public, but it is not listed
    ada.must("cancelMatch", matchId=(cancelled := ada.must("createMatch")["id"]))
    arranged = ada.must("arrangeMatch", playerIds=[ada.id, bo.id])["id"]

    logged = [row for _, row in server.services.store.log.tail_rows(0, 1000)]
    expected = [(row.match_id, row.version) for row in logged if row.match_id != private.id]
    for first in (1000, 3):
        nodes, _ = all_pages(server, first=first)
        assert [(n["match"]["id"], n["event"]["version"]) for n in nodes] == expected
    assert {id for id, _ in expected} == {one.id, other.id, cancelled, arranged}
    assert all_pages(server, nodes[4]["cursor"])[0] == nodes[5:]
    endings, _ = all_pages(server, types=["MATCH_CANCELLED", "MATCH_FINISHED"], first=1)
    assert [node["match"]["id"] for node in endings] == [cancelled]
    assert all_pages(server, types=[])[0] == []


def test_an_empty_page_has_a_cursor_to_go_on_from_at_any_replica(server, serve):
    nodes, cursor = all_pages(server)
    none = server.anonymous().query(PAGE, first=0)["events"]["pageInfo"]["endCursor"]
    [match] = fill(server.services.store, [resigned(PLAYERS)])
    assert (nodes, none) == ([], cursor)
    assert hashes(all_pages(serve(server.database_url), cursor)[0]) == hashes_in(match)


def test_a_page_looks_through_only_so_much_of_the_log(sqlite_server, monkeypatch):
    monkeypatch.setattr("infra.matches.feed_reader.SPAN", 5)
    fill_with_private(sqlite_server)
    [listed] = fill(sqlite_server.services.store, [resigned(PLAYERS)])
    page = sqlite_server.anonymous().query(PAGE)["events"]
    assert page["nodes"] == [] and page["pageInfo"]["hasNextPage"]
    assert hashes(all_pages(sqlite_server)[0]) == hashes_in(listed)


def test_a_follower_gets_the_stored_events_and_then_those_of_any_replica(server, serve):
    stored = fill(server.services.store, [resigned(PLAYERS), resigned(PLAYERS)])
    other = serve(server.database_url)
    with server.anonymous().subscription(FOLLOW) as events:
        assert hashes(islice(events, len(hashes_in(*stored)))) == hashes_in(*stored)
        _, cursor = all_pages(server)
        players = pair(other)
        Game(players, private=True)
        game = Game(players).play_randomly(20)
        assert list(islice(events, game.version)) == all_pages(server, cursor)[0]


def test_live_only_leaves_out_the_past_unless_there_is_a_cursor(sqlite_server):
    anyone, store = sqlite_server.anonymous(), sqlite_server.services.store
    [old] = fill(store, [resigned(PLAYERS)])
    cursor = all_pages(sqlite_server)[0][0]["cursor"]
    with anyone.subscription(FOLLOW, live=True, after=cursor) as events:
        assert next(events)["event"]["version"] == 2
    with anyone.socket() as socket:
        socket.start("1", FOLLOW, live=True, types=["MATCH_FINISHED"])
        while True:
            fill(store, [resigned(PLAYERS)])
            try:
                node = socket.receive(1)["payload"]["data"]["events"]
                break
            except TimeoutError:
                pass  # it had not begun to listen
    assert node["event"]["__typename"] == "MatchFinished" and node["match"]["id"] != old.id


def test_followers_share_their_reads_and_one_who_reads_nothing_holds_nobody_up(sqlite_server):
    anyone, store = sqlite_server.anonymous(), sqlite_server.services.store
    [first] = fill(store, [resigned(PLAYERS)])
    with ExitStack() as stack:
        followers = [stack.enter_context(anyone.subscription(FOLLOW)) for _ in range(10)]
        for events in followers:
            assert hashes(islice(events, len(first.entries))) == hashes_in(first)
        before = sqlite_server.metric("ciub_feed_rows_total")
        [match] = fill(store, [resigned(PLAYERS)])
        for events in followers[1:]:
            assert hashes(islice(events, len(match.entries))) == hashes_in(match)
        assert sqlite_server.metric("ciub_feed_rows_total") - before == len(match.entries)


def test_the_feed_starts_at_the_horizon_and_refuses_what_lies_before(server):
    store, anyone = server.services.store, server.anonymous()
    fill(store, [resigned(PLAYERS)])
    old, _ = all_pages(server)
    archive_all(store)
    [new] = fill(store, [resigned(PLAYERS)])

    assert hashes(all_pages(server)[0]) == hashes_in(new)
    assert hashes(all_pages(server, old[-1]["cursor"])[0]) == hashes_in(new)
    answer = anyone.post(PAGE, after=old[-2]["cursor"])
    assert (problem(answer)["code"], problem(answer)["retryable"]) == ("CURSOR_TOO_OLD", False)
    assert "/records.ndjson" in answer["errors"][0]["message"]
    with Client(server.url) as client, pytest.raises(ClientError, match="CURSOR_TOO_OLD"):
        next(client.feed(old[0]["cursor"]))


def test_archived_private_matches_make_no_cursor_too_old(sqlite_server):
    store = sqlite_server.services.store
    fill(store, [resigned(PLAYERS)])
    private = fill_with_private(sqlite_server)
    last = all_pages(sqlite_server)[0][-1]["cursor"]
    page = sqlite_server.anonymous().query(PAGE, after=last, first=len(private.entries) - 2)
    archive_all(store)
    [new] = fill(store, [resigned(PLAYERS)])
    for cursor in (last, page["events"]["pageInfo"]["endCursor"]):
        assert hashes(all_pages(sqlite_server, cursor)[0]) == hashes_in(new)


def test_lost_commits_end_it_and_only_a_cursor_among_them_is_refused(sqlite_server, tmp_path):
    store, anyone = sqlite_server.services.store, sqlite_server.anonymous()
    fill(store, [resigned(PLAYERS)])
    _, kept = all_pages(sqlite_server)
    back_up(tmp_path / "ciub.db", tmp_path / "snapshot.db")
    game = Game(pair(sqlite_server))
    with anyone.socket() as socket:
        socket.start("1", FOLLOW, after=kept)
        lost = list(islice(socket.values(), game.version))[-1]["cursor"]
        back_up(tmp_path / "snapshot.db", tmp_path / "ciub.db")
        assert problem(socket.receive())["code"] == "LOG_REWOUND"

    assert problem(anyone.post(PAGE, after=lost))["code"] == "LOG_REWOUND"
    [new] = fill(store, [resigned(PLAYERS)])  # in the same positions
    with Client(sqlite_server.url) as client, pytest.raises(ClientError, match="LOG_REWOUND"):
        next(client.feed(lost))
    assert hashes(all_pages(sqlite_server, kept)[0]) == hashes_in(new)


def test_the_client_goes_on_from_its_cursor_after_a_restart(sqlite_url, serve):
    server = serve(sqlite_url)
    [first] = fill(server.services.store, [resigned(PLAYERS)])
    with Client(server.url) as client, closing(client.feed(fields="hash")) as feed:
        assert hashes(islice(feed, len(first.entries))) == hashes_in(first)
        server.close()
        server = serve(sqlite_url, port=int(server.url.rpartition(":")[2]))
        [second] = fill(server.services.store, [resigned(PLAYERS)])
        assert hashes(islice(feed, len(second.entries))) == hashes_in(second)


def test_a_damaged_match_is_left_out(sqlite_url, serve):
    server = serve(sqlite_url, work=False)
    damaged, sound = fill(server.services.store, [simulated()[0], resigned(PLAYERS)])
    truncate(sqlite_url, damaged.id, 9)
    assert hashes(all_pages(server)[0]) == hashes_in(sound)


@pytest.mark.parametrize("variables", [{"after": "nonsense"}, {"first": 1001}, {"first": -1}])
def test_bad_arguments_are_refused(sqlite_server, variables):
    assert problem(sqlite_server.anonymous().post(PAGE, **variables))["code"] == "INVALID_INPUT"
