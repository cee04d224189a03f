"""Finding, locking and changing an account's row, within a transaction."""

from collections.abc import Callable
from datetime import datetime
from typing import Final, TypeAlias

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    SelectBase,
    false,
    insert,
    or_,
    select,
    update,
)

from domain.match.ids import PlayerId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.accounts import tokens
from infra.accounts.names import lookup_key, spelling_beyond_this_unicode
from infra.accounts.viewers import Viewer
from infra.database.tables import accounts, pending_listings
from infra.ids import new_id

_account: Final = accounts.c

# Writes a moderator's act down, in the transaction that carries it out. It takes a lock, so call it
# after locking an account, and before changing any other row, or two acts can deadlock.
Record: TypeAlias = Callable[[Connection], None]

IS_CLOSED: Final = or_(_account.banned_at.is_not(None), _account.erased_at.is_not(None))


def closed_among(players: SelectBase) -> Select[PlayerId]:
    """The query for the banned and erased ones among the players that a query gives."""
    player = players.subquery().c[0]
    is_closed = select(IS_CLOSED).where(_account.id == player).scalar_subquery()
    return select(player).where(is_closed)


def is_named(text: str) -> ColumnElement[bool]:
    """The condition that finds the account with this name, however it is spelt."""
    if (key := lookup_key(text)) is None:
        return false()
    if shown := spelling_beyond_this_unicode(text):
        return or_(_account.name_key == key, _account.name == shown)
    return _account.name_key == key


def was_named(text: str) -> ColumnElement[bool]:
    """The condition that finds the accounts from which a moderator has taken this name."""
    key = lookup_key(text)
    return false() if key is None else _account.former_name_key == key


def lock(connection: Connection, player_id: PlayerId, *conditions: ColumnElement[bool]) -> bool:
    """Locks the account's row, across replicas, until the commit. False if a condition fails."""
    query = select(_account.id).where(_account.id == player_id, *conditions).with_for_update()
    return connection.scalar(query) is not None


def lock_existing(connection: Connection, player_id: PlayerId) -> None:
    """Locks an account for a moderator's act. Raises `Refused` if there is none to act on."""
    if not lock(connection, player_id, _account.erased_at.is_(None)):
        raise Refused(Reason.NO_SUCH_ACCOUNT)


def lock_own(connection: Connection, viewer: Viewer, now: datetime) -> None:
    """Locks the viewer's account, and refuses if it is banned or the token is no longer live.

    It bypasses every cache, so that a token that was just revoked cannot issue its successor.
    """
    is_welcome = lock(connection, viewer.player_id, _account.banned_at.is_(None))
    if not is_welcome or not tokens.is_live(connection, viewer.token_id, now):
        raise Refused(Reason.TOKEN_JUST_REVOKED)


def change(connection: Connection, player_id: PlayerId, **values: object) -> None:
    if values.keys() & {"banned_at", "erased_at", "is_bot"}:
        connection.execute(insert(pending_listings), {"id": new_id(), "player_id": player_id})
    connection.execute(update(accounts).where(_account.id == player_id).values(values))
