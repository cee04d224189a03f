from datetime import UTC, datetime, timedelta

from api.limits.limits import Limits
from infra.tournaments import tournament
from tests.support.accounts import appointed, done
from tests.support.play import at_once
from tests.support.tournaments import PAYLOAD, Contest, registered


def listed(caller, arguments="first: 20"):
    found = caller.query(f"{{ tournaments({arguments}) {{ nodes {{ id }} }} }}")
    return [each["id"] for each in found["tournaments"]["nodes"]]


def test_terms_out_of_range_are_refused_by_name(sqlite_server):
    ada = sqlite_server.register("Ada")
    for terms, named in [
        ({"tableSize": 5}, "tableSize"),
        ({"rounds": 0}, "rounds"),
        ({"rounds": 21}, "rounds"),
        ({"maxPlayers": 513}, "maxPlayers"),
        ({"turnSeconds": 1}, "turnSeconds"),
        ({"pauseSeconds": -1}, "pauseSeconds"),
        ({"format": "ROUND_ROBIN", "tableSize": 3}, "round robin"),
        ({"format": "ROUND_ROBIN", "rounds": 3}, "round robin"),
        ({"startsAt": "2020-01-01T00:00:00Z"}, "startsAt"),
        ({"startsAt": "9999-01-01T00:00:00Z"}, "startsAt"),
        ({"title": "x" * 81}, "title"),
    ]:
        refusal = ada.mutate("createTournament", "refusal { code message }", **terms)["refusal"]
        assert refusal["code"] == "INVALID_INPUT" and named in refusal["message"]
    assert listed(ada) == []
    for id in ("nonsense", ada.id):
        answer = ada.mutate("joinTournament", PAYLOAD, tournamentId=id)
        assert (answer["refusal"]["code"], answer["tournament"]) == ("NOT_FOUND", None)


def test_who_can_join_leave_remove_start_and_cancel(sqlite_server, monkeypatch):
    monkeypatch.setattr(tournament, "MOST_JOININGS", 2)
    organizer, ada, bob, cyd, dee = registered(sqlite_server, 5)
    cup = Contest(organizer, [ada], maxPlayers=2)
    assert cup.refusal(organizer, "startTournament") == "too-few-entrants"
    assert cup.refusal(ada, "joinTournament") == "already-in-tournament"
    assert cup.refusal(bob, "leaveTournament") == "not-in-tournament"
    assert cup.refusal(bob, "joinTournament", entropy="é") == "bad-entropy"
    for mutation in ("startTournament", "cancelTournament"):
        assert cup.refusal(ada, mutation) == "organizer-only"
    assert cup.refusal(ada, "removeFromTournament", playerId=ada.id) == "organizer-only"
    for mutation in ["joinTournament", "leaveTournament"] * 2:
        cup.must(dee, mutation)
    assert cup.refusal(dee, "joinTournament") == "joined-too-often"
    cup.must(cyd, "joinTournament")
    assert cup.refusal(bob, "joinTournament") == "tournament-is-full"
    cup.must(organizer, "removeFromTournament", playerId=cyd.id)
    assert cup.refusal(cyd, "joinTournament") == "not-welcome-in-tournament"
    done(organizer, "blockPlayer", playerId=bob.id)
    assert cup.refusal(bob, "joinTournament") == "not-welcome-in-tournament"
    cup.must(organizer, "joinTournament")
    assert cup.read("playerCount standing { status }") == {
        "playerCount": 2,
        "standing": {"status": "ENTERED"},
    }

    cup.start()
    assert cup.refusal(dee, "joinTournament") == "tournament-under-way"
    cup.must(organizer, "cancelTournament")
    assert cup.refusal(ada, "leaveTournament") == "tournament-over"


