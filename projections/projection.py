"""What a projection is: tables, and how events change them."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from sqlalchemy import Column, ColumnElement, Connection, Index, MetaData, Table
from sqlalchemy.exc import ProgrammingError

from domain.match.events import Event
from domain.match.ids import MatchId
from infra.errors import StorageUnavailable
from infra.event_log import LoggedEntry
from infra.event_log.follower import Follower
from infra.store import Store

Prepared = TypeVar("Prepared")
T = TypeVar("T")


class Tables:
    """Names a projection's tables, so that a rebuild can fill a second set beside the first."""

    def __init__(self, suffix: str = "") -> None:
        self.metadata = MetaData()
        self._suffix = suffix

    def table(self, name: str, *columns: Column[Any], is_narrow: bool = False) -> Table:
        """One that `is_narrow` has little beside its key, which SQLite would store twice."""
        return Table(name + self._suffix, self.metadata, *columns, sqlite_with_rowid=not is_narrow)

    def index(self, name: str, *columns: ColumnElement[Any]) -> None:
        # An index keeps its name when its table is renamed, so no name can be used twice.
        Index(f"{name}_{secrets.token_hex(4)}", *columns)


class Step(NamedTuple, Generic[Prepared]):
    """What a projection has to apply to get as far as `reached` in the log.

    `match_ids` are those whose events were read for it.
    """

    items: list[Prepared]
    reached: int
    has_more: bool
    match_ids: Collection[MatchId] = ()


class BaseProjection(ABC, Generic[Prepared]):
    """A read model: some tables, and how the events of `event_types` change them."""

    name: ClassVar[str]
    version: ClassVar[int]  # raise it when the tables or their meaning change
    event_types: ClassVar[tuple[type[Event], ...]]
    batch_size: ClassVar[int] = 100  # events a transaction, during which SQLite takes no move
    serves_play: ClassVar[bool] = False  # if so, it never queues behind other projections
    source: ClassVar["type[BaseProjection[Any]] | None"] = None  # what it reads in place of the log

    def __init__(self, store: Store, tables: Tables) -> None:
        self.store = store
        self.tables = tables

    def create_tables(self, connection: Connection) -> None:
        self.tables.metadata.create_all(connection)

    @abstractmethod
    def next_step(self, after: int, up_to: int) -> Step[Prepared]:
        """Works out what `apply` needs for the next batch between two positions.

        This is the slow part, such as replaying a match, so it normally runs before any lock is
        taken.
        """

    @abstractmethod
    def apply(self, connection: Connection, prepared: Prepared) -> None:
        """Changes the tables, in the transaction that also moves the cursor."""

    async def read(self, query: Callable[[Connection], T]) -> T:
        """Runs a query whose statements all see the tables as of one moment."""
        database = self.store.database

        def run(connection: Connection) -> T:
            if not database.is_sqlite:
                connection.execution_options(isolation_level="REPEATABLE READ")
            return query(connection)

        try:
            return await database.read(run)
        except ProgrammingError as error:
            # Until its rebuild is done, a new release may find tables of another shape.
            raise StorageUnavailable(f"the tables of {self.name} do not fit") from error


class Projection(BaseProjection[Prepared]):
    """A projection that reads the log itself. It passes over damaged matches."""

    @abstractmethod
    def prepare(self, logged: LoggedEntry) -> Prepared:
        """What `apply` needs for an event."""

    def next_step(self, after: int, up_to: int) -> Step[Prepared]:
        follower = Follower(self.store.log, self.event_types, self.batch_size)
        batch = follower.read(after, up_to)
        found = follower.decode(batch, self.prepare)
        items, match_ids = [item for _, item in found], {match_id for match_id, _ in found}
        return Step(items, batch.reached, batch.has_more, match_ids)


class EventProjection(Projection[LoggedEntry]):
    """A projection that applies each event as it is, with nothing to prepare."""

    def prepare(self, logged: LoggedEntry) -> LoggedEntry:
        return logged
