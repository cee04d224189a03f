"""Following a match live."""

from collections.abc import AsyncGenerator
from typing import Annotated

import strawberry
from strawberry import argument

from api.common.context import Info
from api.common.fields import InvitationCode, subscription
from api.matches.event_mapping import event_of
from api.matches.event_pages import check_version
from api.matches.events import MatchEvent
from api.matches.match import Match
from api.matches.presence import attending
from api.services import Services
from domain.match import state
from infra.errors import LogRewound
from infra.matches.match_stream import MatchStream


@strawberry.type
class MatchSubscriptions:
    @subscription(
        "Every event with a version above `after`: stored ones, then live ones. "
        "In order, once each. Completes after the last."
    )
    async def match_events(
        self,
        info: Info,
        match_id: strawberry.ID,
        after: Annotated[int, argument(description="The last version that you have.")] = 0,
    ) -> AsyncGenerator[MatchEvent, None]:
        check_version(after)
        async with attending(info, match_id) as stream:
            if after > stream.version and _is_older_than_a_loss(info.context.services, stream):
                raise LogRewound  # the subscriber has events that the log no longer has
            async for entry in stream.follow(after):
                assert stream.match is not None
                yield info.context.shared(entry.hash, event_of, entry, stream.match)

    @subscription(
        "The match as it is now, then again after each change. A slow reader may skip "
        "to the newest. Completes after the match has ended."
    )
    async def match_updates(
        self, info: Info, match_id: strawberry.ID, invitation_code: InvitationCode = None
    ) -> AsyncGenerator[Match, None]:
        info.context.show_code(invitation_code)
        async with attending(info, match_id) as stream:
            async for match in stream.watch():
                yield info.context.shared(match.head, _match_of, match)


def _match_of(match: state.Match) -> Match:
    return Match(state=match)


def _is_older_than_a_loss(services: Services, stream: MatchStream) -> bool:
    loss = services.cluster.losses.last
    return bool(loss and stream.match and stream.match.created_at <= loss.found_at)
