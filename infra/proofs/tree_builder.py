"""Making a leaf of each public result, in the order of the log."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Final, NamedTuple

from sqlalchemy import Connection

from domain.game.events import MatchFinished
from domain.match.entry import UnreadableEntry
from domain.match.event_types import stored_names
from domain.proofs.leaf import UNKNOWN_HEAD, Leaf
from infra.concurrency.single_flight import SharedCall
from infra.database.sql import take_turn
from infra.database.tables import result_leaves
from infra.errors import StorageUnavailable
from infra.event_log import Bookmark, EventRow
from infra.event_log.follower import Follower
from infra.proofs.result_tree import (
    StoredLeaf,
    append_leaves,
    leaves_from,
    leaves_of,
    tree_size,
)
from infra.store import Store
from infra.visibility import hidden_among

BATCH: Final = 200
WAIT_SECONDS: Final = 2.0  # of a reader who would rather have a smaller tree than none


class _Tip(NamedTuple):
    """A tree's size, and the hashes of its last leaf."""

    size: int
    hashes: bytes


class _Passed(NamedTuple):
    """A cached position: the tree with this tip holds every result up to this event."""

    tip: _Tip
    event: Bookmark


class TreeBuilder:
    """Any number of processes may grow the tree at once.

    It stores no cursor: the last leaf says where to go on, whatever was lost or renumbered.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._database, self._log = store
        self._passed: _Passed | None = None
        self._follower = Follower(store.log, [MatchFinished], BATCH)
        self._steps: SharedCall[None, bool] = SharedCall()

    async def catch_up(self) -> None:
        """Adds all results so far. Concurrent callers share each step."""
        while await self._steps.join(lambda _: self._database.in_writer(self.step), None):
            pass

    async def wait(self) -> bool:
        """Like `catch_up`, but gives up after a moment. True if it got there."""
        with suppress(TimeoutError, StorageUnavailable):
            async with asyncio.timeout(WAIT_SECONDS):
                await self.catch_up()
                return True
        return False

    def step(self) -> bool:
        """Adds one batch. True if there may be more. It blocks."""
        with self._database.reading() as connection:
            end, tip = self._log.bookmark(connection), _tip(connection)
        if end is None or self._passed == (tip, end):
            return False
        batch = self._follower.read(self._start(tip), end.position)
        leaves = self._leaves_in(batch.rows)
        grown = self._append(tip, end, leaves) if leaves else tip
        if grown:
            self._passed = _Passed(grown, Bookmark.of(*batch.rows[-1]) if batch.has_more else end)
        return grown is None or batch.has_more

    def _start(self, tip: _Tip) -> int:
        """A position up to which every result is a leaf."""
        passed = self._passed
        if passed and passed.tip == tip and self._log.holds(passed.event):
            return passed.event.position
        for stop in range(tip.size, 0, -BATCH):
            with self._database.reading() as connection:
                page = leaves_from(connection, max(stop - BATCH, 0), min(stop, BATCH))
            if position := self._last_standing(page):
                return position
        return 0

    def _last_standing(self, page: Sequence[StoredLeaf]) -> int | None:
        for _, (match_id, head), *_ in reversed(page):
            ending = self._log.last_events([match_id]).get(match_id)
            if ending and ending.hash == head:
                return ending.position
        return None

    def _leaves_in(self, rows: Sequence[tuple[int, EventRow]]) -> list[Leaf]:
        """A damaged result is a leaf too, with as much of its hash as can be read."""
        leaves, hidden = [], hidden_among(self._store, [row.match_id for _, row in rows])
        for position, row in rows:
            if row.match_id in hidden or row.type not in stored_names(MatchFinished):
                continue
            try:
                head = row.decode().hash
            except UnreadableEntry:
                self._log.is_damaged(row.match_id)  # sets it aside
                head = Bookmark.of(position, row).hash or UNKNOWN_HEAD
            leaves.append(Leaf(row.match_id, head))
        return leaves

    def _append(self, tip: _Tip, end: Bookmark, leaves: Sequence[Leaf]) -> _Tip | None:
        """The new tip. None if the tree has grown meanwhile, or the database has failed over."""
        with self._database.writing() as connection:
            take_turn(connection, result_leaves.name)
            if _tip(connection) != tip or self._log.bookmark(connection, end.position) != end:
                return None
            by_match = {leaf.match_id: leaf for leaf in leaves}
            known = leaves_of(connection, by_match)
            append_leaves(
                connection, tip.size, [by_match[id] for id in by_match if id not in known]
            )
            return _tip(connection)


def _tip(connection: Connection) -> _Tip:
    size = tree_size(connection)
    return _Tip(size, leaves_from(connection, size - 1, 1)[0].hashes if size else b"")
