"""What a server signs, and when two such statements cannot both be true."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct

from domain.match.entry import Entry
from domain.match.ids import MatchId
from domain.record.record import revealed_seed

Hash: TypeAlias = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Size: TypeAlias = Annotated[int, Meta(ge=0, lt=2**53)]


class _Statement(Struct, frozen=True, rename="camel", tag_field="kind", tag=str.lower):
    """Members that a later release adds are ignored."""

    log_id: str
    iat: Annotated[int, Meta(ge=0, lt=2**37)]  # seconds since 1970

    @property
    def issued_at(self) -> datetime:
        return datetime.fromtimestamp(self.iat, UTC)


class Receipt(_Statement, frozen=True):
    """The event of this match with this version has the hash `head`."""

    match_id: MatchId
    version: Annotated[int, Meta(ge=1)]
    head: Hash

    def fits(self, entries: Sequence[Entry]) -> bool:
        return self.version <= len(entries) and entries[self.version - 1].hash == self.head


class Checkpoint(_Statement, frozen=True):
    """The tree of the first `size` results has this root."""

    size: Size
    root: Hash


Statement: TypeAlias = Receipt | Checkpoint


def contradiction(one: Statement, other: Statement, entries: Sequence[Entry] = ()) -> str | None:
    """Why the two cannot both be true, or None if that does not show.

    The verified `entries` of a receipt's match let it be compared with one of another version.
    """
    if isinstance(one, Checkpoint) and isinstance(other, Checkpoint):
        if one.size == other.size and one.root != other.root:
            return f"they give two roots for the first {one.size} results"
    elif isinstance(one, Receipt) and isinstance(other, Receipt) and one.match_id == other.match_id:
        lower, higher = sorted((one, other), key=lambda each: each.version)
        return _between_receipts(lower, higher, entries)
    return None


def _between_receipts(lower: Receipt, higher: Receipt, entries: Sequence[Entry]) -> str | None:
    match = f"match {lower.match_id}"
    if lower.version == higher.version:
        differ = lower.head != higher.head
        return f"they give two hashes for event {lower.version} of {match}" if differ else None
    if higher.fits(entries) and not lower.fits(entries):
        return f"event {higher.version} of {match} follows another event {lower.version}"
    if lower.fits(entries) and lower.version == len(entries) and revealed_seed(entries):
        return f"{match} ends at event {lower.version}, and yet has an event {higher.version}"
    return None
