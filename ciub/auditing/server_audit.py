"""Auditing a server from outside: its results, and then its leaderboard and tournaments."""

import time
from collections.abc import Collection, Sequence
from itertools import islice
from typing import Final

from ciub.auditing.audit_state import AuditState
from ciub.auditing.evidence import Evidence, shown_time
from ciub.auditing.recount import ENTRY_FIELDS, BoardEntry, Exclusions, Named, Recount
from ciub.auditing.remote_server import RemoteServer, ServerFailure
from ciub.auditing.report import Report
from ciub.auditing.result_audit import MAX_FAILURES, Lie, ResultAudit
from ciub.auditing.served_tournaments import audit_tournaments
from ciub.client.answers import Shape
from domain.match.ids import MatchId, PlayerId

READINGS: Final = 3  # that must all differ from the recount, since a board moves while it is read
PAUSE_SECONDS: Final = 1.0
PATIENCE_SECONDS: Final = 600  # with a server that keeps counting its ratings again
ASKED_ONE_BY_ONE: Final = 200

_AROUND: Final = (
    f"query($id: ID!) {{ leaderboard(around: $id, first: 1) {{ nodes {{ {ENTRY_FIELDS} }} }} }}"
)


class _Entries(Shape):
    nodes: list[BoardEntry]


class _Void(Shape):
    match_id: MatchId


def audit_server(evidence: Evidence, state: AuditState, since: Sequence[str]) -> Report:
    """`since` holds signed checkpoints, with which the tree must begin."""
    report = Report()
    results = ResultAudit(evidence, state, report)

    def catch_up() -> frozenset[MatchId]:
        results.catch_up()
        return _voids(evidence.server)

    try:
        results.catch_up(since)
        if not report.failures:
            results.catch_up()  # again, since the first may have taken hours
            _check_leaderboard(evidence.server, results, report)
        if not report.failures:
            audit_tournaments(evidence.server, state, report, catch_up)
    except Lie as lie:
        report.fail(str(lie))
    for loss in evidence.log_ids()[1:]:
        report.notices.append(f"the server announced a loss of commits at {shown_time(loss.since)}")
    return report


def _check_leaderboard(server: RemoteServer, results: ResultAudit, report: Report) -> None:
    suspects: dict[PlayerId, str] = {}
    readings, give_up_at = 0, time.monotonic() + PATIENCE_SECONDS
    while not report.failures:
        before, settled = _steady_exclusions(server), results.size
        board = _entries(server, suspects)
        results.catch_up()
        if report.failures:
            return
        exclusions = _steady_exclusions(server)
        if exclusions and exclusions == before:
            recount = Recount(results.counted_leaves(), exclusions, settled)
            suspects = recount.differences(board, suspects or recount.listed | board.keys())
            readings += 1
            if not suspects:
                report.players = len(recount.listed)
                return
            if readings == READINGS:
                for player, why in islice(sorted(suspects.items()), MAX_FAILURES):
                    report.fail(f"on the leaderboard, player {player} {why}")
                return
        elif time.monotonic() > give_up_at:
            raise ServerFailure("the server is still counting its ratings again; try later")
        time.sleep(PAUSE_SECONDS)


def _steady_exclusions(server: RemoteServer) -> Exclusions | None:
    """The published exclusions, or None while the leaderboard is still being recounted."""
    voids = _voids(server)
    unlisted = frozenset(each.id for each in server.all_nodes("unlistedPlayers", "id", Named))
    return None if server.is_recounting() else Exclusions(voids, unlisted)


def _voids(server: RemoteServer) -> frozenset[MatchId]:
    return frozenset(each.match_id for each in server.all_nodes("voids", "matchId", _Void))


def _entries(server: RemoteServer, players: Collection[PlayerId]) -> dict[PlayerId, BoardEntry]:
    """The entries of these players, or else of all. Pages can skip a player who moves."""
    if 0 < len(players) <= ASKED_ONE_BY_ONE:
        found = [each for id in players for each in server.ask(_AROUND, _Entries, id=id).nodes]
    else:
        found = server.all_nodes("leaderboard", ENTRY_FIELDS, BoardEntry)
    return {entry.player.id: entry for entry in found}
