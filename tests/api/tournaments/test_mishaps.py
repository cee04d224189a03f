"""No tournament hangs, whatever happens to its players and its matches."""

import pytest

from domain.match.ids import TournamentId
from infra.concurrency.heavy_lane import HeavyLane
from infra.tournaments.tournament import Asker
from tests.support import damage
from tests.support.accounts import appointed, done
from tests.support.tournaments import Contest, registered
from tests.support.waiting import eventually

pytestmark = pytest.mark.usefixtures("quick_sweeps")


def test_a_no_show_is_withdrawn_at_once_and_can_come_back(sqlite_server):
    players = registered(sqlite_server, 3)
    cup = Contest(players[0], players, tableSize=3, rounds=2, turnSeconds=5).start()
    [(id, table)] = cup.round(1)[0].items()
    absent = table[table[0].match(id, "board { activeSeat }")["board"]["activeSeat"]]
    eventually(lambda: cup.read("standing { status }", absent)["standing"]["status"] == "WITHDRAWN")
    cup.must(absent, "joinTournament")
    next(each for each in table if each is not absent).must("resign", matchId=id)
    [again] = cup.round(2)[0].values()
    assert absent in again


def test_a_ban_and_an_erasure_withdraw_a_player_and_end_only_what_has_not_started(server):
    organizer, ada, bob, cyd = players = registered(server, 4)
    cup = Contest(organizer, players, rounds=3, pauseSeconds=1, title="Secret name").start()
    waiting = Contest(organizer, [ada, bob])
    tables, _ = cup.round(1)
    done(appointed(server), "banPlayer", playerId=cyd.id, reason="")
    organizer.mutate("deleteAccount", "refusal { code }")
    cup.organizer = waiting.organizer = ada
    assert waiting.read()["cancelReason"] == "ORGANIZER"
    assert cup.read("title") == {"title": None}
    assert cup.column("status") == ["WITHDRAWN", "ENTERED", "ENTERED", "WITHDRAWN"]
    for id in [id for id, table in tables.items() if set(table) == {ada, bob}]:
        bob.must("resign", matchId=id)
    [(id, table)] = cup.round(2)[0].items()
    assert set(table) == {ada, bob}
    cup.must(bob, "leaveTournament")
    bob.must("resign", matchId=id)
    assert cup.once("FINISHED")["rounds"][2]["byes"] == [{"id": ada.id}]


def test_a_ban_that_a_crash_cut_short_is_followed_up(sqlite_server, sqlite_url):
    ada, bob = registered(sqlite_server, 2)
    entered, organised = Contest(ada, [bob]), Contest(bob)
    damage.run_sql(
        sqlite_url, "UPDATE accounts SET banned_at = created_at WHERE id = :id", id=bob.id
    )
    organised.once("CANCELLED")
    eventually(lambda: entered.read("playerCount") == {"playerCount": 0})


def test_a_cancelled_or_void_match_is_shared_even_after_the_end(server):
    players, moderator = registered(server, 2), appointed(server)
    cup = Contest(players[0], players, rounds=2).start()
    [cancelled] = cup.round(1)[0]
    done(moderator, "abortMatch", matchId=cancelled, reason="")
    [played] = cup.play_round(2)
    cup.once("FINISHED")
    assert cup.column("score") == [1.5, 0.5]
    done(moderator, "voidMatch", matchId=played, reason="")
    eventually(lambda: cup.column("score") == [1, 1])
    done(moderator, "restoreMatch", matchId=played, reason="")
    eventually(lambda: cup.column("score") == [1.5, 0.5])


def test_damaged_and_vanished_matches_are_shared_and_the_next_round_comes(database_url, serve):
    players = registered(before := serve(database_url), 4)
    cup = Contest(players[0], players, rounds=2).start()
    damaged, vanished = cup.round(1)[0]
    before.close()
    damage.truncate(database_url, damaged, 3)
    damage.delete_whole(database_url, vanished)
    after = serve(database_url)
    for player in players:
        player.url = after.url
    assert "errors" in players[0].post("query($id: ID!) { match(id: $id) { id } }", id=damaged)
    cup.play_round(2)
    ended = cup.once("FINISHED")
    assert ended["rounds"][0]["matches"]["nodes"] == [] and ended["seed"] is None
    assert sorted(cup.column("score")) == [0.5, 0.5, 1.5, 1.5]


def test_a_player_who_leaves_while_the_round_is_paired_is_not_seated(sqlite_server, monkeypatch):
    *stayers, leaver = players = registered(sqlite_server, 3)
    cup, in_worker = Contest(players[0], players), HeavyLane.in_worker

    def leave_and_return(tournament):
        if leaver.id in tournament.state.present:
            tournament.leave(leaver.id, Asker(leaver.id))
        else:
            tournament.join(leaver.id, "", None)

    async def interrupted(lane, work):
        await sqlite_server.services.tournaments.change(TournamentId(cup.id), leave_and_return)
        return await in_worker(lane, work)

    monkeypatch.setattr(HeavyLane, "in_worker", interrupted)
    tables, byes = cup.start().round(1)
    assert ([set(table) for table in tables.values()], byes) == ([set(stayers)], [])
