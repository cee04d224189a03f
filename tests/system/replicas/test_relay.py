"""Replicas that Redis alone tells of each other's moves, since their polls are off."""

import re
from contextlib import contextmanager
from datetime import timedelta

import pytest

from api.limits.limits import Limits
from domain.match.advance import advance
from domain.match.commands import Play
from domain.match.request import Request
from infra.cluster import subscriber
from infra.cluster.relay import MatchMessage
from infra.event_log import EventRow
from infra.matches import match_stream
from tests.support.api import Game
from tests.support.waiting import eventually

EVENTS = """subscription($id: ID!, $after: Int!) {
    matchEvents(matchId: $id, after: $after) { version move }
}"""


@pytest.fixture(autouse=True)
def without_polls(monkeypatch):
    monkeypatch.setattr("ciub.jobs.POLL_SECONDS", 3600)
    monkeypatch.setattr("infra.cluster.heartbeat.BEAT_SECONDS", 0.3)
    monkeypatch.setattr("infra.cluster.roster.ALIVE", timedelta(seconds=30))
    monkeypatch.setattr("infra.cluster.redis_link.COOLDOWN_SECONDS", 0.05)


@pytest.fixture
def linked(sqlite_url, redis_server, serve):
    def start(count):
        replicas = [serve(sqlite_url, redis_url=redis_server.url, work=False) for _ in range(count)]
        eventually(lambda: len(subscribers(redis_server)) == count)
        eventually(
            lambda: all(len(each.services.cluster.roster.members) == count for each in replicas)
        )
        return replicas

    return start


@pytest.fixture
def reads(monkeypatch):
    """A list that grows whenever any replica reads a match from the log."""
    calls, read_news = [], match_stream.read_news
    monkeypatch.setattr(match_stream, "read_news", lambda *it: calls.append(1) or read_news(*it))
    return calls


def subscribers(redis_server):
    return {client["id"] for client in redis_server.client.client_list("pubsub")}


def start_game(server):
    return Game([server.register("Ada"), server.register("Bo")])


@contextmanager
def following(server, game):
    """Gives a function that waits until a subscriber at this server has all of the game so far."""
    with server.anonymous().subscription(EVENTS, id=game.id, after=game.version - 1) as events:
        seen = [next(events)]

        def catch_up():
            while seen[-1]["version"] < game.version:
                seen.append(next(events))
            assert [each["version"] for each in seen] == [
                *range(seen[0]["version"], game.version + 1)
            ]
            return seen

        yield catch_up


def play_until_relayed(game, catch_up, reads):
    def goes_without_a_read():
        reads.clear()
        game.play_randomly(1)
        return catch_up() and not reads

    eventually(goes_without_a_read)


def channel_of(redis_server, game):
    return eventually(lambda: redis_server.client.pubsub_channels(f"*:{game.id}"))[0]


def test_events_travel_to_their_follower_and_to_nobody_else(linked, reads, redis_server):
    one, two, _ = linked(3)
    game = start_game(one)
    with following(two, game) as catch_up:
        play_until_relayed(game, catch_up, reads)
        version, taken = game.version, two.metric("ciub_relayed_events_total", outcome="taken")

        game.play_randomly(20)
        catch_up()

        assert not reads
        assert (
            two.metric("ciub_relayed_events_total", outcome="taken") - taken
            == game.version - version
        )
        [(_, count)] = redis_server.client.pubsub_numsub(channel_of(redis_server, game))
        assert count == 2


