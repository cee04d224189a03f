"""From a valid operation to the JSON of its answers."""

from collections.abc import AsyncGenerator, AsyncIterable
from contextlib import aclosing
from inspect import isawaitable
from typing import Any, cast

import msgspec
from graphql import (
    ExecutionResult,
    Executor,
    GraphQLSchema,
    create_source_event_stream,
    located_error,
)
from graphql.execution import execute_subscription_event

from api.context import Context
from api.execution.documents import Operation
from api.execution.errors import RequestError, format_error
from infra import metrics


class SubscriptionFailed(Exception):
    """A subscription could not start or go on. `errors` is what the client is told."""

    def __init__(self, errors: list[dict[str, Any]]) -> None:
        super().__init__(errors[0]["message"])
        self.errors = errors


class Engine:
    """Both methods raise `RequestError` if the variables do not fit the operation."""

    def __init__(self, schema: GraphQLSchema) -> None:
        self._schema = schema

    async def execute(
        self, operation: Operation, variables: dict[str, Any], context: Context
    ) -> str:
        return await _answer(self._executor(operation, variables, context).execute_operation())

    async def subscribe(
        self, operation: Operation, variables: dict[str, Any], context: Context
    ) -> AsyncGenerator[str, None]:
        """Raises `SubscriptionFailed`. Close it when you stop early."""
        executor = self._executor(operation, variables, context)
        with metrics.SUBSCRIBERS.track_inprogress():
            async with aclosing(await _source(executor)) as source:
                try:
                    async for payload in source:
                        for_payload = executor.build_per_event_executor(payload)
                        yield await _answer(execute_subscription_event(for_payload))
                except Exception as error:
                    raise SubscriptionFailed([format_error(located_error(error))]) from error

    def _executor(
        self, operation: Operation, variables: dict[str, Any], context: Context
    ) -> Executor[Any]:
        executor = Executor.build(
            self._schema, operation.document, None, context, variables, operation.name
        )
        if isinstance(executor, list):
            raise RequestError("BAD_USER_INPUT", executor)
        return executor


async def _source(executor: Executor[Any]) -> AsyncGenerator[Any, None]:
    source = create_source_event_stream(executor)
    if isawaitable(source):
        source = await source
    if not isinstance(source, AsyncIterable):
        raise SubscriptionFailed([format_error(error) for error in source.errors or ()])
    return cast(AsyncGenerator[Any, None], source)


async def _answer(pending: Any) -> str:
    result: ExecutionResult = await pending if isawaitable(pending) else pending
    answer: dict[str, Any] = {"data": result.data}
    if result.errors:
        answer["errors"] = [format_error(error) for error in result.errors]
    return msgspec.json.encode(answer).decode()
