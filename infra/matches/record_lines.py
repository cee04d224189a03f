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
from infra.errors import DamagedMatch, NeedsNewerRelease
from infra.store import Store
from infra.visibility import hidden_among

_PAGE: Final = 200

_split: Final = msgspec.json.Decoder(list[msgspec.Raw]).decode


def record_line(store: Store, match_id: MatchId) -> bytes | None:
    """A finished match's cursor and record, or None if it is damaged. It blocks.

    Raises `NeedsNewerRelease`, since a reader who went past such a match would never see it.
    """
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
    end = log.head()
    while rows := log.tail_rows(position, _PAGE, [MatchFinished], end):
        hidden = hidden_among(store, [row.match_id for _, row in rows])
        for row in (row for _, row in rows if row.match_id not in hidden):
            if row.type in stored_names(MatchFinished):
                yield row.match_id
            elif not log.is_damaged(row.match_id):  # of an unknown type, so it may be a result
                raise NeedsNewerRelease(row.match_id)
        position = rows[-1][0]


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
