"""Answers from a match's stored events. They run in worker processes, so they import little."""

from collections.abc import Sequence
from typing import NamedTuple

from domain.match.entry import Entry, UnreadableEntry, decode_entry
from domain.match.evolve import replay
from domain.match.state import Match
from projections.statistics.summary import SeatSummary, summarize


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


def _decode(stored: Sequence[bytes], count: int) -> list[Entry]:
    entries = [decode_entry(each) for each in stored]
    if not entries or entries[-1].version != count or len(entries) != count:
        raise UnreadableEntry("an event is missing")
    return entries
