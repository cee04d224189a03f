"""The base of our `eventsourcing` applications."""

from typing import ClassVar, Self
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.utils import Environment, EnvType
from sqlalchemy import Connection, Table

from infra.applications.recorder import TableRecorder
from infra.database.sql import take_turn


class TableApplication(Application[UUID]):
    """An application for the length of one transaction, with its events in its own `table`."""

    table: ClassVar[Table]
    recorder: TableRecorder

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        super().__init__()

    @classmethod
    def for_writing(cls, connection: Connection) -> Self:
        """The application, once every other writer has committed. So no save can conflict."""
        take_turn(connection, cls.table.name)
        return cls(connection)

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        """None of the library's settings comes from the process's environment."""
        return Environment(name, {})

    def construct_recorder(self) -> TableRecorder:
        return TableRecorder(self.connection, self.table)
