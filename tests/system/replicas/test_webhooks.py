from sqlalchemy import update

from infra.database.tables import reactor_cursors, webhooks
from tests.support.play import finished
from tests.support.receiver import Hook, loopback_allowed


def test_a_delivery_outlives_its_sender_and_two_workers_send_each_once(
    postgres_url, serve, spawn, receiver
):
    front = serve(postgres_url, limits=loopback_allowed(), work=False)
    players = [front.register("Ada"), front.register("Bo")]
    Hook(players[0], receiver.url, ["RESULT"])
    receiver.answers["/"] = receiver.hang
    doomed = spawn(postgres_url, command="work", CIUB_WEBHOOK_ALLOWED_NETWORKS="127.0.0.1")
    matches = [finished(players)]
    receiver.at("/", 1)
    doomed.kill()

    del receiver.answers["/"]
    matches.append(finished(players))
    with front.services.store.database.writing() as connection:  # as if the lease had run out
        connection.execute(update(webhooks), {"busy_until": front.services.now()})
    for _ in range(2):
        serve(postgres_url, limits=loopback_allowed())
    matches += [finished(players) for _ in range(4)]

    cut_off, *requests = receiver.at("/", 7)
    assert [each.news["data"]["matchId"] for each in requests] == matches
    assert (requests[0].id, requests[0].body) == (cut_off.id, cut_off.body)


def test_the_reactor_finds_its_place_in_a_renumbered_log(sqlite_url, serve, receiver):
    front = serve(sqlite_url, limits=loopback_allowed(), work=False)
    players = [front.register("Ada"), front.register("Bo")]
    finished(players)
    Hook(players[0], receiver.url, ["RESULT"])
    with front.services.store.database.writing() as connection:  # a restore has closed the gaps
        connection.execute(update(reactor_cursors), {"position": 1000})
        connection.execute(update(webhooks), {"after_position": 1000})
    match_id = finished(players)
    serve(sqlite_url, limits=loopback_allowed())
    assert [each.news["data"]["matchId"] for each in receiver.at("/", 1)] == [match_id]