@pytest.mark.parametrize("flaw", ["key", "sender", "losses", "chain"])
def test_a_flawed_message_is_passed_over_and_the_log_tells(linked, redis_server, flaw):
    one, two = linked(2)
    game = start_game(one)
    match, roster = (
        one.call(one.services.play.matches.current(game.id)),
        one.services.cluster.roster,
    )
    request = Request(game.id, Play("resign"), game.mover.id, match.updated_at, None)
    rows = [EventRow.of(game.id, entry) for entry in advance(match, request, bytes(32))[1]]
    if flaw == "chain":
        rows[-1] = rows[-1]._replace(stored=rows[-1].stored.replace(b"000", b"001", 1))
    message = MatchMessage(int(flaw == "losses"), rows[-1].version, rows).signed(
        game.id if flaw == "sender" else roster.me, b"a guess" if flaw == "key" else roster.key
    )
    outcome = "unfit" if flaw == "chain" else "unverified"
    before = two.metric("ciub_relayed_events_total", outcome=outcome) or 0

    with following(two, game) as catch_up:
        channel = channel_of(redis_server, game)
        eventually(lambda: redis_server.client.pubsub_numsub(channel)[0][1] == 2)
        for each in redis_server.client.pubsub_channels():
            for junk in (b"\xff" * 40, b"\x91" * 4000, b'{"sender": 1}'):
                redis_server.client.publish(each, junk)
        redis_server.client.publish(channel, message)
        eventually(
            lambda: two.metric("ciub_relayed_events_total", outcome=outcome) >= before + len(rows)
        )
        game.play("roll")
        assert [each["move"] for each in catch_up()[1:] if each["move"]] == ["roll"]


def test_a_move_that_overtakes_the_subscription_arrives_all_the_same(linked, monkeypatch):
    one, two = linked(2)
    game = start_game(one)
    held = []
    with monkeypatch.context() as patch:
        patch.setattr(subscriber.Subscriber, "update", lambda it: held.append(it))
        with following(two, game) as catch_up:
            game.play("resign")
            patch.undo()
            for each in held:
                two.loop.call_soon_threadsafe(each.update)
            assert catch_up()[-1]["version"] == game.version


def test_two_installations_on_one_redis_share_no_channel_and_no_key(tmp_path, redis_server, serve):
    client = redis_server.client
    for name in ("one", "two"):
        server = serve(
            f"sqlite:///{tmp_path / name}.db", redis_url=redis_server.url, limits=Limits()
        )
        channel_of(redis_server, start_game(server))

    assert {count for _, count in client.pubsub_numsub(*client.pubsub_channels())} == {1}
    for names in (client.pubsub_channels(), client.keys("ciub:rate*")):
        assert len({re.match(rb"ciub:\w+:([^:/]+)", name)[1] for name in names}) == 2


def test_a_follower_is_known_again_after_a_restart_of_redis_and_to_a_new_replica(
    linked, redis_server, reads, serve
):
    one, two = linked(2)
    game = start_game(one)
    with following(two, game) as catch_up:
        redis_server.stop()
        game.play_randomly(1)
        redis_server.start()
        catch_up()

        late = serve(one.database_url, redis_url=redis_server.url, work=False)
        game.players = [player.at(late) for player in game.players]
        play_until_relayed(game, catch_up, reads)


def test_an_idle_channel_is_left_and_a_followed_one_kept(linked, reads, redis_server, monkeypatch):
    monkeypatch.setattr("ciub.jobs.IDLE_CHANNEL_SECONDS", 0.2)
    one, two = linked(2)
    game = start_game(one)
    with following(two, game) as catch_up:
        play_until_relayed(game, catch_up, reads)
        channel = channel_of(redis_server, game)
        eventually(lambda: redis_server.client.pubsub_numsub(channel)[0][1] == 1)
        play_until_relayed(game, catch_up, reads)
    eventually(lambda: redis_server.client.pubsub_numsub(channel)[0][1] == 0)


def test_a_quiet_connection_is_kept_and_a_frozen_one_replaced(
    linked, redis_server, monkeypatch, caplog
):
    monkeypatch.setattr(subscriber, "LULL_SECONDS", 0.05)
    monkeypatch.setattr(subscriber, "SILENCE_SECONDS", 1.5)

    def probes():
        return redis_server.client.info("commandstats").get("cmdstat_publish", {}).get("calls", 0)

    linked(1)
    first = subscribers(redis_server)
    eventually(lambda: probes() > 20)
    assert subscribers(redis_server) == first

    redis_server.freeze()
    eventually(lambda: "until Redis carries" in caplog.text)
    redis_server.thaw()
    eventually(lambda: len(now := subscribers(redis_server)) == 1 and now != first)
