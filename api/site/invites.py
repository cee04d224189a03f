"""Invitations to register."""

from datetime import datetime
from typing import Final, Self

import strawberry
from strawberry import UNSET, field

from api.common.context import Info
from api.common.fields import given, mutation, resolver
from api.common.paging import (
    After,
    Connection,
    First,
    check_page_size,
    decode_time_cursor,
    page_of,
    place_by_time,
)
from api.common.refusals import Refusal
from api.players.player import Player
from api.usecases import site
from domain.refusals import Refused
from infra.accounts import invites

_CURSOR: Final = "invites"


@strawberry.type(description="An invitation to register.")
class Invite:
    id: strawberry.ID = field(description="For withdrawing it. It is not the code.")
    created_by: Player | None = field(description="The moderator. Null for the operator.")
    created_at: datetime = field(description="When it was made.")
    expires_at: datetime = field(description="When it stops working.")
    uses: int = field(description="For how many accounts it was made.")
    uses_left: int = field(description="How many more it can make.")

    @classmethod
    def of(cls, invite: invites.Invite) -> Self:
        return cls(
            id=strawberry.ID(invite.id),
            created_by=Player.of(invite.created_by) if invite.created_by else None,
            created_at=invite.created_at,
            expires_at=invite.expires_at,
            uses=invite.uses,
            uses_left=invite.uses_left,
        )


@strawberry.type(description="A page of invitations to register, newest first.")
class InviteConnection(Connection[Invite]):
    pass


@strawberry.input(description="A new invitation to register.")
class CreateInviteInput:
    uses: int = field(default=1, description=f"For how many accounts: up to {invites.MOST_USES}.")
    days: int = field(
        default=invites.USUAL_DAYS, description=f"For how long: up to {invites.MOST_DAYS}."
    )


@strawberry.input(description="Withdrawing an invitation to register.")
class WithdrawInviteInput:
    invite_id: strawberry.ID = field(description="Its `Invite.id`.")


@strawberry.type(description="What came of making or withdrawing an invitation to register.")
class InvitePayload:
    invite: Invite | None = field(default=None, description="The new one.")
    code: str | None = field(default=None, description="Shown this once; only its hash is kept.")
    refusal: Refusal | None = field(default=None, description="Null on success.")


@strawberry.type
class InviteQueries:
    @resolver("Moderators only. The invitations to register that can still be used.")
    async def invites(
        self, info: Info, first: First = 20, after: After = UNSET
    ) -> InviteConnection:
        check_page_size(first)
        before = decode_time_cursor(_CURSOR, given(after))
        rows = await info.context.run(site.list_invites, first + 1, before)
        page = page_of(_CURSOR, rows, first, after, lambda r: place_by_time(r.created_at, r.id))
        return InviteConnection.of(page, Invite.of)


@strawberry.type
class InviteMutations:
    @mutation("Moderators only. Make a code for `register`. It ends if they are dismissed.")
    async def create_invite(self, info: Info, input: CreateInviteInput) -> InvitePayload:
        try:
            invite, code = await info.context.run(site.create_invite, input.uses, input.days)
        except Refused as refused:
            return InvitePayload(refusal=Refusal.of(refused))
        return InvitePayload(invite=Invite.of(invite), code=code)

    @mutation("Moderators only. End an invitation. The accounts that it has made stay.")
    async def withdraw_invite(self, info: Info, input: WithdrawInviteInput) -> InvitePayload:
        try:
            await info.context.run(site.withdraw_invite, input.invite_id)
        except Refused as refused:
            return InvitePayload(refusal=Refusal.of(refused))
        return InvitePayload()
