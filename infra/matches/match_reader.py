"""Reading what is new in matches from the log, and checking it before anything is built on it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from domain.match.entry import Entry, UnreadableEntry
from domain.match.evolve import replay
from domain.match.fairness import seed_if_committed
from domain.match.ids import MatchId
from domain.match.state import Match
from domain.match.versions import versions_of
from domain.record.chain_check import checked_hash
from domain.record.decision_check import check_decisions
from infra.errors import DamagedMatch
from infra.event_log import EventLog, EventRow, Head
from infra.event_log.rows import decode_run


class HeadIsGone(Exception):
    """The log lacks an event that this process knows, and the match is not merely damaged."""


class Reading(NamedTuple):
    """A match's new entries, and its state after them."""

    entries: Sequence[Entry]
    match: Match | None


def read_news(
    log: EventLog, known: Mapping[MatchId, Match | None]
) -> dict[MatchId, Reading | DamagedMatch]:
    """What follows on each match as it is `known`, or why it cannot be read.

    Raises `HeadIsGone`. It blocks, and takes two statements while all is well.
    """
    readable = {id: match for id, match in known.items() if id not in log.set_aside}
    # The known head is read again, to see that it is still there.
    rows = log.rows_of_many(
        {id: match.version - 1 if match else 0 for id, match in readable.items()}
    )
    unknown = [id for id, match in readable.items() if match is None and rows[id]]
    seeds = log.seeds(unknown) if unknown else {}
    found: dict[MatchId, Reading | DamagedMatch] = {}
    for id, match in known.items():
        if id not in readable:
            found[id] = DamagedMatch(id)
            continue
        try:
            with log.examining(id):
                found[id] = _go_on(match, rows[id]) if match else _begin(rows[id], seeds.get(id))
        except DamagedMatch as error:
            found[id] = error
    return found


def _go_on(match: Match, rows: Sequence[EventRow]) -> Reading:
    if not (rows and rows[0].is_at(Head.of(match)) and rows[0].has_hash(match.head)):
        raise HeadIsGone(f"event {match.version} of match {match.id} is gone")
    return follow_on(match, rows[1:])


def follow_on(match: Match, rows: Sequence[EventRow]) -> Reading:
    """The match after these rows. It raises unless they are chained to its head, and readable."""
    _check_chain(rows, match.head)
    entries = decode_run(rows, match.version)
    return Reading(entries, replay(entries, match))


def _begin(rows: Sequence[EventRow], stored_seed: str | None) -> Reading:
    """A match from its first event. One that can still be played on must be whole."""
    if not rows:
        return Reading((), None)
    entries = decode_run(rows, 0)
    last_command = max(index for index, entry in enumerate(entries) if entry.command is not None)
    before = replay(entries[:last_command]) if last_command else None
    match = replay(entries[last_command:], before)
    if match.id != rows[0].match_id:
        raise UnreadableEntry("the rows are another match's")
    if not match.has_ended:
        _check_chain(rows, None)
        seed = seed_if_committed(stored_seed, match.commitment)
        if seed is None:
            raise UnreadableEntry("the seed does not match the commitment")
        # No hash shows that a match's very last rows are missing.
        check_decisions(match.id, versions_of(match), entries[last_command:], seed, before)
    return Reading(entries, match)


def _check_chain(rows: Sequence[EventRow], previous: str | None) -> None:
    for row in rows:
        previous = checked_hash(row.stored, row.version, previous)
