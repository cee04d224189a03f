from datetime import timedelta
from ipaddress import ip_network

import httpx
import pytest
from requests_oauthlib import OAuth2Session

from api.limits.limits import Limits
from infra.oauth import protocol
from tests.support.accounts import done, log_in, name_of, new_token, refusal
from tests.support.api import Caller, Game
from tests.support.oauth import authorization_request, consent, exchange, poll, post, signed_in
from tests.support.play import at_once

BEHIND_A_PROXY = Limits(trusted_proxies=(ip_network("127.0.0.1"),))
TOKENS = "{ account { tokens(first: 100) { totalCount nodes { id name app scope } } } }"


def tokens_of(caller):
    return caller.query(TOKENS)["account"]["tokens"]["nodes"]


def test_an_app_gets_an_ordinary_token_that_plays_and_sees_no_other(sqlite_server):
    ada, bo = sqlite_server.register("Ada", "a password"), sqlite_server.register("Bo")
    asked = ada.query(
        "query($r: String!) { appRequest(request: $r) { app scope } }",
        r=f"?{authorization_request()}",
    )
    assert asked["appRequest"] == {"app": "https://app.example", "scope": "PLAY"}
    answer = consent(ada)
    assert (answer["state"], answer["from"]) == ("a b&c", "ciub")
    token = exchange(sqlite_server, answer["code"])
    assert (token["token_type"], token["scope"]) == ("Bearer", "play")

    app = Caller(ada.url, token["access_token"], ada.id)
    Game([app, bo]).play_randomly(3)
    [listed] = tokens_of(app)
    assert (listed["app"], listed["scope"]) == ("https://app.example", "PLAY")
    assert listed in tokens_of(ada)
    done(ada, "setPassword", currentPassword="a password", newPassword="another one")
    assert name_of(app) is None


@pytest.mark.parametrize("scope", ["read", None])
def test_reading_is_the_default_scope(sqlite_server, scope):
    app = signed_in(sqlite_server.register("Ada"), scope=scope)
    assert [each["scope"] for each in tokens_of(app)] == ["READ_ONLY"]
    assert refusal(app, "createMatch") == "FORBIDDEN"


def test_a_code_works_once_across_replicas(database_url, serve):
    replicas = [serve(database_url), serve(database_url)]
    ada = replicas[0].register("Ada")
    code = consent(ada)["code"]
    answers = at_once(lambda replica=replica: exchange(replica, code) for replica in replicas * 3)
    assert sorted(each.get("error", "") for each in answers) == ["", *["invalid_grant"] * 5]
    assert len(tokens_of(ada)) == 1


def test_a_second_use_of_a_code_revokes_its_token_but_a_mere_onlooker_cannot(server):
    code = consent(ada := server.register("Ada"))["code"]
    app = Caller(server.url, exchange(server, code)["access_token"])
    assert exchange(server, code, code_verifier="x" * 43)["error"] == "invalid_grant"
    assert name_of(app) == "Ada"
    assert exchange(server, code)["error"] == "invalid_grant"
    assert (name_of(app), name_of(ada)) == (None, "Ada")


@pytest.mark.parametrize("client_id", ["app", "https://app.example/id"])
def test_requests_oauthlib_gets_its_token_with_its_defaults(sqlite_server, monkeypatch, client_id):
    monkeypatch.setenv("OAUTHLIB_INSECURE_TRANSPORT", "1")
    ada, url = sqlite_server.register("Ada"), f"{sqlite_server.url}/oauth"
    with OAuth2Session(
        client_id, redirect_uri="https://app.example/", scope=["play"], pkce="S256"
    ) as app:
        request = app.authorization_url(f"{url}/authorize")[0].partition("?")[2]
        back = ada.mutate("authorizeApp", "redirectUrl", request=request, approve=True)
        token = app.fetch_token(f"{url}/token", authorization_response=back["redirectUrl"])
    assert name_of(Caller(ada.url, token["access_token"])) == "Ada"


def test_a_client_cannot_be_named_in_two_ways_that_differ(sqlite_server):
    form = {"client_id": "app", "scope": "read"}
    statuses = [
        httpx.post(f"{sqlite_server.url}/oauth/device", data=form, auth=(name, "")).status_code
        for name in ("app", "other")
    ]
    assert statuses == [200, 400]


