import hashlib
import hmac
from datetime import datetime

from tests.support.play import first
from tests.support.tournaments import Contest, registered
from tests.support.waiting import eventually

UPDATES = """subscription($id: ID!) {
    tournamentUpdates(tournamentId: $id) { status playerCount rounds { number } }
}"""


def test_a_swiss_is_followed_from_another_replica_and_its_seeds_can_be_checked(database_url, serve):
    here, there = serve(database_url), serve(database_url, work=False)
    organizer, *players = registered(here, 6)
    cup = Contest(organizer, players, rounds=2, turnSeconds=90)
    with organizer.at(there).subscription(UPDATES, id=cup.id) as updates:
        assert next(updates) == {"status": "OPEN", "playerCount": 5, "rounds": []}
        cup.start()
        first(updates, lambda each: each["rounds"])
        assert cup.read("seed") == {"seed": None}
        tables = cup.play_round(1) | cup.play_round(2)
        assert list(updates)[-1]["status"] == "FINISHED"

    ended = cup.read()
    assert len({frozenset(table) for table in tables.values()}) == 4
    assert len({round["byes"][0]["id"] for round in ended["rounds"]}) == 2
    assert sum(cup.column("score")) == 6 and cup.column("score")[0] == 2
    seed = bytes.fromhex(ended["seed"])
    assert hashlib.sha256(seed).hexdigest() == ended["commitment"]
    for id, table in tables.items():
        match = organizer.match(
            id,
            "turnSeconds tournament { id } organizer { id } verification { valid } "
            "fairness { seed entropy }",
        )
        assert match == {
            "turnSeconds": 90,
            "tournament": {"id": cup.id},
            "organizer": {"id": organizer.id},
            "verification": {"valid": True},
            "fairness": {
                "seed": hmac.digest(seed, f"match:{id}".encode(), "sha256").hex(),
                "entropy": [player.id for player in table],
            },
        }


def test_a_round_robin_of_three(sqlite_server):
    players = registered(sqlite_server, 3)
    cup = Contest(players[0], players, format="ROUND_ROBIN")
    assert [len(round["byes"]) for round in cup.play_out()["rounds"]] == [1, 1, 1]
    assert (cup.column("score"), cup.column("rank")) == ([2, 1, 0], [1, 2, 3])


def test_ten_at_tables_of_four_and_the_pages_of_its_lists(sqlite_server):
    players = registered(sqlite_server, 10)
    cup = Contest(players[0], players, tableSize=4, rounds=1)
    [round] = cup.play_out()["rounds"]
    assert [len(match["players"]) for match in round["matches"]["nodes"]] == [4, 3, 3]
    assert sorted(cup.column("score")) == [0, 0, 0, 1 / 3, 0.5, 0.5, 2 / 3, 1, 1, 1]

    page = "totalCount nodes { __typename } pageInfo { hasNextPage endCursor }"
    for around, inside, total in (
        ("standings(first: 2 {}) {{ {} }}", lambda found: found["standings"], 10),
        (
            "round(number: 1) {{ matches(first: 2 {}) {{ {} }} }}",
            lambda found: found["round"]["matches"],
            3,
        ),
    ):
        seen, after = 0, ""
        while True:
            found = inside(cup.read(around.format(after, page)))
            seen, after = seen + len(found["nodes"]), f'after: "{found["pageInfo"]["endCursor"]}"'
            if not found["pageInfo"]["hasNextPage"]:
                break
        assert seen == found["totalCount"] == total


def test_in_a_pause_players_leave_come_back_and_are_removed(sqlite_server):
    ada, bob, cyd, dee = players = registered(sqlite_server, 4)
    cup = Contest(ada, players, rounds=2, pauseSeconds=3).start()
    tables = cup.play_round(1)
    due = eventually(lambda: cup.read("nextRoundAt")["nextRoundAt"])
    cup.must(bob, "leaveTournament")
    cup.must(cyd, "leaveTournament")
    cup.must(bob, "joinTournament")
    cup.must(ada, "removeFromTournament", playerId=dee.id)
    [(id, table)] = cup.round(2)[0].items()
    assert set(table) == {ada, bob}
    assert cup.column("status") == ["ENTERED", "ENTERED", "WITHDRAWN", "REMOVED"]

    def time(match_id, field):
        return datetime.fromisoformat(ada.match(match_id, field)[field])

    assert time(id, "startedAt") >= datetime.fromisoformat(due)
    assert (time(id, "startedAt") - max(time(each, "endedAt") for each in tables)).seconds >= 3


def test_after_a_cancelling_its_matches_go_on_and_keep_its_seed_secret(sqlite_server):
    players = registered(sqlite_server, 2)
    cup = Contest(players[0], players, rounds=3).start()
    cup.round(1)
    cup.must(players[0], "cancelTournament")
    assert cup.once("CANCELLED")["seed"] is None
    cup.play_round(1)
    eventually(lambda: cup.read()["seed"])
    assert (cup.column("score"), len(cup.read()["rounds"])) == ([1, 0], 1)
