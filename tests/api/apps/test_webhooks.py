from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
import standardwebhooks
from sqlalchemy import func, select

from ciub.workers import webhook_sender
from infra.database import tables
from infra.webhooks import deliveries, outbox, poster
from tests.support.accounts import appointed, done, new_token, refusal
from tests.support.api import Game
from tests.support.docs import blocks
from tests.support.play import finished
from tests.support.receiver import Hook, loopback_allowed
from tests.support.servers import run_ciub
from tests.support.waiting import eventually


@pytest.fixture
def server(database_url, serve):
    return serve(database_url, limits=loopback_allowed(), public_url="https://ciub.example")


@pytest.fixture
def sqlite_server(sqlite_url, serve):
    return serve(sqlite_url, limits=loopback_allowed())


def pair(server):
    return server.register("Ada"), server.register("Bo")


def rows_in(server, table):
    with server.services.store.database.reading() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def test_a_player_hears_of_their_own_matches_from_now_on(server, receiver):
    ada, bo = pair(server)
    Hook(bo, f"{receiver.url}/results", ["RESULT"])
    earlier = finished([ada, bo])
    hook = Hook(ada, f"{receiver.url}/ada")
    others = finished([bo, server.register("Cy")])
    game = Game([ada, bo])
    while game.mover is not ada:
        game.play_randomly(1)
    board = ada.match(game.id, "board { turn deadline }")["board"]
    game.play("resign", bo)
    rematch = bo.must("rematch", matchId=game.id)["id"]
    lobby = ada.must("createMatch")["id"]
    ada.must("cancelMatch", matchId=lobby)

    verify = standardwebhooks.Webhook(hook.secret).verify
    news = [verify(each.body, each.headers) for each in receiver.at("/ada", 5)]
    assert [(each["type"], each["data"]["matchId"]) for each in news] == [
        ("MATCH_STARTED", game.id),
        ("YOUR_TURN", game.id),
        ("MATCH_ENDED", game.id),
        ("INVITED", rematch),
        ("MATCH_ENDED", lobby),
    ]
    _, turn, end, invitation, cancelled = (each["data"] for each in news)
    assert turn.items() >= {**board, "seat": 0, "playerId": ada.id}.items()
    assert turn["url"] == f"https://ciub.example/#/matches/{game.id}"
    assert [(each["playerId"], each["rank"]) for each in end["standings"]] == [
        (ada.id, 1),
        (bo.id, 2),
    ]
    assert (invitation["invitedBy"], cancelled["status"]) == (bo.id, "CANCELLED")

    results = [each.news["data"] for each in receiver.at("/results", 3)]
    listed = ada.query("{ results { nodes { cursor } } }")["results"]["nodes"]
    assert [each["matchId"] for each in results] == [earlier, others, game.id]
    assert [{"cursor": each["cursor"]} for each in results] == listed
    assert results[2]["standings"] == end["standings"]


def test_a_failure_is_retried_under_one_id_until_the_hook_is_switched_off(
    server, receiver, monkeypatch
):
    monkeypatch.setattr(deliveries, "RETRY_SECONDS", (0.1, 0.1))
    ada, bo = pair(server)
    receiver.answers["/"] = 500
    hook = Hook(ada, receiver.url, ["MATCH_ENDED"])
    finished([ada, bo])
    reason = eventually(lambda: hook.state()["offReason"])
    assert reason == "a delivery failed for a day: the answer had status 500"
    [failed] = hook.state()["deliveries"]
    assert [each.id for each in receiver.requests] == [failed["id"]] * 3
    assert (failed["isDelivered"], failed["statusCode"], failed["nextAttemptAt"]) == (
        False,
        500,
        None,
    )

    assert not hook.test()["isDelivered"] and hook.state()["offReason"]
    del receiver.answers["/"]
    assert hook.test()["isDelivered"] and hook.state()["offReason"] is None
    receiver.answers["/"] = 410
    finished([ada, bo])
    assert eventually(lambda: hook.state()["offReason"]) == "the answer had status 410"


def test_receivers_that_hang_delay_no_other_and_time_out(sqlite_server, receiver, monkeypatch):
    monkeypatch.setattr(poster, "ANSWER_SECONDS", 60)
    ada, bo = pair(sqlite_server)
    receiver.answers["/hang"] = receiver.hang
    for _ in range(20):
        Hook(ada, f"{receiver.url}/hang", ["MATCH_ENDED"])
    Hook(bo, f"{receiver.url}/well", ["MATCH_ENDED"])
    for count in (1, 2):
        finished([ada, bo])
        receiver.at("/well", count)
        assert len(receiver.at("/hang", 20)) == 20  # one at a time for each

    monkeypatch.setattr(poster, "ANSWER_SECONDS", 0.2)
    assert Hook(bo, f"{receiver.url}/hang").test()["problem"] == "no answer in 0.2 seconds"


