"""Names are looked up in a stand-in, so that nothing but the test's own listener is ever called."""

import asyncio
import ssl
import subprocess
from contextlib import closing, suppress
from datetime import UTC, datetime
from ipaddress import ip_network

import aiohttp
import pytest

from infra.ids import new_id
from infra.webhooks.deliveries import Delivery
from infra.webhooks.poster import Poster, signed
from tests.support.receiver import Receiver

DELIVERY = Delivery.new(new_id(), "cause", "TEST", datetime.now(UTC), {})
LOOPBACK = (ip_network("127.0.0.1"),)


@pytest.fixture
def send(monkeypatch):
    async def resolve(self, name, family):
        if name == "unknown.test":
            raise OSError
        return [{"host": "127.0.0.1"}]

    async def no_limit(keys):
        send.keys = keys
        return 0

    async def one_request(url, allowed):
        courier = Poster(allowed, no_limit)
        try:
            return await courier.send(url, signed(DELIVERY, "whsec_c2VjcmV0"))
        finally:
            await courier.close()

    def send(url, allowed=LOOPBACK):
        return asyncio.run(one_request(url, allowed))

    monkeypatch.setattr(aiohttp.AsyncResolver, "resolve", resolve)
    return send


def test_a_name_is_judged_by_its_address_and_counted_under_both(send, receiver):
    url = f"://hooks.test:{receiver.port}/a?b=%2F"
    assert send(f"https{url}", allowed=()).problem == "the host has no address that may be called"
    assert receiver.requests == []

    assert send(f"http{url}").problem is None
    assert receiver.at("/a?b=%2F")[0].headers["host"] == f"hooks.test:{receiver.port}"
    assert send.keys == {"hooks.test", "127.0.0.1"}
    assert send("https://unknown.test/").problem == "the host's name was not found"


@pytest.mark.system
def test_the_certificate_must_be_trusted_and_for_the_name(send, tmp_path, monkeypatch):
    pem, key = tmp_path / "both.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=hooks.test"
    command += " -addext subjectAltName=DNS:hooks.test"
    subprocess.run([*command.split(), "-keyout", key, "-out", pem], check=True, capture_output=True)
    trusting = ssl.create_default_context(cafile=pem)
    pem.write_text(pem.read_text() + key.read_text())
    with closing(Receiver(pem)) as receiver:
        assert "certificate" in send(f"https://hooks.test:{receiver.port}/").problem
        monkeypatch.setattr(aiohttp.connector, "_SSL_CONTEXT_VERIFIED", trusting)
        assert "certificate" in send(f"https://other.test:{receiver.port}/").problem
        assert receiver.requests == []
        assert send(f"https://hooks.test:{receiver.port}/").problem is None


def test_a_redirect_is_a_failure_and_is_not_followed(send, receiver):
    receiver.answers["/"] = 307
    assert "redirects are not followed" in send(receiver.url).problem
    assert [each.path for each in receiver.requests] == ["/"]


@pytest.mark.parametrize(
    ("start", "problem"),
    [
        (b"HTTP/1.1 200 OK\r\n\r\n", None),
        (b"HTTP/1.1 200 OK\r\nX: ", "was not HTTP"),
        (b"SSH-2.0", "was not HTTP"),
    ],
)
def test_an_endless_answer_is_cut_off(send, receiver, start, problem):
    written = []

    def flood(handler):
        with suppress(OSError):
            handler.wfile.write(start)
            for _ in range(1000):
                written.append(handler.wfile.write(b"x" * 100_000))

    receiver.answers["/"] = flood
    attempt = send(receiver.url)
    assert problem in attempt.problem if problem else attempt.problem is None
    assert len(written) < 1000
