"""What the projections that count from the results share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Final

from sqlalchemy import BigInteger, Column, Connection, Text, bindparam, insert, select

from infra.errors import StorageUnavailable
from infra.store import Store
from projections.cursor import Cursor
from projections.projection import BaseProjection, Step, Tables
from projections.results.exclusions import is_excluded, revision
from projections.results.figures import Figures, InDatabase, KeyedTable
from projections.results.results import Results, StoredResult

_IS_EXCLUDED: Final = select(is_excluded(bindparam("match_id")))


class ResultProjection(BaseProjection[StoredResult]):
    """Figures that follow from the results that count, in the order of the log.

    The one row of `state` has the revision of the exclusions that they honour. While a `Recount`
    runs, it has the revision that this is for, and its position.
    """

    source = Results
    event_types = Results.event_types
    batch_size = 10
    keyed_tables: Sequence[KeyedTable[Any, Any]]  # in the order in which a recount mends them

    def __init__(self, store: Store, tables: Tables) -> None:
        super().__init__(store, tables)
        self.results = Results(store, Tables())
        self._results_cursor = Cursor(Results.name, self.results)
        self.state = tables.table(
            f"{self.name}_state",
            Column("honours", Text),
            Column("recount_for", Text),
            Column("recount_position", BigInteger),
        )

    @abstractmethod
    def count(self, stored: StoredResult, figures: Figures) -> None:
        """Adds one result to the figures."""

    def create_tables(self, connection: Connection) -> None:
        super().create_tables(connection)
        connection.execute(insert(self.state), {"honours": revision(connection)})

    def next_step(self, after: int, up_to: int) -> Step[StoredResult]:
        is_anchored, source = self._results_cursor.is_anchored(), self._results_cursor.read()
        if not (is_anchored and source and source.version == Results.version):
            raise StorageUnavailable("the results are being rebuilt")
        end = max(after, min(up_to, source.position))
        with self.store.database.reading() as connection:
            found = self.results.between(connection, after, end, self.batch_size)
        reached = found[-1].position if len(found) == self.batch_size else end
        return Step(found, reached, has_more=reached < end)

    def apply(self, connection: Connection, prepared: StoredResult) -> None:
        # Asked under the cursor's lock, so that no recount ends between the answer and the count.
        if not connection.scalar(_IS_EXCLUDED, {"match_id": prepared.result.match_id}):
            self.count(prepared, InDatabase(connection))
