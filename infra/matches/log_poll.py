"""This process's one poll of the log: for what others have added, and for what it has lost."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from infra.cluster.publisher import Growth, Publisher, Topic
from infra.concurrency.single_flight import SharedCall
from infra.event_log import Bookmark, Head
from infra.event_log.log import Changes
from infra.event_log.losses import Loss, Losses, saved_losses
from infra.matches.match_cache import MatchCache
from infra.store import Store


class _Finding(NamedTuple):
    """The log's last event, what is new, the saved losses, and what is missing, if anything."""

    bookmark: Bookmark | None
    changes: Changes | None
    saved: list[Loss]
    missing: str | None


class LogPoll:
    """Publishes new events, finds lost ones, and shares losses and damaged matches.

    A bookmark stands for all events up to it. Those that the cache has taken in since may lie
    beyond it, and are checked one by one.
    """

    def __init__(
        self, store: Store, publisher: Publisher, matches: MatchCache, losses: Losses
    ) -> None:
        self._store = store
        self._publisher = publisher
        self._matches = matches
        self._losses = losses
        self._looks: SharedCall[None, None] = SharedCall()
        self._start_over()
        publisher.subscribe(Topic.COMMITS_LOST, self._start_over)

    async def look(self) -> None:
        """Returns once any loss that this process could know of by now is declared and saved."""
        await self._looks.join(lambda _: self._look(), None)

    def _start_over(self) -> None:
        self._bookmark: Bookmark | None = None
        self._published_up_to = self._losses.start_position

    async def _look(self) -> None:
        database, log = self._store
        count, heads = self._losses.count, self._matches.unconfirmed_heads()
        check = partial(self._check, self._bookmark, self._published_up_to, heads)
        bookmark, changes, saved, missing = await database.in_reader(check)
        await self._losses.compare(saved)
        if missing:
            await self._losses.declare(missing, count)
        if count == self._losses.count:
            self._bookmark = bookmark
            self._matches.confirm(heads)
            if changes:
                self._published_up_to = changes.position
                self._publisher.publish_growth(Growth(changes.versions, changes.types))
        self._matches.wake(log.set_aside.ids)
        await self._losses.save(saved)
        if log.set_aside.has_unsaved:
            await database.in_writer(log.set_aside.save)

    def _check(self, earlier: Bookmark | None, position: int, heads: Sequence[Head]) -> _Finding:
        database, log = self._store
        log.set_aside.refresh()
        # The new bookmark first, so that a loss cannot slip in between the two.
        with database.reading() as connection:
            bookmark, saved = log.bookmark(connection), saved_losses(connection)
        changes = log.changes(position) if bookmark and bookmark.position > position else None
        missing = None
        if earlier and earlier != bookmark and not log.holds(earlier):
            missing = f"event {earlier.version} of match {earlier.match_id} is not where it was"
        elif shortened := log.lacking(heads):
            missing = f"the last events of match {shortened[0]} are gone"
        return _Finding(bookmark, changes, saved, missing)
