from datetime import UTC, datetime

import pytest

from infra.cursors import encode_cursor
from tests.support.recount import pages
from tests.support.results import resigned
from tests.support.waiting import eventually

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def names(api, arguments):
    board = api.query(f"{{ leaderboard({arguments}) {{ nodes {{ player {{ name }} }} }} }}")
    return [entry["player"]["name"] for entry in board["leaderboard"]["nodes"]]


def test_players_tied_across_page_breaks_appear_once_with_one_rank(api, players, add):
    add(*(resigned(players[n : n + 2]) for n in range(0, 24, 2)))
    entries = pages(api, "leaderboard", "rank player { id }", first=5)
    assert [(entry["rank"], entry["player"]["id"]) for entry in entries] == [
        *((1, winner) for winner in players[::2]),
        *((13, loser) for loser in players[1::2]),
    ]


@on_sqlite
def test_the_page_around_a_player(api, players, add):
    add(resigned(players[:4]))
    assert names(api, f'first: 3, around: " {players[2].upper()}"') == ["p1", "p2", "p3"]
    assert names(api, f'first: 3, around: "{players[0]}"') == ["p0", "p1", "p2"]
    assert names(api, f'first: 1, around: "{players[3]}"') == ["p3"]
    assert names(api, f'around: "{players[4]}"') == names(api, 'around: "nobody"') == []


@on_sqlite
def test_months_and_weeks_end_at_midnight_utc(api, players, add):
    add(
        resigned(players[0:2], datetime(2024, 12, 29, 23, 59, 59, tzinfo=UTC)),  # a Sunday
        resigned(players[2:4], datetime(2024, 12, 30, tzinfo=UTC)),
        resigned(players[4:6], datetime(2025, 1, 1, tzinfo=UTC)),
    )
    winners = "by: WINS, first: 2, period:"
    assert names(api, f'{winners} WEEK, at: "2024-12-30T00:30:00+01:00"') == ["p0", "p1"]
    assert names(api, f'{winners} WEEK, at: "2025-01-05"') == ["p2", "p4"]
    assert names(api, f'{winners} MONTH, at: "2024-12-01"') == ["p0", "p2"]
    assert names(api, f'{winners} MONTH, at: "2025-01-31T23:59:59Z"') == ["p4", "p5"]
    assert names(api, "period: MONTH") == []


@on_sqlite
def test_an_unrated_match_counts_in_statistics_alone(api, players, add):
    add(resigned(players[:2], rated=False))
    assert names(api, "by: WINS") == []
    asked = '{ playerByName(name: " P0 ") { rank rating { value } statistics { wins } } }'
    found = api.query(asked)["playerByName"]
    assert found == {"rank": None, "rating": None, "statistics": {"wins": 1}}


@on_sqlite
def test_bad_arguments_are_named(api, players):
    by_rating = encode_cursor("all rating 1", [5, players[0]])
    for field, cause in {
        "leaderboard(first: 101)": "first must be from 0 to 100",
        "leaderboard(playerCount: 5)": "playerCount must be from 2 to 4, not 5",
        "leaderboard(minMatches: -1)": "minMatches must be 0 or more",
        'leaderboard(at: "2026-01-01")': "needs period: MONTH or WEEK",
        f'leaderboard(by: WINS, after: "{by_rating}")': "not a cursor of this list",
        f'leaderboard(around: "x", after: "{by_rating}")': "not both",
        f'leaderboard(after: "{encode_cursor("all rating 1", [2**40, "x"])}")': "not a cursor",
        'matches(after: "x")': "not a cursor of this list",
        f'results(after: "{encode_cursor("results", players[0])}")': "no result with that cursor",
        f'results(after: "{encode_cursor("results", "")}")': "no result with that cursor",
        "statistics(playerCount: 0)": "playerCount must be from 2 to 4, not 0",
    }.items():
        (error,) = api.post(f"{{ {field} {{ __typename }} }}")["errors"]
        assert cause in error["message"]
        assert error["extensions"]["code"] == "INVALID_INPUT"


def test_extreme_arguments_find_nothing(api, players, add):
    add(resigned(players[:2]))
    assert names(api, "minMatches: 2147483647") == []
    assert names(api, 'period: WEEK, at: "0001-01-01"') == []
    asked = """query($odd: ID!, $name: String!) {
        a: matches(playerId: $odd) { nodes { id } }
        b: matches(since: "9999-12-31T23:59:59Z") { nodes { id } }
        playerByName(name: $name) { id }
        resultCounted(matchId: $odd)
    }"""
    found = api.query(asked, odd="\0' OR 1=1", name="p\0")
    assert list(found.values()) == [{"nodes": []}, {"nodes": []}, None, False]


@on_sqlite
def test_subscribers_get_the_top_when_it_changes(server, api, players, add):
    top = "subscription { leaderboardUpdates(first: 1, by: WINS) { wins player { name } } }"
    feeds = server.services.views.feeds
    with api.subscription(top) as one, api.subscription(top) as other:
        assert next(one) == next(other) == []
        assert len(feeds) == 1
        add(resigned(players[:2]))
        assert next(one) == next(other) == [{"wins": 1, "player": {"name": "p0"}}]
        add(resigned(players[2:4]))  # tied, and below
        add(resigned(players[2:4]))
        assert next(one) == [{"wins": 2, "player": {"name": "p2"}}]
    eventually(lambda: len(feeds) == 0)
