from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

from tests.support.api import Game
from tests.support.play import await_counted
from tests.support.results import resigned

CHANGE = "matchId before { value mean deviation } after { value mean deviation }"


def test_the_last_moves_answer_has_the_rating_change(database_url, serve):
    server = serve(database_url, work=False)  # so no background work can have got there first
    ada, bea = server.register("Ada"), server.register("Bea")
    game = Game([ada, bea])
    asked = "match { standings { ratingChange { before { value } after { value } } } }"
    standings = bea.mutate("resign", asked, matchId=game.id)["match"]["standings"]
    assert [each["ratingChange"] for each in standings] == [
        {"before": {"value": 0}, "after": {"value": 3.44}},
        {"before": {"value": 0}, "after": {"value": -1.83}},
    ]


def test_one_player_finishes_matches_at_once_on_two_replicas(database_url, serve):
    servers = [serve(database_url), serve(database_url)]
    ada = servers[0].register("Ada")
    games = [Game([ada, servers[n % 2].register(f"Guest {n}")]) for n in range(4)]
    with ThreadPoolExecutor(4) as guests:
        list(guests.map(lambda game: game.play("resign", game.players[1]), games))
    for game in games:
        await_counted(ada, game.id)

    me = ada.query(f"{{ me {{ ratingHistory {{ nodes {{ {CHANGE} }} }} }} }}")["me"]
    history = me["ratingHistory"]["nodes"]
    assert sorted(change["matchId"] for change in history) == sorted(game.id for game in games)
    assert all(later["before"] == earlier["after"] for later, earlier in pairwise(history))


def test_a_rating_history_pages_steadily_while_it_grows(api, players, add):
    asked = """query($after: String) { playerByName(name: "p0") {
        ratingHistory(first: 2, after: $after) { nodes { matchId } pageInfo { endCursor } }
    } }"""
    ids = add(*(resigned(players[:2]) for _ in range(5)))
    seen, after = [], None
    while (page := api.query(asked, after=after)["playerByName"]["ratingHistory"])["nodes"]:
        seen += [change["matchId"] for change in page["nodes"]]
        after = page["pageInfo"]["endCursor"]
        add(resigned(players[:2]))
    assert seen == ids[::-1]


def test_a_match_in_play_has_figures_of_its_own_and_counts_nowhere_else(sqlite_server):
    game = Game([sqlite_server.register("Ada"), sqlite_server.register("Bea")])
    game.play("roll")
    found = game.mover.query(f"""{{
        resultCounted(matchId: "{game.id}")
        match(id: "{game.id}") {{ statistics {{ turns seats {{ turnOrder rolls }} }} }}
        me {{ statistics {{ matchesPlayed rolls winRate bestScore turnsPerClaim }} }}
        statistics {{ matches averageTurns turnOrders {{ wins }} }}
    }}""")
    assert found["resultCounted"] is False
    seats = found["match"]["statistics"]["seats"]
    assert {seat["turnOrder"]: seat["rolls"] for seat in seats} == {1: 1, 2: 0}
    assert list(found["me"]["statistics"].values()) == [0, 0, None, None, None]
    assert found["statistics"] == {"matches": 0, "averageTurns": None, "turnOrders": []}
