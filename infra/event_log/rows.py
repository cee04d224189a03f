"""Events as the log holds them, and ways to point at one."""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from domain.match.entry import Entry, UnreadableEntry, decode_entry, encode_entry
from domain.match.event_types import stored_names
from domain.match.ids import MatchId
from domain.match.state import Match

_HASH: Final = re.compile(rb'"hash": ?"([0-9a-f]{64})"')


class Head(NamedTuple):
    """The last event of a match, as someone knows it."""

    match_id: MatchId
    version: int
    hash: str

    @classmethod
    def of(cls, match: Match) -> "Head":
        return cls(match.id, match.version, match.head)


class Bookmark(NamedTuple):
    """An event and its position. While it is there, the log up to it is unchanged."""

    position: int
    match_id: MatchId
    version: int
    hash: str

    @classmethod
    def of(cls, position: int, row: "EventRow") -> "Bookmark":
        found = _HASH.search(row.stored)  # a damaged row may have none
        return cls(position, row.match_id, row.version, found[1].decode() if found else "")


class EventRow(NamedTuple):
    """An event as the log holds it. `stored` is its entry's JSON."""

    match_id: MatchId
    version: int
    type: str
    stored: bytes

    @classmethod
    def of(cls, match_id: MatchId, entry: Entry) -> "EventRow":
        return cls(match_id, entry.version, entry.type, encode_entry(entry))

    def is_at(self, place: Head | Bookmark) -> bool:
        return self.version == place.version and self.match_id == place.match_id

    def has_hash(self, hash: str) -> bool:
        return hash.encode() in self.stored

    def decode(self) -> Entry:
        """Raises `UnreadableEntry`, also if the JSON and the columns disagree."""
        entry = decode_entry(self.stored)
        is_its_type = self.type == entry.type or self.type in stored_names(type(entry.event))
        if entry.version != self.version or not is_its_type:
            raise UnreadableEntry("its row is filed under another version or type")
        return entry


class LoggedEntry(NamedTuple):
    """An entry with its `position` among those of all matches. Positions rise, with gaps."""

    position: int
    match_id: MatchId
    entry: Entry


def decode_run(rows: Sequence[EventRow], after: int) -> list[Entry]:
    """The entries of one match's rows above a version. Raises `UnreadableEntry`, also for a gap."""
    if rows and rows[-1].version != after + len(rows):
        raise UnreadableEntry("an event is missing")
    return [row.decode() for row in rows]
