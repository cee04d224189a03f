"""Making tournaments and leaderboards follow a ban, its end, an erasure or a change of kind."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from api.services import Services
from domain.match.ids import PlayerId, TournamentId
from domain.refusals import Refused
from infra.errors import StorageUnavailable
from infra.tournaments.state import TournamentStatus
from infra.tournaments.tournament import THE_SERVER, Tournament
from projections.tournaments.reader import TournamentFilter

logger = logging.getLogger(__name__)


async def apply_account_changes(services: Services) -> None:
    """Each change was noted in its own transaction, so a job gets to any that is left undone."""
    with suppress(StorageUnavailable):
        for change_id, player in await services.views.corrections.changed_accounts():
            await _tell_tournaments(services, player)
            await services.views.corrections.relist(change_id, player)


async def _tell_tournaments(services: Services, player: PlayerId) -> None:
    reader, told = services.views.tournaments, None
    # Again if another process has changed the account meanwhile.
    while (profile := (await services.accounts.profiles([player])).get(player)) != told and profile:
        for id in await reader.with_standing_of(player, is_disqualified=not profile.is_banned):
            note = partial(Tournament.note_ban, player=player, is_banned=profile.is_banned)
            await _change(services, id, note)
        told = profile
    if told and (told.is_banned or told.is_deleted):
        by_themselves = partial(Tournament.edit, changes={"manual_rounds": False}, asker=THE_SERVER)
        running = TournamentFilter(TournamentStatus.PLAYING, player, with_unlisted=True)
        for each in await reader.page(running, None, None):
            if each.organizer == player and each.terms.manual_rounds:
                await _change(services, each.id, by_themselves)


async def _change(
    services: Services, id: TournamentId, command: Callable[[Tournament], object]
) -> None:
    """Logs a damaged tournament, so that it holds up no ban."""
    try:
        with suppress(Refused):  # it has just ended
            await services.tournaments.change(id, command)
    except StorageUnavailable:
        raise
    except Exception:
        logger.exception("cannot change tournament %s", id)
