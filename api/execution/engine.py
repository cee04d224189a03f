"""From a valid operation to the JSON of its answers."""

from collections.abc import AsyncGenerator, AsyncIterable
from contextlib import aclosing, closing
from functools import partial
from inspect import isawaitable
from typing import Any, NamedTuple, cast
from weakref import WeakKeyDictionary

import msgspec
from graphql import (
    ExecutionResult,
    FieldNode,
    GraphQLSchema,
    OperationType,
    create_source_event_stream,
    located_error,
)

from api.common.context import Context
from api.execution.direct import DirectMutation
from api.execution.documents import Operation
from api.execution.errors import RequestError, format_error
from api.execution.executor import PlannedExecutor, Plans, can_be_planned
from api.execution.sharing import Answer, Shared, SharedAnswers, variables_that_shape_answers
from infra.telemetry import metrics


class SubscriptionFailed(Exception):
    """A subscription could not start or go on. `errors` is what the client is told."""

    def __init__(self, errors: list[dict[str, Any]]) -> None:
        super().__init__(errors[0]["message"])
        self.errors = errors


class _Analysis(NamedTuple):
    plans: Plans | None
    direct_mutation: DirectMutation | None
    shaping_variables: list[str]


class Engine:
    """Both methods raise `RequestError` if the variables do not fit the operation."""

    def __init__(self, schema: GraphQLSchema) -> None:
        self._schema = schema
        self._analyses: WeakKeyDictionary[Operation, _Analysis] = WeakKeyDictionary()
        self._shared = SharedAnswers()

    async def execute(
        self, operation: Operation, variables: dict[str, Any], context: Context
    ) -> str:
        executor = partial(self._executor, operation, variables, context)
        analysis = self._analyses.get(operation)
        if analysis and analysis.direct_mutation:
            result = await analysis.direct_mutation.execute(variables, context, executor)
        else:
            result = executor().execute_operation()
        return _encode(await result if isawaitable(result) else result)

    async def subscribe(
        self, operation: Operation, variables: dict[str, Any], context: Context
    ) -> AsyncGenerator[str, None]:
        """Raises `SubscriptionFailed`. Close it when you stop early."""
        executor = self._executor(operation, variables, context)
        shaping = self._analyses[operation].shaping_variables
        shape = repr({name: variables[name] for name in shaping if name in variables})
        with metrics.SUBSCRIBERS.track_inprogress(), closing(executor):
            async with aclosing(await _source(executor)) as source:
                try:
                    async for payload in source:
                        answer = partial(_answer_to, payload, executor, context)
                        if isinstance(payload, Shared):
                            yield await self._shared.answer((operation, shape, payload.key), answer)
                        else:
                            yield (await answer()).text
                except Exception as error:
                    raise SubscriptionFailed([format_error(located_error(error))]) from error

    def _executor(
        self, operation: Operation, variables: dict[str, Any], context: Context
    ) -> PlannedExecutor:
        """The first one of an operation also analyses it."""
        executor = PlannedExecutor.build(
            self._schema, operation.document, None, context, variables, operation.name
        )
        if isinstance(executor, list):
            raise RequestError("BAD_USER_INPUT", executor)
        assert isinstance(executor, PlannedExecutor)
        analysis = self._analyses.get(operation)
        if analysis is None:
            analysis = self._analyses[operation] = _analyse(operation, executor)
        executor.plans = analysis.plans
        return executor


def _analyse(operation: Operation, executor: PlannedExecutor) -> _Analysis:
    document, selections = operation.document, operation.definition.selection_set.selections
    root_fields = [node for node in selections if isinstance(node, FieldNode)]
    plans = Plans(executor) if can_be_planned(document) else None
    is_mutation = operation.kind is OperationType.MUTATION
    direct = DirectMutation.of(plans, operation.definition) if plans and is_mutation else None
    return _Analysis(plans, direct, variables_that_shape_answers(document, root_fields))


async def _source(executor: PlannedExecutor) -> AsyncGenerator[Any, None]:
    source = create_source_event_stream(executor)
    if isawaitable(source):
        source = await source
    if not isinstance(source, AsyncIterable):
        raise SubscriptionFailed([format_error(error) for error in source.errors or ()])
    return cast(AsyncGenerator[Any, None], source)


async def _answer_to(payload: Any, executor: PlannedExecutor, context: Context) -> Answer:
    context.looked_at_viewer = False
    value = payload.make() if isinstance(payload, Shared) else payload
    pending = executor.execute_payload(value)
    result: ExecutionResult = await pending if isawaitable(pending) else pending
    return Answer(_encode(result), suits_everyone=not (context.looked_at_viewer or result.errors))


def _encode(result: Any) -> str:
    answer: dict[str, Any] = {"data": result.data}
    if result.errors:
        answer["errors"] = [format_error(error) for error in result.errors]
    return msgspec.json.encode(answer).decode()
