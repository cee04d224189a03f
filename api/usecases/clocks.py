"""What the server does to a match when time passes.

Each takes the match as the caller saw it, and is refused with STALE_VERSION if it has moved on.
"""

from api.services import Services
from api.usecases.permissions import Caller, Role, requires
from domain.match import commands
from domain.match.state import Match
from infra.matches.command_path import CommandResult


@requires(Role.SERVER)
async def time_out(services: Services, caller: Caller, match: Match) -> CommandResult:
    """Takes the player on turn out of the game, once their deadline has passed."""
    return await _send(services, match, commands.TimeOut())


@requires(Role.SERVER)
async def restart_clock(services: Services, caller: Caller, match: Match) -> CommandResult:
    """Gives the player on turn a whole turn's time again, after an outage."""
    return await _send(services, match, commands.RestartClock())


@requires(Role.SERVER)
async def expire_lobby(services: Services, caller: Caller, match: Match) -> CommandResult:
    """Cancels a lobby that has stood idle."""
    return await _send(services, match, commands.Expire())


async def _send(services: Services, match: Match, command: commands.Command) -> CommandResult:
    return await services.play.commands.execute(
        match.id, command, None, expected_version=match.version
    )
