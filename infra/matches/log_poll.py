"""Checking, twice a second, that the log still holds what this process has seen of it."""

from collections.abc import Sequence
from functools import partial
from typing import Final, NamedTuple

from infra.concurrency.loops import repeat
from infra.event_log import Bookmark, Head
from infra.event_log.losses import Loss, Losses, saved_losses
from infra.matches.match_cache import MatchCache
from infra.scheduling.shared_steps import SharedSteps
from infra.store import Store

LOOK_SECONDS: Final = 0.5


class _Finding(NamedTuple):
    """The log's last event, the saved losses, and what is missing, if anything."""

    bookmark: Bookmark | None
    saved: list[Loss]
    missing: str | None


class LogWatch:
    """Finds lost events, and shares losses and damaged matches with the other processes.

    A bookmark stands for all events up to it. Those that the cache has taken in since may lie
    beyond it, and are checked one by one.
    """

    def __init__(self, store: Store, matches: MatchCache, losses: Losses) -> None:
        self._store = store
        self._matches = matches
        self._losses = losses
        self._bookmark: Bookmark | None = None
        self._looks = SharedSteps()
        losses.listeners.append(self._forget)

    async def run(self) -> None:
        await repeat("the watch on the log", self.look, every=LOOK_SECONDS)

    async def look(self) -> None:
        """Returns once any loss that this process could know of by now is declared and saved."""
        await self._looks.finish(self._look)

    def _forget(self) -> None:
        self._bookmark = None

    async def _look(self) -> None:
        database, log = self._store
        count, heads = self._losses.count, self._matches.unconfirmed_heads()
        finding = await database.in_reader(partial(self._check, self._bookmark, heads))
        await self._losses.compare(finding.saved)
        if finding.missing:
            await self._losses.declare(finding.missing, count)
        if count == self._losses.count:
            self._bookmark = finding.bookmark
            self._matches.confirm(heads)
        self._matches.wake(log.set_aside.ids)
        await self._losses.save(finding.saved)
        if log.set_aside.has_unsaved:
            await database.in_writer(log.set_aside.save)

    def _check(self, earlier: Bookmark | None, heads: Sequence[Head]) -> _Finding:
        database, log = self._store
        log.set_aside.refresh()
        # The new bookmark first, so that a loss cannot slip in between the two.
        with database.reading() as connection:
            bookmark, saved = log.bookmark(connection), saved_losses(connection)
        missing = None
        if earlier and earlier != bookmark and not log.holds(earlier):
            missing = f"event {earlier.version} of match {earlier.match_id} is not where it was"
        elif shortened := log.lacking(heads):
            missing = f"the last events of match {shortened[0]} are gone"
        return _Finding(bookmark, saved, missing)
