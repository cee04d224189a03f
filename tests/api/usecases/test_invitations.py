"""A rematch and a challenge have the same news and the same rules."""

import pytest

from api.limits.limits import Limits
from tests.support.accounts import done
from tests.support.play import finished, first, refusal_code
from tests.support.receiver import Hook, loopback_allowed

NEWS = "subscription { myNotifications { kind match { id } } }"
ENDING = "status cancelReason declinedBy { id }"


@pytest.fixture
def table(sqlite_url, serve):
    server = serve(sqlite_url, limits=loopback_allowed())
    return [server.register(name) for name in ("Ada", "Bo", "Cy")]


@pytest.fixture(params=["rematch", "challenge"])
def inviting(request):
    """Gives the arguments of the mutation with which the first of the players invites the rest."""
    if request.param == "rematch":
        return lambda players: ("rematch", {"matchId": finished(players)})
    return lambda players: ("arrangeMatch", {"playerIds": [each.id for each in players]})


@pytest.fixture
def offer(table, inviting):
    mutation, input = inviting(table)
    return table[0].must(mutation, **input)["id"]


def listed(player, sent=False):
    document = "query($sent: Boolean!) { myInvitations(sent: $sent) { nodes { id } } }"
    return [each["id"] for each in player.query(document, sent=sent)["myInvitations"]["nodes"]]


@pytest.mark.parametrize(
    ("who", "mutation", "reason"),
    [(0, "cancelMatch", "HOST"), (0, "declineMatch", "HOST"), (1, "declineMatch", "DECLINED")],
)
def test_everyone_hears_that_it_is_off_and_who_declined(
    table, offer, receiver, who, mutation, reason
):
    ada, bo, cy = table
    assert (listed(ada, sent=True), listed(bo), listed(ada)) == ([offer], [offer], [])
    Hook(cy, receiver.url, ["MATCH_ENDED"])
    with cy.subscription(NEWS) as news:
        assert next(news)["kind"] in ("INVITED", "REMATCH_OFFERED")
        table[who].must(mutation, matchId=offer)
        assert first(news, lambda each: each["kind"] == "MATCH_ENDED")["match"]["id"] == offer

    decliner = bo.id if reason == "DECLINED" else None
    data = receiver.at("/", 1)[0].news["data"]
    assert (data["matchId"], data["cancelReason"], data["declinedBy"]) == (offer, reason, decliner)
    assert cy.match(offer, ENDING)["declinedBy"] == (decliner and {"id": decliner})
    assert listed(cy) == []


def test_a_guest_who_accepts_and_then_leaves_has_declined(table, offer):
    ada, bo, _ = table
    bo.must("joinMatch", matchId=offer)
    assert listed(bo) == []
    bo.must("leaveMatch", matchId=offer)
    assert ada.match(offer, "declinedBy { id } verification { valid }") == {
        "declinedBy": {"id": bo.id},
        "verification": {"valid": True},
    }


@pytest.mark.parametrize(("who", "reason"), [(0, "HOST"), (1, "DECLINED")])
def test_a_deleted_account_ends_it_in_its_own_name(table, offer, who, reason):
    done(table[who], "deleteAccount")
    ending = table[2].match(offer, ENDING)
    assert (ending["status"], ending["cancelReason"]) == ("CANCELLED", reason)


def test_a_deleted_player_cannot_be_invited(table, inviting):
    mutation, input = inviting(table)
    done(table[1], "deleteAccount")
    refusal = table[0].mutate(mutation, "refusal { reason }", **input)["refusal"]
    assert refusal == {"reason": "cannot-be-invited"}


def test_open_invitations_are_limited(sqlite_url, serve, inviting):
    server = serve(sqlite_url, limits=Limits(max_open_invitations=1))
    players = [server.register("Ada"), server.register("Bo")]
    asked = [inviting(players) for _ in range(2)]
    codes = [refusal_code(players[0], mutation, **input) for mutation, input in asked]
    assert codes == [None, "RATE_LIMITED"]


def test_a_rematch_that_starts_without_a_guest_waits_for_them_no_more(table):
    ada, bo, cy = table
    offer = ada.must("rematch", matchId=finished(table))["id"]
    bo.must("joinMatch", matchId=offer)
    ada.must("startMatch", matchId=offer)
    assert listed(cy) == listed(ada, sent=True) == []
