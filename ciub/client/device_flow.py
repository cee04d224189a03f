"""Getting a token by OAuth's device flow, for which the player says yes in a browser."""

import sys
from collections.abc import Callable
from typing import Final

from msgspec import Struct

from ciub.client.answers import MOST_LETTERS, Seconds, shaped
from ciub.client.errors import ClientError, Json
from ciub.client.retrying import RetryingTransport

_GRANT: Final = "urn:ietf:params:oauth:grant-type:device_code"
_ENDINGS: Final = {
    "access_denied": ("FORBIDDEN", "the player refused"),
    "expired_token": ("UNAUTHENTICATED", "nobody entered the code in time"),
    "invalid_grant": ("UNAUTHENTICATED", "the code is no longer valid"),
    "invalid_scope": ("INVALID_INPUT", "the scope must be read or play"),
}


class _Started(Struct):
    verification_uri_complete: str
    user_code: str
    device_code: str
    interval: Seconds


class _Granted(Struct):
    access_token: str


def print_prompt(url: str, code: str) -> None:
    print(f"Open {url} and check that it shows the code {code}", file=sys.stderr, flush=True)


def token_by_device(
    server: RetryingTransport, name: str, scope: str, prompt: Callable[[str, str], object]
) -> str:
    """Waits for the player's answer. Raises `ClientError` unless that is a yes."""
    answer = server.post_form("/oauth/device", {"client_id": name, "scope": scope})
    started = shaped(_unless_error(answer), _Started)
    prompt(started.verification_uri_complete, started.user_code)
    form = {"grant_type": _GRANT, "client_id": name, "device_code": started.device_code}
    interval = started.interval
    while True:
        answer = server.post_form("/oauth/token", form, after_seconds=interval)
        if answer.get("error") == "slow_down":
            interval += 5
        elif answer.get("error") != "authorization_pending":
            return shaped(_unless_error(answer), _Granted).access_token


def _unless_error(answer: Json) -> Json:
    if error := shaped(answer.get("error"), str | None):
        described = str(answer.get("error_description", error))[:MOST_LETTERS]
        raise ClientError(*_ENDINGS.get(error, ("INVALID_INPUT", described)))
    return answer
