"""The key that signs, and the public halves of all that ever did."""

from typing import Final

from joserfc.jwk import OKPKey
from sqlalchemy import Connection, select, update

from infra.database.database import Database
from infra.database.sql import insert_if_absent, take_turn
from infra.database.tables import signing_keys
from infra.proofs.signatures import CURVE, public_jwk

_columns: Final = signing_keys.c


class Keyring:
    """Reads and writes `signing_keys`. Its methods block.

    It caches nothing, so a rotation holds on every replica at once. Of the operator's `own` key,
    only the public half is stored.
    """

    def __init__(self, database: Database, own: OKPKey | None = None) -> None:
        self._database = database
        self._own = own

    def current(self) -> OKPKey:
        """The key to sign with. It is made and listed first, if need be."""
        with self._database.reading() as connection:
            if key := self._listed(connection):
                return key
        with self._database.writing() as connection:
            take_turn(connection, signing_keys.name)
            return self._listed(connection) or self._add(connection)

    def rotate(self) -> OKPKey:
        """Makes a new key, and forgets the private half of the one before."""
        with self._database.writing() as connection:
            take_turn(connection, signing_keys.name)
            connection.execute(update(signing_keys).values(private_key=None))
            return self._add(connection)

    def public_keys(self) -> list[dict[str, str]]:
        """As JWKs, newest first."""
        query = select(_columns.id, _columns.public_key).order_by(_columns.created_at.desc())
        with self._database.reading() as connection:
            return [public_jwk(*row) for row in connection.execute(query)]

    def _listed(self, connection: Connection) -> OKPKey | None:
        if self._own:
            is_it = _columns.id == self._own.thumbprint()
            return self._own if connection.scalar(select(_columns.id).where(is_it)) else None
        query = select(signing_keys).where(_columns.private_key.is_not(None))
        if (row := connection.execute(query).first()) is None:
            return None
        return OKPKey.import_key({**public_jwk(row.id, row.public_key), "d": row.private_key})

    def _add(self, connection: Connection) -> OKPKey:
        key = self._own or OKPKey.generate_key(CURVE)
        halves = key.as_dict(private=True)
        row = {
            "id": key.thumbprint(),
            "public_key": halves["x"],
            "private_key": None if self._own else halves["d"],
            "created_at": self._database.clock.now(),
        }
        connection.execute(insert_if_absent(self._database, signing_keys), row)
        return key
