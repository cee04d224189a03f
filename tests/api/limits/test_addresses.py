from ipaddress import ip_network

import pytest
from starlette.requests import HTTPConnection

from api.limits.addresses import client_address

PROXIES = (ip_network("10.0.0.0/8"),)


@pytest.mark.parametrize(
    ("peer", "forwarded", "counted"),
    [
        ("192.0.2.1", ["198.51.100.7"], "192.0.2.1"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["198.51.100.7"], "198.51.100.7"),
        ("10.0.0.1", ["203.0.113.9, 198.51.100.7:4711", "10.0.0.2"], "198.51.100.7"),
        ("10.0.0.1", ["198.51.100.7, unknown"], "10.0.0.1"),
        ("::ffff:10.0.0.1", ["[2001:db8:0:1::5]:4711"], "2001:db8:0:1::/64"),
        ("2001:db8:0:1:ffff::1", [], "2001:db8:0:1::/64"),
    ],
)
def test_the_nearest_untrusted_hop_counts(peer, forwarded, counted):
    headers = [(b"x-forwarded-for", each.encode()) for each in forwarded]
    connection = HTTPConnection({"type": "http", "client": (peer, 1), "headers": headers})
    assert client_address(connection, PROXIES) == counted