def test_a_hook_that_keeps_failing_rests(sqlite_server, receiver, monkeypatch):
    monkeypatch.setattr(webhook_sender, "STRIKES", 1)
    monkeypatch.setattr(webhook_sender, "REST_SECONDS", (1.5, 1.5))
    receiver.answers["/"] = 500
    hook = Hook(sqlite_server.register("Ada"), receiver.url)
    hook.test(), hook.test()
    first, second = receiver.requests
    assert second.at - first.at >= 1.5


def answering(status, **headers):
    def answer(handler):
        handler.send_response(status)
        for name, value in headers.items():
            handler.send_header(name.replace("_", "-"), value)
        handler.end_headers()

    return answer


@pytest.mark.parametrize("is_a_date", [False, True])
def test_retry_after_rests_the_whole_hook(sqlite_server, receiver, is_a_date):
    until = datetime.now(UTC) + timedelta(seconds=600)
    wait = format_datetime(until, usegmt=True) if is_a_date else "600"
    receiver.answers["/busy"] = answering(429, Retry_After=wait)
    ada, bo = pair(sqlite_server)
    hook = Hook(ada, f"{receiver.url}/busy", ["MATCH_ENDED"])
    Hook(bo, f"{receiver.url}/well", ["MATCH_ENDED"])
    for count in (1, 2, 3):
        finished([ada, bo])
        receiver.at("/well", count)
    eventually(lambda: any(each["attempts"] for each in hook.state()["deliveries"]))
    with sqlite_server.services.store.database.reading() as connection:
        rests_until = connection.scalar(select(func.max(tables.webhooks.c.busy_until)))
    assert len(receiver.at("/busy")) == 1 and abs(rests_until - until) < timedelta(seconds=60)


def test_a_message_that_keeps_failing_is_dropped_alone(server, receiver, monkeypatch):
    def all_but_the_first(handler):
        is_first = handler.headers["webhook-id"] == receiver.requests[0].id
        answering(500 if is_first else 204)(handler)

    monkeypatch.setattr(deliveries, "RETRY_SECONDS", (1,))
    ada, bo = pair(server)
    receiver.answers["/"] = all_but_the_first
    hook = Hook(ada, receiver.url, ["MATCH_STARTED", "MATCH_ENDED"])
    finished([ada, bo])
    eventually(lambda: sorted(each["attempts"] for each in hook.state()["deliveries"]) == [1, 2])
    state = hook.state()
    assert state["offReason"] is None
    assert [each["nextAttemptAt"] for each in state["deliveries"]] == [None, None]


def test_an_answer_with_a_long_header_is_a_delivery(sqlite_server, receiver):
    receiver.answers["/"] = answering(200, Content_Security_Policy="x" * 20_000)
    assert Hook(sqlite_server.register("Ada"), receiver.url).test()["isDelivered"]


def test_the_path_and_the_query_are_called_as_they_were_given(sqlite_server, receiver):
    rest = "/a%2Fb/../%7ec?sig=%2f%3A%40+x&flag"
    assert Hook(sqlite_server.register("Ada"), receiver.url + rest).test()["isDelivered"]
    assert [each.path for each in receiver.requests] == [rest]


def test_an_account_and_a_host_have_limits(serve, sqlite_url, receiver, monkeypatch):
    monkeypatch.setattr("infra.webhooks.webhooks.ORIGIN_FACTOR", 7)
    limits = loopback_allowed(
        rate_limit=True, max_account_webhooks=2, webhook_host_requests_per_minute=60
    )
    server = serve(sqlite_url, limits=limits)
    players = [server.register(f"Player {number}") for number in range(7)]
    for player in players:
        Hook(player, receiver.url, ["RESULT"])
        Hook(player, f"http://localhost:{receiver.port}/", ["RESULT"])
    assert (
        refusal(players[0], "createWebhook", url=receiver.url, topics=["RESULT"]) == "RATE_LIMITED"
    )
    finished(players[:2])
    requests = receiver.at("/", 14)
    assert requests[-1].at - requests[0].at > 1  # ten at once, and then one a second
    assert len({each.id for each in requests}) == 14


def test_one_address_has_only_so_many_webhooks_of_all_results(serve, database_url, receiver):
    server = serve(database_url, limits=loopback_allowed(rate_limit=True, max_account_webhooks=1))
    first, second, third = (server.register(f"Player {number}") for number in range(3))
    Hook(first, receiver.url, ["RESULT"])
    Hook(second, receiver.url, ["RESULT"])
    assert refusal(third, "createWebhook", url=receiver.url, topics=["RESULT"]) == "RATE_LIMITED"
    assert refusal(third, "createWebhook", url=receiver.url, topics=["YOUR_TURN"]) is None


def test_a_default_server_calls_no_private_address(serve, sqlite_url, receiver):
    allowing = serve(sqlite_url, limits=loopback_allowed(), work=False)
    hook = Hook(allowing.register("Ada"), receiver.url)
    ada = hook.owner.at(serve(sqlite_url))
    assert refusal(ada, "createWebhook", url=receiver.url, topics=["YOUR_TURN"]) == "INVALID_INPUT"
    assert hook.test()["problem"] == "the host has no address that may be called"
    assert receiver.requests == []


