"""The default engine: graphql-core, with plans, direct mutations and shared answers."""

from collections.abc import AsyncGenerator, AsyncIterable
from contextlib import aclosing
from functools import partial
from inspect import isawaitable
from typing import Any, NamedTuple, cast
from weakref import WeakKeyDictionary

from graphql import (
    GraphQLSchema,
    create_source_event_stream,
    located_error,
)

from api.common.context import Context
from api.execution.direct_mutation import DirectMutation
from api.execution.documents import Operation
from api.execution.errors import ErrorCode, RequestError, SubscriptionFailed, encode_answer
from api.execution.operation_plans import OperationPlans
from api.execution.sharing import SharedAnswers
from api.execution.subscription_answers import SubscriptionAnswers
from api.library_internals import FieldCollector, ShortcutExecutor


class _Analysis(NamedTuple):
    """Which shortcuts an operation can take."""

    plans: OperationPlans | None
    direct_mutation: DirectMutation | None


class FastEngine:
    def __init__(self, schema: GraphQLSchema) -> None:
        self._schema = schema
        self._analyses: WeakKeyDictionary[Operation, _Analysis] = WeakKeyDictionary()
        self._shared = SharedAnswers()

    async def execute(
        self, operation: Operation, variables: dict[str, Any], context: Context
    ) -> bytes:
        executor = partial(self._executor, operation, variables, context)
        analysis = self._analyses.get(operation)
        if analysis and analysis.direct_mutation:
            result = await analysis.direct_mutation.execute(variables, context, executor)
            if isinstance(result, bytes):
                return result
        else:
            result = executor().execute_operation()
        if isawaitable(result):
            result = await result
        return await encode_answer(result.data, result.errors)

    async def subscribe(
        self, operation: Operation, variables: dict[str, Any], context: Context
    ) -> AsyncGenerator[bytes, None]:
        executor = self._executor(operation, variables, context)
        answers = SubscriptionAnswers(
            operation, variables, context, self._analyses[operation].plans, executor, self._shared
        )
        context.can_share = True
        try:
            async with aclosing(await _source(executor)) as source:
                try:
                    async for payload in source:
                        yield await answers.to(payload)
                except Exception as error:
                    raise SubscriptionFailed([located_error(error)]) from error
        finally:
            executor.close()

    def _executor(
        self, operation: Operation, variables: dict[str, Any], context: Context, **options: Any
    ) -> ShortcutExecutor:
        """An executor that uses the operation's plans. The first one also analyses it."""
        executor = ShortcutExecutor.build(
            self._schema, operation.document, None, context, variables, operation.name, **options
        )
        if isinstance(executor, list):
            raise RequestError(ErrorCode.BAD_USER_INPUT, executor)
        assert isinstance(executor, ShortcutExecutor)
        analysis = self._analyses.get(operation)
        if analysis is None:
            analysis = self._analyses[operation] = _analyse(operation, executor)
        executor.shortcut = analysis.plans.complete if analysis.plans else None
        return executor


def _analyse(operation: Operation, executor: ShortcutExecutor) -> _Analysis:
    plans = None if operation.has_directives else OperationPlans(FieldCollector(executor))
    direct = (
        DirectMutation.of(plans, operation.definition) if plans and operation.is_mutation else None
    )
    return _Analysis(plans, direct)


async def _source(executor: ShortcutExecutor) -> AsyncGenerator[Any, None]:
    """What the subscription's resolver yields."""
    source = create_source_event_stream(executor)
    if isawaitable(source):
        source = await source
    if not isinstance(source, AsyncIterable):
        raise SubscriptionFailed(source.errors or ())
    return cast(AsyncGenerator[Any, None], source)
