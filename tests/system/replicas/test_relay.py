"""Replicas that Redis alone tells of each other's moves, since their polls are off."""

import json
from contextlib import contextmanager
from datetime import timedelta

import pytest
from infra.relay import bulletins
from infra.relay.bulletins import CHANNEL
from infra.relay.followers import Followers
from infra.relay.parcels import Parcel, channel_of

from domain.match.advance import advance
from domain.match.commands import Play
from domain.match.request import Request
from infra.cluster import subscriber as listening
from infra.event_log import EventRow
from infra.matches import match_stream
from tests.support.api import Game
from tests.support.waiting import eventually

EVENTS = """subscription($id: ID!, $after: Int!) {
    matchEvents(matchId: $id, after: $after) { version move }
}"""


@pytest.fixture(autouse=True)
def without_polls(monkeypatch):
    monkeypatch.setattr("infra.cluster.publisher.POLL_SECONDS", 3600)
    monkeypatch.setattr("infra.cluster.heartbeat.BEAT_SECONDS", 0.3)
    monkeypatch.setattr("infra.cluster.roster.ALIVE", timedelta(seconds=30))
    monkeypatch.setattr("infra.cluster.redis_link.COOLDOWN_SECONDS", 0.05)
    monkeypatch.setattr(listening, "RECONNECT_SECONDS", 0.05)


@pytest.fixture
def linked(sqlite_url, redis_server, serve):
    def start(count):
        replicas = [serve(sqlite_url, redis_url=redis_server.url, work=False) for _ in range(count)]
        eventually(lambda: len(subscribers(redis_server)) == count)
        eventually(lambda: all(len(each.services.roster.members) == count for each in replicas))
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


def test_events_travel_to_their_follower_and_to_nobody_else(linked, reads):
    one, two, idle = linked(3)
    game = start_game(one)
    with following(two, game) as catch_up:
        play_until_relayed(game, catch_up, reads)
        heard, version = [], game.version
        taken = two.metric("ciub_relayed_events_total", outcome="taken")
        idle.services.publisher.listeners.add(heard.append)

        game.play_randomly(20)
        catch_up()

        assert not reads
        assert (
            two.metric("ciub_relayed_events_total", outcome="taken") - taken
            == game.version - version
        )
        game.play("resign")
        catch_up()
    eventually(lambda: any("match-finished.1" in wakeup.types for wakeup in heard))
    assert not any(wakeup.versions or wakeup.rows for wakeup in heard)


@pytest.mark.parametrize("flaw", ["key", "sender", "losses", "chain"])
def test_a_flawed_parcel_is_passed_over_and_the_log_tells(linked, redis_server, flaw):
    one, two = linked(2)
    game = start_game(one)
    match, roster = one.call(one.services.matches.current(game.id)), one.services.roster
    request = Request(game.id, Play("resign"), game.mover.id, match.updated_at, None)
    rows = [EventRow.of(game.id, entry) for entry in advance(match, request, bytes(32))[1]]
    if flaw == "chain":
        rows[-1] = rows[-1]._replace(stored=rows[-1].stored.replace(b"000", b"001", 1))
    parcel = Parcel(
        "nobody" if flaw == "sender" else roster.me, int(flaw == "losses"), {game.id: rows}
    )
    outcome = "unfit" if flaw == "chain" else "unverified"
    before = two.metric("ciub_relayed_events_total", outcome=outcome) or 0

    with following(two, game) as catch_up:
        for channel in (CHANNEL, channel_of(two.services.roster.me)):
            for junk in (b"\xff" * 40, b'{"sender": "\xff"}', b'{"sender": 1}'):
                redis_server.client.publish(channel, junk)
        redis_server.client.publish(
            channel, parcel.sealed(b"a guess" if flaw == "key" else roster.key)
        )
        eventually(
            lambda: two.metric("ciub_relayed_events_total", outcome=outcome) == before + len(rows)
        )
        game.play("roll")
        assert [each["move"] for each in catch_up()[1:] if each["move"]] == ["roll"]


def test_a_move_that_overtakes_the_claim_to_follow_arrives_all_the_same(linked, monkeypatch):
    held, receive = [], bulletins.Bulletins.receive

    def hold_claims(self, data):
        (held.append if b"follows" in data else lambda it: receive(*it))((self, data))

    monkeypatch.setattr(bulletins.Bulletins, "receive", hold_claims)
    one, two = linked(2)
    game = start_game(one)
    with following(two, game) as catch_up:
        mine = two.services.roster.me.encode()
        [claim] = eventually(
            lambda: [it for it in held if it[0]._roster is one.services.roster and mine in it[1]]
        )
        game.play("resign")
        one.loop.call_soon_threadsafe(receive, *claim)
        catch_up()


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


def test_a_quiet_follower_renews_its_claim(linked, reads, monkeypatch):
    monkeypatch.setattr(bulletins, "RENEW_SECONDS", 0.2)
    periods, begin_period = [], Followers.begin_period
    monkeypatch.setattr(Followers, "begin_period", lambda it: periods.append(begin_period(it)))
    one, two = linked(2)
    game = start_game(one)
    with following(two, game) as catch_up:
        play_until_relayed(game, catch_up, reads)
        periods.clear()
        eventually(lambda: len(periods) > 6)
        play_until_relayed(game, catch_up, reads)


def test_a_claim_runs_out_in_its_second_period(monkeypatch):
    monkeypatch.setattr("infra.relay.followers.MOST_KEPT", 3)
    followers = Followers()
    followers.note("one", ["a", "b"])
    followers.begin_period()
    followers.note("two", ["b", "c", "d"])
    followers.note("one too many", ["a"])

    assert dict(followers.among({"a", "b", "z"})) == {"one": {"a", "b"}, "two": {"b"}}
    followers.begin_period()
    assert dict(followers.among({"a", "b", "z"})) == {"two": {"b"}}


def test_a_listener_that_is_not_on_the_roster_is_told_every_version(linked, redis_server):
    [server] = linked(1)
    game = start_game(server)
    with redis_server.client.pubsub() as stranger:
        stranger.subscribe(CHANNEL)
        assert stranger.get_message(timeout=60)["type"] == "subscribe"
        game.play_randomly(1)
        told = {}
        while told.get(game.id) != game.version:
            told = json.loads(stranger.get_message(timeout=60)["data"]).get("versions", {})


def test_a_quiet_connection_is_kept_and_a_frozen_one_replaced(
    linked, redis_server, monkeypatch, caplog
):
    monkeypatch.setattr(listening, "LULL_SECONDS", 0.05)
    monkeypatch.setattr(listening, "SILENCE_SECONDS", 1.5)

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