def test_an_apps_hook_is_its_own_and_ends_with_its_token(server, receiver):
    ada, bo = pair(server)
    own = Hook(ada, f"{receiver.url}/own", ["MATCH_ENDED"])
    app, token_id = new_token(ada, scope="PLAY")
    apps = Hook(app, f"{receiver.url}/app", ["MATCH_ENDED"], requestId="1")
    assert Hook(app, f"{receiver.url}/app", ["MATCH_ENDED"], requestId="1").secret == apps.secret
    assert (
        refusal(app, "createWebhook", url=receiver.url, topics=["INVITED"], requestId="1")
        == "REQUEST_ID_REUSED"
    )
    for limited in (app, new_token(ada, expiresAt="2100-01-01T00:00:00Z")[0]):
        assert refusal(limited, "createWebhook", url=receiver.url, topics=["RESULT"]) == "FORBIDDEN"
    for stranger in (app, bo):
        for mutation in ("testWebhook", "deleteWebhook"):
            assert refusal(stranger, mutation, webhookId=own.id) == "NOT_FOUND"

    def counts():
        return [
            each.query("{ myWebhooks { totalCount } }")["myWebhooks"]["totalCount"]
            for each in (ada, reader)
        ]

    reader = new_token(ada, scope="READ_ONLY")[0]
    assert counts() == [2, 0] and apps.state()
    done(ada, "revokeToken", tokenId=token_id)
    assert counts() == [1, 0]
    finished([ada, bo])
    own.tried()
    assert receiver.at("/app") == []
    done(ada, "deleteWebhook", webhookId=own.id)
    assert counts() == [0, 0]


def test_a_ban_or_an_erasure_ends_all_hooks(server, receiver):
    ada, bo = pair(server)
    moderator = appointed(server)
    hooks = [Hook(player, receiver.url, ["RESULT"]) for player in (ada, bo)]
    hooks[1].test()
    done(moderator, "banPlayer", playerId=ada.id, reason="spam")
    done(moderator, "unbanPlayer", playerId=ada.id, reason="a mistake")
    done(bo, "deleteAccount")
    assert hooks[0].state() is None and rows_in(server, tables.webhooks) == 0
    server.call(server.services.webhooks.outbox.tidy())
    assert rows_in(server, tables.webhook_deliveries) == 0


def test_old_deliveries_go_and_a_long_queue_switches_its_hook_off(server, receiver, monkeypatch):
    for name, value in {"RECENT": 1, "KEPT_AT_LEAST": timedelta(0), "MAX_WAITING": 1}.items():
        monkeypatch.setattr(outbox, name, value)
    monkeypatch.setattr(deliveries, "RETRY_SECONDS", (600,))
    ada, bo = pair(server)
    receiver.answers["/dead"] = 503
    well, dead = (Hook(ada, f"{receiver.url}/{path}", ["MATCH_ENDED"]) for path in ("well", "dead"))
    for count in (1, 2):
        last = finished([ada, bo])
        receiver.at("/well", count), receiver.at("/dead", count), well.tried(), dead.tried()
    server.call(server.services.webhooks.outbox.tidy())
    assert [last in each["body"] for each in well.state()["deliveries"]] == [True]
    assert (well.state()["offReason"], dead.state()["offReason"]) == (
        None,
        "over 1 deliveries were waiting",
    )


def test_a_rebuild_and_a_copy_send_nothing_again_and_lose_nothing(
    sqlite_url, postgres_url, serve, receiver
):
    first = serve(sqlite_url, limits=loopback_allowed())
    ada, bo = pair(first)
    hook = Hook(ada, receiver.url, ["RESULT"])
    sent = finished([ada, bo])
    hook.tried()
    first.close()
    idle = serve(sqlite_url, work=False)
    unsent = finished([ada.at(idle), bo.at(idle)])
    idle.close()

    assert run_ciub("copy", "--database", sqlite_url, "--to", postgres_url).returncode == 0
    copy = serve(postgres_url, limits=loopback_allowed())
    receiver.at("/", 2)
    assert run_ciub("rebuild", "--database", postgres_url).returncode == 0
    last = finished([ada.at(copy), bo.at(copy)])
    assert [each.news["data"]["matchId"] for each in receiver.at("/", 3)] == [sent, unsent, last]


def test_the_examples_of_the_page_on_webhooks_run(sqlite_server, receiver):
    create, listing = blocks("docs/webhooks.md", "graphql")
    ada = sqlite_server.register("Ada")
    assert ada.query(create, url=receiver.url)["createWebhook"]["secret"].startswith("whsec_")
    assert [each["url"] for each in ada.query(listing)["myWebhooks"]["nodes"]] == [receiver.url]
