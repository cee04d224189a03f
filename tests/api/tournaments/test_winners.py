"""Who wins when a player leaves, is removed or is banned. Both audits agree each time."""

import json

import pytest
from click.testing import CliRunner

from ciub import cli
from tests.support.accounts import appointed, done
from tests.support.api import Caller
from tests.support.receiver import Hook, loopback_allowed
from tests.support.tournaments import Contest, registered
from tests.support.waiting import eventually

pytestmark = pytest.mark.usefixtures("quick_sweeps")

FORTNIGHT = 14 * 86_400


def passes_both_audits(server):
    for source in (["--database", server.database_url], ["--server", server.url]):
        report = json.loads(CliRunner().invoke(cli.ciub, ["audit", "--json", *source]).stdout)
        assert (report["tournaments"], report["failures"]) == (1, [])
    return True


def test_a_round_robin_is_won_by_forfeit_from_a_player_who_left(sqlite_server):
    players = registered(sqlite_server, 4)
    cup = Contest(players[0], players, format="ROUND_ROBIN").start()
    (b, leaver), (a, c) = cup.round(1)[0].values()
    cup.players = {each.id: each for each in (a, b, c, leaver)}
    cup.must(leaver, "leaveTournament")
    for number in (1, 2, 3):
        cup.play_round(number)
    cup.once("FINISHED")
    assert (cup.column("score"), cup.column("rank")) == ([3, 2, 1, 0], [1, 2, 3, 4])
    rounds = cup.read("rounds { forfeitWinners { id } }")["rounds"]
    assert {p["id"] for each in rounds for p in each["forfeitWinners"]} == {a.id, c.id}
    assert passes_both_audits(sqlite_server)


def test_leaving_while_ahead_wins_nothing(sqlite_server):
    ada, _ = players = registered(sqlite_server, 2)
    cup = Contest(ada, players, rounds=3).start()
    cup.round(1)
    cup.must(ada, "leaveTournament")
    cup.play_round(1)
    cup.once("FINISHED")
    assert cup.column("score") == [1, 2]


def test_a_removed_leader_ranks_last_and_a_running_match_of_theirs_is_forfeited(server):
    organizer, leader, bob = registered(server, 3)
    cup = Contest(organizer, [leader, bob], rounds=3, turnSeconds=FORTNIGHT).start()
    cup.play_round(1), cup.play_round(2)
    [running] = cup.round(3)[0]
    cup.must(organizer, "removeFromTournament", playerId=leader.id)
    assert cup.once("FINISHED")["seed"] is None
    assert bob.match(running, "status") == {"status": "PLAYING"}
    bob.must("resign", matchId=running)
    eventually(lambda: cup.read()["seed"])
    assert (cup.column("score"), cup.column("rank")) == ([2, 1], [2, 1])
    assert passes_both_audits(server)


@pytest.mark.parametrize("mutation", ["removeFromTournament", "leaveTournament"])
def test_no_round_waits_for_a_table_whose_players_are_all_gone(sqlite_server, mutation):
    organizer, *players = registered(sqlite_server, 5)
    cup = Contest(organizer, players, rounds=2, turnSeconds=FORTNIGHT).start()
    (_, gone), (played, (winner, loser)) = cup.round(1)[0].items()
    for player in gone:
        if mutation == "leaveTournament":
            cup.must(player, mutation)
        else:
            cup.must(organizer, mutation, playerId=player.id)
    loser.must("resign", matchId=played)
    [table] = cup.round(2)[0].values()
    assert set(table) == {winner, loser}


def test_a_ban_costs_the_win_even_after_the_end_and_its_voids_cost_nobody_else(server):
    players, moderator = registered(server, 4), appointed(server)
    cup = Contest(players[0], players, format="ROUND_ROBIN")
    cup.play_out()
    done(moderator, "banPlayer", playerId=players[0].id, reason="", voidMatches=True)
    cup.organizer = players[1]
    assert cup.column("isDisqualified") == [True, False, False, False]
    assert cup.column("rank") == [4, 1, 2, 3]
    eventually(lambda: cup.column("score") == [0, 3, 2, 1])
    assert passes_both_audits(server)
    done(moderator, "unbanPlayer", playerId=players[0].id, reason="")
    assert cup.column("score") == [1.5, 2.5, 1.5, 0.5]


def test_a_cancelled_match_passes_both_audits(sqlite_server):
    players = registered(sqlite_server, 2)
    cup = Contest(players[0], players, rounds=2).start()
    done(appointed(sqlite_server), "abortMatch", matchId=next(iter(cup.round(1)[0])), reason="")
    cup.play_round(2)
    cup.once("FINISHED")
    assert passes_both_audits(sqlite_server)


def test_a_no_show_forfeits_and_is_told_also_after_a_reconnect(sqlite_url, serve, receiver):
    news = "subscription { myNotifications { kind match { id tournament { id } } } }"
    players = registered(serve(sqlite_url, limits=loopback_allowed()), 2)
    hooks = {each: Hook(each, receiver.url, ["WITHDRAWN"]) for each in players}
    cup = Contest(players[0], players, rounds=2, turnSeconds=5, manualRounds=True).start()
    [(id, table)] = cup.round(1)[0].items()
    absent = table[table[0].match(id, "board { activeSeat }")["board"]["activeSeat"]]
    told = {"kind": "WITHDRAWN", "match": {"id": id, "tournament": {"id": cup.id}}}
    with absent.subscription(news) as updates:
        assert next(each for each in updates if each["kind"] == "WITHDRAWN") == told
    with absent.subscription(news) as updates:
        assert next(updates) == told
    assert cup.read("standing { missedMatchId }", absent)["standing"] == {"missedMatchId": id}
    others = f'standing(playerId: "{absent.id}") {{ missedMatchId }}'
    assert cup.read(others, Caller(absent.url))["standing"] == {"missedMatchId": None}
    assert sorted(cup.column("opponentsScore")) == [0, 1]
    assert json.loads(hooks[absent].tried()["body"])["data"]["tournamentId"] == cup.id
    cup.must(absent, "joinTournament")
    assert cup.read("standing { missedMatchId }", absent)["standing"] == {"missedMatchId": None}
