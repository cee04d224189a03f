"""What takes a replay or a search to know about a match. All of it comes from the heavy lane."""

from bisect import bisect
from collections.abc import Callable, Coroutine, Hashable, Sequence
from functools import partial
from typing import Any, Final, TypeVar

from domain.analysis.analysis import Analysis
from domain.analysis.review import JudgedTurn
from domain.game.events import TurnStarted
from domain.game.position import Position
from domain.match.event_types import stored_names
from domain.match.ids import MatchId
from domain.match.state import Match
from domain.record.record import build_record
from domain.record.verdict import Verdict
from domain.record.verification import verify_entries
from infra.concurrency.heavy_lane import HeavyLane
from infra.store import Store
from infra.telemetry import metrics
from projections import replays
from projections.analyses import store_analysis, stored_analysis
from projections.replays import PastMatch
from projections.results.summary import SeatSummary

T = TypeVar("T")

TURNS_READ: Final = 10  # for one slice of an analysis


class MatchFacts:
    """Computes each fact once. A match's head stands for its whole history, and keys the result."""

    def __init__(self, store: Store, lane: HeavyLane) -> None:
        self._store = store
        self._lane = lane

    async def past(self, match: Match, version: int) -> PastMatch:
        """The match as it was at an earlier version."""
        job = partial(self._from_events, match.id, partial(replays.match_at, version), version + 1)
        return await self._once(match, ("past", version), job)

    async def seats(self, match: Match) -> list[SeatSummary]:
        """What each seat has done so far."""
        count = partial(replays.seats_at, match.version)
        return await self._once(
            match, "seats", partial(self._from_events, match.id, count, match.version)
        )

    async def verdict(self, match: Match) -> Verdict:
        """What verifying an ended match's stored events gives."""
        return await self._once(
            match, "verdict", partial(self._from_events, match.id, verify_entries)
        )

    async def analysis(self, match: Match) -> Analysis:
        """A finished match's analysis. The first to ask has it computed, a slice a turn."""
        self._store.log.set_aside.check(match.id)
        database, log = self._store
        if found := await stored_analysis(database, match):
            return found
        rows = await database.in_reader(partial(log.rows, match.id))
        ends = [row.version for row in rows if row.type in stored_names(TurnStarted)]
        del rows  # an analysis may wait long for its turns
        judged: list[JudgedTurn] = []
        so_far: Match | None = None
        while (done := so_far.version if so_far else 0) < match.version:
            end = min(ends[bisect(ends, done) + TURNS_READ :], default=match.version)
            judge = partial(replays.judge_turns, so_far)
            job = partial(self._from_events, match.id, judge, end - done, done)
            some, so_far = await self._once(match, ("turns after", done), job)
            judged += some
        return await self._once(match, "analysis", partial(self._conclude, match, judged))

    async def advice(
        self, question: Callable[[Position], T], position: Position, key: Hashable
    ) -> T:
        """The answer to a question about a position, which `key` stands for."""
        job = partial(self._lane.in_worker, partial(question, position))
        return await self._lane.once((key, question), job)

    async def record(self, match_id: MatchId) -> bytes | None:
        """The record as it is stored, even with a flaw, so that a verifier can name that."""
        database, log = self._store
        if not await database.in_reader(partial(log.rows, match_id, limit=1)):
            return None
        return await self._lane.run(partial(self._from_events, match_id, build_record))

    async def _conclude(self, match: Match, judged: list[JudgedTurn]) -> Analysis:
        found = await self._from_events(match.id, partial(replays.conclude, match.version, judged))
        metrics.ANALYSES.inc()
        await store_analysis(self._store.database, match, found)
        return found

    async def _once(
        self, match: Match, fact: Hashable, job: Callable[[], Coroutine[Any, Any, T]]
    ) -> T:
        self._store.log.set_aside.check(match.id)
        return await self._lane.once((match.head, fact), job)

    async def _from_events(
        self,
        match_id: MatchId,
        work: Callable[[Sequence[bytes]], T],
        limit: int | None = None,
        after: int = 0,
    ) -> T:
        database, log = self._store
        rows = await database.in_reader(partial(log.rows, match_id, after, limit))
        try:
            return await self._lane.in_worker(partial(work, [row.stored for row in rows]))
        except Exception:
            # This raises another error if the rows are to blame.
            await database.in_reader(partial(log.examine, match_id))
            raise
