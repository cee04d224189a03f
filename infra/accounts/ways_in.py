"""Ending what lets someone act as an account, or hear of it, besides its password."""

from datetime import datetime
from typing import Final, NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, false, select, update

from domain.match.ids import PlayerId
from infra.accounts import tokens
from infra.database import tables

_account: Final = tables.accounts.c
_token: Final = tables.tokens.c
_hook: Final = tables.webhooks.c
_NONE: Final = false()


class Ended(NamedTuple):
    """What was ended. A grant is a yes to an app that had not fetched its token yet."""

    token_hashes: list[str]
    webhooks: int
    grants: int
    had_recovery_code: bool


def end_ways_in(
    connection: Connection,
    player_id: PlayerId,
    now: datetime,
    *,
    kept_tokens: ColumnElement[bool] = _NONE,
    keep_their_webhooks: bool = False,
) -> Ended:
    """Ends the tokens, webhooks, grants and the recovery code of an account that is locked."""
    tokens.remove(connection, player_id, ~tokens.has_not_expired(now))
    hashes = tokens.remove(connection, player_id, ~kept_tokens)
    kept = select(_token.id).where(_token.account_id == player_id)
    theirs = delete(tables.webhooks).where(_hook.account_id == player_id)
    connection.execute(theirs.where(_hook.push_key.is_not(None), _hook.token_id.not_in(kept)))
    hooks = theirs.where(_hook.push_key.is_(None))
    if keep_their_webhooks:
        hooks = hooks.where(_hook.made_by.is_not(None), _hook.made_by.not_in(kept))
    grants = delete(tables.app_grants).where(tables.app_grants.c.account_id == player_id)
    has_code = _account.id == player_id, _account.recovery_hash.is_not(None)
    code = update(tables.accounts).where(*has_code).values(recovery_hash=None)
    webhooks, grant_count, codes = (connection.execute(s).rowcount for s in (hooks, grants, code))
    return Ended(hashes, webhooks, grant_count, bool(codes))
