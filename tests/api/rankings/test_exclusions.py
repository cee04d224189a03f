"""Voids, bans, erasures and no-shows, each checked by a recount from public facts."""

import random
from datetime import UTC, datetime, timedelta

from api.usecases import upkeep
from domain.match import commands
from domain.match.versions import rulebook_of
from projections.ratings.ratings import Ratings
from tests.support.accounts import appointed, done
from tests.support.api import Game
from tests.support.play import await_counted, finished
from tests.support.recount import check_recount, pages
from tests.support.results import (
    add_accounts,
    counted,
    fill,
    lobby,
    player_ids,
    resigned,
    simulated,
)
from tests.support.servers import run_ciub
from tests.support.waiting import eventually

BOARD = "{ leaderboard { totalCount nodes { rank player { name } } } }"
RECORDS = "{ records { kind match { id } } }"


def board(api):
    found = api.query(BOARD)["leaderboard"]
    assert found["totalCount"] == len(found["nodes"])
    return [(each["rank"], each["player"]["name"]) for each in found["nodes"]]


def settled(server, **how):
    """Waits for the recount that is due, and then checks every figure."""
    services = server.services
    server.call(services.views.projector.up_to_date(Ratings))
    eventually(lambda: not server.call(services.views.corrections.outdated()))
    return check_recount(server, **how)


def history(server, count=12):
    players, rng = player_ids(5), random.Random(1)
    add_accounts(server.services.store, players)
    matches = [resigned(rng.sample(players, rng.randint(2, 4))) for _ in range(count)]
    counted(server, fill(server.services.store, matches)[-1])
    return players, matches


def timed_out(players, *, moves):
    """A match in which the first player on turn makes some moves, and then runs out of time."""
    match = lobby(players, datetime.now(UTC) - timedelta(hours=1))
    match.send(players[0], commands.Start(), match.match.updated_at)
    late = match.match.on_turn.player
    for _ in range(moves):
        move = rulebook_of(match.match).legal_moves(match.match.position)[0]
        match.send(late, commands.Play(str(move)), match.match.updated_at)
    match.send(None, commands.TimeOut(), match.match.deadline)
    if not match.match.has_ended:
        match.send(match.match.on_turn.player, commands.Play("resign"), match.match.updated_at)
    return match, late


def test_many_voids_cost_one_recount_and_a_restore_undoes_them(server, monkeypatch):
    monkeypatch.setattr(upkeep, "LULL_SECONDS", 2)  # on a busy machine
    moderator, (_, matches) = appointed(server), history(server)
    before = pages(moderator, "leaderboard", "rating matchesPlayed player { id }")
    record, recounts = (
        server.get(f"/matches/{matches[0].id}/record.json").text,
        server.metric("ciub_recounts_total"),
    )
    void = [match.id for match in matches[::3]]

    for id in void:
        assert moderator.mutate("voidMatch", "match { isVoid }", matchId=id, reason="")["match"][
            "isVoid"
        ]

    settled(server)
    assert server.metric("ciub_recounts_total") == recounts + 1
    assert [
        each["match"]["id"] for each in pages(server.anonymous(), "voids", "match { id }", first=3)
    ] == void[::-1]
    assert server.get(f"/matches/{void[0]}/record.json").text == record
    changes = moderator.match(void[0], "standings { ratingChange { at } }")["standings"]
    assert {each["ratingChange"] for each in changes} == {None}
    assert run_ciub("rebuild", "ratings", "--database", server.database_url).returncode == 0
    check_recount(server)

    for id in void:
        done(moderator, "restoreMatch", matchId=id, reason="")
    settled(server)
    assert pages(moderator, "leaderboard", "rating matchesPlayed player { id }") == before


