"""Changes that are in no event: a new name, a deleted message, a void result, and the like."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from datetime import datetime
from typing import Annotated, Final, Self, TypeAlias

import strawberry
from strawberry import argument, field

from api.common.context import Info
from api.common.enums import publish_enum
from api.common.fields import resolver, subscription
from domain.refusals import check_range
from infra.ids import parse_match_id
from infra.social import amendments
from infra.social.amendments import AmendmentKind
from projections.amendment_feed import Listener

MAX_MATCHES: Final = 100

MatchIds: TypeAlias = Annotated[
    list[strawberry.ID] | None,
    argument(description=f"Up to {MAX_MATCHES} private matches that the caller only watches."),
]

publish_enum(
    AmendmentKind,
    "What an amendment's subject is, and so what to read again. More kinds may be added.",
    PLAYER="A player was renamed, banned, let back in or erased, or changed `isBot`. An erasure "
    "takes their messages and titles too.",
    MATCH="A match's title was cleared, or it was voided or restored.",
    TOURNAMENT="A tournament's title was cleared.",
    MESSAGE="A message was deleted, at a table of the caller's.",
    BLOCKS="The caller has blocked or unblocked someone, which hides or shows their messages.",
)


@strawberry.type(description="Word that something has changed without an event.")
class Amendment:
    kind: AmendmentKind = field(description="What has changed.")
    subject: strawberry.ID = field(description="Its id. For BLOCKS, that of the caller.")
    at: datetime = field(description="When. With the other two, it tells amendments apart.")

    @classmethod
    def of(cls, found: amendments.Amendment) -> Self:
        return cls(kind=found.kind, subject=strawberry.ID(found.subject), at=found.at)


async def _listener(info: Info, match_ids: list[strawberry.ID] | None) -> Listener:
    check_range("the number of matchIds", len(match_ids or ()), 0, MAX_MATCHES)
    viewer = await info.context.viewer()
    named = frozenset(filter(None, map(parse_match_id, match_ids or ())))
    return Listener(viewer.player_id if viewer else None, named)


@strawberry.type
class AmendmentQueries:
    @resolver("The last minute's amendments, oldest first, for a client that polls.")
    async def recent_amendments(
        self, info: Info, match_ids: MatchIds = strawberry.UNSET
    ) -> list[Amendment]:
        found = await info.context.services.views.amendments.recent(
            await _listener(info, match_ids)
        )
        return list(map(Amendment.of, found))


@strawberry.type
class AmendmentSubscriptions:
    @subscription(
        "The last minute's amendments, and then each new one, within seven seconds. After a longer "
        "gap, read again all that you show."
    )
    async def amendments(
        self, info: Info, match_ids: MatchIds = strawberry.UNSET
    ) -> AsyncGenerator[Amendment, None]:
        feed = info.context.services.views.amendments.follow(await _listener(info, match_ids))
        async with aclosing(feed) as found:
            async for each in found:
                yield Amendment.of(each)
