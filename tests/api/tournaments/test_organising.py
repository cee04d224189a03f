import csv
from datetime import UTC, datetime, timedelta

import pytest

from api.tournaments.standings_csv import as_text
from infra.tournaments import tournament
from tests.support.accounts import done
from tests.support.tournaments import Contest, registered
from tests.support.waiting import eventually


def test_a_refusal_names_the_condition_that_is_not_met(sqlite_server):
    ada, bob, newcomer, bot = registered(sqlite_server, 4)
    done(bot, "updateAccount", isBot=True)
    cup = Contest(ada, [ada, bob], rounds=1)
    cup.play_out()
    rating = eventually(lambda: ada.query("{ me { rating { value } } }")["me"]["rating"])["value"]
    for terms, admitted, refused, reason in [
        ({"entrants": "PEOPLE"}, ada, bot, "tournament-for-people"),
        ({"entrants": "BOTS"}, bot, ada, "tournament-for-bots"),
        ({"minRatedMatches": 1}, bob, newcomer, "too-few-rated-matches"),
        ({"minRating": rating, "maxRating": rating}, ada, newcomer, "rating-too-low"),
        ({"maxRating": 0}, newcomer, ada, "rating-too-high"),
    ]:
        cup = Contest(bob, [admitted], **terms)
        assert cup.refusal(refused, "joinTournament") == reason
        assert cup.read(" ".join([*terms, "playerCount"])) == {**terms, "playerCount": 1}
    refusal = ada.mutate("createTournament", "refusal { reason }", minRating=2, maxRating=1)
    assert refusal == {"refusal": {"reason": "empty-range-of-ratings"}}


def test_the_organiser_edits_what_can_still_change_fairly(server, monkeypatch):
    monkeypatch.setattr(tournament, "MOST_EDITS", 5)
    organizer, ada, bob = registered(server, 3)
    cup = Contest(organizer, [ada, bob], title="Old", requestId="cup")
    fields = "title startsAt plannedRounds pauseSeconds"
    later = f"{datetime.now(UTC) + timedelta(days=1):%FT%T}.000001Z"
    edit = {"startsAt": later, "rounds": 3, "pauseSeconds": 3600, "requestId": "edit"}
    cup.must(organizer, "updateTournament", title=" New ", **edit)
    assert [*cup.read(fields).values()] == ["New", later, 3, 3600]
    cup.must(organizer, "updateTournament", startsAt=None, rounds=2)
    cup.must(organizer, "updateTournament", title="New", **edit)
    assert [*cup.read(fields).values()] == ["New", None, 2, 3600]
    assert Contest(organizer, title="Old", requestId="cup").id == cup.id
    for caller, input, reason in [
        (ada, {"title": "Mine"}, "organizer-only"),
        (organizer, {"rounds": 21}, "out-of-range"),
        (organizer, {"startsAt": "2020-01-01T00:00:00Z"}, "wrong-start"),
        (organizer, {"rounds": 4, "requestId": "edit"}, "request-id-of-other-command"),
    ]:
        assert cup.refusal(caller, "updateTournament", **input) == reason

    cup.start().play_round(1)
    for input in ({"rounds": 1}, {"startsAt": later}):
        assert cup.refusal(organizer, "updateTournament", **input) == "fixed-at-the-start"
    eventually(lambda: cup.read("nextRoundAt")["nextRoundAt"])
    cup.must(organizer, "updateTournament", pauseSeconds=0, title=None)
    cup.round(2)
    assert cup.read("title") == {"title": None}
    reasons = [cup.refusal(organizer, "updateTournament", title=str(n)) for n in range(3)]
    assert reasons == [None, None, "edited-too-often"]


def test_each_later_round_waits_for_the_organiser_while_there_is_one(sqlite_server):
    organizer, *players = registered(sqlite_server, 3)
    cup = Contest(organizer, players, rounds=3, manualRounds=True, pauseSeconds=600).start()
    cup.round(1)
    assert cup.refusal(organizer, "startRound") == "no-round-waits"
    cup.play_round(1)
    eventually(lambda: cup.read("awaitsOrganizer")["awaitsOrganizer"])
    assert cup.read("nextRoundAt") == {"nextRoundAt": None}
    assert cup.refusal(players[0], "startRound") == "organizer-only"
    cup.must(organizer, "updateTournament", pauseSeconds=0)
    cup.must(organizer, "startRound", requestId="second")
    cup.play_round(2)
    eventually(lambda: cup.read("awaitsOrganizer")["awaitsOrganizer"])
    cup.must(organizer, "startRound", requestId="second")
    assert cup.read("awaitsOrganizer") == {"awaitsOrganizer": True}
    done(organizer, "deleteAccount")
    cup.organizer = players[0]
    cup.play_round(3)
    cup.once("FINISHED")


def test_a_round_that_nobody_starts_expires(sqlite_server, monkeypatch):
    players = registered(sqlite_server, 2)
    cup = Contest(players[0], players, rounds=2, manualRounds=True).start()
    monkeypatch.setattr("infra.tournaments.state.LONGEST_WAIT", timedelta())
    cup.play_round(1)
    assert cup.once("CANCELLED")["cancelReason"] == "EXPIRED"


def test_the_standings_come_as_csv(sqlite_server):
    players = [sqlite_server.register(name) for name in ('Éabha, "the Red"', "=1+1")]
    cup = Contest(players[0], players)
    cup.play_out()
    text = cup.read("standingsCsv")["standingsCsv"].encode().decode("utf-8-sig")
    assert list(csv.reader(text.splitlines())) == [
        ["rank", "name", "score", "opponents_score", "points", "status", "player_id"],
        ["1", 'Éabha, "the Red"', "1", "0", "0", "ENTERED", players[0].id],
        ["2", "'=1+1", "0", "1", "0", "ENTERED", players[1].id],
    ]


@pytest.mark.parametrize(
    "name", ["=A1", "+1", "-x", "@SUM(A1)", "＝1", "007", "1e5", "3/4", "TRUE", "May 5", "'a"]
)
def test_a_name_that_a_spreadsheet_would_change_is_marked_as_text(name):
    assert as_text(name) == f"'{name}"
    assert as_text(f"Ada;{name}") == f"Ada;'{name}"


@pytest.mark.parametrize("name", ["Ada", "Marta", "Player 1", "李白", "a=b", "Trueman"])
def test_other_names_stay_as_they_are(name):
    assert as_text(name) == name
