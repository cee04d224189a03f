from datetime import UTC, datetime, timedelta

from api.limits.limits import Limits
from infra.accounts import viewers
from infra.cursors import encode_cursor
from tests.support.accounts import name_of, new_token, refusal
from tests.support.waiting import eventually

TOKENS = """
    query($after: String) { account { tokens(first: 2, after: $after) {
        nodes { name scope expiresAt isCurrent } pageInfo { hasNextPage endCursor }
    } } }
"""


def in_seconds(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def listed(caller, after=None):
    page = caller.query(TOKENS, after=after)["account"]["tokens"]
    rest = listed(caller, page["pageInfo"]["endCursor"]) if page["pageInfo"]["hasNextPage"] else []
    return [tuple(node.values()) for node in page["nodes"]] + rest


def test_tokens_are_listed_to_their_owner_until_they_are_revoked(server):
    ada, bob = server.register("Ada"), server.register("Bob")
    laptop, laptop_id = new_token(ada, " Ada’s laptop ")
    new_token(ada, "wall", scope="READ_ONLY", expiresAt="2999-01-01T01:00:00+01:00")
    assert listed(laptop) == [
        ("sign-up", "FULL", None, False),
        ("Ada’s laptop", "FULL", None, True),
        ("wall", "READ_ONLY", "2999-01-01T00:00:00Z", False),
    ]
    assert server.anonymous().query(TOKENS) == {"account": None}
    for token_id in (laptop_id, "\0"):
        assert refusal(bob, "revokeToken", tokenId=token_id) == "NOT_FOUND"
    assert name_of(laptop) == "Ada"
    assert refusal(ada, "revokeToken", tokenId=laptop_id) is None
    assert name_of(laptop) is None
    assert [name for name, *_ in listed(ada)] == ["sign-up", "wall"]


def test_bad_input_is_named(server):
    ada = server.register("Ada")
    for input in (
        {"name": ""},
        {"name": "a\0"},
        {"name": "log-in"},
        {"name": "old", "expiresAt": in_seconds(-1)},
    ):
        assert refusal(ada, "createToken", **input) == "INVALID_INPUT"
    for cursor in ("nonsense", encode_cursor("tokens", (2**62, ""))):
        assert ada.post(TOKENS, after=cursor)["errors"][0]["extensions"]["code"] == "INVALID_INPUT"


def test_a_read_only_token_changes_nothing_but_can_log_out(sqlite_server):
    ada = sqlite_server.register("Ada")
    reader, _ = new_token(ada, scope="READ_ONLY")
    assert name_of(reader) == "Ada"
    for mutation, input in {
        "createMatch": {},
        "createToken": {"name": "more"},
        "setPassword": {"newPassword": "secret"},
        "updateAccount": {"isBot": True},
        "deleteAccount": {},
        "logOut": {"everywhere": True},
    }.items():
        assert refusal(reader, mutation, **input) == "FORBIDDEN"
    assert refusal(reader, "logOut") is None
    assert (name_of(ada), name_of(reader)) == ("Ada", None)


def test_a_token_that_expires_cannot_outlast_itself(sqlite_server):
    visitor, _ = new_token(sqlite_server.register("Ada"), expiresAt=in_seconds(3600))
    assert refusal(visitor, "createMatch") is None
    assert refusal(visitor, "createToken", name="for ever") == "FORBIDDEN"
    assert refusal(visitor, "setPassword", newPassword="secret") == "FORBIDDEN"
    assert refusal(visitor, "deleteAccount") == "FORBIDDEN"


def test_a_token_expires_even_while_it_is_cached(sqlite_server, monkeypatch):
    monkeypatch.setattr(viewers, "REVOCATION_SECONDS", 3600)
    ada, end = sqlite_server.register("Ada"), in_seconds(2)
    visitor, _ = new_token(ada, expiresAt=end)
    eventually(lambda: name_of(visitor) is None)
    assert in_seconds(0.01) >= end
    assert [name for name, *_ in listed(ada)] == ["sign-up"]


def test_an_account_has_only_so_many_tokens(serve, sqlite_url):
    ada = serve(sqlite_url, limits=Limits(max_account_tokens=2)).register("Ada")
    _, second_id = new_token(ada)
    assert refusal(ada, "createToken", name="third") == "RATE_LIMITED"
    assert refusal(ada, "revokeToken", tokenId=second_id) is None
    assert refusal(ada, "createToken", name="third") is None


def test_a_revoked_token_makes_no_successor_on_a_replica_that_still_trusts_it(
    serve, database_url, monkeypatch
):
    monkeypatch.setattr(viewers, "REVOCATION_SECONDS", 3600)
    ada = serve(database_url).register("Ada")
    lost, lost_id = new_token(ada)
    elsewhere = lost.at(serve(database_url))
    assert name_of(elsewhere) == "Ada"
    assert refusal(ada, "revokeToken", tokenId=lost_id) is None
    assert refusal(elsewhere, "createToken", name="successor") == "UNAUTHENTICATED"
    assert refusal(elsewhere, "setPassword", newPassword="secret") == "UNAUTHENTICATED"
    assert refusal(elsewhere, "deleteAccount") == "UNAUTHENTICATED"
