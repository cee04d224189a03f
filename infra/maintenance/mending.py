"""Clearing the mark of damage from matches whose rows the operator has restored."""

from domain.match.ids import MatchId
from domain.record.verdict import Outcome
from infra.event_log import EventLog


def take_back_mended(log: EventLog) -> list[MatchId]:
    """Verifies each match that is set aside but not retired, and returns those that now pass."""
    mended = []
    for match_id in log.set_aside.unretired:
        verdict = log.verdict(log.rows(match_id))
        if verdict and verdict.outcome is not Outcome.INVALID:
            log.set_aside.remove(match_id)
            mended.append(match_id)
    return mended
