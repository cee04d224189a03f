"""An app's side of OAuth, by plain HTTP."""

from base64 import urlsafe_b64encode
from hashlib import sha256
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.support.api import Caller, _http

VERIFIER = "a-verifier-of-at-least-forty-three-characters"
CHALLENGE = urlsafe_b64encode(sha256(VERIFIER.encode()).digest()).decode().rstrip("=")
REDIRECT = "https://app.example/back?from=ciub"


def _given(parameters):
    return {name: value for name, value in parameters.items() if value is not None}


def authorization_request(**changes):
    usual = {
        "response_type": "code",
        "client_id": "app",
        "redirect_uri": REDIRECT,
        "scope": "play",
        "state": "a b&c",
        "code_challenge": CHALLENGE,
        "code_challenge_method": "S256",
    }
    return urlencode(_given(usual | changes))


def consent(player, approve=True, **changes):
    """The parameters that the app is sent."""
    request = authorization_request(**changes)
    payload = player.mutate(
        "authorizeApp", "redirectUrl refusal { message }", request=request, approve=approve
    )
    assert payload["refusal"] is None, payload["refusal"]
    return dict(parse_qsl(urlsplit(payload["redirectUrl"]).query))


def post(server, endpoint, **form):
    return _http.post(f"{server.url}/oauth/{endpoint}", data=_given({"client_id": "app", **form}))


def exchange(server, code, **changes):
    usual = {
        "grant_type": "authorization_code",
        "redirect_uri": REDIRECT,
        "code_verifier": VERIFIER,
    }
    return post(server, "token", code=code, **usual | changes).json()


def poll(server, device, **changes):
    grant_type = "urn:ietf:params:oauth:grant-type:device_code"
    return post(
        server, "token", grant_type=grant_type, device_code=device["device_code"], **changes
    ).json()


def signed_in(player, **changes):
    """The player, with an app's token."""
    answer = exchange(
        player,
        consent(player, **changes)["code"],
        redirect_uri=changes.get("redirect_uri", REDIRECT),
    )
    return Caller(player.url, answer["access_token"], player.id)
