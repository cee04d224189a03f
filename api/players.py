"""Players, and finding them."""

from collections.abc import Awaitable, Callable, Collection
from typing import TypeVar

import strawberry
from strawberry import field

from api.context import Info
from api.fields import resolver
from api.services import Services
from domain.match.options import PlayerId
from infra.accounts.accounts import Profile
from infra.ids import parse_id

T = TypeVar("T")


@strawberry.type(description="A person or a bot.")
class Player:
    id: strawberry.ID = field(description="Never changes, and is all that events know of a player.")

    @classmethod
    def of(cls, player_id: PlayerId) -> "Player":
        return cls(id=strawberry.ID(player_id))

    @resolver("As its owner wrote it. Treat it as text, never as markup.", graphql_type=str)
    def name(self, info: Info) -> str | Awaitable[str]:
        return _from_profile(info, self.id, lambda profile: profile.name)

    @resolver("A bot of the server's, or one that has declared itself.", graphql_type=bool)
    def is_bot(self, info: Info) -> bool | Awaitable[bool]:
        return _from_profile(info, self.id, lambda profile: profile.is_bot)

    @resolver("The account was erased, and `name` is a stand-in.", graphql_type=bool)
    def is_deleted(self, info: Info) -> bool | Awaitable[bool]:
        return _from_profile(info, self.id, lambda profile: profile.is_deleted)


def _from_profile(
    info: Info, player_id: PlayerId, pick: Callable[[Profile], T]
) -> T | Awaitable[T]:
    """Awaits only on a cache miss, since one awaited leaf makes a whole board slow."""
    if profile := info.context.services.accounts.cached_profile(player_id):
        return pick(profile)

    async def load() -> T:
        profile = await info.context.load(_profiles, player_id)
        return pick(profile or Profile(player_id, "Unknown player", is_bot=False, is_deleted=True))

    return load()


async def _profiles(services: Services, ids: Collection[PlayerId]) -> dict[PlayerId, Profile]:
    return await services.accounts.profiles(ids)


@strawberry.type
class PlayerQueries:
    @resolver(
        "The caller: `Authorization: Bearer <token>`, or "
        '`{"authorization": "Bearer <token>"}` in connection_init. Null without a valid token.'
    )
    async def me(self, info: Info) -> Player | None:
        viewer = await info.context.viewer()
        return Player.of(viewer.player_id) if viewer else None

    @resolver("The player with this id, if there is one.")
    async def player(self, info: Info, id: strawberry.ID) -> Player | None:
        player_id = parse_id(id)
        if player_id is None:
            return None
        profile = await info.context.load(_profiles, player_id)
        return Player.of(player_id) if profile else None
