"""A finished match, as the tree of results holds it."""

from typing import Final, NamedTuple

from domain.match.ids import MatchId
from domain.proofs.merkle import leaf_hash

# For a match whose last event was beyond reading before the tree took it in.
UNKNOWN_HEAD: Final = "0" * 64


class Leaf(NamedTuple):
    """A match's id, and the hash of its last event."""

    match_id: MatchId
    head: str

    @property
    def hash(self) -> bytes:
        return leaf_hash(f"{self.match_id} {self.head}".encode())

    def fits(self, head: str) -> bool:
        return self.head in (head, UNKNOWN_HEAD)
