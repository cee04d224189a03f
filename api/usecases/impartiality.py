"""Keeping moderators from deciding what they have a stake in. The operator has none."""

from collections.abc import Collection

from api.services import Services
from api.usecases.permissions import Caller
from domain.match.ids import MatchId, PlayerId, TournamentId
from domain.match.state import Match, MatchStatus
from domain.reasons import Reason
from domain.refusals import Refused
from projections.active_matches import ActiveMatches
from projections.history import History
from projections.tournaments.backlog import Backlog


async def has_stake_in_match(services: Services, caller: Caller, match: Match) -> bool:
    """Whether the caller has a seat in the match, or a standing in its tournament."""
    if caller.player in (*match.players, *match.invited):
        return True
    tournament = match.tournament
    return tournament is not None and await has_stake_in_tournaments(services, caller, [tournament])


async def has_stake_in_tournaments(
    services: Services, caller: Caller, ids: Collection[TournamentId]
) -> bool:
    keys = [(id, caller.player) for id in ids if caller.player]
    return bool(keys and await services.views.tournaments.standings_of(keys))


async def require_no_rivalry(services: Services, caller: Caller, player_id: PlayerId) -> None:
    """Raises `Refused` while the two play a match, or are entered in one tournament."""
    if caller.player is None:
        return
    active = await services.views.projector.up_to_date(ActiveMatches)
    theirs = await services.play.matches.readable(await active.matches_of(player_id))
    if any(each.status is MatchStatus.PLAYING and caller.id in each.players for each in theirs):
        raise Refused(Reason.MODERATING_OWN_OPPONENT)
    entered = await services.views.tournaments.joined_by(player_id)
    if await has_stake_in_tournaments(services, caller, entered):
        raise Refused(Reason.MODERATING_OWN_OPPONENT)


async def require_no_stake_in_rated(
    services: Services, caller: Caller, match_ids: Collection[MatchId]
) -> None:
    """Raises `Refused` if one of these rated matches is the caller's, or of their tournament."""
    if caller.player is None:
        return
    own = await services.views.projector[History].rated_matches_of(caller.id)
    tables = await Backlog(services.store.database).tables_of(match_ids)
    tournaments = {table.tournament_id for table in tables}
    if set(own) & set(match_ids) or await has_stake_in_tournaments(services, caller, tournaments):
        raise Refused(Reason.MODERATING_OWN_MATCH)
