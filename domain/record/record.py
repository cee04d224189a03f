"""A match's record: its stored entries, unchanged, under a header that sums them up.

docs/record.md specifies it. This shape is public, and for ever.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Final

import msgspec

from domain.game.events import MatchFinished
from domain.match.entry import Entry, UnreadableEntry, decode_entry
from domain.match.events import MatchCancelled, MatchCreated, MatchStarted
from domain.match.evolve import BrokenHistory
from domain.match.ids import MatchId
from domain.match.options import Options
from domain.value import Value

FORMAT: Final = "ciub-record"
FORMAT_VERSION: Final = 1


class Fairness(Value, frozen=True):
    """The inputs of a match's luck, and the commitment to its seed.

    `entropy` is known from the start of the game, and `seed` from the end of the match.
    """

    commitment: str
    entropy: tuple[str, ...] | None
    seed: str | None


class Record(Value, frozen=True):
    """A match's header and its entries, which stay undecoded JSON."""

    format: str
    format_version: int
    match_id: MatchId
    options: Options
    fairness: Fairness
    events: Sequence[msgspec.Raw]


def build_record(stored_entries: Sequence[bytes]) -> bytes:
    """The JSON of the record that holds these entries.

    A damaged entry goes in as it is, for a verifier to name. Only the first must be sound.
    """
    events = [msgspec.Raw(stored) for stored in stored_entries]
    return msgspec.json.encode(record_of(list(_readable(stored_entries)), events))


def record_of(entries: Sequence[Entry], events: Sequence[msgspec.Raw]) -> Record:
    """The `events` under the header that follows from their decoded `entries`."""
    created = entries[0].event if entries else None
    if not isinstance(created, MatchCreated):
        raise BrokenHistory("a match begins with its creation")
    starts = (entry.event for entry in entries if isinstance(entry.event, MatchStarted))
    entropy = next((started.entropy for started in starts), None)
    _, seed = revealed_seed(entries) or (None, None)
    fairness = Fairness(created.commitment, entropy, seed)
    return Record(FORMAT, FORMAT_VERSION, created.match_id, created.options, fairness, events)


def revealed_seed(entries: Sequence[Entry]) -> tuple[int, str] | None:
    """The version of the event that ends the match, and the seed that it reveals."""
    for entry in reversed(entries):
        if isinstance(entry.event, MatchFinished | MatchCancelled):
            return entry.version, entry.event.seed
    return None


def _readable(stored_entries: Sequence[bytes]) -> Iterator[Entry]:
    for stored in stored_entries:
        with suppress(UnreadableEntry):
            yield decode_entry(stored)
