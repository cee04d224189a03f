"""Web Push, against a stand-in for the push service."""

import pytest
from sqlalchemy import select

from api.limits.limits import Limits
from infra.database.tables import webhooks
from infra.webhooks.push_subscriptions import MOST_FOR_AN_ACCOUNT
from tests.support.accounts import done, log_in, new_token
from tests.support.api import Game
from tests.support.push import Device, encoded
from tests.support.receiver import loopback_allowed
from tests.support.waiting import eventually


@pytest.fixture
def server(database_url, serve):
    return serve(database_url, limits=loopback_allowed())


@pytest.fixture
def players(server):
    return [server.register(name) for name in ("Ada", "Brendan")]


def endpoints(server):
    with server.services.store.database.reading() as connection:
        return set(connection.scalars(select(webhooks.c.url)))


def challenge(challenger, guest, **options):
    return challenger.must("arrangeMatch", playerIds=[challenger.id, guest.id], **options)["id"]


def test_a_turn_is_pushed_encrypted_and_signed_with_a_key_that_replicas_share(
    server, serve, players, receiver
):
    ada, brendan = players
    game = Game(players, turnSeconds=14 * 86_400).until_turn_of(brendan)
    device = Device(receiver).subscribe(ada).subscribe(ada)
    game.end_turn()

    tag = game.id.replace("-", "")
    assert device.alerts(1) == [
        {
            "title": "Your turn",
            "body": "You play Brendan.",
            "path": f"matches/{game.id}",
            "tag": tag,
        }
    ]
    [request] = device.requests()
    assert (request.headers["content-encoding"], request.headers["topic"]) == ("aes128gcm", tag)
    assert int(request.headers["ttl"]) == pytest.approx(14 * 86_400, abs=100)
    other = serve(server.database_url).anonymous()
    assert other.query("{ pushKey }") == {"pushKey": device.signer_of(request)}
    assert ada.query("{ myWebhooks { totalCount } }")["myWebhooks"]["totalCount"] == 0


def test_invitations_and_tournament_rounds_are_pushed(players, receiver):
    ada, brendan = players
    devices = [Device(receiver).subscribe(each) for each in players]
    challenge(brendan, ada)
    assert devices[0].alerts(1)[0]["body"] == "Brendan invites you to a match."

    id = ada.mutate("createTournament", "tournament { id }", format="SWISS")["tournament"]["id"]
    for each in players:
        done(each, "joinTournament", tournamentId=id)
    done(ada, "startTournament", tournamentId=id)
    titles = {devices[0].alerts(2)[1]["title"], devices[1].alerts(1)[0]["title"]}
    assert titles == {"Round 1 has begun", "Your turn in round 1"}


def test_nothing_is_pushed_to_one_who_looks_at_that_match(server, players, receiver):
    ada, brendan = players
    watched, other = (Game(players).until_turn_of(brendan) for _ in range(2))
    device = Device(receiver).subscribe(ada)
    document = "subscription($id: ID!) { matchUpdates(matchId: $id) { id } }"
    with (
        ada.subscription(document, id=watched.id) as updates,
        ada.subscription("subscription { myMatchUpdates { id } }") as mine,
    ):
        next(updates), next(mine)
        watched.end_turn(), other.end_turn()
        device.requests(1)
    assert [each["path"] for each in device.alerts()] == [f"matches/{other.id}"]


def test_an_alert_that_had_to_wait_is_dropped_once_it_is_no_news(
    server, players, receiver, monkeypatch
):
    monkeypatch.setattr("infra.webhooks.deliveries.RETRY_SECONDS", (2,) * 100)
    ada, brendan = players
    device = Device(receiver).subscribe(ada)
    receiver.answers[device.path] = 500
    match_id = challenge(brendan, ada)
    device.requests(1)
    skipped = server.metric("ciub_push_alerts_total", outcome="skipped") or 0
    ada.must("declineMatch", matchId=match_id)
    eventually(lambda: (server.metric("ciub_push_alerts_total", outcome="skipped") or 0) > skipped)


@pytest.mark.parametrize("status", [404, 410])
def test_a_subscription_ends_when_the_service_says_that_it_is_gone(
    server, players, receiver, status
):
    device = Device(receiver).subscribe(players[0])
    receiver.answers[device.path] = status
    challenge(*players[::-1])
    eventually(lambda: endpoints(server) == set())


def test_a_subscription_ends_with_its_token(quick_sweeps, server, receiver):
    first = server.register("Ada", "a password")
    callers = [first, *(log_in(server, "Ada", "a password") for _ in range(3))]
    devices = [Device(receiver).subscribe(each) for each in callers]
    done(callers[3], "logOut")
    done(callers[2], "unsubscribeFromPush")
    eventually(lambda: endpoints(server) == {each.endpoint for each in devices[:2]})

    input = {"currentPassword": "a password", "newPassword": "another"}
    assert first.mutate("setPassword", "ended { webhooks }", **input)["ended"] == {"webhooks": 0}
    assert endpoints(server) == {devices[0].endpoint}
    done(first, "deleteAccount", password="another")
    assert endpoints(server) == set()


def test_a_browser_has_one_player_and_a_player_only_so_many_browsers(server, players, receiver):
    ada, brendan = players
    shared = Device(receiver).subscribe(brendan).subscribe(ada)
    later = [Device(receiver).subscribe(new_token(ada)[0]) for _ in range(MOST_FOR_AN_ACCOUNT)]
    assert endpoints(server) == {each.endpoint for each in later} - {shared.endpoint}


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"endpoint": "https://127.0.0.1/push"}, "webhook-not-public"),
        ({"endpoint": "push"}, "bad-webhook-url"),
        ({"p256dh": encoded(b"\4" + bytes(64))}, "bad-push-keys"),
        ({"p256dh": "ü"}, "bad-push-keys"),
        ({"auth": encoded(bytes(15))}, "bad-push-keys"),
    ],
)
def test_a_subscription_that_cannot_work_is_refused(sqlite_url, serve, receiver, change, reason):
    ada = serve(
        sqlite_url, limits=loopback_allowed() if "endpoint" not in change else Limits()
    ).register("Ada")
    device = Device(receiver)
    input = {"endpoint": device.endpoint, **device.keys, **change}
    assert ada.mutate("subscribeToPush", "refusal { reason }", **input)["refusal"] == {
        "reason": reason
    }
