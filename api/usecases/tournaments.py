"""What organisers and players do with a tournament. The aggregate checks most of the rules."""

from contextlib import suppress
from functools import partial
from typing import Any

from sqlalchemy import Connection

from api.services import Services
from api.usecases.hosting import MAX_TITLE_LENGTH
from api.usecases.permissions import Caller, Role, requires
from api.usecases.player_kinds import kinds_of
from domain.match.ids import PlayerId, TournamentId
from domain.match.request import check_request_id
from domain.reasons import Reason
from domain.refusals import Refused
from domain.tournament.entry import Applicant, EntryConditions
from domain.tournament.terms import Terms
from domain.user_text import tidy_line
from infra.matches.match_secrets import codes_in
from infra.tournaments.state import TournamentCancelReason, TournamentStatus
from infra.tournaments.tournament import THE_SERVER, Asker, Tournament
from projections.ratings.leaderboard import Score
from projections.ratings.ratings import Ratings
from projections.ratings.skill import Skill
from projections.tournaments.reader import TournamentFilter, count_organized


@requires(Role.PLAYER)
async def create_tournament(
    services: Services, caller: Caller, terms: Terms, title: str | None, request_id: str | None
) -> TournamentId:
    """Opens a tournament for entries. The organiser is not entered by this."""

    def admit(connection: Connection) -> None:
        most = services.limits.max_organized_tournaments
        if services.limits.rate_limit and count_organized(connection, caller.id) >= most:
            raise Refused(Reason.TOO_MANY_TOURNAMENTS, most=most)

    title = tidy_line(title or "", "title", MAX_TITLE_LENGTH) or None
    check_request_id(request_id)
    if services.limits.rate_limit:
        await services.accounts.origins.note(caller.id, caller.address)
    return await services.tournaments.create(caller.id, terms, title, request_id, admit)


@requires(Role.PLAYER)
async def join_tournament(
    services: Services,
    caller: Caller,
    id: TournamentId,
    entropy: str,
    invitation_code: str | None,
    request_id: str | None,
) -> None:
    """Enters the caller, or brings them back. That is their consent to be seated in each round."""
    player = caller.id
    secrets = await services.tournaments.secrets_of(id)
    codes = [None, *codes_in(invitation_code or "")]
    is_invited = secrets.invitation_code in codes or player == secrets.organizer_id
    is_blocked = bool(await services.community.blocks.blocked_among(secrets.organizer_id, [player]))

    summary = (await services.views.tournaments.summaries([id]))[id]
    applicant = await _as_applicant(services, player, summary.terms.conditions)

    def join(tournament: Tournament) -> None:
        is_new = player not in tournament.state.present
        if is_new and not (is_invited or player in tournament.state.entrants):
            raise Refused(Reason.TOURNAMENT_IS_PRIVATE)
        tournament.join(player, entropy, request_id)
        if tournament.pending_events and player not in tournament.state.drawn:
            tournament.state.terms.conditions.admit(applicant)
        # Last, so that a block does not show where anyone would be refused.
        if is_blocked and tournament.pending_events:
            raise Refused(Reason.NOT_WELCOME_IN_TOURNAMENT)

    async with services.play.locks[Tournament, player]:
        most, joined = (
            services.limits.max_joined_tournaments,
            await services.views.tournaments.joined_by(player),
        )
        if services.limits.rate_limit and len(joined) >= most and id not in joined:
            raise Refused(Reason.IN_TOO_MANY_TOURNAMENTS, most=most)
        await services.tournaments.change(id, join)


async def _as_applicant(
    services: Services, player: PlayerId, conditions: EntryConditions
) -> Applicant:
    score = Score()
    if conditions.need_ratings:
        score = await (await services.views.projector.up_to_date(Ratings)).score_of(player)
    kind = (await kinds_of(services, [player]))[player]
    return Applicant(kind, score.matches, Skill(score.mean, score.deviation).rating)


@requires(Role.PLAYER)
async def leave_tournament(
    services: Services, caller: Caller, id: TournamentId, request_id: str | None
) -> None:
    """The caller is not paired again. A match of theirs that has begun goes on."""
    asker = Asker(caller.id, request_id)
    await services.tournaments.change(id, partial(Tournament.leave, player=caller.id, asker=asker))


@requires(Role.PLAYER)
async def remove_entrant(
    services: Services, caller: Caller, id: TournamentId, player: PlayerId, request_id: str | None
) -> None:
    """The player is not paired again, and cannot come back."""
    asker = Asker(caller.id, request_id)
    await services.tournaments.change(id, partial(Tournament.remove, player=player, asker=asker))


@requires(Role.PLAYER)
async def edit_tournament(
    services: Services,
    caller: Caller,
    id: TournamentId,
    changes: dict[str, Any],
    title: str | None,
    request_id: str | None,
) -> None:
    """Changes some of the `Terms`, and the title unless that is None. An empty one deletes it."""
    edit = partial(Tournament.edit, changes=changes, asker=Asker(caller.id, request_id))
    if title is None:
        await services.tournaments.change(id, edit)
    else:
        title = tidy_line(title, "title", MAX_TITLE_LENGTH) or None
        await services.tournaments.retitle(id, edit, caller.id, title)


@requires(Role.PLAYER)
async def start_round(
    services: Services, caller: Caller, id: TournamentId, request_id: str | None
) -> None:
    """Lets a worker pair the round that waits for the organiser."""
    asker = Asker(caller.id, request_id)
    await services.tournaments.change(id, partial(Tournament.start_round, asker=asker))


@requires(Role.PLAYER)
async def start_tournament(
    services: Services, caller: Caller, id: TournamentId, request_id: str | None
) -> None:
    """Closes the entries. A worker then pairs the first round."""
    seed = bytes.fromhex((await services.tournaments.secrets_of(id)).seed)
    asker = Asker(caller.id, request_id)
    await services.tournaments.change(id, partial(Tournament.start, seed=seed, asker=asker))


@requires(Role.PLAYER)
async def cancel_tournament(
    services: Services, caller: Caller, id: TournamentId, request_id: str | None
) -> None:
    """Pairs no further round. Running matches go on, so cancelling cannot avert a loss."""
    reason, asker = TournamentCancelReason.ORGANIZER, Asker(caller.id, request_id)
    await services.tournaments.change(id, partial(Tournament.cancel, reason=reason, asker=asker))


async def leave_all_tournaments(
    services: Services, player: PlayerId, reason: TournamentCancelReason
) -> None:
    """Withdraws a banned or erased player, and cancels their tournaments that have not started."""

    def leave(tournament: Tournament) -> None:
        state = tournament.state
        if player in state.present:
            tournament.leave(player, THE_SERVER)
        if state.organizer == player and state.status is TournamentStatus.OPEN:
            tournament.cancel(reason, THE_SERVER)

    reader = services.views.tournaments
    waiting = await reader.page(TournamentFilter(TournamentStatus.OPEN, player, True), None, None)
    for id in {*await reader.joined_by(player), *(each.id for each in waiting)}:
        with suppress(Refused):  # it has just ended
            await services.tournaments.change(id, leave)
