"""The worker that deletes what has expired, and completes what others left half done."""

from typing import Final

from api.services import Services
from api.usecases.moderation import finish_pending_acts
from api.usecases.permissions import SERVER
from api.usecases.withdrawal import expel
from infra.accounts.naming import add_missing_skeletons
from infra.accounts.request_secrets import delete_expired_secrets
from infra.concurrency.loops import repeat
from infra.database.scrubbing import finish_scrubs
from projections.active_matches import ActiveMatches
from projections.tournaments.backlog import Backlog

ROUND_SECONDS: Final = 5.0
REST_FACTOR: Final = 100


class Housekeeper:
    """Does its round every few seconds. Each step is safe to repeat, in any number of processes."""

    def __init__(self, services: Services) -> None:
        self._services = services

    async def run(self) -> None:
        await repeat("housekeeping", self.do_round, every=ROUND_SECONDS, rest_factor=REST_FACTOR)

    async def do_round(self) -> None:
        services, database = self._services, self._services.store.database
        # Another replica trusts a token for a moment after a ban, and may have seated its player.
        seated = await services.projector[ActiveMatches].seated_though_closed()
        for player in {*seated, *await Backlog(database).involved_though_closed()}:
            await expel(services, player)
        await finish_pending_acts(services, SERVER)
        await database.in_writer(lambda: finish_scrubs(database, attempts=1))
        await services.accounts.complete_erasures()
        await add_missing_skeletons(database)
        await delete_expired_secrets(database)
        await services.apps.delete_expired()
        await services.webhooks.remove_ended()
        await services.chat.delete_expired()
