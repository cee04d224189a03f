"""Answers from a match's stored events. They run in worker processes, so they import little."""

import time
from collections.abc import Sequence
from typing import Final, NamedTuple

from domain.analysis.analysis import Analysis
from domain.analysis.review import JudgedTurn, Review
from domain.match.entry import Entry, UnreadableEntry, decode_entry
from domain.match.evolve import replay
from domain.match.state import Match
from projections.statistics.summary import SeatSummary, summarize

ANALYSIS_SLICE_SECONDS: Final = 0.5  # then other clients' jobs get their turn


class PastMatch(NamedTuple):
    """A match after some event. No move can be made between the events of one command."""

    match: Match
    is_between_commands: bool


def match_at(version: int, stored: Sequence[bytes]) -> PastMatch:
    """The match at a version before its last."""
    *entries, following = _decode(stored, version + 1)
    return PastMatch(replay(entries), following.command is not None)


def seats_at(version: int, stored: Sequence[bytes]) -> list[SeatSummary]:
    summary = summarize(_decode(stored, version))
    return summary.seats if summary else []


def analyse_further(
    version: int, judged: Sequence[JudgedTurn], stored: Sequence[bytes]
) -> Analysis | list[JudgedTurn]:
    """The analysis of a finished match, or else the turns judged so far once a slice is used up."""
    review, judged = Review(_decode(stored, version)), list(judged)
    until = time.process_time() + ANALYSIS_SLICE_SECONDS
    for turn in review.turns(skip=len(judged)):
        judged.append(turn)
        if time.process_time() > until:
            return judged
    return review.conclude(judged)


def _decode(stored: Sequence[bytes], count: int) -> list[Entry]:
    entries = [decode_entry(each) for each in stored]
    if not entries or entries[-1].version != count or len(entries) != count:
        raise UnreadableEntry("an event is missing")
    return entries
