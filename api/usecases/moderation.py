"""What moderators and the operator do to accounts, matches and tournaments.

Each act is safe to repeat.
"""

import secrets
from functools import partial
from typing import NamedTuple

from api.services import Services
from api.usecases import impartiality
from api.usecases.account_changes import apply_account_changes
from api.usecases.attribution import attribution_against, attribution_for
from api.usecases.finding import find_match
from api.usecases.permissions import Caller, Role, requires
from api.usecases.withdrawal import expel
from domain.match.commands import Cancel
from domain.match.events import CancelReason
from domain.match.ids import MatchId, PlayerId, TournamentId
from domain.match.state import Match, MatchStatus
from domain.reasons import Reason
from domain.refusals import Refused
from infra.errors import DamagedMatch
from infra.maintenance.mending import take_back_mended
from infra.matches.command_path import CommandResult
from infra.moderation.acts import VOID_MATCHES, ActKind, RecordedAct
from infra.moderation.moderation import recording
from infra.moderation.pending_acts import PendingAct, PendingKind
from infra.proofs.tree_check import misfit_of
from infra.tournaments.state import TournamentCancelReason
from infra.tournaments.tournament import THE_SERVER, Tournament
from projections.history import History


class Ban(NamedTuple):
    """The matches that a banned player was put out of, and those that were voided."""

    left: list[MatchId]
    voided: list[MatchId]


# Players


@requires(Role.MODERATOR)
async def ban(
    services: Services, caller: Caller, player_id: PlayerId, reason: str, *, void: bool = False
) -> Ban:
    """Stops an account's tokens, password and webhooks, and takes it off its tables and the boards.

    With `void`, none of its rated matches counts any more, those that others play on included.
    That much can be done to a deleted account too.
    """
    attribution = await attribution_against(services, caller, player_id, reason)
    await impartiality.require_no_rivalry(services, caller, player_id)
    voided = await _counting_matches_of(services, player_id) if void else []
    await impartiality.require_no_stake_in_rated(services, caller, voided)
    voiding = PendingAct(PendingKind.VOID_MATCHES_OF_PLAYER, player_id, attribution)
    profile = (await services.accounts.profiles([player_id])).get(player_id)
    if void and profile and profile.is_deleted:
        # Without the reason, since no later erasure would remove it.
        voiding = voiding._replace(attribution=attribution._replace(reason=""))
        await services.community.moderation.begin(voiding)
    else:
        record = recording(ActKind.BAN, player_id, attribution)
        begin = services.community.moderation.beginning(voiding) if void else None
        await services.accounts.set_banned(player_id, True, record, begin)
    await services.webhooks.remove_ended()
    await apply_account_changes(services)  # first, so that no tournament ends with them on top
    left = await expel(services, player_id)
    if void:
        await _finish_voiding(services, voiding)
    return Ban(left, voided)


async def _counting_matches_of(services: Services, player_id: PlayerId) -> list[MatchId]:
    """The player's rated matches that are not void."""
    history = await services.views.projector.up_to_date(History)
    return await history.rated_matches_of(player_id, but_for=VOID_MATCHES)


async def _finish_voiding(services: Services, act: PendingAct) -> None:
    counting = await _counting_matches_of(services, PlayerId(act.subject))
    await services.community.moderation.set_void(counting, True, act.attribution)
    await services.community.moderation.end(act)


@requires(Role.MODERATOR)
async def unban(services: Services, caller: Caller, player_id: PlayerId, reason: str) -> None:
    """Lets an account's tokens and password work again, and puts it back on the boards."""
    attribution = await attribution_against(services, caller, player_id, reason)
    await services.accounts.set_banned(
        player_id, False, recording(ActKind.UNBAN, player_id, attribution)
    )
    await apply_account_changes(services)


@requires(Role.MODERATOR)
async def rename(
    services: Services, caller: Caller, player_id: PlayerId, name: str | None, reason: str
) -> None:
    """Gives an account this name, or else a plain one."""
    attribution = await attribution_against(services, caller, player_id, reason)
    await impartiality.require_no_rivalry(services, caller, player_id)
    name = f"Player {secrets.randbelow(10**8):08}" if name is None else name
    await services.accounts.rename(
        player_id, name, recording(ActKind.RENAME, player_id, attribution)
    )


@requires(Role.OPERATOR)
async def erase(services: Services, caller: Caller, player_id: PlayerId) -> None:
    """Erases an account as its owner could, and puts it out of its matches."""
    attribution = attribution_for(services, caller, reason="")
    await services.accounts.erase(player_id, recording(ActKind.ERASE, player_id, attribution))
    await expel(services, player_id)
    await apply_account_changes(services)


@requires(Role.OPERATOR)
async def issue_recovery_code(
    services: Services, caller: Caller, player_id: PlayerId, reason: str
) -> str:
    """Makes a one-time code for a player who has lost their way in."""
    record = recording(
        ActKind.ISSUE_RECOVERY_CODE, player_id, attribution_for(services, caller, reason)
    )
    return await services.accounts.credentials.issue_recovery_code(player_id, record)


@requires(Role.OPERATOR)
async def set_moderator(
    services: Services, caller: Caller, player_id: PlayerId, is_moderator: bool, reason: str
) -> None:
    """Appoints a moderator, or dismisses one."""
    attribution = attribution_for(services, caller, reason)
    await services.community.moderation.set_moderator(player_id, is_moderator, attribution)
    if not is_moderator:
        await services.site.invites.withdraw_all_by(player_id)


