"""Auditing a server's tournaments from outside, against the results that have been verified."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Final

from msgspec.structs import replace

from ciub.auditing.audit_state import AuditState
from ciub.auditing.evidence import is_private
from ciub.auditing.recount import Named
from ciub.auditing.remote_server import RemoteServer
from ciub.auditing.report import Report
from ciub.auditing.tournament_match import TournamentMatch
from ciub.client.answers import Shape
from domain.game.rules import MAX_PLAYERS, MIN_PLAYERS
from domain.match.fairness import seed_if_committed
from domain.match.ids import MatchId, PlayerId, TournamentId
from domain.tournament.draw import drawn_order
from domain.tournament.round_robin import pair_round_robin
from domain.tournament.rounds import Ending, Pairing, Result, Round
from domain.tournament.scoring import Standing, standings
from domain.tournament.terms import Scoring, TournamentFormat

READINGS: Final = 3  # that must all differ, since a void takes a moment to reach the standings
PAUSE_SECONDS: Final = 2.0

_TOURNAMENT: Final = """query($id: ID!) {
    tournament(id: $id) {
        format tableSize scoringVersion commitment seed
        rounds { byes { id } forfeitWinners { id } removed { id } cancelledTables { id } }
    }
}"""
_STANDING: Final = "rank player { id isBanned } status isDisqualified score opponentsScore points"


class _Round(Shape):
    byes: list[Named]
    forfeit_winners: list[Named]
    removed: list[Named]
    cancelled_tables: list[list[Named]]


class _Tournament(Shape):
    format: TournamentFormat
    table_size: int
    scoring_version: int
    commitment: str
    seed: str | None
    rounds: list[_Round]


class _Entrant(Named):
    is_banned: bool


class _Standing(Shape):
    rank: int
    player: _Entrant
    status: str
    is_disqualified: bool
    score: float
    opponents_score: float
    points: int


def audit_tournaments(
    server: RemoteServer,
    state: AuditState,
    report: Report,
    catch_up: Callable[[], frozenset[MatchId]],
) -> None:
    """Checks each that is over. `catch_up` verifies any newer results, and returns the voids."""
    ids = state.tournaments()
    voids = catch_up() if ids else frozenset()
    for id in ids:
        served = server.ask(_TOURNAMENT, _Tournament | None, id=id)
        if served is None and is_private(server, state.matches_of(id)[0].id):
            report.notices.append(f"tournament {id} is private, so its standings are not checked")
        elif served is None:
            report.fail(f"tournament {id} has results, but the server does not know it")
        elif served.seed:
            for reading in range(READINGS):
                if reading:
                    time.sleep(PAUSE_SECONDS)
                    voids = catch_up()
                why = _flaw(served, _standings(server, id), state.matches_of(id), voids)
                if why is None:
                    report.tournaments += 1
                    break
            else:
                report.fail(f"tournament {id}: {why}")


def _standings(server: RemoteServer, id: TournamentId) -> list[_Standing]:
    return list(server.all_nodes("standings", _STANDING, _Standing, within=("tournament", id)))


def _flaw(
    served: _Tournament,
    shown: Sequence[_Standing],
    matches: Sequence[TournamentMatch],
    voids: frozenset[MatchId],
) -> str | None:
    seed = seed_if_committed(served.seed, served.commitment)
    if seed is None or not all(match.follows_from(seed) for match in matches):
        return "its matches' seeds do not follow from its commitment"
    if any(not 1 <= (match.table.round or 0) <= len(served.rounds) for match in matches):
        return "a round that has results is not shown"
    scoring = Scoring(served.scoring_version, served.format, served.table_size)
    removed = {each.player.id for each in shown if each.status == "REMOVED"}
    out = {each.player.id for each in shown if each.is_disqualified}
    deserving = removed | {each.player.id for each in shown if each.player.is_banned}
    if out != (deserving if scoring.has_forfeits else set()):
        return "the disqualified players are not those who were removed or are banned"
    players, rounds = [each.player.id for each in shown], []
    for number, told in enumerate(served.rounds, 1):
        theirs = [match for match in matches if match.table.round == number]
        rounds.append(round := _round(told, theirs, voids))
        if not (
            _fits(round, number, scoring, drawn_order(seed, players)) and round.removed <= removed
        ):
            return f"the byes and tables of round {number} do not fit its players"
    lines = [Standing(s.rank, s.player.id, s.score, s.opponents_score, s.points) for s in shown]
    if lines != standings(scoring, players, rounds, out):
        return "its standings do not follow from its matches"
    return None


def _round(told: _Round, matches: Sequence[TournamentMatch], voids: frozenset[MatchId]) -> Round:
    """The round, from its verified results and from what the server says of the other players."""
    tables = {
        match.table.players: replace(result, ending=Ending.VOID) if match.id in voids else result
        for match in matches
        if (result := match.result)
    }
    cancelled = [_ids(table) for table in told.cancelled_tables]
    results = [*tables.values(), *[Result(Ending.CANCELLED)] * len(cancelled)]
    pairing = Pairing((*tables, *cancelled), _ids(told.byes), _ids(told.forfeit_winners))
    return Round(pairing, dict(enumerate(results)), {*_ids(told.removed)})


def _fits(round: Round, number: int, scoring: Scoring, field: Sequence[PlayerId]) -> bool:
    pairing = round.pairing
    takers = Counter([*pairing.byes, *(player for table in pairing.tables for player in table)])
    sizes = {len(table) for table in pairing.tables}
    if takers - Counter(field) or not sizes <= {*range(MIN_PLAYERS, MAX_PLAYERS + 1)}:
        return False
    if scoring.format is TournamentFormat.SWISS:
        return len(pairing.byes) <= 1
    due = pair_round_robin(field, takers, number, has_forfeits=scoring.has_forfeits)
    return not scoring.has_forfeits or due.forfeit_winners == pairing.forfeit_winners


def _ids(players: Iterable[Named]) -> tuple[PlayerId, ...]:
    return tuple(each.id for each in players)
