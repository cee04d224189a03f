"""Signing up and signing in."""

import strawberry
from strawberry import field

from api.context import Info
from api.fields import mutation, optional
from api.players import Player
from api.refusals import Refusal
from domain.refusals import Refused


@strawberry.input(description="A new account.")
class RegisterInput:
    name: str = field(description="Unique among all players.")
    password: str | None = optional("Needed to log in later.")
    is_bot: bool = field(
        default=False, description="Declares that a program plays, for all to see."
    )


@strawberry.input(description="An account's name and password.")
class LogInInput:
    name: str = field(description="As it was registered.")
    password: str = field(description="As it was set.")


@strawberry.type(description="A player and a new token, or a refusal.")
class AuthPayload:
    player: Player | None = field(default=None, description="Who the token belongs to.")
    token: str | None = field(default=None, description="Shown this once; only its hash is kept.")
    refusal: Refusal | None = field(default=None, description="Null on success.")


@strawberry.type
class AccountMutations:
    @mutation("Without a password the token is the only key to the account.")
    async def register(self, info: Info, input: RegisterInput) -> AuthPayload:
        services = info.context.services
        try:
            await services.rates.admit_registration(info.context.address)
            session = await services.accounts.register(
                input.name, input.password or None, input.is_bot
            )
        except Refused as refused:
            return AuthPayload(refusal=Refusal.of(refused))
        return AuthPayload(player=Player.of(session.player_id), token=session.token)

    @mutation("Get another token for an account that has a password.")
    async def log_in(self, info: Info, input: LogInInput) -> AuthPayload:
        services = info.context.services
        try:
            await services.rates.admit_password_check(info.context.address, input.name)
            session = await services.accounts.log_in(input.name, input.password)
        except Refused as refused:
            return AuthPayload(refusal=Refusal.of(refused))
        return AuthPayload(player=Player.of(session.player_id), token=session.token)
