"""Finished matches as the lines of /records.ndjson, read many times faster than event by event."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Final

import msgspec

from domain.game.events import MatchFinished
from domain.match.entry import UnreadableEntry, decode_entry
from domain.match.event_types import stored_names
from domain.match.ids import MatchId
from domain.reasons import Reason
from domain.record.record import record_of
from domain.refusals import Refused
from infra.cursors import result_cursor
from infra.errors import DamagedMatch
from infra.event_log.follower import Follower
from infra.store import Store
from infra.visibility import hidden_among

_split: Final = msgspec.json.Decoder(list[msgspec.Raw]).decode


def record_line(store: Store, match_id: MatchId) -> bytes | None:
    """A finished match's cursor and record, or None if it is damaged. It blocks."""
    with suppress(DamagedMatch), store.log.examining(match_id):
        if record := _record(store, match_id).replace(b"\n", b" ").replace(b"\r", b" "):
            return b'{"cursor":"%b","record":%b}\n' % (result_cursor(match_id).encode(), record)
    return None


def finished_in_log(store: Store, last: MatchId | None) -> Iterator[MatchId]:
    """The public results in the order of the log, for a reader without the read models."""
    log = store.log
    position = log.last_position(last) if last else 0
    if position is None:
        raise Refused(Reason.UNKNOWN_RESULT_CURSOR)
    for rows, *_ in Follower(log, [MatchFinished]).read_all(position):
        results = [row.match_id for _, row in rows if row.type in stored_names(MatchFinished)]
        hidden = hidden_among(store, results)
        yield from (match_id for match_id in results if match_id not in hidden)


def _record(store: Store, match_id: MatchId) -> bytes:
    events, header, is_whole = store.log.joined(match_id)
    if events is None:
        return b""  # deleted whole, which an audit finds
    if not is_whole:
        raise UnreadableEntry("an event is missing")
    entries = [decode_entry(each) for each in _split(b"[%b]" % (header or b""))]
    if not isinstance(entries[-1].event, MatchFinished):
        raise UnreadableEntry("its result is missing")
    # Skipping through the JSON shows that a damaged row cannot spoil the line.
    listed = msgspec.json.decode(b"[%b]" % events, type=msgspec.Raw)
    return msgspec.json.encode(record_of(entries, listed))  # type: ignore[arg-type]
