"""Auditing the tournaments in a database: their standings, their events, and their matches."""

from collections.abc import Iterator

from sqlalchemy import select

from ciub.auditing.report import Report
from ciub.auditing.tournament_match import TournamentMatch
from domain.match.events import TableArranged
from domain.match.evolve import BrokenHistory
from domain.match.fairness import seed_if_committed
from domain.match.ids import MatchId, TournamentId
from domain.tournament.rounds import Ending, Result
from infra.database.tables import tournament_secrets
from infra.errors import DamagedMatch, StorageUnavailable, first_line
from infra.moderation.acts import VOID_MATCHES
from infra.store import Store
from infra.tournaments.application import TournamentLog
from infra.tournaments.state import State
from projections.tournaments.rows import outdated_tables


def audit_tournaments(store: Store, report: Report) -> None:
    with store.database.reading() as connection:
        listed = connection.scalars(select(tournament_secrets.c.id))
        ids = sorted({*listed, *TournamentLog(connection).ids()})
        voids = set(connection.scalars(VOID_MATCHES))
    for id in ids:
        try:
            flaws = list(_flaws(store, id, voids, report))
        except StorageUnavailable:
            raise
        except Exception as error:  # damaged events can raise anything
            flaws = [f"its events cannot be read: {first_line(error)}"]
        for why in flaws:
            report.fail(f"tournament {id}: {why}")
        report.tournaments += not flaws


def _flaws(store: Store, id: TournamentId, voids: set[MatchId], report: Report) -> Iterator[str]:
    secrets = tournament_secrets.c
    with store.database.snapshot() as connection:
        tournament = TournamentLog(connection).load(id)
        outdated = outdated_tables(connection, tournament)
        stored_seed = connection.scalar(select(secrets.seed).where(secrets.id == id))
    state = tournament.state
    for name in outdated:
        yield f"the table {name} does not follow from its events; run ciub rebuild tournaments"
    if (seed := seed_if_committed(stored_seed, state.commitment)) is None:
        yield "the database has no seed that matches its commitment"
        return
    for number, round in enumerate(state.rounds[: state.seated_rounds], 1):
        for place, players in enumerate(round.pairing.tables):
            match_id, counted = state.match_id(number, place), round.results.get(place)
            try:
                entries = store.log.read(match_id)
                match = TournamentMatch.of(entries)
            except (DamagedMatch, BrokenHistory):
                continue  # the audit of the matches has named it
            if not entries:
                yield f"match {match_id} is gone"
            elif not match or match.table != TableArranged(
                state.organizer, players, None, id, number
            ):
                yield f"match {match_id} is not the one that was paired"
            elif why := _misfit(match, state, seed, counted):
                yield f"match {match_id} {why}"
            elif match.result and _is_behind(counted, match_id in voids):
                report.notices.append(f"tournament {id} has yet to take note of match {match_id}")


def _misfit(
    match: TournamentMatch, state: State, seed: bytes, counted: Result | None
) -> str | None:
    if not match.follows_from(seed):
        return "has a seed that does not follow from the tournament's"
    given = (state.entrants[player].entropy for player in match.table.players)
    if not all(used in theirs for used, theirs in zip(match.entropy, given, strict=False)):
        return "has entropy that its players did not give"
    if counted is None or counted.ending is Ending.DAMAGED:
        return None
    true = match.result
    is_same = true and (true.ranks, true.points) == (counted.ranks, counted.points)
    if true and state.terms.scoring.has_forfeits and true.forfeited != counted.forfeited:
        is_same = False
    return None if is_same else "counts with another result than it has"


def _is_behind(counted: Result | None, is_void: bool) -> bool:
    if counted is None or counted.ending is Ending.DAMAGED:
        return True
    return is_void != (counted.ending is Ending.VOID)
