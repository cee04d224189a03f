"""The ways into an account: registering, its password, and its recovery code."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Final, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, false, insert, select, true

from domain.match.ids import PlayerId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.accounts import rows, tokens
from infra.accounts.invites import use_invite
from infra.accounts.names import clean_player_name
from infra.accounts.naming import claiming
from infra.accounts.passwords import Passwords
from infra.accounts.recovery_codes import hash_of_code, new_code
from infra.accounts.request_secrets import RequestSecret
from infra.accounts.viewers import Viewer, Viewers
from infra.accounts.ways_in import Ended, end_ways_in
from infra.database import tables
from infra.database.database import Database
from infra.ids import new_id
from infra.telemetry import metrics

_account: Final = tables.accounts.c
_token: Final = tables.tokens.c
_FORMER_HOLDERS: Final = 3  # of one name, against whose passwords a log-in is checked


class Session(NamedTuple):
    """A signed-in player's id, and the secret of their new token."""

    player_id: PlayerId
    token: str


class Reset(NamedTuple):
    """What taking an account back has ended, and the recovery code that was made then, if any.

    `ended` is None for a repeated request.
    """

    ended: Ended | None
    recovery_code: str | None


class Credentials:
    """Makes and checks what proves an account's owner. What is not allowed raises `Refused`."""

    def __init__(self, database: Database, viewers: Viewers) -> None:
        self._database = database
        self._now = database.clock.now
        self._passwords = Passwords()
        self._viewers = viewers

    async def register(
        self,
        name: str,
        password: str | None = None,
        is_bot: bool = False,
        secret: RequestSecret | None = None,
        invite_code: str | None = None,
    ) -> Session:
        """Makes an account. A repeat with the same `secret` gets the first call's token."""
        name, player_id = clean_player_name(name), PlayerId(new_id())
        password_hash = None if password is None else await self._passwords.hash(password)

        def save(connection: Connection) -> Session:
            now = self._now()
            if secret and (first := secret.first_call(connection, now)):
                return Session(*first)
            if invite_code is not None:  # first, so that no stranger learns which names are taken
                use_invite(connection, invite_code, now)
            row = {"id": player_id, "password_hash": password_hash, "is_bot": is_bot}
            with claiming(connection, player_id, name) as naming:
                connection.execute(insert(tables.accounts), {**row, **naming, "created_at": now})
            token = secret.remember(connection, player_id, now).token if secret else None
            issued = tokens.issue(connection, player_id, tokens.SIGN_UP, now, secret=token)
            return Session(player_id, issued.secret)

        session = await self._database.write(save)
        if session.player_id == player_id:
            metrics.REGISTRATIONS.inc()
        else:
            await self._check_repeat(
                session.player_id, password, rows.is_named(name) & (_account.is_bot == is_bot)
            )
        return session

    async def log_in(self, name: str, password: str) -> Session:
        """A name that a moderator has replaced still works, since its owner may know no other."""
        wrong = Refused(Reason.WRONG_NAME_OR_PASSWORD)
        named = await self._read(rows.is_named(name))
        query = select(tables.accounts).where(rows.was_named(name)).limit(_FORMER_HOLDERS)
        query = query.order_by(_account.renames_refill_at.desc())
        former = await self._database.read(lambda db: db.execute(query).all())
        candidates: Sequence[Row[Any] | None] = [named, *former] if named else former
        for account in candidates or [None]:  # an unknown name takes as long to refuse
            hashed = account.password_hash if account else None
            if await self._passwords.verify(hashed, password) and account:
                break
        else:
            raise wrong
        _refuse_banned(account)

        def issue(connection: Connection) -> tuple[str, list[str]]:
            if not rows.lock(
                connection, account.id, _account.password_hash == account.password_hash
            ):
                raise wrong  # the password changed while it was being checked
            issued = tokens.issue(connection, account.id, tokens.LOG_IN, self._now())
            return issued.secret, tokens.remove_surplus(connection, account.id)

        token, revoked = await self._database.write(issue)
        self._viewers.forget(revoked)
        return Session(account.id, token)

    # The password

    async def has_password(self, player_id: PlayerId) -> bool:
        return (
            await self._read(_account.id == player_id, _account.password_hash.is_not(None))
            is not None
        )

    async def check_password(self, viewer: Viewer, password: str | None) -> str | None:
        """Returns the stored hash if the password matches it, and refuses otherwise.

        For an account without a password, the token is enough and the result is None.
        """
        account = await self._read(_account.id == viewer.player_id)
        hashed: str | None = account.password_hash if account else None
        if hashed is not None and not await self._passwords.verify(hashed, password or ""):
            raise Refused(Reason.WRONG_PASSWORD if password else Reason.PASSWORD_NEEDED)
        return hashed

    async def set_password(
        self,
        viewer: Viewer,
        new: str,
        current: str | None,
        keep_other_tokens: bool = False,
        secret: RequestSecret | None = None,
        *,
        with_code: bool = False,
    ) -> Reset:
        """Sets the password, and ends every other way in but the viewer's token."""
        if not await self._is_repeat(viewer, new, secret):
            try:
                return await self._change_password(
                    viewer, new, current, keep_other_tokens, secret, with_code
                )
            except Refused:
                # The first call may have been committed while this one was checked.
                if not await self._is_repeat(viewer, new, secret):
                    raise
        return Reset(None, await self.create_recovery_code(viewer, new) if with_code else None)

    async def _is_repeat(self, viewer: Viewer, new: str, secret: RequestSecret | None) -> bool:
        if secret is None:
            return False
        first = await self._database.read(partial(secret.first_call, now=self._now()))
        if first:
            await self._check_repeat(first.player_id, new, _account.id == viewer.player_id)
        return bool(first)

    async def _change_password(
        self,
        viewer: Viewer,
        new: str,
        current: str | None,
        keep_other_tokens: bool,
        secret: RequestSecret | None,
        with_code: bool,
    ) -> Reset:
        old_hash = await self.check_password(viewer, current)
        new_hash = await self._passwords.hash(new)

        def change(connection: Connection) -> Reset:
            rows.lock_own(connection, viewer, self._now())
            if not rows.lock(connection, viewer.player_id, _account.password_hash == old_hash):
                raise Refused(Reason.PASSWORD_JUST_CHANGED)
            rows.change(connection, viewer.player_id, password_hash=new_hash)
            if secret:
                secret.remember(connection, viewer.player_id, self._now())
            ended = end_ways_in(
                connection,
                viewer.player_id,
                self._now(),
                kept_tokens=true() if keep_other_tokens else _token.id == viewer.token_id,
                keep_their_webhooks=keep_other_tokens,
            )
            return Reset(
                ended, _store_new_code(connection, viewer.player_id) if with_code else None
            )

        return self._forgetting(await self._database.write(change))

    async def log_out_everywhere(self, viewer: Viewer) -> Reset:
        """Ends every way in but the password.

        An account without one gets a new recovery code. It keeps the viewer's token, since the
        answer with that code may be lost.
        """

        def change(connection: Connection) -> Reset:
            rows.lock_own(connection, viewer, self._now())
            is_guest = rows.lock(connection, viewer.player_id, _account.password_hash.is_(None))
            kept = _token.id == viewer.token_id if is_guest else false()
            ended = end_ways_in(connection, viewer.player_id, self._now(), kept_tokens=kept)
            return Reset(ended, _store_new_code(connection, viewer.player_id) if is_guest else None)

        return self._forgetting(await self._database.write(change))

    # Recovery

    async def has_recovery_code(self, player_id: PlayerId) -> bool:
        return (
            await self._read(_account.id == player_id, _account.recovery_hash.is_not(None))
            is not None
        )

    async def create_recovery_code(self, viewer: Viewer, password: str | None) -> str:
        """A new code for the owner, in place of any earlier one."""
        await self.check_password(viewer, password)
        return await self._new_code(
            viewer.player_id, lambda db: rows.lock_own(db, viewer, self._now())
        )

    async def issue_recovery_code(self, player_id: PlayerId, record: rows.Record) -> str:
        """A new code from the operator, in place of any earlier one."""

        def prepare(connection: Connection) -> None:
            rows.lock_existing(connection, player_id)
            record(connection)

        return await self._new_code(player_id, prepare)

    async def recover(
        self,
        name: str,
        code: str,
        new_password: str,
        secret: RequestSecret | None = None,
        *,
        with_code: bool = False,
    ) -> tuple[Session, Reset]:
        """Uses the code up, sets the password, and replaces every other way in by a new token.

        A repeat with the same `secret` gets the first call's token.
        """
        password_hash = await self._passwords.hash(new_password)
        is_theirs = rows.is_named(name) | rows.was_named(name)

        def change(connection: Connection) -> tuple[Session, Reset]:
            now = self._now()
            if secret and (first := secret.first_call(connection, now)):
                return Session(*first), Reset(None, None)
            fits = is_theirs, _account.recovery_hash == hash_of_code(code)
            query = select(tables.accounts).where(*fits).with_for_update()
            if (account := connection.execute(query).first()) is None:
                raise Refused(Reason.WRONG_RECOVERY_CODE)
            _refuse_banned(account)
            rows.change(connection, account.id, password_hash=password_hash)
            ended = end_ways_in(connection, account.id, now)
            token = secret.remember(connection, account.id, now).token if secret else None
            issued = tokens.issue(connection, account.id, tokens.LOG_IN, now, secret=token)
            new = _store_new_code(connection, account.id) if with_code else None
            return Session(account.id, issued.secret), Reset(ended, new)

        session, reset = await self._database.write(change)
        if reset.ended is None:
            await self._check_repeat(session.player_id, new_password, is_theirs)
            if with_code and (viewer := await self._viewers.look_up(session.token)):
                reset = Reset(None, await self.create_recovery_code(viewer, new_password))
        return session, self._forgetting(reset)

    async def _new_code(self, player_id: PlayerId, prepare: Callable[[Connection], None]) -> str:
        def change(connection: Connection) -> str:
            prepare(connection)
            return _store_new_code(connection, player_id)

        return await self._database.write(change)

    def _forgetting(self, reset: Reset) -> Reset:
        self._viewers.forget(reset.ended.token_hashes if reset.ended else ())
        return reset

    async def _check_repeat(
        self, player_id: PlayerId, password: str | None, fits: ColumnElement[bool]
    ) -> None:
        """Refuses unless the account is as this request would have left it."""
        account = await self._read(_account.id == player_id, fits)
        if account is None or not (
            account.password_hash is None
            if password is None
            else await self._passwords.verify(account.password_hash, password)
        ):
            raise Refused(Reason.REQUEST_SECRET_REUSED)

    async def _read(self, *conditions: ColumnElement[bool]) -> Row[Any] | None:
        query = select(tables.accounts).where(*conditions)
        return await self._database.read(lambda db: db.execute(query).first())


def _store_new_code(connection: Connection, player_id: PlayerId) -> str:
    rows.change(connection, player_id, recovery_hash=hash_of_code(code := new_code()))
    return code


def _refuse_banned(account: Row[Any]) -> None:
    if account.banned_at:
        raise Refused(Reason.ACCOUNT_BANNED)