def test_repeats_change_nothing_and_a_race_for_the_last_place_has_one_winner(database_url, serve):
    here, there = serve(database_url), serve(database_url, work=False)
    organizer, ada, *others = registered(here, 6)
    cup = Contest(organizer, maxPlayers=2, requestId="cup")
    assert Contest(organizer.at(there), maxPlayers=2, requestId="cup").id == cup.id
    reused = organizer.mutate("createTournament", PAYLOAD, requestId="cup")["refusal"]
    assert reused["code"] == "REQUEST_ID_REUSED"
    cup.must(ada, "joinTournament", requestId="in")
    cup.must(ada, "leaveTournament", requestId="out")
    cup.must(ada.at(there), "joinTournament", requestId="in")
    assert cup.read("playerCount") == {"playerCount": 0}
    assert cup.refusal(ada, "joinTournament", requestId="out") == "request-id-of-other-command"

    racers = [each.at(there) for each in others[:2]] + others[2:]
    reasons = at_once(lambda each=each: cup.refusal(each, "joinTournament") for each in racers)
    assert sorted(map(str, reasons)) == ["None"] * 2 + ["tournament-is-full"] * 2


def test_a_private_one_takes_its_code_and_is_listed_only_to_its_own(sqlite_server):
    organizer, ada, bob = registered(sqlite_server, 3)
    public, cup = Contest(organizer), Contest(organizer, private=True, title="  Club\tnight ")
    code = cup.read("invitationCode")["invitationCode"]
    assert cup.refusal(ada, "joinTournament") == "tournament-is-private"
    assert cup.refusal(ada, "joinTournament", invitationCode="0" * 16) == "tournament-is-private"
    link = f"https://example.com/#/tournaments/{cup.id}?invitation={code.upper()} "
    done(ada, "joinTournament", tournamentId=link, invitationCode=link)
    assert cup.read("invitationCode title", ada) == {"invitationCode": None, "title": "Club night"}
    assert listed(bob) == listed(bob, f'playerId: "{organizer.id}"') == [public.id]
    assert listed(bob, f'playerId: "{ada.id}"') == listed(bob, "status: PLAYING") == []
    assert listed(ada, f'playerId: "{ada.id}"') == [cup.id]
    assert listed(organizer, f'playerId: "{organizer.id}"') == [cup.id, public.id]
    assert ada.query(f'{{ node(id: "{cup.id}") {{ __typename }} }}')["node"] == {
        "__typename": "Tournament"
    }


def test_an_account_organises_and_enters_only_so_many(sqlite_url, serve):
    limits = Limits(max_organized_tournaments=2, max_joined_tournaments=1)
    organizer, ada = registered(serve(sqlite_url, limits=limits), 2)
    one, other = Contest(organizer, [ada]), Contest(organizer)
    refusal = organizer.mutate("createTournament", PAYLOAD)["refusal"]
    assert refusal["reason"] == "too-many-tournaments"
    assert other.refusal(ada, "joinTournament") == "in-too-many-tournaments"
    one.must(organizer, "cancelTournament")
    other.must(ada, "joinTournament")
    Contest(organizer)


def test_at_its_time_it_starts_or_is_cancelled(sqlite_server):
    organizer, *players = registered(sqlite_server, 3)
    soon = datetime.now(UTC) + timedelta(seconds=3)
    full = Contest(organizer, players, startsAt=soon.isoformat())
    empty = Contest(organizer, players[:1], startsAt=soon.isoformat())
    assert len(full.round(1)[0]) == 1
    assert datetime.fromisoformat(full.read("startedAt")["startedAt"]) >= soon
    assert empty.once("CANCELLED")["cancelReason"] == "TOO_FEW_PLAYERS"


def test_one_that_nobody_starts_expires(sqlite_server, monkeypatch):
    monkeypatch.setattr("infra.tournaments.state.LONGEST_WAIT", timedelta())
    assert Contest(sqlite_server.register("Ada")).once("CANCELLED")["cancelReason"] == "EXPIRED"


def test_a_moderator_clears_a_title_and_cancels(sqlite_server):
    cup, moderator = Contest(sqlite_server.register("Ada"), title="Rude"), appointed(sqlite_server)
    assert cup.refusal(cup.organizer, "abortTournament", reason="") == "moderators-only"
    cup.must(moderator, "clearTournamentTitle", reason="rude")
    cup.must(moderator, "abortTournament", reason="spam")
    assert cup.read("title cancelReason") == {"title": None, "cancelReason": "OPERATOR"}
    acts = moderator.query("{ moderationActs(first: 2) { nodes { kind tournamentId matchId } } }")
    assert acts["moderationActs"]["nodes"] == [
        {"kind": kind, "tournamentId": cup.id, "matchId": None}
        for kind in ("CANCEL_TOURNAMENT", "CLEAR_TOURNAMENT_TITLE")
    ]
