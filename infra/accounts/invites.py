"""Invitations to register. Their codes look like recovery codes, and only their hashes are kept."""

import re
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Final, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    delete,
    exists,
    func,
    insert,
    select,
    tuple_,
    update,
)

from domain.match.ids import PlayerId
from domain.reasons import Reason
from domain.refusals import Refused, check_range
from infra.accounts.recovery_codes import hash_of_code, new_code
from infra.accounts.rows import IS_CLOSED
from infra.database.database import Database
from infra.database.tables import accounts, invites
from infra.ids import new_id

USUAL_DAYS: Final = 30
MOST_DAYS: Final = 3650
MOST_USES: Final = 10_000
MOST_OPEN: Final = 1000

_invite: Final = invites.c
_CODE_IN_LINK: Final = re.compile(r"[?&]code=([^\s&]+)", re.IGNORECASE)


class Registration(StrEnum):
    """Who can make an account."""

    OPEN = "OPEN"
    INVITE = "INVITE"


class Invite(NamedTuple):
    """An invitation, without its code. `created_by` is None for the operator."""

    id: str
    created_by: PlayerId | None
    created_at: datetime
    expires_at: datetime
    uses: int
    uses_left: int


class Invites:
    """Makes, lists and withdraws them. What is not allowed raises `Refused`."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def create(self, by: PlayerId | None, uses: int, days: int) -> tuple[Invite, str]:
        """A new one, and its code."""
        check_range("uses", uses, 1, MOST_USES)
        check_range("days", days, 1, MOST_DAYS)
        now, code = self._database.clock.now(), new_code()
        invite = Invite(new_id(), by, now, now + timedelta(days=days), uses, uses)

        def save(connection: Connection) -> None:
            connection.execute(delete(invites).where(~_is_open(now)))
            if connection.execute(select(func.count(_invite.id))).scalar_one() >= MOST_OPEN:
                raise Refused(Reason.TOO_MANY_INVITES, most=MOST_OPEN)
            row = {**invite._asdict(), "code_hash": hash_of_code(code)}
            connection.execute(insert(invites), row)

        await self._database.write(save)
        return invite, code

    async def page(self, limit: int | None, before: tuple[datetime, str] | None) -> list[Invite]:
        """Those that can still be used, newest first."""
        query = select(*_invite[Invite._fields]).where(_is_open(self._database.clock.now()))
        if before:
            query = query.where(tuple_(_invite.created_at, _invite.id) < before)
        query = query.order_by(_invite.created_at.desc(), _invite.id.desc()).limit(limit)
        return await self._database.read(lambda db: [Invite(*row) for row in db.execute(query)])

    async def withdraw(self, id: str) -> None:
        if not await self._delete(_invite.id == id):
            raise Refused(Reason.NO_SUCH_INVITE)

    async def withdraw_all_by(self, moderator: PlayerId) -> None:
        await self._delete(_invite.created_by == moderator)

    async def _delete(self, condition: ColumnElement[bool]) -> int:
        removal = delete(invites).where(condition)
        return await self._database.write(lambda db: db.execute(removal).rowcount)


def use_invite(connection: Connection, typed: str, now: datetime) -> None:
    """Takes one use of the invitation with this code or link, or raises `Refused`."""
    in_link = _CODE_IN_LINK.search(typed[:2000])
    is_it = _invite.code_hash == hash_of_code(in_link[1] if in_link else typed)
    use = update(invites).where(is_it, _is_open(now)).values(uses_left=_invite.uses_left - 1)
    if not connection.execute(use).rowcount:
        raise Refused(Reason.INVITE_NOT_VALID)


def _is_open(now: datetime) -> ColumnElement[bool]:
    maker_is_gone = exists().where(accounts.c.id == _invite.created_by, IS_CLOSED)
    return (_invite.uses_left > 0) & (_invite.expires_at > now) & ~maker_is_gone.correlate(invites)
