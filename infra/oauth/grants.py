"""What an app has asked for, from then until its code has expired. Only a code's hash is kept."""

import hashlib
import unicodedata
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Final

from authlib.oauth2.rfc6749 import AuthorizationCodeMixin
from authlib.oauth2.rfc8628 import DeviceCredentialMixin
from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from domain.match.ids import PlayerId
from infra.accounts import rows, tokens
from infra.accounts.tokens import AppName, TokenScope
from infra.database import tables
from infra.database.tables import app_grants
from infra.oauth.redirects import token_name

SCOPES: Final = ("read", "play")

_columns: Final = app_grants.c


def token_scope(scope: str) -> TokenScope:
    return TokenScope.PLAY if "play" in scope.split() else TokenScope.READ_ONLY


def hash_of(code: str) -> str:
    return hashlib.sha256(code.encode()).hexdigest()


def plain_user_code(typed: str) -> str:
    """The same for every way of typing a device's code: in any case, spacing or width."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", typed[:100]))).upper()


@dataclass(frozen=True)
class Grant(AuthorizationCodeMixin, DeviceCredentialMixin):
    """An authorization code, or a device code with its `user_code`. Its methods are authlib's."""

    code_hash: str
    client_id: str
    app: str
    scope: str
    expires_at: datetime
    redirect_uri: str | None = None
    code_challenge: str | None = None
    user_code: str | None = None
    polled_at: datetime | None = None
    is_approved: bool | None = None
    account_id: PlayerId | None = None
    token_id: str | None = None
    issued_token_hash: str | None = None

    def get_client_id(self) -> str:
        return self.client_id

    def get_scope(self) -> str:
        return self.scope

    def get_redirect_uri(self) -> str | None:
        return self.redirect_uri


class Grants:
    """Reads and changes grants within one transaction."""

    def __init__(self, connection: Connection, now: datetime) -> None:
        self.now = now
        self.revoked: list[str] = []  # the hashes of the tokens that were deleted
        self._connection = connection

    def add(self, grant: Grant) -> None:
        self._connection.execute(insert(app_grants), asdict(grant))

    def lock(self, code: str) -> Grant | None:
        """The code's grant, which no other replica can use until the commit."""
        return self._find(_columns.code_hash == hash_of(code), lock=True)

    def undecided(self, user_code: str, *, lock: bool = False) -> Grant | None:
        is_waiting = _columns.is_approved.is_(None) & (_columns.expires_at > self.now)
        return self._find(is_waiting & (_columns.user_code == plain_user_code(user_code)), lock)

    def change(self, grant: Grant, **values: object) -> None:
        self._connection.execute(update(app_grants).where(_is(grant)).values(values))

    def delete(self, grant: Grant) -> None:
        self._connection.execute(delete(app_grants).where(_is(grant)))

    def issue_token(self, grant: Grant) -> str | None:
        """The app's new token, or None if the player's own has been revoked since they agreed."""
        connection, owner = self._connection, grant.account_id
        if not (owner and grant.token_id and rows.lock(connection, owner, ~rows.IS_CLOSED)):
            return None
        if not tokens.is_live(connection, grant.token_id, self.now):
            return None
        scope = token_scope(grant.scope)
        named = AppName(grant.app, token_name(grant.app, grant.client_id))
        secret = tokens.issue(connection, owner, named.name, self.now, scope, app=grant.app).secret
        self.change(grant, issued_token_hash=tokens.hash_of(secret))
        self.revoked += tokens.remove_surplus(connection, owner, named)
        return secret

    def revoke_token(self, token_hash: str) -> None:
        is_it = tables.tokens.c.token_hash == token_hash
        self._connection.execute(delete(tables.tokens).where(is_it))
        self.revoked.append(token_hash)

    def _find(self, condition: ColumnElement[bool], lock: bool) -> Grant | None:
        query = select(app_grants).where(condition)
        row = self._connection.execute(query.with_for_update() if lock else query).first()
        return Grant(**row._asdict()) if row else None


def _is(grant: Grant) -> ColumnElement[bool]:
    return _columns.code_hash == grant.code_hash
