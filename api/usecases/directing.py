"""What the server does to move a tournament on. Each step is safe to repeat, in any process."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Final

from msgspec.structs import replace

from api.services import Services
from api.usecases.permissions import Caller, Role, requires
from domain.match.commands import Pair
from domain.match.departures import Departure
from domain.match.ids import MatchId, PlayerId, TournamentId
from domain.match.no_shows import no_shows
from domain.match.state import Match
from domain.reasons import Reason
from domain.tournament.draw import match_seed
from domain.tournament.pairing import pair_round
from domain.tournament.rounds import Ending, Result
from infra.concurrency.heavy_lane import HeavyLane
from infra.errors import DamagedMatch
from infra.telemetry import metrics
from infra.tournaments.state import TournamentStatus
from infra.tournaments.tournament import Tournament
from projections.boards import Boards
from projections.tournaments.backlog import PairedTable

# A match's first clock starts when it is decided, so few may wait for their commit at a time.
SEATED_AT_A_TIME: Final = 16


@requires(Role.SERVER)
async def take_due_steps(
    services: Services, caller: Caller, id: TournamentId, lane: HeavyLane
) -> None:
    """Starts, pairs, seats and finishes a tournament, as far as any of that is due."""
    seed = bytes.fromhex((await services.tournaments.secrets_of(id)).seed)
    while True:
        tournament = await services.tournaments.load(id)
        if tournament.due_at is None or tournament.due_at > services.now():
            return
        if tournament.state.status is TournamentStatus.OPEN or tournament.state.awaits_organizer:
            await services.tournaments.change(id, partial(Tournament.start_or_cancel, seed=seed))
        elif tournament.state.needs_seating:
            await _seat(services, tournament, seed)
        else:
            await _pair_or_finish(services, tournament, seed, lane)


async def _pair_or_finish(
    services: Services, tournament: Tournament, seed: bytes, lane: HeavyLane
) -> None:
    """Pairs the next round, or finishes. A player who leaves meanwhile sits the round out."""
    id, state = tournament.public_id, tournament.state
    client = await services.accounts.origins.client_of(state.organizer)
    number, present = len(state.rounds) + 1, state.present

    def add_round(now: Tournament) -> None:
        now.add_round(number, pairing, seed)
        present.intersection_update(now.state.present)

    while number <= (state.planned_rounds or 0) and len(present) >= state.terms.fewest_for_a_round:
        paired = frozenset(present)
        pair = partial(
            pair_round, state.terms, state.drawn, paired, state.rounds, state.disqualified
        )
        pairing = await lane.run_for(client, partial(lane.in_worker, pair))
        await services.tournaments.change(id, add_round)
        if present == paired:
            return
    await services.tournaments.change(id, partial(Tournament.finish_before, round=number))


async def _seat(services: Services, tournament: Tournament, seed: bytes) -> None:
    """Starts the last round's matches. Their ids are settled, so none can be made twice."""
    id, state = tournament.public_id, tournament.state
    number, tables = len(state.rounds), state.rounds[-1].pairing.tables
    matches = {state.match_id(number, place): table for place, table in enumerate(tables)}
    seeds, private = {each: match_seed(seed, each) for each in matches}, state.terms.private
    await services.play.secrets.reserve_known(state.organizer, seeds, private=private)

    async def start(match_id: MatchId) -> None:
        players = matches[match_id]
        options = replace(state.terms.options, max_players=len(players), private=private)
        entropy = tuple(state.entrants[player].entropy[-1] for player in players)
        pair = Pair(options, players, entropy, state.organizer, id, number)
        with suppress(DamagedMatch):
            refusal = (await services.play.commands.execute(match_id, pair, None)).refusal
            if refusal and refusal.reason is not Reason.MATCH_EXISTS:
                raise refusal

    ids = list(matches)
    for first in range(0, len(ids), SEATED_AT_A_TIME):
        await asyncio.gather(*map(start, ids[first : first + SEATED_AT_A_TIME]))
    await services.tournaments.change(id, partial(Tournament.note_seated, round=number))
    if state.round_changed_at:
        metrics.ROUND_DELAY_SECONDS.observe(
            (services.now() - state.round_changed_at).total_seconds()
        )


@requires(Role.SERVER)
async def note_results(
    services: Services, caller: Caller, id: TournamentId, tables: Sequence[PairedTable]
) -> None:
    """Tells a tournament how these of its tables stand now, and who has not shown up there."""
    match_ids = [table.match_id for table in tables]
    matches = await services.views.projector[Boards].current(match_ids, services.play.matches)
    voids = await services.community.moderation.void_among(match_ids)
    results: dict[PairedTable, Result] = {}
    absent: dict[MatchId, set[PlayerId]] = {}
    for table in tables:
        match = matches.get(table.match_id)
        if not isinstance(match, Match):
            results[table] = Result(Ending.DAMAGED)
            continue
        if Departure.TIMED_OUT in match.departures:
            absent[match.id] = await no_shows_in(services, match.id)
        if result := Result.of(match, absent.get(match.id, ()), is_void=match.id in voids):
            results[table] = result

    def note(tournament: Tournament) -> None:
        for match_id, players in absent.items():
            tournament.note_no_shows(match_id, players)
        for table, result in results.items():
            tournament.note_result(table.round, table.number, result)

    if results or absent:
        await services.tournaments.change(id, note)


async def no_shows_in(services: Services, match_id: MatchId) -> set[PlayerId]:
    database, log = services.store
    try:
        return await database.in_reader(lambda: no_shows(log.read(match_id)))
    except DamagedMatch:
        return set()
