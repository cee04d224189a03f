"""What a farm gets on the boards, and what the moderators are told of it."""

import random

import pytest

from projections.ratings.farming import closed_circle, traded_wins, walkovers
from tests.support.accounts import appointed, done
from tests.support.ratings import ranked_by_chance, result_of, strengths
from tests.support.results import resigned
from tests.support.servers import run_ciub
from tests.support.waiting import eventually

REPORTS = """{ reports { nodes {
    id isAutomatic reason reporter { name } player { id } matches { id } match { id } chat { id }
} } }"""


def reports(moderator):
    return moderator.query(REPORTS)["reports"]["nodes"]


def test_twenty_new_accounts_that_resign_give_one_wins_rating_and_a_report(server, players, add):
    moderator, (farmer, *puppets) = appointed(server), players[:21]

    farmed = add(*(resigned([farmer, puppet]) for puppet in puppets))

    found = moderator.query(
        "query($id: ID!) { player(id: $id) { rating { value isProvisional } } }", id=farmer
    )
    assert found["player"]["rating"] == {"value": 3.5, "isProvisional": True}
    eventually(lambda: [len(each["matches"]) for each in reports(moderator)] == [20])
    [report] = reports(moderator)
    assert (report["isAutomatic"], report["player"], report["chat"]) == (True, {"id": farmer}, [])
    assert [match["id"] for match in report["matches"]] == farmed[::-1]
    assert report["reason"].startswith("Won 20 of their last 20 rated matches")
    listed = run_ciub("reports", "--database", server.database_url).stdout
    assert "by     the server" in listed and f"match  {farmed[0]}" in listed


def test_what_a_closed_report_showed_is_not_reported_again(server, players, add):
    moderator, (one, other, third, fourth) = appointed(server), players[:4]
    add(*(resigned([one, other]) for _ in range(8)))
    [report] = eventually(lambda: reports(moderator))
    done(moderator, "closeReport", reportId=report["id"], reason="friends")

    add(resigned([one, other]), *(resigned([third, fourth]) for _ in range(8)))

    assert [each["player"]["id"] for each in eventually(lambda: reports(moderator))] == [third]


def suspicion(player, results):
    def last(of, count):
        return [each for each in reversed(results) if of in each.players][:count]

    recent = last(player, 30)
    theirs = [
        e for p in {p for each in recent for p in each.players} - {player} for e in last(p, 5)
    ]
    return (
        walkovers(player, recent)
        or traded_wins(player, recent)
        or closed_circle(player, recent, theirs)
    )


def test_wins_that_are_traded_or_come_from_a_ring_stand_out_although_played_to_the_end():
    traded = [result_of(["a", "b"][::way]) for way in [1, -1] * 8]
    assert suspicion("b", traded).reason.startswith("Took turns at winning")
    assert suspicion("a", traded[:-1]) is None
    ring = [f"puppet {n}" for n in range(15)]
    for victims in (ring[1:] + ring[:1], ["victim"] * 15):
        proofs = [result_of(pair) for pair in zip(ring, victims, strict=True)]
        found = suspicion("a", proofs + [result_of(["a", puppet]) for puppet in ring])
        assert found.reason.startswith("Won 15 of 15") and len(found.match_ids) == 15


@pytest.mark.parametrize("count", [2, 4, 60])
def test_honest_players_do_not_stand_out(count):
    rng, results = random.Random(0), []
    strength = strengths(rng, count)
    for _ in range(400):
        table = rng.sample(list(strength), rng.randint(2, min(count, 4)))
        results.append(result_of(ranked_by_chance(rng, table, strength)))
        assert suspicion(results[-1].players[0], results) is None
