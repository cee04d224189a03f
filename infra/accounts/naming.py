"""Giving an account a name that is unique, and does not look like another."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache
from typing import Final

from sqlalchemy import Connection, or_, select
from sqlalchemy.exc import IntegrityError

from domain.match.ids import PlayerId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.accounts.look_alikes import Skeletons, readings
from infra.accounts.names import name_key
from infra.accounts.profiles import RESERVED_NAMES
from infra.accounts.search import set_name
from infra.database.sql import take_turn
from infra.database.tables import accounts

DAY: Final = timedelta(days=1)

_account: Final = accounts.c


@contextmanager
def claiming(connection: Connection, player_id: PlayerId, name: str) -> Iterator[dict[str, str]]:
    """Gives the block the columns that store a clean name. Raises `Refused` if it is not free."""
    taken = Refused(Reason.NAME_TAKEN, name=name)
    shown, keys = map(set, zip(*readings(name), strict=True))
    if any(each.shown_skeleton in shown or each.key_skeleton in keys for each in _reserved()):
        raise Refused(Reason.NAME_RESERVED, name=name)
    take_turn(connection, "names")
    is_alike = or_(_account.shown_skeleton.in_(shown), _account.key_skeleton.in_(keys))
    others = select(_account.name, _account.name_key).where(
        is_alike, _account.id != player_id, _account.erased_at.is_(None)
    )
    if other := connection.execute(others.limit(1)).first():
        alike = Refused(Reason.NAME_LOOKS_ALIKE, name=name, other=other.name)
        raise taken if other.name_key == name_key(name) else alike
    try:
        yield {"name": name, "name_key": name_key(name), **Skeletons.of(name)._asdict()}
    except IntegrityError:
        raise taken from None
    set_name(connection, player_id, name)


def spend_a_rename(
    refill_at: datetime | None, now: datetime, per_day: int, *, is_imposed: bool
) -> datetime:
    """When the allowance is full again after one more rename. Raises `Refused` if it is used up."""
    later = max(refill_at or now, now) + DAY / per_day
    if (wait := (later - now - DAY).total_seconds()) > 0:
        hours = round(wait / 3600, 1)
        if is_imposed:
            raise Refused(Reason.RENAMED_BY_MODERATOR, retry_after=wait, hours=hours)
        raise Refused(Reason.TOO_MANY_RENAMES, retry_after=wait, most=per_day, hours=hours)
    return later


@cache
def _reserved() -> list[Skeletons]:
    return list(map(Skeletons.of, RESERVED_NAMES))