def test_a_void_match_is_in_no_statistic_and_no_record(server):
    moderator, players = appointed(server), player_ids(8)
    add_accounts(server.services.store, players)
    counted(server, fill(server.services.store, simulated())[-1])
    [best, *_] = moderator.query(RECORDS)["records"]

    done(moderator, "voidMatch", matchId=best["match"]["id"], reason="")
    done(moderator, "banPlayer", playerId=players[0], reason="", voidMatches=True)

    assert best not in moderator.query(RECORDS)["records"]
    matches = settled(server, thorough=True)
    found = moderator.query(
        "query($id: ID!) { statistics { matches } player(id: $id) { statistics { wins } } }",
        id=players[0],
    )
    assert 0 < found["statistics"]["matches"] == sum(not each.is_void for each in matches) < 23
    assert found["player"]["statistics"] == {"wins": 0}


def test_a_ban_with_voids_undoes_a_farm_of_wins_and_the_matches_that_go_on(server):
    moderator = appointed(server)
    eve, puppet, ada, bob = map(server.register, ("Eve", "Puppet", "Ada", "Bob"))
    honest, farmed = finished([ada, bob]), [finished([eve, puppet]) for _ in range(3)]
    unrated, duel, trio = (
        finished([eve, puppet], rated=False),
        Game([eve, ada]),
        Game([eve, ada, bob], maxPlayers=3),
    )
    await_counted(ada, unrated)
    assert board(ada)[0] == (1, "Eve")

    done(moderator, "banPlayer", playerId=eve.id, reason="farming", voidMatches=True)
    assert trio.id not in str(pages(ada, "voids", "matchId"))
    trio.play("resign", ada)

    settled(server)
    assert {each["matchId"] for each in pages(ada, "voids", "matchId")} == {
        *farmed,
        duel.id,
        trio.id,
    }
    assert board(ada) == [(1, "Ada"), (2, "Bob")]
    assert ada.query("{ me { ratingHistory { nodes { matchId } } } }")["me"]["ratingHistory"][
        "nodes"
    ] == [{"matchId": honest}]


def test_banned_and_erased_players_leave_every_board_at_once(server):
    moderator, players = appointed(server), [server.register(name) for name in ("Ada", "Bob", "Cy")]
    ada, bob, cy = players
    game = Game(players)
    game.play("resign", cy), game.play("resign", bob)
    await_counted(cy, game.id)
    with cy.subscription(
        "subscription { leaderboardUpdates(period: WEEK, playerCount: 3) { rank } }"
    ) as tops:
        assert len(next(tops)) == 3
        done(moderator, "banPlayer", playerId=ada.id, reason="")
        assert board(cy) == [(1, "Bob"), (2, "Cy")]
        assert next(tops) == [{"rank": 1}, {"rank": 2}]
    done(bob, "deleteAccount")
    assert board(cy) == [(1, "Cy")]
    unlisted = pages(cy, "unlistedPlayers", "id rank isBanned isDeleted", first=1)
    assert {tuple(each.values()) for each in unlisted} == {
        (ada.id, None, True, False),
        (bob.id, None, False, True),
    }

    done(moderator, "unbanPlayer", playerId=ada.id, reason="")
    assert board(cy) == [(1, "Ada"), (2, "Cy")]
    done(cy, "updateAccount", isBot=True)
    assert cy.query("{ me { rank a: rank(includeBots: false) } }") == {"me": {"rank": 2, "a": None}}
    check_recount(server, thorough=True)


def test_a_no_show_is_left_out_and_the_others_are_rated_among_themselves(server):
    store, api, players = server.services.store, server.anonymous(), player_ids(3)
    add_accounts(store, players)
    played = [
        timed_out(players[:2], moves=0),
        timed_out(players, moves=0),
        timed_out(players[:2], moves=1),
    ]
    counted(server, fill(store, [match for match, _ in played])[-1])

    def rated(match):
        standings = api.match(
            match.id, "standings { player { id } departure ratingChange { at } }"
        )["standings"]
        assert "TIMED_OUT" in [each["departure"] for each in standings]
        return {each["player"]["id"] for each in standings if each["ratingChange"]}

    assert [rated(match) for match, _ in played] == [
        set(),
        set(players) - {played[1][1]},
        set(players[:2]),
    ]
    check_recount(server)
