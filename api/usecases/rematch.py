"""Playing again with the same table. The database lets a match have only one rematch."""

from collections import Counter

from msgspec.structs import replace

from api.services import Services
from api.usecases.hosting import open_lobby
from api.usecases.repeats import earlier_outcome
from domain.match import commands
from domain.match.fairness import check_entropy
from domain.match.options import MatchId, PlayerId
from domain.match.state import Match, MatchStatus
from domain.refusals import RefusalCode, Refused
from infra.matches.command_path import Outcome


async def sit_down_again(
    services: Services, match_id: MatchId, player: PlayerId, entropy: str, request_id: str | None
) -> Outcome:
    check_entropy(entropy)
    earlier = _check(await services.streams.current(match_id), player)
    later_id = (await services.secrets.rematches([match_id])).get(match_id)
    outcome = Outcome(await services.streams.current(later_id) if later_id else None)
    if outcome.match is None:
        outcome = await _open(services, earlier, player, request_id)
    match = outcome.match
    if match is None or outcome.refusal:
        return outcome
    if match.status is MatchStatus.CANCELLED:
        raise Refused(RefusalCode.WRONG_STATUS, "the rematch was cancelled; create a new match")
    if player not in match.players:
        join = commands.Join(entropy)
        outcome = await services.commands.execute(match.id, join, player, request_id=request_id)
        if outcome.refusal and outcome.refusal.code is RefusalCode.ALREADY_JOINED:
            outcome = Outcome(outcome.match)
    elif request_id and not outcome.entries:
        outcome = await earlier_outcome(services, match.id, player, request_id)
    return outcome if outcome.refusal else await _seat_the_bots(services, earlier, outcome)


def _check(earlier: Match | None, player: PlayerId) -> Match:
    if earlier is None:
        raise Refused(RefusalCode.NOT_FOUND, "there is no such match")
    if player not in earlier.players:
        raise Refused(RefusalCode.FORBIDDEN, "only its players can ask for a rematch")
    if earlier.status is not MatchStatus.FINISHED:
        raise Refused(RefusalCode.WRONG_STATUS, f"the match is {earlier.status}, not FINISHED")
    return earlier


async def _open(
    services: Services, earlier: Match, host: PlayerId, request_id: str | None
) -> Outcome:
    options = replace(earlier.options, max_players=len(earlier.players), auto_start=True)
    create = commands.Create(options, rematch_of=earlier.id)
    outcome = await open_lobby(services, host, create, None, request_id)
    if outcome.refusal and outcome.refusal.code is RefusalCode.WRONG_STATUS:
        return Outcome(outcome.match)  # someone else opened it at the same moment
    return outcome


async def _seat_the_bots(services: Services, earlier: Match, outcome: Outcome) -> Outcome:
    """Whoever asks does this for the host, so a call that was cut short leaves no bot out."""
    match, entries, _ = outcome
    while match and match.status is MatchStatus.OPEN and not match.removed:
        missing = Counter(each.bot for each in earlier.participants if each.bot)
        missing -= Counter(each.bot for each in match.participants if each.bot)
        if not missing:
            break
        add_bot = commands.AddBot(next(iter(missing)))
        match, added, refusal = await services.commands.execute(
            match.id, add_bot, match.host, expected_version=match.version
        )
        entries = [*entries, *added]
        if refusal and refusal.code is not RefusalCode.STALE_VERSION:
            break
    return Outcome(match, entries)
