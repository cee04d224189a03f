"""Playing again with the same table. The database lets a match have only one rematch."""

from collections import Counter
from contextlib import nullcontext
from functools import partial

from msgspec.structs import replace

from api.services import Services
from api.usecases.absence import require_company
from api.usecases.arranging import inviting
from api.usecases.hosting import open_lobby, room_for_bots
from api.usecases.permissions import Caller, Role, requires
from api.usecases.relations import require_no_block
from api.usecases.repeated_requests import earlier_result
from domain.match import commands
from domain.match.fairness import check_entropy
from domain.match.ids import MatchId, PlayerId
from domain.match.state import Match, MatchStatus
from domain.reasons import Reason, RefusalCode
from domain.refusals import Refused
from infra.matches.command_path import CommandResult
from infra.matches.invitations import MAX_OFFERS, invitation_to, original_of


@requires(Role.PLAYER)
async def rematch(
    services: Services, caller: Caller, match_id: MatchId, entropy: str, request_id: str | None
) -> CommandResult:
    """Seats the caller in a match's rematch, and opens that if nobody has yet.

    The match is a finished one, or a rematch that was cancelled before its start.
    """
    check_entropy(entropy)
    player = caller.id
    previous = await services.play.matches.current(match_id)
    earlier = await _played_match(services, previous, player)
    later_id = (await services.play.secrets.rematches([match_id])).get(match_id)
    result = CommandResult(await services.play.matches.current(later_id) if later_id else None)
    if result.match is None or player not in result.match.players:
        await require_no_block(services, player, earlier.players, Reason.NO_SEAT_FOR_YOU)
    if result.match is None:
        result = await _open(services, earlier, match_id, caller, request_id)
    match = result.match
    if match is None or result.refusal:
        return result
    if match.status is MatchStatus.CANCELLED:
        raise Refused(Reason.REMATCH_CANCELLED)
    if player not in match.players:
        await require_company(services, match)
        join = commands.Join(entropy)
        result = await services.play.commands.execute(match.id, join, player, request_id=request_id)
        if result.refusal and result.refusal.code is RefusalCode.ALREADY_JOINED:
            result = CommandResult(result.match)
    elif request_id and not result.entries:
        result = await earlier_result(services, match.id, player, request_id)
    return result if result.refusal else await _seat_the_bots(services, earlier, result)


@requires(Role.PLAYER)
async def decline_match(
    services: Services, caller: Caller, match_id: MatchId, request_id: str | None
) -> CommandResult:
    """Turns down a rematch or a reserved seat, which cancels that match."""
    match = await services.play.matches.current(match_id)
    invitation = match and match.rematch_of and await invitation_to(services.store, match)
    if invitation and caller.id not in invitation.everyone:
        raise Refused(Reason.REMATCH_OF_OTHERS)
    return await services.play.commands.execute(
        match_id, commands.Decline(), caller.id, request_id=request_id
    )


async def _played_match(services: Services, previous: Match | None, player: PlayerId) -> Match:
    """The finished match behind a rematch of `previous`. Raises `Refused` for an outsider."""
    if previous is None:
        raise Refused(Reason.NO_SUCH_MATCH)
    played = previous
    if previous.rematch_of and previous.status is MatchStatus.CANCELLED:
        database, log = services.store
        original = await database.in_reader(partial(original_of, log, previous.id))
        if original is None or original.lapsed_offers >= MAX_OFFERS:
            raise Refused(Reason.TOO_MANY_REMATCHES, most=MAX_OFFERS)
        played = await services.play.matches.current(original.id) or previous
    if player not in played.players:
        raise Refused(Reason.REMATCH_OF_OTHERS)
    played.require(MatchStatus.FINISHED)
    return played


async def _open(
    services: Services, earlier: Match, previous: MatchId, host: Caller, request_id: str | None
) -> CommandResult:
    options = replace(earlier.options, max_players=len(earlier.players), auto_start=True)
    if (await services.play.secrets.details([earlier.id]))[earlier.id].is_private:
        # Its record names the earlier match, so it may not become public while that is hidden.
        options = replace(options, private=True, rated=earlier.is_rated)
    create = commands.Create(options, rematch_of=previous)
    has_bots = any(each.bot for each in earlier.participants)
    guests = [
        each.player for each in earlier.participants if not each.bot and each.player != host.id
    ]
    async with (
        inviting(services, host.id, guests, request_id),
        room_for_bots(services, host, None) if has_bots else nullcontext(),
    ):
        result = await open_lobby(services, host.id, create, None, request_id)
    if result.refusal and result.refusal.code is RefusalCode.WRONG_STATUS:
        return CommandResult(result.match)  # someone else opened it at the same moment
    return result


async def _seat_the_bots(
    services: Services, earlier: Match, result: CommandResult
) -> CommandResult:
    """Adds the earlier match's bots that the rematch still lacks, in the host's name.

    Every player's call does this, in case the host's was cut short.
    """
    match, entries, _ = result
    while match and match.status is MatchStatus.OPEN and not match.removed:
        missing = Counter(each.bot for each in earlier.participants if each.bot)
        missing -= Counter(each.bot for each in match.participants if each.bot)
        if not missing:
            break
        add_bot = commands.AddBot(next(iter(missing)))
        match, added, refusal = await services.play.commands.execute(
            match.id, add_bot, match.host, expected_version=match.version
        )
        entries = [*entries, *added]
        if refusal and refusal.code is not RefusalCode.STALE_VERSION:
            break
    return CommandResult(match, entries)
