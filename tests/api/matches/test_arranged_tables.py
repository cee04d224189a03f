from api.limits.limits import Limits
from api.usecases import arranging
from tests.support.accounts import appointed, done
from tests.support.play import await_status, event_types
from tests.support.receiver import Hook, loopback_allowed
from tests.support.tournaments import registered

NEWS = "subscription { myNotifications { kind match { id } } }"


def arrange(organizer, *players, **input):
    return organizer.must("arrangeMatch", playerIds=[each.id for each in players], **input)["id"]


def refusal(caller, mutation, /, **input):
    refused = caller.mutate(mutation, "refusal { reason }", **input)["refusal"]
    return refused and refused["reason"]


def listed(caller, field):
    return [
        each["id"] for each in caller.query(f"{{ l: {field} {{ nodes {{ id }} }} }}")["l"]["nodes"]
    ]


def test_an_organiser_seats_others_and_nothing_is_theirs_until_they_accept(server):
    organizer, ada, bob, cyd = registered(server, 4)
    id = arrange(organizer, ada, bob, cyd, requestId="once")
    assert arrange(organizer, ada, bob, cyd, requestId="once") == id
    assert ada.match(id, "host { id } organizer { id } players { id } tournament { id }") == {
        "host": {"id": ada.id},
        "organizer": {"id": organizer.id},
        "players": [],
        "tournament": None,
    }
    assert listed(organizer, "myInvitations(sent: true)") == listed(ada, "myInvitations") == [id]
    for field in ("lobbies", "matches", "myActiveMatches", f'matches(playerId: "{ada.id}")'):
        assert listed(ada, field) == []
    assert refusal(organizer, "joinMatch", matchId=id) == "seats-are-reserved"

    for player in (cyd, ada, bob):
        match = player.must("joinMatch", matchId=id, entropy=player.id)
        assert listed(player, "myInvitations") == []
    ids = [ada.id, bob.id, cyd.id]
    assert match["status"] == "PLAYING" and [each["id"] for each in match["players"]] == ids
    assert ada.match(id, "fairness { entropy }")["fairness"]["entropy"] == ids
    assert listed(organizer, "matches") == listed(cyd, "myActiveMatches") == [id]
    cyd.must("resign", matchId=id)
    bob.must("resign", matchId=id)
    assert ada.match(id, "verification { valid }")["verification"]["valid"]


def test_a_challenge_reaches_a_player_who_was_away_one_who_listens_and_a_webhook(
    sqlite_url, serve, receiver
):
    server = serve(sqlite_url, limits=loopback_allowed())
    ada, bob = registered(server, 2)
    Hook(bob, f"{receiver.url}/bob", ["INVITED"])
    early = arrange(ada, bob, ada)
    assert event_types(ada, early) == ["MatchCreated", "TableArranged", "PlayerJoined"]
    with bob.subscription(NEWS) as news:
        assert next(news) == {"kind": "INVITED", "match": {"id": early}}
        ada.must("cancelMatch", matchId=early)
        assert next(news) == {"kind": "MATCH_ENDED", "match": {"id": early}}
        late = arrange(ada, ada, bob)
        assert next(news) == {"kind": "INVITED", "match": {"id": late}}
        bob.must("joinMatch", matchId=late)
        assert next(news) == {"kind": "MATCH_STARTED", "match": {"id": late}}
    told = [each.news["data"] for each in receiver.at("/bob", 2)]
    assert {(each["matchId"], each["invitedBy"]) for each in told} == {
        (early, ada.id),
        (late, ada.id),
    }


def test_a_decline_a_stated_time_and_a_closed_account_each_end_it(sqlite_server):
    organizer, ada, bob, cyd, dee, eve = registered(sqlite_server, 6)
    timed, declined = arrange(organizer, ada, bob, openSeconds=5), arrange(organizer, ada, bob)
    of_a_guest, of_a_sitter = arrange(organizer, ada, cyd), arrange(organizer, ada, dee)
    of_an_organizer = arrange(eve, ada, bob)
    dee.must("joinMatch", matchId=of_a_sitter)
    bob.must("declineMatch", matchId=declined)
    moderator = appointed(sqlite_server)
    done(moderator, "banPlayer", playerId=cyd.id, reason="")
    done(moderator, "banPlayer", playerId=dee.id, reason="")
    eve.mutate("deleteAccount", "refusal { code }")
    await_status(ada, timed, "CANCELLED")
    ended = timed, declined, of_a_guest, of_a_sitter, of_an_organizer
    reasons = [ada.match(id, "cancelReason")["cancelReason"] for id in ended]
    assert reasons == ["EXPIRED", "DECLINED", "OPERATOR", "OPERATOR", "HOST"]
    assert listed(ada, "myInvitations") == []
    for id in (cyd.id, eve.id, "nonsense"):
        assert refusal(ada, "arrangeMatch", playerIds=[ada.id, id]) == "cannot-be-invited"


def test_blocks_hold_and_the_organiser_learns_of_none_between_others(sqlite_server):
    organizer, ada, bob, cyd = registered(sqlite_server, 4)
    earlier = arrange(organizer, cyd, ada)
    done(cyd, "blockPlayer", playerId=organizer.id)
    assert listed(cyd, "myInvitations") == []
    assert refusal(cyd, "joinMatch", matchId=earlier) == "kept-apart"
    assert refusal(organizer, "arrangeMatch", playerIds=[ada.id, cyd.id]) == "cannot-be-invited"
    done(ada, "blockPlayer", playerId=bob.id)
    assert refusal(bob, "joinMatch", matchId=arrange(organizer, ada, bob)) == "no-seat-for-you"


def test_open_invitations_are_limited_in_all_and_for_each_player(sqlite_url, serve, monkeypatch):
    monkeypatch.setattr(arranging, "MAX_INVITATIONS_TO_ONE", 2)
    ada, bob, cyd = registered(serve(sqlite_url, limits=Limits(max_open_invitations=3)), 3)
    first, _ = arrange(ada, ada, bob, requestId="first"), arrange(ada, ada, bob)
    assert refusal(ada, "arrangeMatch", playerIds=[ada.id, bob.id]) == "too-many-invitations-to-one"
    arrange(ada, ada, cyd)
    assert refusal(ada, "arrangeMatch", playerIds=[ada.id, cyd.id]) == "too-many-invitations"
    assert arrange(ada, ada, bob, requestId="first") == first
    bob.must("declineMatch", matchId=first)
    arrange(ada, ada, cyd)
