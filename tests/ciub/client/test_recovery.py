"""The client against a server that dies, loses answers or says to wait."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from threading import Thread

import httpx
import pytest

from api.limits.limits import Limits
from ciub import Client, ClientError, Refused
from domain.match.commands import RestartClock
from tests.support.clients import first_move, seated
from tests.support.services import free_port


class Proxy:
    """Passes requests on, except that each of `mishaps` befalls one of them."""

    def __init__(self, target):
        self.mishaps, self.arrivals = [], []
        proxy = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                proxy.arrivals.append(time.monotonic())
                mishap = proxy.mishaps.pop(0) if proxy.mishaps else None
                body = self.rfile.read(int(self.headers["content-length"]))
                if isinstance(mishap, httpx.Response):
                    answer = mishap
                else:
                    headers = dict(self.headers)
                    answer = httpx.post(
                        target + self.path, content=body, headers=headers, verify=False
                    )
                if mishap != "answer lost":
                    self.send_response_only(answer.status_code)
                    self.send_header("retry-after", answer.headers.get("retry-after", ""))
                    self.end_headers()
                    self.wfile.write(answer.content)

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self.server.shutdown()
        self.server.server_close()


@pytest.fixture
def proxy(sqlite_server):
    with closing(Proxy(sqlite_server.url)) as proxy:
        yield proxy


def too_fast(seconds):
    extensions = {"code": "RATE_LIMITED", "retryable": True, "retryAfterSeconds": seconds}
    return httpx.Response(429, json={"errors": [{"message": "too fast", "extensions": extensions}]})


def refused_for(seconds):
    refusal = {"code": "RATE_LIMITED", "message": "too fast", "retryAfterSeconds": seconds}
    return httpx.Response(200, json={"data": {"payload": {"refusal": refusal}}})


def test_moves_and_subscriptions_outlive_a_killed_server(spawn, sqlite_url):
    server = spawn(sqlite_url)
    with ThreadPoolExecutor() as pool, seated(server.url) as (mover, waiter, match):
        events, updates = waiter.events(match), waiter.updates(match)
        heard = list(islice(events, match["version"]))
        versions = [next(updates)["version"]]
        server.kill()
        move = pool.submit(mover.play, match, first_move(match))
        server.start()
        assert move.result(60)["version"] > match["version"]
        versions.append(next(updates)["version"])
        match = waiter.play(match["id"], "resign")
        heard += events
        versions += [update["version"] for update in updates]
    assert [event["version"] for event in heard] == list(range(1, match["version"] + 1))
    assert versions == sorted(set(versions))
    assert versions[-1] == match["version"]


def test_a_fresh_clock_does_not_make_a_move_stale(sqlite_server):
    with seated(sqlite_server.url) as (mover, _, match):
        restart = sqlite_server.services.play.commands.execute(match["id"], RestartClock(), None)
        restarted = sqlite_server.call(restart).match
        assert restarted.version > match["version"]
        assert mover.play(match, first_move(match))["version"] > restarted.version


def test_a_command_whose_answer_is_lost_is_applied_once(proxy):
    with seated(proxy.url) as (mover, _, match):
        proxy.mishaps += ["answer lost", httpx.Response(502, text="Bad Gateway"), "answer lost"]
        lobby = mover.create_match()
        assert mover.lobbies() == [lobby]
        proxy.mishaps += ["answer lost"]
        assert mover.play(match, first_move(match)) == mover.match(match)
        assert proxy.mishaps == []


def test_a_mutation_without_a_request_id_is_not_sent_twice(proxy):
    with Client(proxy.url) as client:
        client.register("Ada")
        proxy.mishaps += ["answer lost"]
        with pytest.raises(ClientError, match="UNAVAILABLE"):
            client.execute("mutation { createMatch(input: {}) { match { id } } }")
        proxy.mishaps += ["answer lost"]
        assert len(client.lobbies()) == 1


@pytest.mark.parametrize(
    ("answer", "seconds"),
    [
        (too_fast(0.3), 0.3),
        (refused_for(0.3), 0.3),
        (httpx.Response(429, headers={"retry-after": "1"}), 1),
    ],
)
def test_the_retry_time_is_honoured(proxy, answer, seconds):
    proxy.mishaps += [answer]
    with Client(proxy.url) as client:
        client.register("Ada")
    first, second = proxy.arrivals
    assert second - first >= seconds


def test_a_retry_time_beyond_patience_is_raised_at_once(proxy):
    proxy.mishaps += [too_fast(3600)]
    with Client(proxy.url) as client, pytest.raises(ClientError) as raised:
        client.lobbies()
    assert (raised.value.code, raised.value.retry_after) == ("RATE_LIMITED", 3600)


def test_a_command_that_may_have_run_is_not_called_refused(proxy):
    with Client(proxy.url) as client:
        client.register("Ada")
        for mishaps, kind in (([], Refused), (["answer lost"], ClientError)):
            proxy.mishaps += [*mishaps, refused_for(3600)]
            with pytest.raises(ClientError) as raised:
                client.create_match()
            assert type(raised.value) is kind


def test_the_servers_own_rate_limit_only_slows_a_client(serve, sqlite_url, caplog):
    server = serve(sqlite_url, limits=Limits(token_operations_per_minute=120))
    with caplog.at_level("INFO", "ciub.client"), Client(server.url, match_fields="") as client:
        client.register("Ada")
        lobby = client.create_match()
        while "RATE_LIMITED" not in caplog.text:
            assert client.match(lobby) == lobby
        assert client.leave_match(lobby)["status"] == "CANCELLED"


def test_patience_ends():
    with Client(f"127.0.0.1:{free_port()}", retry_seconds=0.2) as client:
        with pytest.raises(ClientError, match=r"UNAVAILABLE: no answer from http://127\.0\.0\.1"):
            client.lobbies()
        with pytest.raises(ClientError, match="UNAVAILABLE"):
            next(client.updates("any"))


def test_a_match_that_ends_while_the_socket_is_down_is_not_missed(spawn, serve, sqlite_url):
    server = spawn(sqlite_url)
    with seated(server.url) as (mover, waiter, match):
        turns = mover.turns()
        assert next(turns)["id"] == match["id"]
        server.kill()
        with Client(serve(sqlite_url).url, waiter.token) as elsewhere:
            elsewhere.play(match["id"], "resign")
        server.start()
        ended = next(turns)
        assert (ended["id"], ended["status"]) == (match["id"], "FINISHED")
        turns.close()