# Matches


@requires(Role.MODERATOR)
async def void_match(
    services: Services, caller: Caller, match_id: MatchId, reason: str
) -> CommandResult:
    """Takes a finished match out of all figures. Its record is unchanged."""
    attribution = attribution_for(services, caller, reason)
    match = await find_match(services, match_id)
    await _require_no_stake(services, caller, match)
    match.require(MatchStatus.FINISHED)
    await services.community.moderation.set_void([match_id], True, attribution)
    return CommandResult(match)


@requires(Role.MODERATOR)
async def restore_match(
    services: Services, caller: Caller, match_id: MatchId, reason: str
) -> CommandResult:
    """Lets a void match count again."""
    attribution = attribution_for(services, caller, reason)
    match = await find_match(services, match_id)
    if await impartiality.has_stake_in_match(services, caller, match):
        raise Refused(Reason.RESTORING_OWN_MATCH)
    await services.community.moderation.set_void([match_id], False, attribution)
    return CommandResult(match)


@requires(Role.MODERATOR)
async def clear_title(
    services: Services, caller: Caller, match_id: MatchId, reason: str
) -> CommandResult:
    """Deletes the title that a host gave a match."""
    match = await find_match(services, match_id)
    attribution = await attribution_against(services, caller, match.host, reason)
    await services.play.secrets.clear_title(
        match_id, recording(ActKind.CLEAR_TITLE, match_id, attribution)
    )
    return CommandResult(match)


@requires(Role.MODERATOR)
async def cancel_any_match(
    services: Services, caller: Caller, match_id: MatchId, reason: str
) -> CommandResult:
    """Ends a lobby or a running match without a result."""
    attribution = attribution_for(services, caller, reason)
    match = await find_match(services, match_id)
    await _require_no_stake(services, caller, match)
    if match.has_ended:
        return CommandResult(
            match, refusal=Refused(Reason.MATCH_ALREADY_ENDED, status=match.status)
        )
    act = PendingAct(PendingKind.CANCEL_MATCH, match_id, attribution)
    await services.community.moderation.begin(act)
    return await _finish_cancelling(services, act)


async def _finish_cancelling(services: Services, act: PendingAct) -> CommandResult:
    match_id = MatchId(act.subject)
    result = await services.play.commands.execute(match_id, Cancel(), actor=None)
    if result.match and result.match.cancel_reason is CancelReason.OPERATOR:
        await services.community.moderation.end(
            act, recording(ActKind.CANCEL, match_id, act.attribution)
        )
        return result._replace(refusal=None)  # another process may have been quicker
    await services.community.moderation.end(act)
    return result


async def _require_no_stake(services: Services, caller: Caller, match: Match) -> None:
    if await impartiality.has_stake_in_match(services, caller, match):
        raise Refused(Reason.MODERATING_OWN_MATCH)


@requires(Role.OPERATOR)
async def retire_if_damaged(services: Services, caller: Caller, match_id: MatchId) -> bool:
    """Gives a match up for good if it is damaged, or does not fit its leaf. Its rows stay."""
    database, log = services.store
    await database.in_writer(partial(take_back_mended, log))
    if why := await database.in_reader(partial(misfit_of, services.store, match_id)):
        log.set_aside.add(match_id, why)
    is_damaged = await database.in_reader(partial(log.is_damaged, match_id))
    if is_damaged:
        await database.in_writer(partial(log.set_aside.retire, match_id))
    return is_damaged


# Tournaments


@requires(Role.MODERATOR)
async def cancel_any_tournament(
    services: Services, caller: Caller, id: TournamentId, reason: str
) -> None:
    """Pairs no further round. Matches that have begun go on."""
    if await impartiality.has_stake_in_tournaments(services, caller, [id]):
        raise Refused(Reason.MODERATING_OWN_MATCH)
    record = recording(ActKind.CANCEL_TOURNAMENT, id, attribution_for(services, caller, reason))
    cancel = partial(Tournament.cancel, reason=TournamentCancelReason.OPERATOR, asker=THE_SERVER)
    await services.tournaments.change(id, cancel, record)


@requires(Role.MODERATOR)
async def clear_tournament_title(
    services: Services, caller: Caller, id: TournamentId, reason: str
) -> None:
    """Deletes the title that an organiser gave a tournament."""
    organizer = (await services.tournaments.secrets_of(id)).organizer_id
    attribution = await attribution_against(services, caller, organizer, reason)
    await services.tournaments.clear_title(
        id, recording(ActKind.CLEAR_TOURNAMENT_TITLE, id, attribution)
    )


# The log


@requires(Role.SERVER)
async def finish_pending_acts(services: Services, caller: Caller) -> None:
    """Ends the acts that were begun, in case their process has died."""
    for act in await services.community.moderation.pending():
        if act.kind is PendingKind.VOID_MATCHES_OF_PLAYER:
            await _finish_voiding(services, act)
        else:
            try:
                await _finish_cancelling(services, act)
            except DamagedMatch:
                await services.community.moderation.end(act)


@requires(Role.MODERATOR)
async def list_acts(
    services: Services, caller: Caller, limit: int, before: int | None, subject: str | None
) -> list[RecordedAct]:
    """A page of all acts, or of those on one player or match, newest first."""
    return await services.community.moderation.acts(limit, before, subject)
