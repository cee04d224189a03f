"""What anyone may know of the server, and its announcement."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from importlib.metadata import version
from typing import Final, Self

import strawberry
from strawberry import field

from api.common.context import Info
from api.common.enums import publish_enum
from api.common.fields import mutation, optional, resolver, subscription
from api.common.refusals import Refusal
from api.services import Services
from api.usecases import site
from domain.refusals import Refused
from infra.accounts.invites import Registration
from infra.social.announcement import HINT, MAX_LENGTH

_VERSION: Final = version("ciub")

publish_enum(
    Registration,
    "Who can make an account.",
    OPEN="Anyone.",
    INVITE="Whoever has an invitation's code.",
)


@strawberry.type(description="The server. Anyone may read this.")
class Server:
    name: str = field(description="What its operator calls it. Treat it as text, never as markup.")
    version: str = field(description="The release of ciub that it runs.")
    announcement: str | None = field(description="A line for every player to see, as text.")
    registration: Registration = field(description="Who can make an account.")
    is_members_only: bool = field(
        description="Everything about players, matches and tournaments takes a member's token."
    )

    @classmethod
    def of(cls, services: Services, announcement: str | None) -> Self:
        return cls(
            name=services.site.name,
            version=_VERSION,
            announcement=announcement,
            registration=services.site.registration,
            is_members_only=services.visibility.is_members_only,
        )

    @classmethod
    async def now(cls, services: Services) -> Self:
        return cls.of(services, await services.site.announcement.read())


@strawberry.input(description="The server's announcement.")
class AnnounceInput:
    text: str | None = optional(f"Up to {MAX_LENGTH} characters. Without one, it is taken down.")


@strawberry.type(description="What came of announcing.")
class ServerPayload:
    server: Server | None = field(default=None, description="As it is now. Null on a refusal.")
    refusal: Refusal | None = field(default=None, description="Null on success.")


@strawberry.type
class ServerQueries:
    @resolver("This server. It needs no token, even on one for members only.")
    async def server(self, info: Info) -> Server:
        return await Server.now(info.context.services)


@strawberry.type
class ServerMutations:
    @mutation("Moderators only. Put a line before every player and visitor, or take it down.")
    async def announce(self, info: Info, input: AnnounceInput) -> ServerPayload:
        try:
            await info.context.run(site.announce, input.text or "")
        except Refused as refused:
            return ServerPayload(refusal=Refusal.of(refused))
        return ServerPayload(server=await Server.now(info.context.services))


@strawberry.type
class ServerSubscriptions:
    @subscription("The server now, and again when its announcement changes.")
    async def server_updates(self, info: Info) -> AsyncGenerator[Server, None]:
        services = info.context.services
        announcement = services.site.announcement
        feed = services.views.feeds.follow(HINT, announcement.changes, HINT, announcement.read)
        async with aclosing(feed) as texts:
            async for text in texts:
                yield info.context.shared((HINT, text), Server.of, services, text)
