"""A match's rows as one compressed value, and back. docs/archive.md specifies the format."""

import zlib
from collections.abc import Sequence
from typing import Any, Final

import msgspec

from domain.match.entry import UnreadableEntry, link_hash
from domain.match.ids import MatchId
from domain.record.reader import MAX_RECORD_BYTES
from infra.event_log.rows import EventRow

_HASH_LENGTH: Final = len(b',"hash":""}') + 64

_decode: Final = msgspec.json.Decoder(dict[str, Any]).decode


def pack(rows: Sequence[EventRow]) -> bytes:
    """Leaves out the versions and hashes, which follow from the rest and take most of the space."""
    lines = (b"{%b}" % row.stored.partition(b",")[2][:-_HASH_LENGTH] for row in rows)
    return zlib.compress(b"\n".join(lines), level=9)


def unpack(match_id: MatchId, packed: bytes) -> list[EventRow]:
    """Raises `UnreadableEntry`."""
    rows, head = [], None
    try:
        inflater = zlib.decompressobj()
        lines = inflater.decompress(packed, MAX_RECORD_BYTES).split(b"\n")
        if not inflater.eof or inflater.unused_data:
            raise ValueError("it is cut short, or too long")
        for version, line in enumerate(lines, start=1):
            content = _decode(line)
            content["version"] = version
            head = link_hash(content, head)
            stored = b'{"version":%d,%b,"hash":"%b"}' % (version, line[1:-1], head.encode())
            rows.append(EventRow(match_id, version, str(content.get("type")), stored))
    except (zlib.error, TypeError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise UnreadableEntry(f"its row in the archive cannot be unpacked: {error}") from None
    return rows
