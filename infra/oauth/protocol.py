"""authlib's authorization server, on our grants and tokens. It blocks, and serves one request."""

from datetime import timedelta
from typing import Any, Final, TypeAlias, cast

from authlib.oauth2 import rfc6749, rfc7009, rfc7636, rfc8628
from authlib.oauth2.rfc6749 import AccessDeniedError, InvalidGrantError, OAuth2Request

from infra.accounts import tokens
from infra.accounts.viewers import Viewer
from infra.oauth.grants import SCOPES, Grant, Grants, hash_of, plain_user_code
from infra.oauth.messages import Answer, FormRequest, PublicClient
from infra.oauth.redirects import app_of_redirect

CODE_LIFE: Final = timedelta(minutes=2)
DEVICE_CODE_LIFE: Final = timedelta(minutes=10)
POLL_INTERVAL: Final = timedelta(seconds=2)

_Request: TypeAlias = OAuth2Request[PublicClient, Any]


class Protocol(rfc6749.AuthorizationServer[PublicClient, Any, Answer]):
    """`base_url` is where players reach the server."""

    defer_anonymous_errors = False

    def __init__(self, grants: Grants, base_url: str = "") -> None:
        super().__init__(SCOPES)
        self.grants = grants
        self.base_url = base_url
        self.register_grant(_CodeFlow, [_S256Only()])
        self.register_grant(_DeviceFlow)
        self.register_endpoint(cast(Any, _DeviceAuthorization))  # its `server` has our type
        self.register_endpoint(cast(Any, _Revocation))
        self.register_token_generator("default", self._issue)

    def query_client(self, client_id: str) -> PublicClient:
        return PublicClient(client_id)

    def create_oauth2_request(self, request: str) -> _Request:
        return FormRequest(request)

    def handle_response(
        self, status: int | None, body: dict[str, Any] | str | None, headers: list[tuple[str, str]]
    ) -> Answer:
        return Answer(status or 200, body if isinstance(body, dict) else {})

    def save_token(self, token: dict[str, Any], request: _Request) -> None:
        """A token is stored as it is issued."""

    def send_signal(self, name: str, *args: Any, **kwargs: Any) -> None:
        """Nothing listens."""

    def _issue(self, request: _Request, **_: object) -> dict[str, Any]:
        grant: Grant = request.authorization_code or request.credential
        if grant.issued_token_hash:
            # Only now that the request has proved sound, or whoever saw the code could do this.
            self.grants.revoke_token(grant.issued_token_hash)
            raise InvalidGrantError("The code has been used before, so its token is revoked.")
        if (token := self.grants.issue_token(grant)) is None:
            raise InvalidGrantError("The player has been logged out since they agreed.")
        return {"access_token": token, "token_type": "Bearer", "scope": grant.scope}


class _S256Only(rfc7636.CodeChallenge):
    SUPPORTED_CODE_CHALLENGE_METHOD = ["S256"]  # noqa: RUF012

    def get_authorization_code_challenge_method(self, authorization_code: Grant) -> str:
        return "S256"


class _CodeFlow(rfc6749.AuthorizationCodeGrant[PublicClient, Any, Grant]):
    TOKEN_ENDPOINT_AUTH_METHODS = ["none"]  # noqa: RUF012
    server: Protocol

    def save_authorization_code(self, code: str, request: _Request) -> None:
        player: Viewer = request.user
        grant = Grant(
            hash_of(code),
            request.client.id,
            app_of_redirect(request.form["redirect_uri"]),
            request.scope or "",
            self.server.grants.now + CODE_LIFE,
            redirect_uri=request.form["redirect_uri"],
            code_challenge=request.form["code_challenge"],
            is_approved=True,
            account_id=player.player_id,
            token_id=player.token_id,
        )
        self.server.grants.add(grant)

    def query_authorization_code(self, code: str, client: PublicClient) -> Grant | None:
        grant = self.server.grants.lock(code)
        if not (grant and grant.redirect_uri and grant.client_id == client.id):
            return None
        is_live = self.server.grants.now < grant.expires_at
        return grant if is_live or grant.issued_token_hash else None

    def delete_authorization_code(self, authorization_code: Grant) -> None:
        """It is kept, so that a second use is noticed."""

    def authenticate_user(self, authorization_code: Grant) -> str | None:
        return authorization_code.account_id


class _DeviceAuthorization(rfc8628.DeviceAuthorizationEndpoint[PublicClient, Any]):
    CLIENT_AUTH_METHODS = ["none"]  # noqa: RUF012
    EXPIRES_IN = DEVICE_CODE_LIFE.seconds
    INTERVAL = POLL_INTERVAL.seconds
    server: Protocol

    def get_verification_uri(self) -> str:
        return f"{self.server.base_url}/device"

    def save_device_credential(
        self, client_id: str, scope: str | None, data: dict[str, Any]
    ) -> None:
        grant = Grant(
            hash_of(data["device_code"]),
            client_id,
            f"device: {client_id}",  # so that it cannot pass for a web site
            scope or "",
            self.server.grants.now + DEVICE_CODE_LIFE,
            user_code=plain_user_code(data["user_code"]),
        )
        self.server.grants.add(grant)


class _DeviceFlow(rfc8628.DeviceCodeGrant[PublicClient, Any, Grant]):
    TOKEN_ENDPOINT_AUTH_METHODS = ["none"]  # noqa: RUF012
    server: Protocol

    def query_device_credential(self, device_code: str) -> Grant | None:
        grant = self.server.grants.lock(device_code)
        return grant if grant and grant.user_code else None

    def validate_device_credential(self, credential: Grant) -> str | None:
        grants = self.server.grants
        if grants.now >= credential.expires_at:
            raise rfc8628.ExpiredTokenError
        if credential.is_approved is None:
            # Half the interval, since a network can bring two polls closer together.
            if credential.polled_at and grants.now < credential.polled_at + POLL_INTERVAL / 2:
                raise rfc8628.SlowDownError
            grants.change(credential, polled_at=grants.now)
            raise rfc8628.AuthorizationPendingError
        if not credential.is_approved:
            raise AccessDeniedError
        return credential.account_id

    def delete_device_credential(self, credential: Grant) -> None:
        self.server.grants.delete(credential)


class _Revocation(rfc7009.RevocationEndpoint[PublicClient, Any, Any]):
    """Whoever holds a token may revoke it, as with `logOut`. So no client needs to be named."""

    server: Protocol

    def authenticate_endpoint_client(self, request: _Request) -> PublicClient:
        return PublicClient("")

    def authenticate_token(self, request: _Request, client: PublicClient) -> str:
        self.check_params(request, client)
        return request.form["token"]

    def revoke_token(self, token: str, request: _Request) -> None:
        if token_hash := tokens.hash_of(token):
            self.server.grants.revoke_token(token_hash)
