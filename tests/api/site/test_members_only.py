from contextlib import closing

import httpx
import pytest
from graphql import get_named_type, is_leaf_type, is_required_argument

from api.schema import schema
from api.transport import token_watch
from api.transport.strangers import OPEN_FIELDS
from ciub import Client, ClientError
from tests.support.accounts import done, new_token
from tests.support.api import Caller, Game
from tests.support.servers import ThreadServer, run_ciub

GRAPHQL = schema._schema


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """A server for members only, a member's read-only token, a finished match, and a code."""
    url = f"sqlite:///{tmp_path_factory.mktemp('club')}/ciub.db"
    with closing(ThreadServer(url, members_only=True, server_name="Dice Club")) as server:
        code = run_ciub("invite", "--uses", 9, "--database", url).stdout.split()[-1]
        players = [server.register(name, invite_code=code) for name in ("Ada", "Bo")]
        game = Game(players)
        game.play("resign")
        yield server, new_token(players[0], scope="READ_ONLY")[0], game, code


def least_call(kind, name, field):
    required = {key: each.type for key, each in field.args.items() if is_required_argument(each)}
    declared = ", ".join(f"${key}: {type_}" for key, type_ in required.items())
    passed = ", ".join(f"{key}: ${key}" for key in required)
    selection = "" if is_leaf_type(get_named_type(field.type)) else "{ __typename }"
    return f"{kind}({declared}) {{ {name}({passed}) {selection} }}".replace("()", "")


@pytest.mark.parametrize("token", [None, "not a token"])
def test_a_stranger_gets_no_query_and_no_subscription_that_is_not_listed(club, token):
    stranger = Caller(club[0].url, token)
    for name in GRAPHQL.query_type.fields.keys() - OPEN_FIELDS:
        answer = stranger.post(least_call("query", name, GRAPHQL.query_type.fields[name]))
        assert (answer.get("data"), answer["errors"][0]["extensions"]["reason"]) == (
            None,
            "members-only",
        )
    with stranger.socket() as socket:
        for name in GRAPHQL.subscription_type.fields.keys() - OPEN_FIELDS:
            socket.start(
                name, least_call("subscription", name, GRAPHQL.subscription_type.fields[name])
            )
            assert socket.receive()["payload"][0]["extensions"]["reason"] == "members-only"


def test_neither_a_fragment_an_alias_nor_a_refused_mutation_gets_round_it(club):
    stranger, game = club[0].anonymous(), club[2]
    for document in [
        "{ server: leaderboard { totalCount } }",
        "{ server { name } ... { ...A } } fragment A on Query { ...B } "
        "fragment B on Query { statistics { matches } }",
    ]:
        assert stranger.post(document)["errors"][0]["extensions"]["code"] == "UNAUTHENTICATED"
    answer = stranger.mutate("joinMatch", "match { id } refusal { reason }", matchId=game.id)
    assert answer == {"match": None, "refusal": {"reason": "members-only"}}
    answer = stranger.mutate("register", "refusal { reason }", name="Ada", inviteCode="guess")
    assert answer == {"refusal": {"reason": "invite-not-valid"}}


def test_signing_in_the_server_the_cards_and_the_probes_stay_open(club):
    server = club[0]
    answer = server.anonymous().query(
        "{ __typename me { id } cards { code } server { name registration isMembersOnly } }"
    )
    assert answer["me"] is None and answer["cards"]
    assert [*answer["server"].values()] == ["Dice Club", "INVITE", True]
    for path in ("/", "/healthz", "/readyz", "/.well-known/oauth-authorization-server"):
        assert server.get(path).status_code == 200


def test_records_take_a_token_and_are_for_no_shared_cache(club):
    server, member, game, _ = club
    for path in ("/records.ndjson", f"/matches/{game.id}/record.json", "/matches/x/record.json"):
        refused = server.get(path)
        assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer")
    headers = {"Authorization": f"Bearer {member.token}"}
    record = httpx.get(f"{server.url}/matches/{game.id}/record.json", headers=headers)
    assert record.is_success and record.headers["cache-control"].startswith("private")


def test_a_subscription_ends_with_its_token(club, monkeypatch):
    monkeypatch.setattr(token_watch, "CHECK_SECONDS", 0.1)
    leaver = club[0].register("Leaver", invite_code=club[3])
    with leaver.socket() as socket:
        socket.start("1", "subscription { leaderboardUpdates { rank } }")
        assert socket.receive()["type"] == "next"
        done(leaver, "deleteAccount")
        while (message := socket.receive())["type"] == "next":
            pass
        assert message["payload"][0]["extensions"]["code"] == "UNAUTHENTICATED"


def test_the_commands_and_the_client_take_a_token(club, tmp_path, monkeypatch):
    server, member, game, code = club
    member.query("query($id: ID!) { resultCounted(matchId: $id, waitSeconds: 10) }", id=game.id)
    (tmp_path / "receipt").write_text(member.match(game.id, "receipt")["receipt"])
    for command in (
        ["export", game.id, "--output", "record.json"],
        ["export", "--all"],
        ["export", "--all", "--parquet", "tables"],
        ["replay", game.id],
        ["analyze", game.id],
        ["audit"],
        ["verify", "record.json", "--receipt", "receipt"],
    ):
        refused = run_ciub(*command, "--server", server.url, cwd=tmp_path)
        assert refused.returncode == 2 and "--token" in refused.stdout + refused.stderr, command
        ran = run_ciub(*command, "--server", server.url, cwd=tmp_path, CIUB_TOKEN=member.token)
        assert ran.returncode == 0, (command, ran.stdout, ran.stderr)

    monkeypatch.setenv("CIUB_URL", server.url)
    monkeypatch.setenv("CIUB_TOKEN", member.token)
    with Client() as by_default, Client(server.url) as named:
        assert by_default.match(game.id)["status"] == "FINISHED"
        with pytest.raises(ClientError, match="for its members"):
            named.match(game.id)
        named.register("Cy", invite_code=code)
        assert named.match(game.id)["status"] == "FINISHED"
