"""OAuth's requests, answers and clients, in the shapes that authlib takes."""

from collections.abc import Mapping
from typing import Any, Final, NamedTuple
from urllib.parse import parse_qs

from authlib.oauth2.rfc6749 import ClientMixin, InvalidRequestError, OAuth2Payload, OAuth2Request

from infra.accounts.viewers import Viewer
from infra.oauth.grants import SCOPES
from infra.oauth.redirects import app_of_redirect

MAX_REQUEST_LENGTH: Final = 4000
MAX_CLIENT_ID_LENGTH: Final = 200


class Answer(NamedTuple):
    """An endpoint's status and JSON."""

    status: int
    body: dict[str, Any]


class PublicClient(ClientMixin):
    """Any app. It has no secret, and its id is only its own claim."""

    def __init__(self, client_id: str) -> None:
        self.id = client_id

    def get_client_id(self) -> str:
        return self.id

    def get_default_redirect_uri(self) -> None:
        return None

    def get_allowed_scope(self, scope: str | None) -> str:
        return " ".join(each for each in SCOPES if each in (scope or "").split()) or "read"

    def check_redirect_uri(self, redirect_uri: str) -> bool:
        """Returns True, or raises `Refused` with the cause."""
        return bool(app_of_redirect(redirect_uri))

    def check_endpoint_auth_method(self, method: str, endpoint: str) -> bool:
        return method == "none"

    def check_response_type(self, response_type: str) -> bool:
        return response_type == "code"

    def check_grant_type(self, grant_type: str) -> bool:
        return grant_type != "refresh_token"


class _Parameters(OAuth2Payload):
    def __init__(self, encoded: str) -> None:
        self._all = parse_qs(encoded)

    @property
    def data(self) -> Mapping[str, str]:
        return {name: values[0] for name, values in self._all.items()}

    @property
    def datalist(self) -> Mapping[str, list[str]]:
        return self._all


class FormRequest(OAuth2Request[PublicClient, Viewer]):
    """A query string or a form's body. Raises authlib's error if it is too long or ambiguous."""

    def __init__(self, encoded: str) -> None:
        super().__init__("POST", "https://ciub.invalid")  # TLS is the proxy's affair
        if len(encoded) > MAX_REQUEST_LENGTH:
            raise InvalidRequestError(f"The request is over {MAX_REQUEST_LENGTH} characters.")
        self.payload = _Parameters(encoded)
        if any(len(values) > 1 for values in self.payload.datalist.values()):
            raise InvalidRequestError("A parameter is given twice.")
        client_id = self.payload.client_id or ""
        if len(client_id) > MAX_CLIENT_ID_LENGTH or not client_id.isprintable():
            raise InvalidRequestError(
                f"'client_id' has 1 to {MAX_CLIENT_ID_LENGTH} printable characters."
            )

    @property
    def form(self) -> Mapping[str, str]:
        return self.payload.data
