"""The engine in which strawberry validates and executes every operation, with its extensions."""

from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing
from typing import Any

from graphql import get_variable_values
from strawberry.extensions import SchemaExtension
from strawberry.types import ExecutionResult

from api.common.context import Context
from api.execution.documents import Operation
from api.execution.errors import (
    MAX_ERRORS,
    ErrorCode,
    RequestError,
    SubscriptionFailed,
    encode_answer,
)
from api.library_internals import core_schema, failed_before_running
from api.schema import Extension, build_schema


class StrawberryEngine:
    def __init__(self, extensions: Sequence[Extension]) -> None:
        self._schema = build_schema([_AlreadyParsed, *extensions])

    async def execute(
        self, operation: Operation, variables: dict[str, Any], context: Context
    ) -> bytes:
        result = await self._schema.execute(**self._arguments(operation, variables, context))
        _check_validation(result)
        return await encode_answer(result.data, result.errors)

    async def subscribe(
        self, operation: Operation, variables: dict[str, Any], context: Context
    ) -> AsyncGenerator[bytes, None]:
        results = await self._schema.subscribe(**self._arguments(operation, variables, context))
        async with aclosing(results):
            async for result in results:
                _check_validation(result)
                errors = result.errors or []
                # strawberry reports the failure of the stream itself as an error without a path.
                if failed_before_running(result) or any(not error.path for error in errors):
                    raise SubscriptionFailed(errors)
                yield await encode_answer(result.data, errors)

    def _arguments(
        self, operation: Operation, variables: dict[str, Any], context: Context
    ) -> dict[str, Any]:
        """What strawberry's methods take. Bad variables are refused here, under their own code."""
        declared = operation.definition.variable_definitions or ()
        coerced = get_variable_values(core_schema(self._schema), declared, variables, MAX_ERRORS)
        if isinstance(coerced, list):
            raise RequestError(ErrorCode.BAD_USER_INPUT, coerced)
        return {
            "query": operation.text,
            "variable_values": variables,
            "context_value": context,
            "operation_name": operation.name,
            "operation_extensions": {"document": operation.document},
        }


class _AlreadyParsed(SchemaExtension):
    """Hands strawberry the document that the limits were checked on, which locates errors fast."""

    def on_parse(self) -> Iterator[None]:
        context = self.execution_context
        context.graphql_document = (context.operation_extensions or {})["document"]
        yield


def _check_validation(result: ExecutionResult) -> None:
    """Raises `RequestError` for a document that an extension's rule has refused."""
    errors = result.errors
    if (
        errors
        and failed_before_running(result)
        and not (errors[0].original_error or errors[0].path)
    ):
        raise RequestError(ErrorCode.GRAPHQL_VALIDATION_FAILED, errors)
