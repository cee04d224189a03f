"""Answers from a match's stored events. They run in worker processes, so they import little."""

import time
from collections.abc import Sequence
from typing import Final, NamedTuple

from domain.analysis.analysis import Analysis
from domain.analysis.review import JudgedTurn, Review
from domain.game.events import MatchFinished, TurnStarted
from domain.match.entry import Entry, UnreadableEntry, decode_entry
from domain.match.evolve import replay
from domain.match.state import Match
from projections.results.summary import SeatSummary, summarize

ANALYSIS_SLICE_SECONDS: Final = 0.2  # then other clients' jobs get their turn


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


def judge_turns(match: Match | None, stored: Sequence[bytes]) -> tuple[list[JudgedTurn], Match]:
    """Judges the whole turns that follow on `match`, until a slice is used up."""
    until = time.process_time() + ANALYSIS_SLICE_SECONDS
    judged: list[JudgedTurn] = []
    turn: list[Entry] = []
    for entry in map(decode_entry, stored):
        turn.append(entry)
        if isinstance(entry.event, TurnStarted | MatchFinished):  # each is a command's last
            review = Review(turn, match)
            judged += review.turns()
            match, turn = review.match, []
            if time.process_time() > until:
                return judged, match
    if turn or not stored or match is None:
        raise UnreadableEntry("an event is missing")
    return judged, match


def conclude(version: int, judged: Sequence[JudgedTurn], stored: Sequence[bytes]) -> Analysis:
    return Review(_decode(stored, version)).conclude(judged)


def _decode(stored: Sequence[bytes], count: int) -> list[Entry]:
    entries = [decode_entry(each) for each in stored]
    if not entries or entries[-1].version != count or len(entries) != count:
        raise UnreadableEntry("an event is missing")
    return entries