@pytest.mark.parametrize("approve", [True, False])
@pytest.mark.parametrize(
    ("uri", "joint"),
    [
        ("scorepad:///back", "?"),
        ("scorepad://", "?"),
        ("ScorePad:back;", "?"),
        ("https://app.example/a%2Fb/../c?", ""),
        ("https://app.example?flag&to=%2f%20x", "&"),
    ],
)
def test_a_redirect_is_used_exactly_as_given(sqlite_server, uri, joint, approve):
    ada, request = sqlite_server.register("Ada"), authorization_request(redirect_uri=uri)
    back = ada.mutate("authorizeApp", "redirectUrl", request=request, approve=approve)
    assert back["redirectUrl"].startswith(uri + joint + ("code=" if approve else "error="))
    assert back["redirectUrl"].endswith("&state=a+b%26c")


def test_an_app_on_loopback_is_one_app_whatever_its_port(serve, database_url, monkeypatch):
    monkeypatch.setattr("infra.accounts.tokens.MAX_OF_ONE_APP", 2)
    ada = serve(database_url, limits=Limits(max_account_tokens=4)).register("Ada")
    code = consent(ada, client_id="other", redirect_uri=(uri := "http://127.0.0.1:1/"))["code"]
    other = exchange(ada, code, client_id="other", redirect_uri=uri)["access_token"]
    for port in range(50_000, 50_006):
        signed_in(ada, redirect_uri=f"http://127.0.0.1:{port}/back")
    assert [each["app"] for each in tokens_of(ada)] == [None, *["http://127.0.0.1"] * 3]
    assert name_of(Caller(ada.url, other)) == "Ada"


def test_a_code_needs_its_verifier_client_and_redirect_and_is_short_lived(
    sqlite_server, monkeypatch
):
    ada = sqlite_server.register("Ada")
    code = consent(ada)["code"]
    for wrong in [
        {"code_verifier": "x" * 43},
        {"code_verifier": None},
        {"client_id": "other"},
        {"redirect_uri": "https://app.example/back"},
        {"grant_type": "refresh_token"},
        {"grant_type": 'é"\x00'},
    ]:
        assert "error" in exchange(sqlite_server, code, **wrong), wrong
    assert poll(sqlite_server, {"device_code": code})["error"] == "invalid_grant"
    assert "access_token" in exchange(sqlite_server, code)

    monkeypatch.setattr(protocol, "CODE_LIFE", timedelta(0))
    assert exchange(sqlite_server, consent(ada)["code"])["error"] == "invalid_grant"


def test_a_code_dies_with_the_token_that_agreed(server):
    ada = server.register("Ada", "a password")
    thief = log_in(server, "Ada", "a password")
    code = consent(thief)["code"]
    done(ada, "setPassword", currentPassword="a password", newPassword="another one")
    assert exchange(server, code)["error"] == "invalid_grant"


def test_a_no_reaches_the_app_and_needs_no_account(sqlite_server):
    answer = consent(sqlite_server.anonymous(), approve=False)
    assert (answer["error"], answer["state"], "code" in answer) == ("access_denied", "a b&c", False)


def test_a_faulty_request_is_explained_and_sends_nobody_anywhere(sqlite_server):
    ada = sqlite_server.register("Ada")
    faults = {
        authorization_request(code_challenge=None, code_challenge_method=None): "code_challenge",
        authorization_request(code_challenge_method="plain"): "code_challenge_method",
        authorization_request(code_challenge_method=None): "code_challenge_method",
        authorization_request(response_type="token"): "unsupported_response_type",
        authorization_request(scope="play admin"): "invalid_scope",
        authorization_request(client_id=None): "client_id",
        authorization_request(client_id="a\x00"): "client_id",
        authorization_request(redirect_uri=None): "redirect_uri",
        authorization_request(redirect_uri="javascript:alert(1)"): "redirect_uri",
        authorization_request(state="x" * 4000): "4000 characters",
        authorization_request() + "&redirect_uri=https://evil.example": "twice",
    }
    for request, cause in faults.items():
        response = sqlite_server.get(f"/oauth/authorize?{request}")
        assert (response.status_code, cause in response.json()["error_description"]) == (400, True)
        payload = ada.mutate("authorizeApp", "redirectUrl refusal { message }", request=request)
        assert payload["redirectUrl"] is None and cause in payload["refusal"]["message"]


def test_the_consent_screen_cannot_be_framed(sqlite_server):
    response = httpx.get(
        f"{sqlite_server.url}/oauth/authorize?{authorization_request()}", follow_redirects=True
    )
    assert "/#/authorize?response_type=code" in response.history[0].headers["location"]
    assert "frame-ancestors 'none'" in response.headers["content-security-policy"]


