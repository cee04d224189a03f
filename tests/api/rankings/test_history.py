from datetime import UTC, datetime, timedelta
from itertools import islice

from domain.game.rules import GameLength, RuleSet
from domain.match import commands
from tests.support.api import Game
from tests.support.recount import pages
from tests.support.results import lobby, resigned
from tests.support.waiting import eventually

PAGE = """query($after: String, $status: MatchStatus) {
    matches(first: 2, after: $after, status: $status) {
        nodes { id } pageInfo { hasNextPage endCursor }
    }
}"""


def listed(api, **filters):
    return [match["id"] for match in pages(api, "matches", "id", first=2, **filters)]


def test_filters(api, players, add):
    now = datetime.now(UTC)
    times = [now - timedelta(seconds=9 - n) for n in range(9)]
    left = lobby(players[:3], times[3])
    left.send(players[2], commands.Leave(), times[3])
    cancelled, hidden = lobby(players[3:5], times[4]), lobby(players[:1], times[5], private=True)
    for match in (cancelled, hidden):
        match.send(match.match.host, commands.Cancel(), now)
    playing = lobby(players[2:4], times[6])
    playing.send(players[2], commands.Start(), now)
    plain, designer, private, left, cancelled, _, playing, _ = add(
        resigned(players[:2], times[0]),
        resigned(players[1:3], times[1], rules=RuleSet.DESIGNER, rated=False),
        resigned(players[:2], times[2], private=True, length=GameLength.SHORT),
        *(left, cancelled, hidden, playing),
        lobby(players[:1], times[7], private=True),
    )
    assert listed(api) == [playing, cancelled, left, private, designer, plain]
    assert listed(api, playerId=players[2]) == [playing, designer]
    assert listed(api, playerId=players[0], status="FINISHED") == [private, plain]
    for status, match in {"OPEN": left, "PLAYING": playing, "CANCELLED": cancelled}.items():
        assert listed(api, status=status) == [match]
    assert listed(api, rules="DESIGNER") == listed(api, rated=False) == [designer]
    assert listed(api, length="SHORT") == [private]
    assert listed(api, since=times[1].isoformat(), until=times[3].isoformat()) == [
        private,
        designer,
    ]


def test_matches_that_finish_during_paging_repeat_and_hide_none(server, api, players, add):
    pair = [server.register("Ada"), server.register("Bea")]
    games = [Game(pair) for _ in range(3)]
    same_moment = datetime.now(UTC) - timedelta(days=1)
    earlier = add(*(resigned(players[:2], same_moment) for _ in range(5)))
    seen, after, running = [], None, list(games)
    while True:
        page = api.query(PAGE, after=after)["matches"]
        seen += [match["id"] for match in page["nodes"]]
        if not page["pageInfo"]["hasNextPage"]:
            break
        after = page["pageInfo"]["endCursor"]
        running.pop(0).play("resign")
        add(resigned(players[:2]))
    assert seen == [game.id for game in games[::-1]] + sorted(earlier, reverse=True)


def test_the_feed_of_results_resumes_and_goes_on_live(server, api, players, add):
    feed = """subscription($after: String, $live: Boolean! = false) {
        results(after: $after, liveOnly: $live) { cursor match { id } }
    }"""
    yesterday = datetime.now(UTC) - timedelta(days=1)
    ids = add(resigned(players[:2]), resigned(players[:2], yesterday), resigned(players[:2]))
    stored = pages(api, "results", "cursor match { id }", first=2)
    assert [result["match"]["id"] for result in stored] == ids

    with api.subscription(feed, after=stored[0]["cursor"]) as results:
        assert list(islice(results, 2)) == stored[1:]
        later = add(resigned(players[:2]), resigned(players[:2]))
        assert [result["match"]["id"] for result in islice(results, 2)] == later

    eventually(lambda: not len(server.services.views.feeds))
    with api.subscription(feed, live=True) as results:
        eventually(lambda: len(server.services.views.feeds))
        (newest,) = add(resigned(players[:2]))
        assert next(results)["match"]["id"] == newest
