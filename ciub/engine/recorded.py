"""Taking a position from a record."""

import json
import os
from collections.abc import Mapping
from typing import Any

from ciub.records.files import only_record_in
from domain.game.position import Position
from domain.game.rulebook import Rulebook
from domain.match.evolve import BrokenHistory, replay
from domain.match.versions import rulebook_of
from domain.record.reader import UnreadableRecord
from domain.record.verification import examine_record


def position_in(
    record: str | os.PathLike[str] | bytes | Mapping[str, Any], version: int | None
) -> tuple[Position, Rulebook]:
    """The position after the command that made this event, or the last. Raises `ValueError`."""
    verdict, entries = examine_record(_as_bytes(record))
    if not entries:
        raise ValueError(f"the record is {verdict.outcome}: {verdict.message}")
    if version is not None and not 1 <= version <= len(entries):
        raise ValueError(f"the version must be from 1 to {len(entries)}, not {version}")
    stop = version or len(entries)
    while stop < len(entries) and entries[stop].command is None:
        stop += 1
    try:
        match = replay(entries[:stop])
    except (BrokenHistory, LookupError):  # without its seed, only a record's chain is checked
        raise ValueError("the record's events do not make a position") from None
    if match.position is None:
        raise ValueError(f"the game has not started at version {stop}")
    return match.position, rulebook_of(match)


def _as_bytes(record: str | os.PathLike[str] | bytes | Mapping[str, Any]) -> bytes:
    if isinstance(record, bytes):
        return record
    if isinstance(record, Mapping):
        return json.dumps(dict(record)).encode()
    if isinstance(record, str) and record.lstrip().startswith("{"):
        return record.encode()
    try:
        return only_record_in(os.fspath(record))
    except UnreadableRecord as error:
        raise ValueError(f"{os.fspath(record)}: {error}") from None
