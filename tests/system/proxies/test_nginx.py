"""The server behind nginx with TLS, configured as docs/proxies.md says."""

import re
import ssl
import subprocess
import sys
from contextlib import closing
from ipaddress import ip_network

import httpx
import pytest

from api.limits.limits import Limits
from tests.support.api import Game
from tests.support.nginx import Nginx
from tests.support.servers import ThreadServer, environment, run_ciub_process
from tests.support.wire import UPDATES, event_stream, http, next_event

LAYOUTS = {
    "root": {},
    "prefix stripped": {"sub_path": True},
    "prefix passed on": {"sub_path": True, "strips": False},
}
FIRST_ROLL = """
from ciub import Client

with Client() as ciub:
    ciub.register("Cy")
    match = ciub.create_match(max_players=2, auto_start=True)
    ciub.add_bot(match, "EASY")
    print(ciub.play(next(ciub.turns(match)), "roll")["status"])
"""


@pytest.fixture(scope="module", params=LAYOUTS)
def proxy(request, tmp_path_factory):
    database = f"sqlite:///{tmp_path_factory.mktemp('proxy') / 'ciub.db'}"
    limits = Limits(trusted_proxies=(ip_network("127.0.0.1"),))
    with (
        closing(Nginx(tls=True, **LAYOUTS[request.param])) as nginx,
        closing(ThreadServer(database, public_url=nginx.url, limits=limits)) as nginx.behind,
    ):
        yield nginx.start(nginx.behind)


@pytest.fixture(scope="module")
def game(proxy):
    return Game([proxy.register("Ada"), proxy.register("Bo")])


def test_both_kinds_of_subscription_get_a_move_as_it_is_made(proxy, game):
    trusting = ssl.create_default_context(cafile=proxy.certificate)
    with (
        proxy.anonymous().socket(ssl=trusting) as socket,
        event_stream(proxy.anonymous(), UPDATES, id=game.id) as events,
    ):
        socket.start("1", UPDATES, id=game.id)
        for _ in range(2):
            assert next(socket.values()) == {"version": game.version}
            assert next_event(events)[1]["data"]["matchUpdates"] == {"version": game.version}
            game.play_randomly(1)


def test_the_record_is_at_its_url_and_can_be_exported(proxy, game):
    url = proxy.anonymous().match(game.id, "recordUrl")["recordUrl"]
    assert url == f"{proxy.url}/matches/{game.id}/record.json"
    record = http.get(url)
    assert record.json()["matchId"] == game.id
    done = run_ciub_process(
        "export", game.id, "--server", proxy.url, SSL_CERT_FILE=str(proxy.certificate)
    )
    assert done.stdout.strip() == record.text.strip(), done.stderr


def test_the_bare_address_leads_to_the_page_and_its_files(proxy):
    page = http.get(proxy.url, follow_redirects=True)
    assert str(page.url.join(".")) == f"{proxy.url}/"
    files = re.findall(r'(?:href|src)="([^"]+)"', page.text)
    assert "web/main.js" in files
    assert {http.get(page.url.join(file)).status_code for file in files} == {200}
    assert http.post(f"{proxy.url}/graphql/", json={"query": "{ __typename }"}).json()["data"]


def test_the_metrics_are_out_of_reach_however_they_are_spelled(proxy):
    paths = ["/metrics", "/metrics/", "/metrics//", "/%6detrics", "/metrics%0A", "/ciub/metrics"]
    assert {path: proxy.get(path).status_code for path in paths} == dict.fromkeys(paths, 404)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_a_client_counts_under_its_own_address_whatever_it_claims(proxy):
    elsewhere = httpx.HTTPTransport(local_address="127.0.0.2", verify=False)
    headers = {"Accept": "text/event-stream", "X-Forwarded-For": "127.0.0.3"}
    body = {"query": "subscription { lobbyUpdates { nodes { id } } }"}
    with (
        httpx.Client(transport=elsewhere, timeout=60) as client,
        client.stream("POST", f"{proxy.url}/graphql", json=body, headers=headers),
    ):
        assert proxy.behind.server.app.state.gateway.sockets._per_address["127.0.0.2"] == 1


def test_the_python_client_plays(proxy):
    settings = environment(CIUB_URL=proxy.url, SSL_CERT_FILE=str(proxy.certificate))
    done = subprocess.run(
        [sys.executable, "-c", FIRST_ROLL], env=settings, capture_output=True, text=True, timeout=60
    )
    assert done.stdout == "PLAYING\n", done.stderr
