"""Registering, logging in and logging out."""

from collections.abc import Awaitable

import strawberry
from strawberry import field

from api.accounts.payload import AccountPayload, change_account
from api.accounts.reset import ResetPayload, new_recovery_code_field
from api.common.context import Info
from api.common.fields import given, mutation, optional
from api.common.refusals import Refusal
from api.players.player import Player
from api.usecases import accounts
from domain.refusals import Refused
from infra.accounts.credentials import Session
from infra.accounts.names import MAX_NAME
from infra.accounts.passwords import MAX_PASSWORD, MIN_PASSWORD
from infra.accounts.request_secrets import KEPT, MAX_SECRET, MIN_SECRET

PASSWORD_LENGTH = f"{MIN_PASSWORD} to {MAX_PASSWORD} characters"
REQUEST_SECRET = (
    f"{MIN_SECRET} to {MAX_SECRET} random characters, new for each request and shown to nobody. "
    f"For {KEPT.seconds // 60} minutes, a repeat with them gets the first call's answer."
)


@strawberry.input(description="A new account.")
class RegisterInput:
    name: str = field(
        description=f"Up to {MAX_NAME} characters, in any script. Unique regardless of case, "
        "width and Unicode form, and not a look-alike of another."
    )
    password: str | None = optional(f"{PASSWORD_LENGTH}; empty means none. Needed to log in later.")
    is_bot: bool = field(
        default=False, description="Declares, for all to see, that a program plays."
    )
    invite_code: str | None = optional(
        "Where `Server.registration` is INVITE: an invitation's code in any spelling, or its link."
    )
    request_secret: str | None = optional(REQUEST_SECRET)


@strawberry.input(description="An account's name and password.")
class LogInInput:
    name: str = field(description="In any letter case. One that a moderator replaced works too.")
    password: str = field(description="As it was set.")


@strawberry.input(description="Getting an account back.")
class RecoverAccountInput:
    name: str = field(description="In any letter case.")
    code: str = field(description="Its recovery code, in any letter case and spacing.")
    new_password: str = field(description=f"{PASSWORD_LENGTH}.")
    new_recovery_code: bool = new_recovery_code_field()
    request_secret: str | None = optional(REQUEST_SECRET)


@strawberry.input(description="Which tokens to revoke.")
class LogOutInput:
    everywhere: bool = field(
        default=False,
        description="All of the account's, and its webhooks and recovery code. It takes a lasting "
        "FULL token. An account without a password gets a new `recoveryCode` and keeps this one "
        "token: keep the code, and then log out.",
    )


@strawberry.type(description="A player and a new token, or a refusal.")
class AuthPayload(ResetPayload):
    player: Player | None = field(default=None, description="Who the token belongs to.")
    token: str | None = field(default=None, description="Shown this once; only its hash is kept.")
    refusal: Refusal | None = field(default=None, description="Null on success.")


@strawberry.type
class SignInMutations:
    @mutation("Without a password the token is the only key to the account.")
    async def register(self, info: Info, input: RegisterInput) -> AuthPayload:
        password, secret = input.password or None, given(input.request_secret)
        return await _sign_in(
            info.context.run(
                accounts.register,
                input.name,
                password,
                is_bot=input.is_bot,
                secret=secret,
                invite_code=given(input.invite_code),
            )
        )

    @mutation("Get another token for an account that has a password.")
    async def log_in(self, info: Info, input: LogInInput) -> AuthPayload:
        return await _sign_in(info.context.run(accounts.log_in, input.name, input.password))

    @mutation("Use a recovery code up, set a password, and end all other tokens and the webhooks.")
    async def recover_account(self, info: Info, input: RecoverAccountInput) -> AuthPayload:
        proof = input.name, input.code, input.new_password
        try:
            session, reset = await info.context.run(
                accounts.recover_account,
                *proof,
                with_code=input.new_recovery_code,
                secret=given(input.request_secret),
            )
        except Refused as refused:
            return AuthPayload(refusal=Refusal.of(refused))
        return AuthPayload(player=Player.of(session.player_id), token=session.token).after(reset)

    @mutation("Revoke the caller's token. An account needs a token, a password or a recovery code.")
    async def log_out(self, info: Info, input: LogOutInput) -> AccountPayload:
        if input.everywhere:
            return await change_account(info, accounts.log_out_everywhere)
        return await change_account(info, accounts.log_out)


async def _sign_in(attempt: Awaitable[Session]) -> AuthPayload:
    try:
        session = await attempt
    except Refused as refused:
        return AuthPayload(refusal=Refusal.of(refused))
    return AuthPayload(player=Player.of(session.player_id), token=session.token)
