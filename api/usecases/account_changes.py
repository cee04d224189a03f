"""Making tournaments and leaderboards follow a ban, its end, an erasure or a change of kind."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from api.services import Services
from domain.match.ids import PlayerId, TournamentId
from domain.refusals import Refused
from infra.accounts.profiles import Profile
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
    """It starts over if another process changes the account meanwhile."""
    told = None
    while (profile := (await services.accounts.profiles([player])).get(player)) != told:
        if profile:
            await _note_ban(services, profile)
        told = profile
    if told and (told.is_banned or told.is_deleted):
        await _let_rounds_start_by_themselves(services, player)


async def _note_ban(services: Services, profile: Profile) -> None:
    reader, is_banned = services.views.tournaments, profile.is_banned
    note = partial(Tournament.note_ban, player=profile.id, is_banned=is_banned)
    for id in await reader.with_standing_of(profile.id, is_disqualified=not is_banned):
        await _change(services, id, note)


async def _let_rounds_start_by_themselves(services: Services, organizer: PlayerId) -> None:
    edit = partial(Tournament.edit, changes={"manual_rounds": False}, asker=THE_SERVER)
    running = TournamentFilter(TournamentStatus.PLAYING, organizer, with_unlisted=True)
    for each in await services.views.tournaments.page(running, None, None):
        if each.organizer == organizer and each.terms.manual_rounds:
            await _change(services, each.id, edit)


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
