"""Reporting a player or a message, and working through the reports."""

from collections.abc import Sequence
from typing import Final

from api.services import Services
from api.usecases.attribution import attribution_against, tidy_reason
from api.usecases.chatting import find_message, last_stay, require_seat
from api.usecases.finding import find_match
from api.usecases.impartiality import require_no_rivalry
from api.usecases.permissions import Caller, Role, requires
from api.usecases.relations import require_other_player
from domain.match.ids import MatchId, PlayerId
from domain.match.state import Match
from domain.reasons import Reason
from domain.refusals import Refused
from infra.ids import parse_id
from infra.moderation.acts import ActKind
from infra.moderation.moderation import recording
from infra.moderation.reports import Complaint, Report
from infra.social.chat import Message
from projections.ratings.farming import suspicion_of
from projections.ratings.rated_result import rated_seats
from projections.results.results import Results

SHOWN_MESSAGES: Final = 20


@requires(Role.PLAYER)
async def report_player(
    services: Services, caller: Caller, player_id: PlayerId, match_id: MatchId | None, reason: str
) -> None:
    """Tells the moderators of a player. Naming a table that both sit at shows them its chat."""
    await require_other_player(services, caller, player_id)
    if match_id and player_id not in (await _require_witness(services, caller, match_id)).players:
        raise Refused(Reason.PLAYER_NOT_AT_TABLE)
    complaint = Complaint(player_id, match_id, None)
    await services.community.reports.file(caller.token_holder, complaint, _given(reason))


@requires(Role.PLAYER)
async def report_message(services: Services, caller: Caller, message_id: str, reason: str) -> None:
    """Shows the moderators a message, with those that came before it."""
    message = await find_message(services, message_id)
    await _require_witness(services, caller, message.match_id)
    await require_other_player(services, caller, message.author_id)
    complaint = Complaint(message.author_id, message.match_id, message.id, message.sent)
    await services.community.reports.file(caller.token_holder, complaint, _given(reason))


@requires(Role.SERVER)
async def report_farming(services: Services, caller: Caller, match_ids: Sequence[MatchId]) -> None:
    """Reports those of these matches' winners whose results look arranged.

    What came before the closing of a report about a player has been judged, and is left out.
    """
    results = await services.views.projector.up_to_date(Results)
    found = (await results.of_matches(match_ids)).values()
    winners = {seat.player for each in found for seat in rated_seats(each.result) if seat.rank == 1}
    for player in winners:
        since = await services.community.moderation.last_closing(player)
        if suspicion := await suspicion_of(results, player, since):
            await services.community.reports.file_automatic(player, *suspicion)


@requires(Role.MODERATOR)
async def list_reports(
    services: Services, caller: Caller, limit: int | None, after: tuple[int, str] | None = None
) -> list[Report]:
    """A page of the open reports, oldest first. A moderator is not shown those about them."""
    return await services.community.reports.page(caller.player, limit, after)


@requires(Role.MODERATOR)
async def close_report(services: Services, caller: Caller, report_id: str, reason: str) -> None:
    """Deletes a report that has been dealt with."""
    if (report := await services.community.reports.find(parse_id(report_id) or "")) is None:
        raise Refused(Reason.NO_SUCH_REPORT, id=report_id)
    attribution = await attribution_against(services, caller, report.player_id, reason)
    await services.community.reports.close(
        report.id, recording(ActKind.CLOSE_REPORT, report.player_id, attribution)
    )


@requires(Role.MODERATOR)
async def delete_message(services: Services, caller: Caller, message_id: str, reason: str) -> None:
    """Deletes a message for good."""
    message = await find_message(services, message_id)
    attribution = await attribution_against(services, caller, message.author_id, reason)
    await require_no_rivalry(services, caller, message.author_id)
    await services.community.chat.delete(
        message.id, recording(ActKind.DELETE_MESSAGE, message.author_id, attribution)
    )


async def evidence(services: Services, report: Report) -> list[Message]:
    """The last messages that the reporter could read, up to the reported one or to the report."""
    if report.match_id is None:
        return []
    came, left = await last_stay(services, report.match_id, report.reporter_id, report.filed)
    until = min(left, report.chat_until)
    messages = await services.community.chat.last_before(report.match_id, until, SHOWN_MESSAGES)
    return [each for each in messages if each.sent > came]


def _given(reason: str) -> str:
    if not (reason := tidy_reason(reason)):
        raise Refused(Reason.EMPTY_REASON)
    return reason


async def _require_witness(services: Services, caller: Caller, match_id: MatchId) -> Match:
    """Like `require_seat`, but a host cannot prevent a report by removing its author."""
    match = await find_match(services, match_id)
    return match if caller.id in match.removed else await require_seat(services, caller, match_id)
