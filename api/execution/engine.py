"""What the gateway needs of an engine, and the choice between the two that there are."""

from collections.abc import AsyncGenerator, Sequence
from typing import Any, Protocol

from api.common.context import Context
from api.execution.documents import Operation
from api.execution.fast_engine import FastEngine
from api.execution.strawberry_engine import StrawberryEngine
from api.library_internals import core_schema
from api.schema import EXTENSIONS, Extension, schema


class Engine(Protocol):
    """Runs valid operations. Both methods raise `RequestError` if the variables do not fit."""

    async def execute(
        self, operation: Operation, variables: dict[str, Any], context: Context
    ) -> bytes:
        """The JSON answer to a query or a mutation."""

    def subscribe(
        self, operation: Operation, variables: dict[str, Any], context: Context
    ) -> AsyncGenerator[bytes, None]:
        """A subscription's JSON answers, to be closed after use. Raises `SubscriptionFailed`."""


def create_engine(extensions: Sequence[Extension], *, by_strawberry: bool) -> Engine:
    """The fast engine, unless strawberry's is asked for or there is a schema extension to run."""
    extensions = [*EXTENSIONS, *extensions]
    if by_strawberry or extensions:
        return StrawberryEngine(extensions)
    return FastEngine(core_schema(schema))
