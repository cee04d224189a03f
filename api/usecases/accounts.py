"""Signing up and in, tokens, and changing or deleting one's account."""

from datetime import datetime

from api.services import Services
from api.usecases.account_changes import apply_account_changes
from api.usecases.permissions import Caller, Role, requires
from api.usecases.withdrawal import withdraw
from domain.match.ids import PlayerId
from domain.reasons import Reason
from domain.refusals import Refused
from infra.accounts.credentials import Reset, Session
from infra.accounts.invites import Registration
from infra.accounts.names import lookup_key
from infra.accounts.request_secrets import RequestSecret
from infra.accounts.tokens import IssuedToken, TokenScope
from infra.ids import parse_id
from projections.active_matches import ActiveMatches
from projections.results.results import Results


@requires(Role.ANYONE)
async def register(
    services: Services,
    caller: Caller,
    name: str,
    password: str | None,
    *,
    is_bot: bool,
    secret: str | None = None,
    invite_code: str | None = None,
) -> Session:
    """Makes an account and its first token. Where registration is open, no code is looked at."""
    if services.site.registration is Registration.OPEN:
        invite_code = None
    elif not (invite_code and invite_code.strip()):
        raise Refused(Reason.INVITE_NEEDED)
    await services.rates.admit_registration(caller.address)
    return await services.accounts.credentials.register(
        name, password, is_bot, _secret(secret), invite_code
    )


@requires(Role.ANYONE)
async def log_in(services: Services, caller: Caller, name: str, password: str) -> Session:
    """Makes another token for an account that has a password."""
    await _admit_guess(services, caller, name)
    return await services.accounts.credentials.log_in(name, password)


@requires(Role.ANYONE)
async def recover_account(
    services: Services,
    caller: Caller,
    name: str,
    code: str,
    new_password: str,
    *,
    with_code: bool,
    secret: str | None = None,
) -> tuple[Session, Reset]:
    """Trades a recovery code for a new password and a token, and ends every other way in."""
    await _admit_guess(services, caller, name)
    return await services.accounts.credentials.recover(
        name, code, new_password, _secret(secret), with_code=with_code
    )


@requires(Role.READER)
async def log_out(services: Services, caller: Caller) -> None:
    """Revokes the token that the caller came with."""
    await services.accounts.revoke_token(caller.token_holder, caller.token_holder.token_id)


@requires(Role.OWNER)
async def log_out_everywhere(services: Services, caller: Caller) -> Reset:
    """Ends the account's tokens, webhooks, grants and recovery code."""
    return await services.accounts.credentials.log_out_everywhere(caller.token_holder)


@requires(Role.OWNER)
async def create_token(
    services: Services, caller: Caller, name: str, scope: TokenScope, expires_at: datetime | None
) -> IssuedToken:
    """Makes a named token, within the account's limit."""
    most = services.limits.max_account_tokens if services.limits.rate_limit else None
    return await services.accounts.create_token(caller.token_holder, name, scope, expires_at, most)


@requires(Role.READER)
async def revoke_token(services: Services, caller: Caller, token_id: str) -> None:
    """Revokes one of the account's tokens. A limited token can revoke only itself."""
    if parse_id(token_id) != caller.token_holder.token_id:
        caller.require(Role.OWNER)
    await services.accounts.revoke_token(caller.token_holder, token_id)


@requires(Role.OWNER)
async def set_password(
    services: Services,
    caller: Caller,
    new: str,
    current: str | None,
    *,
    keep_other_tokens: bool,
    with_code: bool,
    secret: str | None = None,
) -> Reset:
    """Sets a first password or replaces one, and ends every other way in."""
    await services.rates.admit_password_check(caller.address, caller.id)
    return await services.accounts.credentials.set_password(
        caller.token_holder, new, current, keep_other_tokens, _secret(secret), with_code=with_code
    )


@requires(Role.OWNER)
async def create_recovery_code(services: Services, caller: Caller, password: str | None) -> str:
    """Makes a one-time code for the owner to keep, in place of any earlier one."""
    await services.rates.admit_password_check(caller.address, caller.id)
    return await services.accounts.credentials.create_recovery_code(caller.token_holder, password)


@requires(Role.MANAGER)
async def update_account(
    services: Services, caller: Caller, *, name: str | None, is_bot: bool | None
) -> None:
    """Changes what everyone sees of the caller. None leaves a value as it is."""
    if name is not None:
        caller.require(Role.OWNER)
    if is_bot is False and (since := await services.accounts.bot_since(caller.id)):
        await _require_unrated_since(services, caller.id, since)
    renames_per_day = services.limits.renames_per_day if services.limits.rate_limit else None
    await services.accounts.update(
        caller.token_holder, name=name, is_bot=is_bot, renames_per_day=renames_per_day
    )
    await apply_account_changes(services)


async def _require_unrated_since(services: Services, player: PlayerId, since: datetime) -> None:
    """Refuses a bot that has a rated result as one, or is playing for it."""
    active = await services.views.projector.up_to_date(ActiveMatches)
    for match in await services.play.matches.readable(await active.matches_of(player)):
        if match.is_rated and match.started_at and match.started_at >= since:
            raise Refused(Reason.BOT_STAYS_A_BOT)
    results = await services.views.projector.up_to_date(Results)
    if (last := await results.last_rated(player)) and last.at >= since:
        raise Refused(Reason.BOT_STAYS_A_BOT)


@requires(Role.OWNER)
async def delete_account(services: Services, caller: Caller, password: str | None) -> None:
    """Takes the caller away from every table, and erases what is personal."""
    await services.rates.admit_password_check(caller.address, caller.id)
    await services.accounts.prove_owner(caller.token_holder, password)
    await withdraw(services, caller.id)  # first, so that a failure here can be retried
    await services.accounts.erase_own(caller.token_holder)
    await withdraw(services, caller.id)  # another of the player's clients may have sat down
    await apply_account_changes(services)


async def _admit_guess(services: Services, caller: Caller, name: str) -> None:
    key = lookup_key(name) or ""  # so that every spelling shares one allowance
    await services.rates.admit_password_check(caller.address, key)


def _secret(text: str | None) -> RequestSecret | None:
    return None if text is None else RequestSecret(text)
