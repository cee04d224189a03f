"""The default engine: graphql-core, with plans, direct mutations and shared answers."""

from collections.abc import AsyncGenerator, AsyncIterable, Sequence
from contextlib import aclosing
from functools import partial
from inspect import isawaitable
from typing import Any, NamedTuple, cast
from weakref import WeakKeyDictionary

from graphql import (
    FieldNode,
    GraphQLSchema,
    create_source_event_stream,
    located_error,
)

from api.common.context import Context, Shared
from api.execution.direct_mutation import DirectMutation
from api.execution.documents import Operation
from api.execution.errors import ErrorCode, RequestError, SubscriptionFailed, encode_answer
from api.execution.operation_plans import OperationPlans, can_be_planned
from api.execution.sharing import Answer, SharedAnswers, variables_that_shape_answers
from api.library_internals import FieldCollector, ShortcutExecutor


class _Analysis(NamedTuple):
    """Which shortcuts an operation can take."""

    plans: OperationPlans | None
    direct_mutation: DirectMutation | None
    shaping_variables: list[str]


class FastEngine:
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
        if isawaitable(result):
            result = await result
        return encode_answer(result.data, result.errors)

    async def subscribe(
        self, operation: Operation, variables: dict[str, Any], context: Context
    ) -> AsyncGenerator[str, None]:
        executor = self._executor(operation, variables, context)
        plans, _, shaping = self._analyses[operation]
        shape = repr({name: variables[name] for name in shaping if name in variables})
        planned = partial(self._planned_answers, (operation, shape), plans, context)
        context.send_shared = lambda payloads: context.outlet(partial(planned, payloads))
        try:
            async with aclosing(await _source(executor)) as source:
                try:
                    async for payload in source:
                        answer = partial(_answer_to, payload, plans, executor, context)
                        if isinstance(payload, Shared):
                            yield await self._shared.answer((operation, shape, payload.key), answer)
                        else:
                            yield (await answer()).text
                except Exception as error:
                    raise SubscriptionFailed([located_error(error)]) from error
        finally:
            context.send_shared = None  # which refers to the context
            executor.close()

    def _planned_answers(
        self,
        question: tuple[Operation, str],
        plans: OperationPlans | None,
        context: Context,
        payloads: Sequence[Shared],
    ) -> list[str] | None:
        """An answer to each payload, or None if any takes more than a plan."""
        texts = []
        for payload in payloads:
            key = (*question, payload.key)
            if (text := self._shared.known(key)) is None:
                if (answer := _planned_answer(payload.make(), plans, context)) is None:
                    return None
                text = self._shared.share(key, answer)
            texts.append(text)
        return texts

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
    document, selections = operation.document, operation.definition.selection_set.selections
    root_fields = [node for node in selections if isinstance(node, FieldNode)]
    plans = OperationPlans(FieldCollector(executor)) if can_be_planned(document) else None
    direct = (
        DirectMutation.of(plans, operation.definition) if plans and operation.is_mutation else None
    )
    return _Analysis(plans, direct, variables_that_shape_answers(document, root_fields))


async def _source(executor: ShortcutExecutor) -> AsyncGenerator[Any, None]:
    """What the subscription's resolver yields."""
    source = create_source_event_stream(executor)
    if isawaitable(source):
        source = await source
    if not isinstance(source, AsyncIterable):
        raise SubscriptionFailed(source.errors or ())
    return cast(AsyncGenerator[Any, None], source)


async def _answer_to(
    payload: Any, plans: OperationPlans | None, executor: ShortcutExecutor, context: Context
) -> Answer:
    value = payload.make() if isinstance(payload, Shared) else payload
    if planned := _planned_answer(value, plans, context):
        return planned
    result = executor.execute_event(value)
    result = await result if isawaitable(result) else result
    suits_everyone = not (context.looked_at_viewer or result.errors)
    return Answer(encode_answer(result.data, result.errors), suits_everyone)


def _planned_answer(value: Any, plans: OperationPlans | None, context: Context) -> Answer | None:
    context.looked_at_viewer = False
    try:
        data = plans.complete_payload(value, context) if plans else None
    except Exception:
        return None
    return Answer(encode_answer(data, None), not context.looked_at_viewer) if data else None
