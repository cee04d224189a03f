"""What a projection is: tables, and how events change them."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, TypeVar

from sqlalchemy import Column, ColumnElement, Connection, Index, MetaData, Table

from domain.match.events import Event
from infra.event_log import Notice
from infra.store import Store

Fact = TypeVar("Fact")


class Tables:
    """Names a projection's tables, so that a rebuild can fill a second set beside the first."""

    def __init__(self, suffix: str = "") -> None:
        self.metadata = MetaData()
        self._suffix = suffix

    def table(self, name: str, *columns: Column[Any]) -> Table:
        return Table(name + self._suffix, self.metadata, *columns)

    def index(self, name: str, *columns: ColumnElement[Any]) -> None:
        Index(name + self._suffix, *columns)


class Projection(ABC, Generic[Fact]):
    name: ClassVar[str]
    version: ClassVar[int]  # raise it when the tables or their meaning change
    event_types: ClassVar[tuple[type[Event], ...]]

    def __init__(self, store: Store, tables: Tables) -> None:
        self.store = store
        self.tables = tables

    @abstractmethod
    def digest(self, notice: Notice) -> Fact:
        """The slow part, such as replaying a match. It runs before any lock is taken."""

    @abstractmethod
    def apply(self, connection: Connection, fact: Fact) -> None:
        """Changes the tables, in the transaction that also moves the cursor."""
