"""Recognising a repeated sign-up, recovery or new password by its client's secret."""

import hashlib
import hmac
import secrets
from datetime import datetime, timedelta
from typing import Final, NamedTuple

from sqlalchemy import Connection, delete, exists, insert, select

from domain.match.ids import PlayerId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.accounts.tokens import secret_from
from infra.database.database import Database
from infra.database.sql import take_turn
from infra.database.tables import request_secrets

MIN_SECRET: Final = 32
MAX_SECRET: Final = 256
KEPT: Final = timedelta(minutes=10)

_columns: Final = request_secrets.c


class FirstCall(NamedTuple):
    """Whose account a request concerned, and the token that goes with the request."""

    player_id: PlayerId
    token: str


class RequestSecret:
    """A client's secret for one request. Its token follows from it and from a stored salt."""

    def __init__(self, text: str) -> None:
        if not MIN_SECRET <= len(text) <= MAX_SECRET:
            raise Refused(Reason.BAD_REQUEST_SECRET, least=MIN_SECRET, most=MAX_SECRET)
        self._secret = text.encode(errors="surrogatepass")
        self._hash = hashlib.sha256(self._secret).hexdigest()

    def first_call(self, connection: Connection, now: datetime) -> FirstCall | None:
        """The call that came with this secret lately. It waits for one that is being committed."""
        take_turn(connection, self._hash)
        query = select(_columns.account_id, _columns.salt).where(
            _columns.secret_hash == self._hash, _columns.expires_at > now
        )
        row = connection.execute(query).first()
        return FirstCall(row.account_id, self._token(row.salt)) if row else None

    def remember(self, connection: Connection, player_id: PlayerId, now: datetime) -> FirstCall:
        salt = secrets.token_hex(16)
        connection.execute(delete(request_secrets).where(_columns.secret_hash == self._hash))
        row = {"secret_hash": self._hash, "account_id": player_id, "expires_at": now + KEPT}
        connection.execute(insert(request_secrets), {**row, "salt": salt})
        return FirstCall(player_id, self._token(salt))

    def _token(self, salt: str) -> str:
        return secret_from(hmac.digest(self._secret, salt.encode(), "sha256"))


async def delete_expired_secrets(database: Database) -> None:
    has_expired = _columns.expires_at <= database.clock.now()
    if await database.read(lambda db: db.scalar(select(exists().where(has_expired)))):
        await database.write(lambda db: db.execute(delete(request_secrets).where(has_expired)))
