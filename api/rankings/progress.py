"""How far the projections have got, and waiting for them."""

import asyncio
from typing import Annotated, Final

import strawberry
from strawberry import argument, field

from api.common.context import Info
from api.common.fields import resolver
from domain.reasons import Reason
from domain.refusals import Refused
from infra.ids import parse_match_id
from projections.boards import Boards
from projections.history import History
from projections.ratings.ratings import Ratings
from projections.statistics import Statistics

MAX_WAIT_SECONDS: Final = 10


@strawberry.type(
    description="A set of figures that is kept from the log of all events. "
    "Positions in that log are whole numbers that outgrow an Int. They rise, with gaps."
)
class Projection:
    name: str = field(description="As `ciub rebuild` takes it.")
    version: int = field(description="Of the figures in use. A new one rebuilds by itself.")
    position: float = field(description="Every event up to this position is counted.")
    log_position: float = field(description="The position of the log's last event.")
    rebuild_position: float | None = field(
        description="How far a rebuild or a recount has got. Null unless one is under way."
    )
    is_outdated: bool = field(
        description="Its figures do not honour some void or retirement yet. They are counted again."
    )


@strawberry.type
class ProgressQueries:
    @resolver("How far each projection has got.")
    async def projections(self, info: Info) -> list[Projection]:
        views = info.context.services.views
        outdated = await views.corrections.outdated()
        recounts = {name: each.position for name, each in outdated.items()}
        return [
            Projection(
                name=each.name,
                version=each.version,
                position=each.position,
                log_position=each.head,
                rebuild_position=(
                    recounts.get(each.name)
                    if each.rebuild_position is None
                    else each.rebuild_position
                ),
                is_outdated=each.name in outdated,
            )
            for each in await views.projector.progress()
        ]

    @resolver(
        "Waits until a finished match is in all ratings, leaderboards, statistics and history. "
        "Later requests then see it, on any replica. False if time ran out, and at once if "
        "there is no such finished match."
    )
    async def result_counted(
        self,
        info: Info,
        match_id: strawberry.ID,
        wait_seconds: Annotated[
            int, argument(description=f"The longest to wait: 1 to {MAX_WAIT_SECONDS}.")
        ] = 5,
    ) -> bool:
        if not 1 <= wait_seconds <= MAX_WAIT_SECONDS:
            raise Refused(Reason.WRONG_WAIT, most=MAX_WAIT_SECONDS, seconds=wait_seconds)
        services, known_id = info.context.services, parse_match_id(match_id)
        boards = services.views.projector[Boards]
        stream = await boards.stream(known_id, services.play.matches) if known_id else None
        if stream is None or stream.match is None or stream.match.result is None:
            return False
        waits = [
            services.views.projector.wait_for(kind, within=wait_seconds)
            for kind in (Ratings, Statistics, History)
        ]
        return all(await asyncio.gather(*waits))
