"""Tokens as they are stored. Only the hash of a secret is kept."""

import hashlib
import re
import secrets
from base64 import urlsafe_b64encode
from datetime import datetime
from enum import StrEnum
from functools import lru_cache
from typing import Final, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, or_, select, tuple_

from domain.match.ids import PlayerId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.database.tables import tokens
from infra.ids import new_id

SIGN_UP: Final = "sign-up"
LOG_IN: Final = "log-in"
MAX_LOG_INS: Final = 50
MAX_OF_ONE_APP: Final = 20

_SECRET: Final = re.compile(r"ciub_[A-Za-z0-9_-]{43}")
_columns: Final = tokens.c


class TokenScope(StrEnum):
    """What a token may do."""

    FULL = "FULL"
    READ_ONLY = "READ_ONLY"
    PLAY = "PLAY"


class Token(NamedTuple):
    """A token's details, without its secret."""

    id: str
    name: str
    scope: TokenScope
    created_at: datetime
    expires_at: datetime | None
    app: str | None  # which got it by OAuth


class AppName(NamedTuple):
    """An app as the consent screen names it, and the `name` of its tokens."""

    app: str
    name: str


class IssuedToken(NamedTuple):
    """A new token with its secret, which cannot be read again later."""

    details: Token
    secret: str


@lru_cache(4096)  # every move asks
def hash_of(secret: str) -> str | None:
    """The hash that a secret is stored under, or None if the text is not shaped like a token."""
    return hashlib.sha256(secret.encode()).hexdigest() if _SECRET.fullmatch(secret) else None


def secret_from(random: bytes) -> str:
    """The token that 32 unguessable bytes make."""
    return f"ciub_{urlsafe_b64encode(random).decode().rstrip('=')}"


def issue(
    connection: Connection,
    owner: PlayerId,
    name: str,
    now: datetime,
    scope: TokenScope = TokenScope.FULL,
    expires_at: datetime | None = None,
    secret: str | None = None,
    app: str | None = None,
) -> IssuedToken:
    token = Token(new_id(), name, scope, now, expires_at, app)
    secret = secret or secret_from(secrets.token_bytes(32))
    row = {**token._asdict(), "account_id": owner, "token_hash": hash_of(secret)}
    connection.execute(insert(tokens), row)
    return IssuedToken(token, secret)


def page(
    connection: Connection,
    condition: ColumnElement[bool],
    size: int,
    after: tuple[datetime, str] | None,
) -> list[Token]:
    """A page of the tokens that meet a condition, oldest first."""
    place = (_columns.created_at, _columns.id)
    query = select(tokens).where(condition)
    if after:
        query = query.where(tuple_(*place) > after)
    return list(map(_token, connection.execute(query.order_by(*place).limit(size))))


def is_live(connection: Connection, token_id: str, now: datetime) -> bool:
    """Whether the token is neither revoked nor expired."""
    query = select(_columns.id).where(_columns.id == token_id, has_not_expired(now))
    return connection.scalar(query) is not None


def require_room(connection: Connection, owner: PlayerId, now: datetime, most: int | None) -> None:
    """Deletes the owner's expired tokens, and raises `Refused` if `most` are left."""
    remove(connection, owner, ~has_not_expired(now))
    held = connection.execute(select(func.count()).where(_columns.account_id == owner)).scalar_one()
    if most is not None and held >= most:
        raise Refused(Reason.TOO_MANY_TOKENS, most=most)


def remove(connection: Connection, owner: PlayerId, *conditions: ColumnElement[bool]) -> list[str]:
    """Deletes the owner's tokens that meet the conditions, and returns their hashes."""
    conditions = (_columns.account_id == owner, *conditions)
    hashes = list(connection.scalars(select(_columns.token_hash).where(*conditions)))
    connection.execute(delete(tokens).where(*conditions))
    return hashes


def remove_surplus(connection: Connection, owner: PlayerId, of: AppName | None = None) -> list[str]:
    """Deletes all but the newest tokens of an app, or else of log-ins. Returns their hashes.

    A program that signs in at every start must not fill the table.
    """
    kind = _is_of(of) if of else (_columns.name == LOG_IN) & _columns.app.is_(None)
    newest = select(_columns.id).where(_columns.account_id == owner, kind)
    surplus = newest.order_by(_columns.created_at.desc()).offset(
        MAX_OF_ONE_APP if of else MAX_LOG_INS
    )
    return remove(connection, owner, _columns.id.in_(surplus))


def would_replace_one(connection: Connection, owner: PlayerId, of: AppName) -> bool:
    """Whether the app has so many tokens that a new one needs no room."""
    query = select(func.count()).where(_columns.account_id == owner, _is_of(of))
    return connection.execute(query).scalar_one() >= MAX_OF_ONE_APP


def _is_of(of: AppName) -> ColumnElement[bool]:
    """A token that is named by its address alone could be of any app there."""
    return (_columns.app == of.app) & _columns.name.in_(of)


def has_not_expired(now: datetime) -> ColumnElement[bool]:
    return or_(_columns.expires_at.is_(None), _columns.expires_at > now)


def _token(row: Row[*tuple[object, ...]]) -> Token:
    return Token(row.id, row.name, TokenScope(row.scope), row.created_at, row.expires_at, row.app)
