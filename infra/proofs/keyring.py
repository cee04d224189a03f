"""The key that signs, and the public halves of all that ever did."""

from typing import Final

from joserfc.jwk import OKPKey
from sqlalchemy import Connection, exists, select, update

from infra.database.database import Database
from infra.database.scrubbing import empty_the_wal, scrub
from infra.database.sql import insert_if_absent, take_turn
from infra.database.tables import signing_keys
from infra.proofs.signatures import CURVE, public_jwk

_columns: Final = signing_keys.c


class Keyring:
    """Reads and writes `signing_keys`. Its methods block.

    It reads the table for each signature, so a rotation holds on every replica at once. Of the
    operator's `own` key, only the public half is stored.
    """

    def __init__(self, database: Database, own: OKPKey | None = None) -> None:
        self._database = database
        self._own = own
        self._last: OKPKey | None = None

    def prepare(self) -> None:
        """Lists the key to sign with. The operator's own takes the place of the database's."""
        if self._own:
            self.rotate()
        self.current()

    def current(self) -> OKPKey:
        """The key to sign with. It is made and listed first, if need be."""
        with self._database.reading() as connection:
            key = self._listed(connection)
        if key is None:
            with self._database.writing() as connection:
                take_turn(connection, signing_keys.name)
                key = self._listed(connection) or self._add(connection)
        self._last = key
        return key

    def rotate(self) -> OKPKey:
        """Lists a new key, and erases the private half of the one before."""
        with self._database.writing() as connection:
            take_turn(connection, signing_keys.name)
            erase = update(signing_keys).where(_columns.private_key.is_not(None))
            if connection.execute(erase.values(private_key=None)).rowcount:
                scrub(connection, [signing_keys])
            key = self._add(connection)
        empty_the_wal(self._database)
        return key

    def public_keys(self) -> list[dict[str, str]]:
        """As JWKs, newest first."""
        query = select(_columns.id, _columns.public_key).order_by(_columns.created_at.desc())
        with self._database.reading() as connection:
            return [public_jwk(*row) for row in connection.execute(query)]

    def _listed(self, connection: Connection) -> OKPKey | None:
        stored = select(signing_keys).where(_columns.private_key.is_not(None))
        if not self._own and (row := connection.execute(stored).first()):
            return OKPKey.import_key({**public_jwk(row.id, row.public_key), "d": row.private_key})
        # While others move to a key file, this process must not store a private key again.
        key = self._own or self._last
        is_listed = key and connection.scalar(
            select(exists().where(_columns.id == key.thumbprint()))
        )
        return key if is_listed else None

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
