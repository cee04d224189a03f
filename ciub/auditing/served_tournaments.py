"""Auditing a server's tournaments from outside, against the results that have been verified."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Final

from ciub.auditing.audit_state import AuditState
from ciub.auditing.evidence import is_private
from ciub.auditing.recount import Named
from ciub.auditing.remote_server import RemoteServer
from ciub.auditing.report import Report
from ciub.auditing.tournament_match import TournamentMatch
from ciub.client.answers import Shape
from domain.match.fairness import seed_if_committed
from domain.match.ids import MatchId, TournamentId
from domain.tournament.rounds import Pairing, Round
from domain.tournament.scoring import Standing, standings
from domain.tournament.terms import TournamentFormat

READINGS: Final = 3  # that must all differ, since a void takes a moment to reach the standings
PAUSE_SECONDS: Final = 2.0

_TOURNAMENT: Final = """query($id: ID!) {
    tournament(id: $id) { format commitment seed rounds { byes { id } } }
}"""
_STANDING: Final = "rank player { id } score opponentsScore points"


class _Round(Shape):
    byes: list[Named]


class _Tournament(Shape):
    format: TournamentFormat
    commitment: str
    seed: str | None
    rounds: list[_Round]


class _Standing(Shape):
    rank: int
    player: Named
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


def _standings(server: RemoteServer, id: TournamentId) -> list[Standing]:
    lines = server.all_nodes("standings", _STANDING, _Standing, within=("tournament", id))
    return [Standing(s.rank, s.player.id, s.score, s.opponents_score, s.points) for s in lines]


def _flaw(
    served: _Tournament,
    shown: Sequence[Standing],
    matches: Sequence[TournamentMatch],
    voids: frozenset[MatchId],
) -> str | None:
    seed = seed_if_committed(served.seed, served.commitment)
    if seed is None or not all(match.follows_from(seed) for match in matches):
        return "its matches' seeds do not follow from its commitment"
    if any(not 1 <= (match.table.round or 0) <= len(served.rounds) for match in matches):
        return "a round that has results is not shown"
    players, rounds = [each.player for each in shown], []
    for number, round in enumerate(served.rounds, 1):
        theirs = [match for match in matches if match.table.round == number]
        byes = tuple(each.id for each in round.byes)
        takers = Counter([*byes, *(player for match in theirs for player in match.table.players)])
        if takers - Counter(players) or (served.format is TournamentFormat.SWISS and byes[1:]):
            return f"the byes and tables of round {number} do not fit its players"
        results = {n: m.result for n, m in enumerate(theirs) if m.result and m.id not in voids}
        rounds.append(Round(Pairing(tuple(match.table.players for match in theirs), byes), results))
    if list(shown) != standings(served.format, players, rounds):
        return "its standings do not follow from its matches"
    return None
