"""The stored tree of results. Its rows are evidence: they are only ever added.

A leaf's row also has the hashes of the subtrees of 1, 2, 4... leaves that end with it. So any
root or proof takes one statement, for about two rows to each level of the tree.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import Final, NamedTuple

from sqlalchemy import Connection, Select, func, insert, select

from domain.match.ids import MatchId
from domain.proofs.leaf import Leaf
from domain.proofs.merkle import Frontier, full_subtrees, joined
from infra.database.database import Database
from infra.database.tables import damaged_matches, result_leaves
from infra.errors import DamagedTree

HASH_BYTES: Final = 32
PAGE: Final = 500

_columns: Final = result_leaves.c
_damage: Final = damaged_matches.c
_LISTED: Final = select(
    *_columns["number", "match_id", "head", "hashes"],
    _damage.match_id.is_not(None),
    _damage.retired_at.is_not(None),
).outerjoin(damaged_matches, _damage.match_id == _columns.match_id)


class StoredLeaf(NamedTuple):
    """A leaf with its index, which is its `number`, and what has since become of its match."""

    number: int
    leaf: Leaf
    hashes: bytes
    is_damaged: bool
    is_retired: bool


def tree_size(connection: Connection) -> int:
    last: int | None = connection.scalar(select(func.max(_columns.number)))
    return 0 if last is None else last + 1


def hashes_of(connection: Connection, subtrees: Sequence[range]) -> list[bytes]:
    """The hash of each subtree. Raises `DamagedTree`."""
    parts = [full_subtrees(each) for each in subtrees]
    last_leaves = {part[-1] for some in parts for part in some}
    query = select(_columns.number, _columns.hashes).where(_columns.number.in_(last_leaves))
    stored = dict(connection.execute(query).all())
    if len(stored) < len(last_leaves):
        raise DamagedTree

    def stored_hash(part: range) -> bytes:
        start = (len(part).bit_length() - 1) * HASH_BYTES
        return bytes(stored[part[-1]][start : start + HASH_BYTES])

    return [joined([stored_hash(part) for part in some]) for some in parts]


def leaves_from(
    connection: Connection, start: int, limit: int, *, damaged_only: bool = False
) -> list[StoredLeaf]:
    query = _LISTED.where(_columns.number >= start)
    if damaged_only:
        query = query.where(_damage.match_id.is_not(None))
    return _leaves(connection, query.order_by(_columns.number).limit(limit))


def leaves_of(connection: Connection, match_ids: Collection[MatchId]) -> dict[MatchId, StoredLeaf]:
    found = _leaves(connection, _LISTED.where(_columns.match_id.in_(match_ids)))
    return {each.leaf.match_id: each for each in found}


def pages_of_leaves(database: Database) -> Iterator[list[StoredLeaf]]:
    """All leaves in order, with no transaction open in between."""
    start = 0
    while True:
        with database.reading() as connection:
            page = leaves_from(connection, start, PAGE)
        if not page:
            return
        yield page
        start = page[-1].number + 1


def append_leaves(connection: Connection, size: int, leaves: Sequence[Leaf]) -> None:
    """Adds leaves to a tree of this size."""
    frontier = Frontier(size, hashes_of(connection, full_subtrees(range(size))))
    rows = [
        {"number": number, **leaf._asdict(), "hashes": b"".join(frontier.append(leaf.hash))}
        for number, leaf in enumerate(leaves, start=size)
    ]
    if rows:
        connection.execute(insert(result_leaves), rows)


def _leaves(
    connection: Connection, query: Select[int, MatchId, str, bytes, bool, bool]
) -> list[StoredLeaf]:
    return [
        StoredLeaf(number, Leaf(match_id, head), hashes, is_damaged, is_retired)
        for number, match_id, head, hashes, is_damaged, is_retired in connection.execute(query)
    ]
