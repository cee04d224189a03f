from ipaddress import ip_address, ip_network

import pytest

from domain.refusals import Refused
from infra.webhooks.addresses import clean_url, may_call

PRIVATE = """
    0.0.0.0 10.1.2.3 100.64.0.1 100.100.100.200 127.0.0.1 127.9.9.9 168.63.129.16 169.254.169.254
    172.16.0.1 192.0.0.192 192.168.1.1 198.18.0.1 203.0.113.7 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 ::10.0.0.1 ::ffff:127.0.0.1 ::ffff:169.254.169.254 64:ff9b::a00:1 64:ff9b:1::1 2001::1
    2001:db8::1 2002:7f00:1:: fc00::1 fd00:ec2::254 fe80::1 fec0::1 ff02::1
"""
PUBLIC = "93.184.215.14 172.32.0.1 ::ffff:93.184.215.14 64:ff9b::5db8:d70e 2606:2800:21f::1"
OFFICE = (ip_network("10.1.0.0/16"),)


@pytest.mark.parametrize("address", PRIVATE.split())
def test_no_private_address_is_called(address):
    assert not may_call(ip_address(address), "https", ())


@pytest.mark.parametrize("address", PUBLIC.split())
def test_a_public_address_is_called_by_https_alone(address):
    assert may_call(ip_address(address), "https", ())
    assert not may_call(ip_address(address), "http", OFFICE)


def test_an_allowed_network_takes_plain_http_and_opens_no_other():
    assert may_call(ip_address("10.1.2.3"), "http", OFFICE)
    assert may_call(ip_address("::ffff:10.1.2.3"), "https", OFFICE)
    assert not may_call(ip_address("10.2.0.1"), "https", OFFICE)


@pytest.mark.parametrize(
    ("typed", "called"),
    [
        (" HTTPS://Hooks.Example/a/B?c=d#e\n", "https://hooks.example/a/B?c=d"),
        ("https://bücher.example/ä b", "https://xn--bcher-kva.example/%C3%A4%20b"),
        ("https://hooks.example:8443/a%2Fb", "https://hooks.example:8443/a%2Fb"),
    ],
)
def test_a_url_is_tidied(typed, called):
    assert clean_url(typed, ()) == called


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("http://hooks.example/", "webhook-not-public"),
        ("https://localhost/", "webhook-not-public"),
        ("https://a.LOCALHOST./", "webhook-not-public"),
        ("https://[::ffff:10.0.0.1]/", "webhook-not-public"),
        ("https://①②⑦.0.0.1/", "webhook-not-public"),
        ("https://2130706433/", "bad-webhook-url"),
        ("https://0x7f.1/", "bad-webhook-url"),
        ("https://me:secret@hooks.example/", "bad-webhook-url"),
        ("https://hooks.example:0/", "bad-webhook-url"),
        ("https://hooks.example:99999/", "bad-webhook-url"),
        ("https://hooks.example/\r\nHost: other", "bad-webhook-url"),
        ("https://hooks.example/" + "a" * 2000, "bad-webhook-url"),
        ("ftp://hooks.example/", "bad-webhook-url"),
        ("hooks.example", "bad-webhook-url"),
        ("https://[", "bad-webhook-url"),
        ("", "bad-webhook-url"),
    ],
)
def test_a_url_that_can_never_work_is_refused(url, reason):
    with pytest.raises(Refused) as refused:
        clean_url(url, ())
    assert refused.value.reason.key == reason
