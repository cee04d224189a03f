from tests.support.recount import check_recount
from tests.support.results import resigned, simulated


def test_every_figure_equals_a_naive_recount(server, players, add):
    add(*simulated(), *(resigned(players[:2]) for _ in range(18)))

    matches = check_recount(server, thorough=True)

    seen = {event["type"] for match in matches for event in match.events}
    assert {"player-timed-out", "card-removed", "die-traded", "opus-magnum-won"} <= seen
    assert {match.start["rated"] for match in matches} == {True, False}
    ranks = [[each["rank"] for each in match.standings.values()] for match in matches]
    assert any(len(set(each)) < len(each) for each in ranks)
