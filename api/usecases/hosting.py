"""What a host does: opening a lobby, choosing who sits in it, and starting or cancelling it.

The match itself refuses anyone but its host.
"""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Final

from api.services import Services
from api.usecases.permissions import Caller, Role, requires
from domain.match.commands import AddBot, Cancel, Create, RemovePlayer, Start
from domain.match.ids import MatchId, PlayerId
from domain.match.options import BotLevel, Options
from domain.match.request import check_request_id
from domain.reasons import Reason
from domain.refusals import Refused
from domain.user_text import tidy_line
from infra.matches.command_path import CommandResult
from projections.active_matches import ActiveMatches
from projections.lobbies import Lobbies

MAX_TITLE_LENGTH: Final = 80


@requires(Role.PLAYER)
async def create_match(
    services: Services,
    caller: Caller,
    options: Options,
    title: str | None,
    request_id: str | None = None,
) -> CommandResult:
    """Opens a lobby, with the caller as its host in seat 0."""
    return await open_lobby(services, caller.id, Create(options), title, request_id)


@requires(Role.PLAYER)
async def add_bot(
    services: Services,
    caller: Caller,
    match_id: MatchId,
    level: BotLevel,
    request_id: str | None = None,
) -> CommandResult:
    """Seats one of the server's bots."""
    async with room_for_bots(services, caller, match_id):
        return await services.play.commands.execute(
            match_id, AddBot(level), caller.id, request_id=request_id
        )


@requires(Role.PLAYER)
async def remove_player(
    services: Services,
    caller: Caller,
    match_id: MatchId,
    player: PlayerId,
    request_id: str | None = None,
) -> CommandResult:
    """Frees a seat before the start. Its player cannot join again."""
    return await services.play.commands.execute(
        match_id, RemovePlayer(player), caller.id, request_id=request_id
    )


@requires(Role.PLAYER)
async def start_match(
    services: Services,
    caller: Caller,
    match_id: MatchId,
    entropy: str,
    request_id: str | None = None,
) -> CommandResult:
    """Starts play, with the host's entropy."""
    return await services.play.commands.execute(
        match_id, Start(entropy), caller.id, request_id=request_id
    )


@requires(Role.PLAYER)
async def cancel_lobby(
    services: Services, caller: Caller, match_id: MatchId, request_id: str | None = None
) -> CommandResult:
    """Closes a lobby before the start."""
    return await services.play.commands.execute(
        match_id, Cancel(), caller.id, request_id=request_id
    )


async def open_lobby(
    services: Services, host: PlayerId, create: Create, title: str | None, request_id: str | None
) -> CommandResult:
    """Creates a match with a tidy title, within the host's limit of open lobbies."""
    title = tidy_line(title or "", "title", MAX_TITLE_LENGTH) or None
    check_request_id(request_id)
    async with room_for_a_lobby(services, host, request_id):
        return await services.play.commands.create(host, create, title=title, request_id=request_id)


@asynccontextmanager
async def room_for_a_lobby(
    services: Services, host: PlayerId, request_id: str | None = None
) -> AsyncIterator[None]:
    """Guards a block that opens a lobby, so that the host stays within the limit.

    Raises `Refused` for a host who is at the limit, unless the request is a repeat.
    """
    if not services.limits.rate_limit:
        yield
        return
    async with services.play.locks[Lobbies, host]:
        most = services.limits.max_open_lobbies
        # During a rebuild, an older count will do.
        await services.views.projector.wait_for(Lobbies)
        if await services.views.projector[Lobbies].count_hosted_by(host) >= most and not (
            request_id and await services.play.secrets.has_reserved(host, request_id)
        ):
            raise Refused(Reason.TOO_MANY_LOBBIES, most=most)
        yield


@asynccontextmanager
async def room_for_bots(
    services: Services, caller: Caller, match_id: MatchId | None
) -> AsyncIterator[None]:
    """Guards a block that seats a bot. Raises `Refused` if that makes too many such matches."""
    if not services.limits.rate_limit:
        yield
        return
    host = caller.id
    await services.accounts.origins.note(host, caller.address)
    async with services.play.locks[ActiveMatches, host]:
        most = services.limits.max_bot_matches
        await services.views.projector.wait_for(ActiveMatches)
        hosted = await services.views.projector[ActiveMatches].hosted_with_bots(host)
        if len(hosted) >= most and match_id not in hosted:
            raise Refused(Reason.TOO_MANY_BOT_MATCHES, most=most)
        yield
