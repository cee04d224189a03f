"""The reactor that has each new rated result looked at for farming."""

from collections.abc import Sequence
from typing import Final

from api.services import Services
from api.usecases.permissions import SERVER
from api.usecases.reporting import report_farming
from domain.game.events import MatchFinished
from infra.event_log import LoggedEntry
from infra.event_log.reactor import Reactor, SavedPosition

REACTOR: Final = "farming"


def farming_reactor(services: Services) -> Reactor:
    async def react(batch: Sequence[LoggedEntry]) -> None:
        await report_farming(services, SERVER, [logged.match_id for logged in batch])

    position = SavedPosition(services.store, REACTOR, from_the_first_event=True)
    return Reactor(services.store, [MatchFinished], position, react)
