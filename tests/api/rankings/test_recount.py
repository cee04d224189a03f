from collections import Counter

from tests.support.recount import check_recount
from tests.support.results import add_accounts, fill, player_ids, resigned, simulated


def test_every_figure_equals_a_naive_recount(server):
    store, players = server.services.store, player_ids(8)
    add_accounts(store, players)
    fill(store, [*simulated(), *(resigned(players[:2]) for _ in range(18))])

    matches = check_recount(server, thorough=True)

    seen = Counter(event["type"] for match in matches for event in match.events)
    assert {"player-timed-out", "card-removed", "die-traded", "opus-magnum-won"} <= set(seen)
    assert {match.start["rated"] for match in matches} == {True, False}
    assert any(len({s["rank"] for s in m.standings.values()}) < len(m.players) for m in matches)