def test_the_metadata_names_the_public_url_or_else_the_address_asked(serve, sqlite_url):
    path = "/.well-known/oauth-authorization-server"
    plain = serve(sqlite_url)
    assert plain.get(path).json()["token_endpoint"] == f"{plain.url}/oauth/token"
    for server, scheme in ((plain, "http"), (serve(sqlite_url, limits=BEHIND_A_PROXY), "https")):
        headers = {"Host": "games.example", "X-Forwarded-Proto": "https"}
        found = httpx.get(server.url + path, headers=headers).json()
        assert found["issuer"] == f"{scheme}://games.example"
    issuer = "https://games.example/ciub"
    proxied = serve(sqlite_url, public_url=issuer)
    for spelling in (path, f"{path}/ciub", f"/ciub{path}"):
        assert proxied.get(spelling).json()["issuer"] == issuer
    assert proxied.get(f"{path}/other").status_code == 404
    assert consent(proxied.register("Ada"))["iss"] == issuer


def test_revoking_works_at_once_and_says_nothing_of_unknown_tokens(server):
    app = signed_in(server.register("Ada"))
    assert name_of(app) == "Ada"
    for token in (app.token, app.token, "\x00"):
        assert post(server, "revoke", token=token, client_id=None).status_code == 200
    assert name_of(app) is None
    assert post(server, "revoke").json()["error"] == "invalid_request"


def test_an_app_keeps_its_newest_tokens_within_the_accounts_limit(serve, sqlite_url, monkeypatch):
    monkeypatch.setattr("infra.accounts.tokens.MAX_OF_ONE_APP", 2)
    ada = serve(sqlite_url, limits=Limits(max_account_tokens=4)).register("Ada")
    assert [name_of(app) for app in [signed_in(ada) for _ in range(3)]] == [None, "Ada", "Ada"]
    new_token(ada)
    another = authorization_request(redirect_uri="https://another.example/back")
    assert refusal(ada, "authorizeApp", request=another) == "RATE_LIMITED"
    assert name_of(signed_in(ada)) == "Ada"


def test_a_device_waits_for_its_code_to_be_typed_in_any_way(server):
    ada, device = server.register("Ada"), post(server, "device", scope="read play").json()
    assert poll(server, device)["error"] == "authorization_pending"
    assert exchange(server, device["device_code"])["error"] == "invalid_grant"
    typed = f" {' '.join(device['user_code'].lower().replace('-', '–'))}\n"
    asked = ada.query("query($c: String!) { deviceRequest(userCode: $c) { app scope } }", c=typed)
    assert asked["deviceRequest"] == {"app": "device: app", "scope": "PLAY"}

    done(ada, "authorizeDevice", userCode=typed)
    assert refusal(server.register("Bo"), "authorizeDevice", userCode=typed) == "NOT_FOUND"
    assert poll(server, device, client_id="other")["error"] == "invalid_grant"
    assert name_of(Caller(server.url, poll(server, device)["access_token"])) == "Ada"
    assert poll(server, device)["error"] == "invalid_grant"


def test_a_device_is_told_of_haste_a_no_and_its_codes_end(sqlite_server, monkeypatch):
    server, ada = sqlite_server, sqlite_server.register("Ada")
    monkeypatch.setattr(protocol, "POLL_INTERVAL", timedelta(hours=1))
    device = post(server, "device").json()
    assert [poll(server, device)["error"] for _ in range(2)] == [
        "authorization_pending",
        "slow_down",
    ]
    done(ada, "authorizeDevice", userCode=device["user_code"], approve=False)
    assert poll(server, device)["error"] == "access_denied"

    monkeypatch.setattr(protocol, "DEVICE_CODE_LIFE", timedelta(0))
    device = post(server, "device").json()
    assert refusal(ada, "authorizeDevice", userCode=device["user_code"]) == "NOT_FOUND"
    assert poll(server, device)["error"] == "expired_token"


def test_guessing_and_making_device_codes_is_limited(serve, sqlite_url):
    server = serve(sqlite_url, limits=Limits(password_checks_per_minute=2))
    ada, code = server.register("Ada"), post(server, "device").json()["user_code"]
    assert refusal(ada, "authorizeDevice", userCode="BBBB-BBBB") == "NOT_FOUND"
    assert refusal(ada, "authorizeDevice", userCode=code) == "RATE_LIMITED"
    looked = server.anonymous().post('{ deviceRequest(userCode: "BBBB") { app } }')
    assert looked["errors"][0]["extensions"]["reason"] == "too-many-device-codes"
    assert "retry-after" in post(server, "device").headers


def test_a_body_that_is_no_small_form_is_refused(sqlite_server):
    url = f"{sqlite_server.url}/oauth/token"
    assert "Content-Type" in httpx.post(url, json={}).json()["error_description"]
    assert (
        "4000 characters" in httpx.post(url, data={"code": "é" * 9000}).json()["error_description"]
    )
