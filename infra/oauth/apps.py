"""Signing a player in to an app: their consent, and the endpoints that the app calls."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from typing import NamedTuple, cast

from authlib.oauth2.rfc6749 import AccessDeniedError, AuthorizationResponse, OAuth2Error
from sqlalchemy import Connection, delete

from domain.reasons import Reason
from domain.refusals import Refused
from infra.accounts import rows, tokens
from infra.accounts.accounts import Accounts, Viewer
from infra.accounts.tokens import AppName, TokenScope
from infra.database.database import Database
from infra.database.tables import app_grants
from infra.oauth.grants import Grant, Grants, token_scope
from infra.oauth.messages import Answer
from infra.oauth.protocol import DEVICE_CODE_LIFE, Protocol
from infra.oauth.redirects import app_of_redirect, token_name, with_parameters
from infra.telemetry import metrics


class Endpoint(Enum):
    """What an app can post to. The values are authlib's names."""

    TOKEN = "token"
    DEVICE = "device_authorization"
    REVOCATION = "revocation"


class AppRequest(NamedTuple):
    """Which app asks a player, and for what."""

    app: str
    scope: TokenScope


class Consent(NamedTuple):
    """Who agrees, and how many tokens their account may have."""

    viewer: Viewer
    most_tokens: int | None


class Apps:
    """The OAuth flows. A player's methods raise `Refused`, and an app's give OAuth's errors."""

    def __init__(self, database: Database, accounts: Accounts, public_url: str) -> None:
        self._database = database
        self._accounts = accounts
        self._public_url = public_url

    async def request(self, query: str) -> AppRequest:
        """What an authorization request asks for."""

        def read(connection: Connection) -> AppRequest:
            with _refusing():
                asked = Protocol(self._grants(connection)).get_consent_grant(query).request
            return AppRequest(
                app_of_redirect(asked.form["redirect_uri"]), token_scope(asked.scope or "")
            )

        return await self._database.read(read)

    async def decide(self, query: str, consent: Consent | None) -> str:
        """Where to send the player back to: with a code, or without their consent with an error."""

        def change(connection: Connection) -> str:
            protocol = Protocol(self._grants(connection))
            with _refusing():
                grant = protocol.get_consent_grant(query, consent and consent.viewer)
            asked, uri = grant.request, grant.request.form["redirect_uri"]
            if viewer := self._agreeing(connection, consent, app_of_redirect(uri), asked.client.id):
                response = grant.create_authorization_response(uri, viewer)
                parameters = cast(AuthorizationResponse, response).params
            else:
                parameters = AccessDeniedError(state=asked.payload.state).get_body()
            issuer = [("iss", self._public_url)] if self._public_url else []
            return with_parameters(uri, [*parameters, *issuer])

        return await self._database.write(change)

    async def device_request(self, user_code: str) -> AppRequest:
        grant = await self._database.read(
            lambda db: _waiting(self._grants(db).undecided(user_code))
        )
        return AppRequest(grant.app, token_scope(grant.scope))

    async def decide_device(self, user_code: str, consent: Consent | None) -> None:
        def change(connection: Connection) -> None:
            grants = self._grants(connection)
            grant = _waiting(grants.undecided(user_code, lock=True))
            if viewer := self._agreeing(connection, consent, grant.app, grant.client_id):
                grants.change(
                    grant, is_approved=True, account_id=viewer.player_id, token_id=viewer.token_id
                )
            else:
                grants.change(grant, is_approved=False)

        await self._database.write(change)

    async def answer(self, endpoint: Endpoint, form: str, base_url: str) -> Answer:
        """The answer to an app's POST, in one transaction, so that a code works once."""

        def change(connection: Connection) -> tuple[Answer, list[str]]:
            protocol = Protocol(self._grants(connection), base_url)
            if endpoint is Endpoint.TOKEN:
                answer = protocol.create_token_response(form)
            else:
                answer = protocol.create_endpoint_response(endpoint.value, form)
            return answer, protocol.grants.revoked

        answer, revoked = await self._database.write(change)
        if revoked:
            self._accounts.forget_tokens(revoked)
        metrics.OAUTH_ANSWERS.labels(endpoint.value, answer.body.get("error", "ok")).inc()
        return answer

    async def delete_expired(self) -> None:
        """Deletes grants some time after they expire, so that a polling device still learns why."""
        is_old = app_grants.c.expires_at < self._database.clock.now() - DEVICE_CODE_LIFE
        if await self._database.count(is_old):
            await self._database.write(lambda db: db.execute(delete(app_grants).where(is_old)))

    def _grants(self, connection: Connection) -> Grants:
        return Grants(connection, self._database.clock.now())

    def _agreeing(
        self, connection: Connection, consent: Consent | None, app: str, client_id: str
    ) -> Viewer | None:
        if consent is None:
            return None
        now = self._database.clock.now()
        rows.lock_own(connection, consent.viewer, now)
        owner, named = consent.viewer.player_id, AppName(app, token_name(app, client_id))
        if not tokens.would_replace_one(connection, owner, named):
            tokens.require_room(connection, owner, now, consent.most_tokens)
        return consent.viewer


def _waiting(grant: Grant | None) -> Grant:
    if grant is None:
        raise Refused(Reason.NO_SUCH_DEVICE_CODE)
    return grant


@contextmanager
def _refusing() -> Iterator[None]:
    """Raises OAuth's errors as `Refused`. Redirecting them would make an open redirect."""
    try:
        yield
    except OAuth2Error as error:
        raise Refused(
            Reason.BAD_APP_REQUEST, error=error.error, problem=error.get_error_description()
        ) from None
